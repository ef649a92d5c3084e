import { distinctBy } from '../../base/lists.ts'
import { TimeLeft } from '../../base/time-left.ts'
import { sum } from '../../stats/intervals.ts'
import type { StudyStatus } from '../../stats/results.ts'
import { leaseOf } from '../../store/lease.ts'
import { runsOfStudy, type StudyRun } from '../../store/runs.ts'
import type { Study } from '../../store/studies.ts'
import { totalsOfRun, type Totals } from '../../store/trials.ts'
import type { Workspace } from '../../store/workspace.ts'

/**
 * Tells the user. A `passing` notice is outdated by the next, and by the end of the work. An `early` one is
 * outdated by the results, which say it more fully.
 */
export type Notify = (notice: string, kind?: 'passing' | 'early') => void

export interface Progress {
  status: StudyStatus
  planned: number
  scored: number
  failed: number
}

/** Worked out from the trials and the lease, never stored, so a killed process cannot leave it wrong. */
export function progressOf(
  workspace: Workspace,
  study: Study,
  runs: StudyRun[] = runsOfStudy(workspace, study),
): Progress {
  const totals = (): Totals[] => distinctRuns(runs).map((run) => totalsOfRun(workspace, run))
  return workspace.read(() => progressFrom(workspace, study, totals()))
}

/** Call it within the `read` that gave the totals. */
export function progressFrom(workspace: Workspace, study: Study, runs: Totals[]): Progress {
  const total = (field: 'planned' | 'scored' | 'failed'): number => sum(runs.map((totals) => totals[field]))
  const [planned, scored, failed] = [total('planned'), total('scored'), total('failed')]
  const unfinished = leaseOf(workspace, study.id) === 'held' ? 'running' : 'stopped'
  return { status: scored === planned ? 'done' : unfinished, planned, scored, failed }
}

/** A study lists a run twice when two of its names stand for one model or one dataset. */
export function distinctRuns<T extends { id: string }>(runs: T[]): T[] {
  return distinctBy(runs, ({ id }) => id)
}

/** The time left of each running study, from its progress since it last started. */
export class TimesLeft {
  readonly #ofStudy = new Map<string, TimeLeft>()

  observe(study: string, { status, scored, planned }: Progress, at?: number): number | undefined {
    if (status !== 'running') {
      this.#ofStudy.delete(study)
      return undefined
    }
    const timeLeft = this.#ofStudy.get(study) ?? new TimeLeft()
    this.#ofStudy.set(study, timeLeft)
    return timeLeft.observe(scored, planned, at)
  }
}
