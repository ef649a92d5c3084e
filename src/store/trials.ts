import { costOfTokens, type MixedTokens } from '../models/prices.ts'
import { markingKey } from './markings.ts'
import type { Marking } from './records.ts'
import type { StudyRun } from './runs.ts'
import { inShareSql, itemsInShare } from './shards.ts'
import { packed, unpacked } from './texts.ts'
import type { Warning } from './verdicts.ts'
import type { Workspace } from './workspace.ts'

/** Where a trial stands in its run. `ordinal` is its item's place in the run's dataset. */
export interface Slot {
  run: string
  ordinal: number
  repeat: number
}

/** A slot as screens name it: `run` is what `runAt` takes. */
export type TrialAddress = Slot

export interface Usage extends MixedTokens {
  calls: number
  /** The part of `outputTokens` that was reasoning. Null unless the provider counted it in every call. */
  reasoningTokens?: number | null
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

interface Trial extends Slot, Usage, Transcript {
  item: number
  /** The fault, for a trial that has no answer. */
  failure: string | null
}

/** Stores a trial in its slot, in place of any that was there. */
export function saveTrial(workspace: Workspace, trial: Trial): number {
  workspace.run('DELETE FROM trials WHERE run = @run AND ordinal = @ordinal AND repeat = @repeat', trial)
  const id = workspace.value<number>(
    `INSERT INTO trials (run, ordinal, repeat, item, failure, calls, cut_off, input_tokens, output_tokens,
                         cached_input, cache_write, batched_input, batched_output, batched_cached_input,
                         batched_cache_write, reasoning_tokens, remarks, finished_at)
     VALUES (@run, @ordinal, @repeat, @item, @failure, @calls, @cutOff, @inputTokens, @outputTokens,
             @cachedInput, @cacheWrite, @batchedInput, @batchedOutput, @batchedCachedInput, @batchedCacheWrite,
             @reasoningTokens, @remarks, @now)
     RETURNING id`,
    {
      cachedInput: 0,
      cacheWrite: 0,
      batchedInput: 0,
      batchedOutput: 0,
      batchedCachedInput: 0,
      batchedCacheWrite: 0,
      reasoningTokens: null,
      ...trial,
      cutOff: Number(trial.cutOff),
      remarks: trial.remarks?.length ? JSON.stringify(trial.remarks) : null,
      now: Date.now(),
    },
  )!
  const [drawn, answer] = [packed(workspace, trial.drawn), packed(workspace, trial.answer)]
  workspace.insert('transcripts', { trial: id, drawn, answer, steps: JSON.stringify(trial.steps) })
  return id
}

/** Each part is unpacked when it is read, since a pass over all trials seldom needs them all. */
export function transcriptOf(workspace: Workspace, trial: number): Transcript {
  const part = (name: keyof Transcript): string =>
    workspace.value(`SELECT ${name} FROM transcripts WHERE trial = ?`, trial)!
  return {
    get drawn() {
      return unpacked(workspace, part('drawn'))
    },
    get answer() {
      return unpacked(workspace, part('answer'))
    },
    get steps() {
      return JSON.parse(part('steps'))
    },
  }
}

/** The trial in a slot, if it has an answer. */
export function findAnswered(workspace: Workspace, slot: Slot): (Transcript & { id: number }) | undefined {
  return workspace.parsed<Transcript & { id: number }>(
    ['drawn', 'answer', 'steps'],
    `SELECT id, drawn, answer, steps FROM trials JOIN transcripts ON trial = id
     WHERE run = @run AND ordinal = @ordinal AND repeat = @repeat AND failure IS NULL`,
    slot,
  )[0]
}

type FullTrial = Transcript &
  Pick<TrialRow, 'id' | 'failure' | 'correct' | 'diagnosis' | 'byRound' | 'measures'>

/** One trial in full, failed or not, with its verdict under the study's marking. */
export function findTrial(
  workspace: Workspace,
  run: StudyRun,
  ordinal: number,
  repeat: number,
): FullTrial | undefined {
  return workspace.parsed<FullTrial>(
    ['drawn', 'answer', 'steps'],
    `SELECT id, failure, correct, diagnosis, by_round AS byRound, measures, drawn, answer, steps
     FROM trials JOIN transcripts ON transcripts.trial = id
     LEFT JOIN verdicts ON verdicts.trial = id AND scoring = @scoring AND revision = @revision
     WHERE run = @run AND ordinal = @ordinal AND repeat = @repeat`,
    { run: run.id, ordinal, repeat, ...markingKey(run.marking) },
  )[0]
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
export interface TrialRow extends Pick<MixedTokens, 'inputTokens' | 'outputTokens'> {
  id: number
  item: number
  ordinal: number
  repeat: number
  calls: number
  reasoningTokens: number | null
  cutOff: 0 | 1
  cost: number | null
  failure: string | null
  correct: 0 | 1 | null
  credit: number | null
  diagnosis: string | null
  /** A digit for each round: 1 where it would have been correct. */
  byRound: string | null
  warning: Warning | null
  missingModule: string | null
  scorer: string | null
  /** These two are JSON. */
  measures: string | null
  remarks: string | null
}

const TRIALS_OF_RUN = `
  FROM trials LEFT JOIN verdicts ON trial = id AND scoring = @scoring AND revision = @revision
  WHERE run = @id AND ordinal < @items AND repeat < @repeats AND ${inShareSql('@share')}`

function bounds({ id, items, repeats, share, source, marking }: StudyRun): object {
  return { id, items, repeats, share: share ? Buffer.from(share) : null, source, ...markingKey(marking) }
}

export function trialsOfRun(workspace: Workspace, run: StudyRun): TrialRow[] {
  // Most trials have no tokens at another price, and each column takes time to read, so those come as one.
  const rows = workspace.all<TrialRow & { discounted: string | null }>(
    `SELECT id, item, ordinal, repeat, failure, correct, credit, diagnosis, by_round AS byRound, warning, scorer,
            missing_module AS missingModule, measures, remarks, calls, cut_off AS cutOff,
            input_tokens AS inputTokens, output_tokens AS outputTokens, reasoning_tokens AS reasoningTokens,
            NULL AS cost,
            iif(cached_input + cache_write + batched_input + batched_output, json_object(
              'cachedInput', cached_input, 'cacheWrite', cache_write, 'batchedInput', batched_input,
              'batchedOutput', batched_output, 'batchedCachedInput', batched_cached_input,
              'batchedCacheWrite', batched_cache_write), NULL) AS discounted
     ${TRIALS_OF_RUN} ORDER BY ordinal, repeat`,
    bounds(run),
  )
  for (const row of rows) {
    row.cost = costOfTokens(run.price, row.discounted ? { ...row, ...JSON.parse(row.discounted) } : row)
    // One copy of the text serves them all.
    if (row.scorer === rows[0]!.scorer) row.scorer = rows[0]!.scorer
  }
  return rows
}

/** A row for each stored reply of a run's trials, and one with none for each imported trial. */
export function packedReplies(
  workspace: Workspace,
  run: StudyRun,
): (Pick<TrialRow, 'id' | 'ordinal' | 'repeat'> & { reply: string | null })[] {
  return workspace.all(
    `SELECT trials.id, ordinal, repeat, reply FROM trials JOIN transcripts ON trial = trials.id
     LEFT JOIN json_each(steps) step LEFT JOIN calls ON calls.key = step.value ->> 'key'
     WHERE trials.run = @id AND ordinal < @items AND repeat < @repeats AND (reply IS NOT NULL OR steps = '[]')`,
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
}

export function totalsOfRun(workspace: Workspace, run: StudyRun): Totals {
  return workspace.get(
    `SELECT iif(@source IS NULL, @ownItems * @repeats, count(*)) AS planned,
            count(*) - count(failure) AS answered, count(correct) AS scored, count(failure) AS failed,
            iif(count(input_tokens) = count(*), total(input_tokens), NULL) AS inputTokens,
            iif(count(output_tokens) = count(*), total(output_tokens), NULL) AS outputTokens,
            total(batched_input) AS batchedInput, total(batched_output) AS batchedOutput,
            total(cached_input) AS cachedInput, total(cache_write) AS cacheWrite,
            total(batched_cached_input) AS batchedCachedInput, total(batched_cache_write) AS batchedCacheWrite
     ${TRIALS_OF_RUN}`,
    { ...bounds(run), ownItems: itemsInShare(run) },
  )!
}

/** Of each failed trial with a reply that has a remark, the keys of its calls. */
export function remarkedFailures(workspace: Workspace, run: StudyRun): string[] {
  return workspace.column(
    `SELECT step.value ->> 'key' FROM trials JOIN transcripts ON trial = trials.id, json_each(steps) step
     WHERE run = ? AND failure IS NOT NULL AND remarks IS NOT NULL`,
    run.id,
  )
}
