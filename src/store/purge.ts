import { judgePayer } from './judges.ts'
import type { Run } from './runs.ts'
import type { Workspace } from './workspace.ts'

export function isInAStudy(workspace: Workspace, run: string): boolean {
  return workspace.has('SELECT 1 FROM study_runs WHERE run = ?', run)
}

/** Whether some study has yet to answer, in its run `other`, an item that `run` has too. */
export function isAwaited(workspace: Workspace, run: Run, other: string): boolean {
  return workspace.has(
    `SELECT 1 FROM study_runs JOIN runs ON runs.id = study_runs.run
     JOIN dataset_items theirs ON theirs.dataset = runs.dataset AND theirs.ordinal < items
     WHERE runs.id = @other AND theirs.item IN (SELECT item FROM dataset_items WHERE dataset = @dataset)
       AND repeats > (SELECT count(*) FROM trials WHERE trials.run = @other AND ordinal = theirs.ordinal
                        AND repeat < repeats AND failure IS NULL)`,
    { other, dataset: run.dataset },
  )
}

/** Deletes a run with the calls that it paid for, and returns their number. Those that a sharer used become its own. */
export function purgeRun(workspace: Workspace, run: string, sharers: string[]): number {
  for (const heir of sharers) {
    const inherited = workspace.all(
      `UPDATE calls SET run = @heir WHERE run = @run AND key IN (
         SELECT step.value ->> 'key' FROM trials JOIN transcripts ON trial = trials.id, json_each(steps) step
         WHERE trials.run = @heir) RETURNING 1`,
      { run, heir },
    )
    // A transcript does not name its executions, so they go together.
    if (inherited.length > 0) workspace.run('UPDATE executions SET run = ? WHERE run = ?', heir, run)
  }
  const payers = [run, judgePayer(run)]
  workspace.run('DELETE FROM executions WHERE run IN (?, ?)', ...payers)
  workspace.run('DELETE FROM parked_calls WHERE batch IS NULL AND run IN (?, ?)', ...payers)
  workspace.run('DELETE FROM runs WHERE id = ?', run)
  return workspace.all('DELETE FROM calls WHERE run IN (?, ?) RETURNING 1', ...payers).length
}
