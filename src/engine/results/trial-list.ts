import { runAt } from '../../store/runs.ts'
import { trialsOfRun, type TrialRow } from '../../store/trials.ts'
import type { Workspace } from '../../store/workspace.ts'
import { itemReader } from './item-fields.ts'

export interface ListedTrial extends Pick<TrialRow, 'ordinal' | 'repeat'> {
  /** Its run's place among those asked for. */
  run: number
  label: string
  /** `right`, `failed`, `unscored`, or the diagnosis of a wrong one. */
  outcome: string
  failure?: string
}

export interface TrialsWanted {
  runs: string[]
  difficulty?: string
  /** Gives each trial the outcome that it would have had, had it ended after this round. */
  round?: number
}

function outcomeOf({ failure, correct, diagnosis, byRound }: TrialRow, round?: number): string {
  if (failure !== null) return 'failed'
  if (correct === null) return 'unscored'
  if (round !== undefined && round < byRound!.length - 1) return byRound![round] === '1' ? 'right' : 'wrong'
  return correct ? 'right' : (diagnosis ?? 'wrong')
}

/** The trials behind a mark of a chart. */
export function listTrials(workspace: Workspace, { runs, difficulty, round }: TrialsWanted): ListedTrial[] {
  const itemsOf = itemReader(workspace)
  return workspace.read(() =>
    runs.flatMap((ref, place) => {
      const run = runAt(workspace, ref)
      const labels = itemsOf(run)
      return trialsOfRun(workspace, run)
        .filter(
          ({ ordinal }) =>
            difficulty === undefined || String(labels[ordinal]!.fields.difficulty) === difficulty,
        )
        .filter(({ byRound }) => round === undefined || byRound)
        .map((trial) => ({
          run: place,
          ordinal: trial.ordinal,
          repeat: trial.repeat,
          label: labels[trial.ordinal]!.label,
          outcome: outcomeOf(trial, round),
          failure: trial.failure ?? undefined,
        }))
    }),
  )
}
