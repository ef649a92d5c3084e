import type { Reply } from '../../models/types.ts'
import { unpack } from '../texts.ts'
import { findAnswered, type Slot, type Transcript } from '../trials.ts'
import { deleteVerdict, packagesLost, type VerdictKey } from '../verdicts.ts'
import type { Workspace } from '../workspace.ts'
import { copyRow, copyTable, ourItem, type Pair, type Row } from './rows.ts'

/**
 * Brings the journal. Of two replies to one call, theirs wins only if they have an answer from it and we have none.
 * Returns the keys under which ours stands and theirs was another.
 */
export function mergeCalls(pair: Pair): Set<string> {
  const { ours, theirs } = pair
  const overruled = new Set<string>()
  for (const call of theirs.each<{ key: string; reply: string }>('SELECT * FROM calls')) {
    const known = ours.get<{ reply: string }>('SELECT reply FROM calls WHERE key = ?', call.key)
    if (!known) copyRow(pair, 'calls', call)
    else if (!isSameReply(unpack(ours, known.reply), unpack(theirs, call.reply))) overruled.add(call.key)
  }
  for (const key of behindAnswers(theirs, overruled).difference(behindAnswers(ours, overruled))) {
    ours.run('DELETE FROM calls WHERE key = ?', key)
    copyRow(pair, 'calls', theirs.get<Row>('SELECT * FROM calls WHERE key = ?', key)!)
    overruled.delete(key)
  }
  copyTable(pair, 'executions')
  return overruled
}

/** Token counts and reasoning reach no prompt and no score. */
function isSameReply(first: string, second: string): boolean {
  if (first === second) return true
  const [a, b]: [Reply, Reply] = [JSON.parse(first), JSON.parse(second)]
  return a.text === b.text && a.finish === b.finish
}

/** Those of some calls that a trial with an answer made. */
function behindAnswers(workspace: Workspace, keys: Set<string>): Set<string> {
  if (keys.size === 0) return new Set()
  const steps = workspace.each<{ key: string }>(
    `SELECT step.value ->> 'key' AS key FROM trials JOIN transcripts ON trial = trials.id, json_each(steps) step
     WHERE failure IS NULL`,
  )
  const found = new Set<string>()
  for (const { key } of steps) if (keys.has(key)) found.add(key)
  return found
}

interface MergedTrials {
  /** Those with an answer. */
  added: number
  /** For each run, its answers that were left out because other replies stand here. */
  conflicts: Map<string, number>
}

type TranscriptRow = Record<keyof Transcript, string>
type TrialRow = Slot & { id: number; item: number; failure: string | null }

/** Brings trials whole, with their transcripts and verdicts. An answer replaces a failure, and nothing else. */
export function mergeTrials(
  pair: Pair,
  clashingRuns: Set<string>,
  overruledCalls: Set<string>,
): MergedTrials {
  const { ours, theirs } = pair
  const merged: MergedTrials = { added: 0, conflicts: new Map() }
  const inSlot = 'FROM trials WHERE run = @run AND ordinal = @ordinal AND repeat = @repeat'

  for (const { id, ...trial } of theirs.each<TrialRow>('SELECT * FROM trials')) {
    const transcript = theirs.get<TranscriptRow>('SELECT * FROM transcripts WHERE trial = ?', id)!
    const steps: Transcript['steps'] = JSON.parse(transcript.steps)
    const isAnswered = trial.failure === null
    const known = findAnswered(ours, trial)
    const differs =
      clashingRuns.has(trial.run) ||
      steps.some(({ key }) => overruledCalls.has(key)) ||
      (known && JSON.stringify(known.answer) !== unpack(theirs, transcript.answer))
    if (differs) {
      if (isAnswered) merged.conflicts.set(trial.run, (merged.conflicts.get(trial.run) ?? 0) + 1)
    } else if (known) {
      dropLacking(pair, id, known.id)
      copyVerdicts(pair, id, known.id)
    } else if (isAnswered || !ours.has(`SELECT 1 ${inSlot}`, trial)) {
      ours.run(`DELETE ${inSlot}`, trial)
      ours.insert('trials', { ...trial, item: ourItem(pair, trial.item) })
      const copy = ours.value<number>(`SELECT id ${inSlot}`, trial)!
      copyRow(pair, 'transcripts', { ...transcript, trial: copy })
      copyVerdicts(pair, id, copy)
      merged.added += Number(isAnswered)
    }
  }
  return merged
}

/** Our verdict gives way where it missed a module and theirs had more packages, whichever file comes first. */
function dropLacking({ ours, theirs }: Pair, from: number, to: number): void {
  type Scored = VerdictKey & { scorer: string }
  const select = 'SELECT trial, scoring, revision, scorer FROM verdicts WHERE trial = ?'
  for (const own of ours.all<Scored>(`${select} AND missing_module IS NOT NULL`, to)) {
    const other = theirs.get<Scored>(`${select} AND scoring = @scoring AND revision = @revision`, from, own)
    if (
      other &&
      packagesLost(other.scorer, [own.scorer]).length > 0 &&
      packagesLost(own.scorer, [other.scorer]).length === 0
    )
      deleteVerdict(ours, own)
  }
}

function copyVerdicts(pair: Pair, from: number, to: number): void {
  for (const table of ['verdicts', 'verdict_details']) {
    for (const row of pair.theirs.all<Row>(`SELECT * FROM ${table} WHERE trial = ?`, from))
      copyRow(pair, table, { ...row, trial: to })
  }
}
