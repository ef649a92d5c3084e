import { saveMarking, type MarkingKey } from './markings.ts'
import type { Marking, Verdict } from './records.ts'
import { packed } from './texts.ts'
import type { Transcript } from './trials.ts'
import type { Workspace } from './workspace.ts'

/** Why a verdict may say less about the model's ability than it seems to. */
export type Warning =
  'refused' | 'cut-off' | 'reasoning-only' | 'no-answer' | 'missing-module' | 'right-though-cut-off'

export interface StoredVerdict extends Verdict {
  /** The versions of the code and the packages that gave it. */
  scorer: string
  warning?: Warning
}

export interface VerdictKey extends MarkingKey {
  trial: number
}

const AT_KEY = 'trial = @trial AND scoring = @scoring AND revision = @revision'

/** A scorer lists its benchmark, Pyodide and then the packages, each with its version. */
function packagesOf(scorer: string): string[] {
  return scorer
    .split(', ')
    .slice(2)
    .map((part) => part.split(' ')[0]!)
}

/** The packages that a scorer had, and that these others lack. No verdict of theirs may replace one of its own. */
export function packagesLost(scorer: string, others: string[]): string[] {
  // One that runs no code lacks nothing.
  if (others.every((other) => !other.includes(', '))) return []
  const present = others.flatMap(packagesOf)
  return packagesOf(scorer).filter((name) => !present.includes(name))
}

function scorerAt(workspace: Workspace, key: VerdictKey): string | undefined {
  return workspace.value(`SELECT scorer FROM verdicts WHERE ${AT_KEY}`, key)
}

/** Under any marking. */
export function scorersOfTrial(workspace: Workspace, trial: number): string[] {
  return workspace.column('SELECT scorer FROM verdicts WHERE trial = ?', trial)
}

/**
 * It leaves a verdict whose sandbox had a package that this one's lacked. Where it replaces another scorer's
 * verdict, that one's result is kept until the user has been told.
 */
export function saveVerdict(
  workspace: Workspace,
  trial: number,
  marking: Marking,
  verdict: StoredVerdict,
): void {
  const key = { trial, ...saveMarking(workspace, marking) }
  if (packagesLost(scorerAt(workspace, key) ?? '', [verdict.scorer]).length > 0) return
  workspace.run(
    `INSERT OR REPLACE INTO verdicts (trial, scoring, revision, correct, credit, diagnosis, by_round, measures,
                                      scorer, warning, missing_module, was_correct)
     VALUES (@trial, @scoring, @revision, @correct, @credit, @diagnosis, @byRound, @measures,
             @scorer, @warning, @missingModule,
             (SELECT coalesce(was_correct, iif(scorer = @scorer, NULL, correct)) FROM verdicts WHERE ${AT_KEY}))`,
    {
      ...key,
      ...verdict,
      correct: Number(verdict.correct),
      byRound: verdict.byRound?.map(Number).join('') ?? null,
      measures: verdict.measures ? JSON.stringify(verdict.measures) : null,
      warning: verdict.warning ?? null,
      missingModule: verdict.missingModule ?? null,
    },
  )
  dropRatings(workspace, key)
  const detail = packed(workspace, verdict.detail)
  workspace.insert('verdict_details', { ...key, detail }, 'DO UPDATE SET detail = @detail')
}

export function deleteVerdict(workspace: Workspace, key: VerdictKey): void {
  for (const table of ['verdicts', 'verdict_details'])
    workspace.run(`DELETE FROM ${table} WHERE ${AT_KEY}`, key)
  dropRatings(workspace, key)
}

/** What a user's Python made of a trial may depend on its verdict. */
function dropRatings(workspace: Workspace, key: VerdictKey): void {
  workspace.run('DELETE FROM ratings WHERE trial = @trial AND marking = @scoring || @revision', key)
}

/** What a trial's verdicts are made from. */
export interface VerdictSource extends Transcript {
  /** Where the trial is stored already. */
  trial?: number
  benchmark: string
  itemId: number
  item: unknown
  settings: unknown
}

export function verdictSource(workspace: Workspace, trial: number): VerdictSource {
  return workspace.parsed<VerdictSource>(
    ['item', 'settings', 'drawn', 'answer', 'steps'],
    `SELECT trial, benchmark, items.id AS itemId, items.content AS item, settings, drawn, answer, steps
     FROM trials JOIN transcripts ON trial = trials.id JOIN runs ON runs.id = run JOIN items ON items.id = item
     WHERE trials.id = ?`,
    trial,
  )[0]!
}

/** In any run, and under any marking. */
export function verdictsOnItem(workspace: Workspace, item: number): VerdictKey[] {
  return workspace.all(
    'SELECT trial, scoring, revision FROM trials JOIN verdicts ON trial = id WHERE item = ?',
    item,
  )
}

/** Those that none of these scorers gave, and that they have the benchmark and the packages to give again. */
export function outdatedVerdicts(workspace: Workspace, scorers: string[]): VerdictKey[] {
  const outdated = workspace
    .column<string>('SELECT DISTINCT scorer FROM verdicts')
    .filter((scorer) => givesWay(scorer, scorers))
  if (outdated.length === 0) return []
  return workspace.all(
    `SELECT trial, scoring, revision FROM verdicts JOIN trials ON trials.id = trial JOIN runs ON runs.id = run
     WHERE scorer IN (SELECT value FROM json_each(?)) AND benchmark IN (SELECT value FROM json_each(?))`,
    JSON.stringify(outdated),
    JSON.stringify(scorers.map((scorer) => scorer.split(' ')[0])),
  )
}

export function isOutdated(workspace: Workspace, key: VerdictKey, scorers: string[]): boolean {
  const scorer = scorerAt(workspace, key)
  return scorer !== undefined && givesWay(scorer, scorers)
}

function givesWay(scorer: string, scorers: string[]): boolean {
  return !scorers.includes(scorer) && packagesLost(scorer, scorers).length === 0
}

/** What scoring again did to the verdicts that one study reports. */
export interface Correction {
  study: string
  name: string
  scoredAgain: number
  nowRight: number
  nowWrong: number
}

/** Those that the user has not been told of. */
export function unseenCorrections(workspace: Workspace): Correction[] {
  if (!workspace.has('SELECT 1 FROM verdicts WHERE was_correct IS NOT NULL')) return []
  return workspace.all(
    `SELECT study, name, count(*) AS scoredAgain, total(correct > was_correct) AS nowRight,
            total(correct < was_correct) AS nowWrong
     FROM (SELECT DISTINCT study, run, items, repeats FROM study_runs) JOIN studies ON studies.id = study
     JOIN trials USING (run) JOIN verdicts USING (scoring, revision)
     WHERE trial = trials.id AND ordinal < items AND repeat < repeats AND was_correct IS NOT NULL
     GROUP BY study ORDER BY used_at DESC`,
  )
}

export function markCorrectionsSeen(workspace: Workspace): void {
  workspace.run('UPDATE verdicts SET was_correct = NULL WHERE was_correct IS NOT NULL')
}
