import { withJsonFields, type Run } from './runs.ts'
import type { Workspace } from './workspace.ts'

/** Runs that ask one model with one seed in one generation. No others can have a call in common. */
export function relatedRuns(workspace: Workspace, run: Run): Pick<Run, 'id' | 'settings'>[] {
  return workspace.parsed(
    ['settings'],
    `SELECT id, settings FROM runs
     WHERE benchmark = @benchmark AND model IN (@model, @sharedModel) AND seed = @seed AND generation = @generation`,
    withJsonFields(run),
  )
}

/** The runs of other datasets that have an item in common with this one. One that is not stored gives its items' hashes. */
export function runsOnOtherFiles(
  workspace: Workspace,
  dataset: string,
  items: string[] = [],
): Pick<Run, 'id' | 'settings' | 'seed' | 'generation'>[] {
  return workspace.parsed(
    ['settings'],
    `SELECT id, settings, seed, generation FROM runs WHERE source IS NULL AND dataset IN (
       SELECT dataset FROM dataset_items WHERE dataset != @dataset AND item IN (
         SELECT item FROM dataset_items WHERE dataset = @dataset
         UNION SELECT id FROM items WHERE hash IN (SELECT value FROM json_each(@items))))`,
    { dataset, items: JSON.stringify(items) },
  )
}

/** Whether a run has paid for calls of trials that have no answer yet. It may say so of a run that has not. */
export function hasLooseCalls(workspace: Workspace, run: string): boolean {
  return workspace.has(
    `SELECT 1 WHERE (SELECT count(*) FROM calls WHERE run = @run) !=
                    (SELECT total(calls) FROM trials WHERE run = @run AND failure IS NULL)`,
    { run },
  )
}

/** How many of these calls a run has paid for, or parked for a batch. */
export function paidBy(workspace: Workspace, run: string, keys: string[]): number {
  return workspace.value(
    `SELECT count(*) FROM json_each(@keys) AS asked WHERE @run IN (
       SELECT run FROM calls WHERE key = asked.value UNION SELECT run FROM parked_calls WHERE key = asked.value)`,
    { run, keys: JSON.stringify(keys) },
  )!
}

export function answeredSlots(workspace: Workspace, run: string): { ordinal: number; repeat: number }[] {
  return workspace.all('SELECT ordinal, repeat FROM trials WHERE run = ? AND failure IS NULL', run)
}

/** The counted replies of each run that asks this model with this sampling. */
export function replyLengths(
  workspace: Workspace,
  run: Run,
): { settings: unknown; calls: number; tokens: number }[] {
  return workspace.parsed(
    ['settings'],
    `SELECT settings, sum(calls) AS calls, sum(output_tokens) AS tokens FROM runs JOIN trials ON run = runs.id
     WHERE benchmark = @benchmark AND model IN (@model, @sharedModel) AND sampling IN (@sampling, @sharedSampling)
       AND output_tokens IS NOT NULL AND calls > 0
     GROUP BY runs.id`,
    withJsonFields(run),
  )
}
