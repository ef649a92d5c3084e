import type { MixedTokens } from '../models/prices.ts'
import { markingKey } from './markings.ts'
import type { Marking } from './records.ts'
import type { StudyRun } from './runs.ts'
import { inShareSql, itemsInShare } from './shards.ts'
import { shareableRemark } from './shareable.ts'
import { packed, unpacked } from './texts.ts'
import type { Warning } from './verdicts.ts'
import type { Workspace } from './workspace.ts'

/** Where a trial stands in its run. `ordinal` is its item's place in the run's dataset. */
export interface Slot {
  run: string
  ordinal: number
  repeat: number
}

export interface Usage extends MixedTokens {
  calls: number
  /** Whether any of its replies hit the token limit. */
  cutOff: boolean
  /** What was recorded with any of its replies, such as `temperature dropped`. */
  remarks?: string[]
}

export interface Transcript {
  drawn: unknown
  /** Null for a trial that failed. */
  answer: unknown
  /** Its calls in the order they were asked, each with its key in the journal. */
  steps: { step: string; key: string }[]
}

export interface Trial extends Slot, Usage, Transcript {
  item: number
  /** The fault, for a trial that has no answer. */
  failure: string | null
}

/** Stores a trial in its slot, in place of any that was there. */
export function saveTrial(workspace: Workspace, trial: Trial): number {
  workspace.run('DELETE FROM trials WHERE run = @run AND ordinal = @ordinal AND repeat = @repeat', trial)
  const { id } = workspace.get<{ id: number }>(
    `INSERT INTO trials (run, ordinal, repeat, item, failure, calls, cut_off, input_tokens, output_tokens,
                         cached_input, cache_write, batched_input, batched_output, batched_cached_input,
                         batched_cache_write, remarks, finished_at)
     VALUES (@run, @ordinal, @repeat, @item, @failure, @calls, @cutOff, @inputTokens, @outputTokens,
             @cachedInput, @cacheWrite, @batchedInput, @batchedOutput, @batchedCachedInput, @batchedCacheWrite,
             @remarks, @now)
     RETURNING id`,
    {
      cachedInput: 0,
      cacheWrite: 0,
      batchedInput: 0,
      batchedOutput: 0,
      batchedCachedInput: 0,
      batchedCacheWrite: 0,
      ...trial,
      cutOff: Number(trial.cutOff),
      remarks: trial.remarks?.length ? JSON.stringify(trial.remarks) : null,
      now: Date.now(),
    },
  )!
  workspace.run(
    'INSERT INTO transcripts (trial, drawn, answer, steps) VALUES (?, ?, ?, ?)',
    id,
    packed(workspace, trial.drawn),
    packed(workspace, trial.answer),
    JSON.stringify(trial.steps),
  )
  return id
}

/** The trial in a slot, if it has an answer. */
export function findAnswered(workspace: Workspace, slot: Slot): (Transcript & { id: number }) | undefined {
  const row = workspace.get<Record<keyof Transcript, string> & { id: number }>(
    `SELECT id, drawn, answer, steps FROM trials JOIN transcripts ON trial = id
     WHERE run = @run AND ordinal = @ordinal AND repeat = @repeat AND failure IS NULL`,
    slot,
  )
  return row && { id: row.id, ...transcriptOf(workspace, row) }
}

export function transcriptOf(
  workspace: Workspace,
  { drawn, answer, steps }: Record<keyof Transcript, string>,
): Transcript {
  return { drawn: unpacked(workspace, drawn), answer: unpacked(workspace, answer), steps: JSON.parse(steps) }
}

export function findDetail(workspace: Workspace, trial: number, marking: Marking): unknown {
  const row = workspace.get<{ detail: string }>(
    'SELECT detail FROM verdict_details WHERE trial = @trial AND scoring = @scoring AND revision = @revision',
    { trial, ...markingKey(marking) },
  )
  return row && unpacked(workspace, row.detail)
}

export function repeatsOf(workspace: Workspace, run: string): number {
  return workspace.value('SELECT 1 + max(repeat) FROM trials WHERE run = ?', run)!
}

