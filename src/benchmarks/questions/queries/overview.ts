import { measureRuns, type Measured } from '../../../engine/results/run-result.ts'
import { standingDecisions } from '../../../store/decisions.ts'
import type { Workspace } from '../../../store/workspace.ts'
import { withDecisions } from '../decisions.ts'
import { setAsCsv } from '../set/write.ts'
import type { QuestionsResult } from '../types.ts'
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

/** A set's questions against the runs on it, the best run first. */
export interface SetResults {
  set: string
  runs: QuestionsResult[]
  questions: QuestionRow[]
}

export function questionsOverview(workspace: Workspace, study: string): SetResults[] {
  return workspace.read(() => {
    const measured = measureRuns(workspace, questionRuns(workspace, study))
    return Array.from(
      Map.groupBy(measured, ({ run }) => run.datasetName),
      ([set, all]) => {
        const members = all.toSorted((a, b) => (b.result.accuracy ?? -1) - (a.result.accuracy ?? -1))
        return { set, runs: members.map(({ result }) => result), questions: rowsOf(workspace, members) }
      },
    )
  })
}

function rowsOf(workspace: Workspace, members: Measured[]): QuestionRow[] {
  const byItem = Map.groupBy(
    members.flatMap(({ scored }) => scored),
    ({ item }) => item,
  )
  return [
    ...questionsOfRuns(
      workspace,
      members.map(({ run }) => run),
    ),
  ]
    .filter(([item]) => byItem.has(item))
    .map(([item, question]) => ({
      item,
      id: question.id,
      question: question.question,
      correct: byItem.get(item)!.filter(({ correct }) => correct).length,
      trials: byItem.get(item)!.length,
      changes: changesOn(workspace, item, question),
    }))
}

/** One of a study's sets with its tuning, as CSV. */
export function tunedSetOfStudy(workspace: Workspace, study: string, set: string): string {
  return workspace.read(() => {
    const runs = questionRuns(workspace, study).filter(({ datasetName }) => datasetName === set)
    return setAsCsv(
      Array.from(questionsOfRuns(workspace, runs), ([item, question]) =>
        withDecisions(question, standingDecisions(workspace, item)),
      ),
    )
  })
}
