import { existsSync } from 'node:fs'
import { basename, resolve } from 'node:path'
import { inputError, messageOf, RulelabError } from '../../base/errors.ts'
import { hashOf } from '../../base/hash.ts'
import { sumOf } from '../../base/lists.ts'
import { Spool } from '../../files/spool.ts'
import type { Scoring } from '../../sandbox/types.ts'
import type { Marking } from '../../store/records.ts'
import { runsOfStudy, shortId } from '../../store/runs.ts'
import { latestWithFingerprint, listStudies, saveStudy, type Study } from '../../store/studies.ts'
import { Workspace } from '../../store/workspace.ts'
import { answerKeysOf } from '../contract/answer-keys.ts'
import type { Benchmark } from '../contract/benchmark.ts'
import type { Notify } from '../results/progress.ts'
import { readResultFile, takeResults } from '../run/batches/by-hand.ts'
import { findImports } from './find-imports.ts'
import { mergeImport, type Merged } from './merge-import.ts'
import { mergeWorkspaces, openSource } from './merge-workspace.ts'

export interface ImportRequest {
  paths: string[]
  /** Without it, files that a study holds already stay in that study, under its scoring. New ones get `standard`. */
  scoring?: Scoring
  /** Makes a study of just these files, under just the rules in `options`, though another study holds them. */
  isOwnStudy?: boolean
  /** A benchmark's own options, such as `eval_round` or `dataset`. */
  options?: Record<string, unknown>
  /** Where another workspace has other replies for a trial, leave those out and do not refuse. */
  keepMine?: boolean
}

export interface Imported {
  /** One for each benchmark that the files belong to, and those of other workspaces. Their trials are stored, and wait to be scored. */
  studies: string[]
  /** Those of them that have new replies from a batch, and go on from the journal. */
  replayed: string[]
  added: number
  /** Answers that `keepMine` left out. */
  conflicts?: number
  skipped: string[]
  notices: string[]
}

/** Takes in the research scripts' files and other workspaces: all of them, or none if one is bad. */
export async function importFiles(workspacePath: string, request: ImportRequest): Promise<Imported> {
  using spool = new Spool()
  const { options = {} } = request
  const notices: string[] = []
  const notify = (notice: string): void => void notices.push(notice)
  const { files, results, summaries, workspaces } = findImports(request.paths, options, workspacePath, notify)
  // A study's whole spec comes with `isOwnStudy`.
  const stray = Object.keys(request.isOwnStudy ? {} : options).find(
    (flag) => !files.keys().some((benchmark) => flag in benchmark.options),
  )
  if (stray) throw inputError(`--${stray} does not apply to any of these files. Leave it out.`)
  const resultFiles = results.map((path) => readResultFile(path, { notify, spool }))
  const read = await Promise.all(
    [...files].map(async ([benchmark, paths]) => ({
      benchmark,
      rules: benchmark.scorer.rules(options),
      runs: await benchmark.reference.read(paths, { notify, spool }, options),
    })),
  )
  const withRuns = read.filter(({ runs }) => runs.length > 0)
  for (const { benchmark, rules, runs } of withRuns)
    for (const { settings } of runs)
      benchmark.scorer.checkMarking?.(settings, { scoring: request.scoring ?? 'standard', rules })
  const imported: Imported = { studies: [], replayed: [], added: 0, skipped: summaries, notices }
  if (withRuns.length + workspaces.length + resultFiles.length === 0) return imported
  // A bad file must not leave a new, empty workspace behind.
  if (!existsSync(workspacePath)) for (const path of workspaces) openSource(path).close()

  using workspace = new Workspace(workspacePath)
  workspace.write(() => {
    Object.assign(imported, mergeWorkspaces(workspace, workspaces, request, notify))
    imported.replayed = [...new Set(resultFiles.flatMap((file) => takeResults(workspace, file, notify)))]
    imported.studies = [...new Set([...imported.studies, ...imported.replayed])]
    for (const { benchmark, rules, runs } of withRuns) {
      const merged: Merged[] = []
      for (const file of runs) merged.push(mergeImport(workspace, benchmark, file, merged))
      imported.studies.push(...placeRuns(workspace, benchmark, merged, { ...request, rules }, notify))
      saveDatasets(benchmark, merged, notify)
      imported.added += sumOf(merged, ({ added }) => added)
    }
  })
  return imported
}

