import { scoredTrials } from '../../../engine/results/run-result.ts'
import { standingDecisions } from '../../../store/decisions.ts'
import type { StudyRun } from '../../../store/runs.ts'
import type { Workspace } from '../../../store/workspace.ts'
import { withDecisions } from '../decisions.ts'
import { setAsCsv } from '../set/write.ts'
import { changesOn, questionRuns, questionsOfRuns, type Change } from './stored-question.ts'

export interface QuestionRow {
  item: number
  id: string
  question: string
  /** Over all the runs on the set. */
  correct: number
  trials: number
  changes: Change[]
}

const runsOnSet = (workspace: Workspace, study: string, set: string): StudyRun[] =>
  questionRuns(workspace, study).filter(({ datasetName }) => datasetName === set)

/** Those questions of one of a study's sets that have a marked reply. */
export function questionsOfSet(workspace: Workspace, study: string, set: string): QuestionRow[] {
  return workspace.read(() => {
    const runs = runsOnSet(workspace, study, set)
    const byItem = Map.groupBy(
      runs.flatMap((run) => scoredTrials(workspace, run)),
      ({ item }) => item,
    )
    return [...questionsOfRuns(workspace, runs)]
      .filter(([item]) => byItem.has(item))
      .map(([item, question]) => ({
        item,
        id: question.id,
        question: question.question,
        correct: byItem.get(item)!.filter(({ correct }) => correct).length,
        trials: byItem.get(item)!.length,
        changes: changesOn(workspace, item, question),
      }))
  })
}

/** One of a study's sets with its tuning, as CSV. */
export function tunedSetOfStudy(workspace: Workspace, study: string, set: string): string {
  return workspace.read(() => {
    const runs = runsOnSet(workspace, study, set)
    return setAsCsv(
      Array.from(questionsOfRuns(workspace, runs), ([item, question]) =>
        withDecisions(question, standingDecisions(workspace, item)),
      ),
    )
  })
}
