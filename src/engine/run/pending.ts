import { sumOf } from '../../base/lists.ts'
import type { StudyRun } from '../../store/runs.ts'
import { isInShare } from '../../store/shards.ts'
import { trialsOfRun } from '../../store/trials.ts'
import { packagesLost } from '../../store/verdicts.ts'
import type { Workspace } from '../../store/workspace.ts'
import type { TrialTask } from '../trial/trial.ts'
import { presentScorers } from './rescoring.ts'

/**
 * - `finish`: every trial that has no verdict.
 * - `replay`: the same, as far as the stored replies go. It calls no model, and parks what it would ask.
 * - `score`: those that have an answer but no verdict. It calls no model.
 * - `rescore`: all that have an answer, unless their verdict had a package that is gone. It calls no model.
 */
export type Goal = 'finish' | 'replay' | 'score' | 'rescore'

export interface Backlog {
  size: number
  /**
   * Item by item across all the runs. A study that stops early then has the same items in every condition,
   * and its charts fill evenly.
   */
  tasks: Generator<TrialTask>
}

export function backlogOf(workspace: Workspace, runs: StudyRun[], goal: Goal): Backlog {
  const scorers = goal === 'rescore' ? presentScorers() : []
  const due = runs.map((run) => {
    // An imported run has no model to ask, so its gaps stay.
    const maySolve = (goal === 'finish' || goal === 'replay') && run.source === null
    const flags = new Uint8Array(run.items * run.repeats).map((_, slot) =>
      Number(maySolve && isInShare(run, slot % run.items)),
    )
    for (const { ordinal, repeat, scorer, failure } of trialsOfRun(workspace, run)) {
      if (failure === null)
        flags[repeat * run.items + ordinal] = Number(
          scorer === null || (goal === 'rescore' && packagesLost(scorer, scorers).length === 0),
        )
    }
    return flags
  })

  function* tasks(): Generator<TrialTask> {
    const repeats = Math.max(...runs.map((run) => run.repeats))
    const items = Math.max(...runs.map((run) => run.items))
    for (let repeat = 0; repeat < repeats; repeat++) {
      for (let ordinal = 0; ordinal < items; ordinal++) {
        for (const [i, run] of runs.entries()) {
          if (ordinal < run.items && due[i]![repeat * run.items + ordinal]) yield { run, ordinal, repeat }
        }
      }
    }
  }
  return { size: sumOf(due, (flags) => flags.filter(Boolean).length), tasks: tasks() }
}