/** The ids of the studies that hold these runs. Runs that are in a study already stay there, unless a marking is asked for that it lacks. */
function placeRuns(
  workspace: Workspace,
  benchmark: Benchmark,
  merged: Merged[],
  { paths, scoring, rules, isOwnStudy }: ImportRequest & Pick<Marking, 'rules'>,
  notify: Notify,
): string[] {
  const runs = new Map(merged.map(({ run }) => [run.id, run]))
  const fingerprint = hashOf([...runs.keys()].toSorted())
  const same = latestWithFingerprint(workspace, fingerprint)
  const holdings = listStudies(workspace)
    .map((study) => ({ study, held: runsOfStudy(workspace, study).filter(({ id }) => runs.has(id)) }))
    .filter(({ held }) => held.length > 0)
    .toSorted(
      (a, b) =>
        b.held.length - a.held.length || Number(b.study.id === same?.id) - Number(a.study.id === same?.id),
    )
  const isAsAsked = ({ marking }: Study): boolean =>
    Object.entries({ scoring, ...Object(rules) }).every(
      ([name, value]) =>
        value === undefined || value === { scoring: marking.scoring, ...Object(marking.rules) }[name],
    )
  const holders = Map.groupBy(
    merged,
    ({ run }) =>
      holdings.find(({ study, held }) => isAsAsked(study) && held.some(({ id }) => id === run.id))?.study,
  )
  if (!isOwnStudy && !holders.has(undefined))
    return Array.from(holders, ([holder, own]) => {
      const { id, name, marking } = holder!
      const keys = answerKeysOfImport(own)
      notify(`"${name}" holds these files' runs already, and keeps its ${marking.scoring} scoring.`)
      saveStudy(
        workspace,
        { ...holder!, marking: { ...marking, keys: keys && { ...marking.keys, ...keys } } },
        runsOfStudy(workspace, holder!).map((run) => runs.get(run.id) ?? run),
      )
      return id
    })

  const former = scoring ? undefined : holdings[0]?.study
  const marking = {
    scoring: scoring ?? former?.marking.scoring ?? 'standard',
    rules,
    keys: answerKeysOfImport(merged),
  }
  if (former)
    notify(`The scoring is ${marking.scoring}, as in "${former.name}", which has runs of these files.`)
  for (const { settings } of runs.values()) benchmark.scorer.checkMarking?.(settings, marking)
  const id = shortId(fingerprint, 0)
  const name = same?.name ?? nameOf(paths)
  const study = { id, fingerprint, generation: 0, name, benchmark: benchmark.name, spec: {}, marking }
  saveStudy(workspace, study, [...runs.values()])
  return [id]
}

/** A stored run may hold items that the files lack. For the rest, the files have the last word. */
function answerKeysOfImport(merged: Merged[]): Marking['keys'] {
  const stored = merged.map(({ run, entries }) => answerKeysOf([{ name: run.datasetName, entries }]))
  const files = merged.map(({ file }) => ({
    name: file.source,
    entries: file.trials.map(({ entry }) => entry),
  }))
  const found = [...stored, answerKeysOf(files)]
  return found.some(Boolean) ? Object.assign({}, ...found) : undefined
}

function nameOf(paths: string[]): string {
  return `Import of ${paths.length === 1 ? basename(resolve(paths[0]!)) : `${paths.length} files`}`
}

function saveDatasets({ reference }: Benchmark, merged: Merged[], notify: Notify): void {
  const unsaved = merged.filter(({ file }) => !file.hasDataset)
  for (const [name, runs] of Map.groupBy(unsaved, ({ run }) => run.datasetName)) {
    const entries = new Map(runs.flatMap((run) => run.entries).map((entry) => [hashOf(entry.item), entry]))
    try {
      const saved = reference.saveDataset?.(name, [...entries.values()])
      if (saved) notify(`The items of ${name} can be run here as the dataset ${saved}.`)
    } catch (error) {
      if (!(error instanceof RulelabError)) throw error
      notify(`The results are imported, but their items could not be kept as a dataset: ${messageOf(error)}`)
    }
  }
}