/** A trial's narrow row. The verdict's fields are null until it is scored under the study's marking. */
export interface TrialRow extends MixedTokens {
  id: number
  item: number
  ordinal: number
  repeat: number
  calls: number
  failure: string | null
  correct: 0 | 1 | null
  credit: number | null
  diagnosis: string | null
  /** A digit for each round: 1 where it would have been correct. */
  byRound: string | null
  warning: Warning | null
  missingModule: string | null
  scorer: string | null
  /** The benchmark's own, as JSON. */
  measures: string | null
}

const TRIALS_OF_RUN = `
  FROM trials LEFT JOIN verdicts ON trial = id AND scoring = @scoring AND revision = @revision
  WHERE run = @id AND ordinal < @items AND repeat < @repeats AND ${inShareSql('@share')}`

function bounds({ id, items, repeats, share, source, marking }: StudyRun): object {
  return { id, items, repeats, share: share ? Buffer.from(share) : null, source, ...markingKey(marking) }
}

export function trialsOfRun(workspace: Workspace, run: StudyRun): TrialRow[] {
  return workspace.all(
    `SELECT id, item, ordinal, repeat, failure, correct, credit, diagnosis, by_round AS byRound, warning,
            scorer, missing_module AS missingModule, measures, calls, input_tokens AS inputTokens,
            output_tokens AS outputTokens, cached_input AS cachedInput, cache_write AS cacheWrite,
            batched_input AS batchedInput, batched_output AS batchedOutput,
            batched_cached_input AS batchedCachedInput, batched_cache_write AS batchedCacheWrite
     ${TRIALS_OF_RUN} ORDER BY ordinal, repeat`,
    bounds(run),
  )
}

export interface Totals extends MixedTokens {
  /** For an imported run, the trials that its file held. */
  planned: number
  /** Trials with an answer, scored or not. */
  answered: number
  scored: number
  failed: number
  calls: number
  cutOff: number
  /** Scored trials that have any remark. */
  remarked: number
}

export function totalsOfRun(workspace: Workspace, run: StudyRun): Totals {
  return workspace.get(
    `SELECT iif(@source IS NULL, @ownItems * @repeats, count(*)) AS planned,
            count(*) - count(failure) AS answered, count(correct) AS scored, count(failure) AS failed,
            total(calls) AS calls, total(cut_off AND correct IS NOT NULL) AS cutOff,
            iif(count(input_tokens) = count(*), total(input_tokens), NULL) AS inputTokens,
            iif(count(output_tokens) = count(*), total(output_tokens), NULL) AS outputTokens,
            total(batched_input) AS batchedInput, total(batched_output) AS batchedOutput,
            total(cached_input) AS cachedInput, total(cache_write) AS cacheWrite,
            total(batched_cached_input) AS batchedCachedInput, total(batched_cache_write) AS batchedCacheWrite,
            total(remarks IS NOT NULL AND correct IS NOT NULL) AS remarked
     ${TRIALS_OF_RUN}`,
    { ...bounds(run), ownItems: itemsInShare(run) },
  )!
}

/** The sum of each of the benchmark's own measures. */
export function measuresOfRun(workspace: Workspace, run: StudyRun): Record<string, number> {
  const sums = workspace.all<{ name: string; sum: number }>(
    `SELECT key AS name, total(value) AS sum FROM (SELECT measures ${TRIALS_OF_RUN}), json_each(measures) GROUP BY key`,
    bounds(run),
  )
  return Object.fromEntries(sums.map(({ name, sum }) => [name, sum]))
}

/** How many scored trials have each remark. */
export function remarksOfRun(workspace: Workspace, run: StudyRun): Record<string, number> {
  const counts = workspace.all<{ remark: string; trials: number }>(
    `SELECT value AS remark, count(*) AS trials
     FROM (SELECT remarks ${TRIALS_OF_RUN} AND correct IS NOT NULL), json_each(remarks) GROUP BY value`,
    bounds(run),
  )
  const alike = Map.groupBy(counts, ({ remark }) => shareableRemark(remark))
  return Object.fromEntries(
    Array.from(alike, ([remark, own]) => [remark, own.reduce((sum, { trials }) => sum + trials, 0)]),
  )
}

/** Of each failed trial with a reply that has a remark, the keys of its calls. */
export function remarkedFailures(workspace: Workspace, run: StudyRun): string[] {
  return workspace.column(
    `SELECT step.value ->> 'key' FROM trials JOIN transcripts ON trial = trials.id, json_each(steps) step
     WHERE run = ? AND failure IS NOT NULL AND remarks IS NOT NULL`,
    run.id,
  )
}
