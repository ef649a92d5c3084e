import { inputError } from '../../../base/errors.ts'
import { hashOf } from '../../../base/hash.ts'
import { readStored } from '../../../engine/contract/stored.ts'
import { withDatasetLabels } from '../../../engine/results/dataset-labels.ts'
import { scoredTrials } from '../../../engine/results/run-result.ts'
import { labelsOf, loadMarkedEntry } from '../../../store/datasets.ts'
import { decisionsOn, standingDecisions, type StoredDecision } from '../../../store/decisions.ts'
import { runsOfStudy, type StudyRun } from '../../../store/runs.ts'
import { findStudy } from '../../../store/studies.ts'
import type { Workspace } from '../../../store/workspace.ts'
import { isInForce, withDecisions } from '../decisions.ts'
import { setAsCsv } from '../set/write.ts'
import { entryOf, questionOf, decisionSchema, schemas, type Decision, type Question } from '../types.ts'

export interface Change extends StoredDecision<Decision> {
  /** False where the study's set has changed the question in a way that sets it aside. */
  applies: boolean
}

export function questionRuns(workspace: Workspace, id: string): StudyRun[] {
  const study = findStudy(workspace, id)
  if (study.benchmark !== 'questions') throw inputError(`"${study.name}" is not a study of easy questions.`)
  return withDatasetLabels(workspace, runsOfStudy(workspace, study))
}

/** The questions of some runs by item, as their study's set has them. Each comes once, in the set's order. */
function questionsOfRuns(workspace: Workspace, runs: StudyRun[]): Map<number, Question> {
  const questions = new Map<number, Question>()
  for (const run of new Map(runs.map((one) => [one.dataset, one])).values())
    labelsOf(workspace, run.dataset).forEach(({ id }, i) => questions.set(id, questionAt(workspace, run, i)))
  return questions
}

export function questionAt(workspace: Workspace, run: StudyRun, ordinal: number): Question {
  const entry = loadMarkedEntry(workspace, run, ordinal)
  return questionOf({ ...entry, item: readStored(schemas.item, entry.item) })
}

function changesOn(workspace: Workspace, item: number, question: Question): Change[] {
  return decisionsOn(workspace, item).map((decision) => {
    const content = readStored(decisionSchema, decision.content)
    return { ...decision, content, applies: isInForce(content, question) }
  })
}

/** For a row of a set, which the workspace may never have seen. */
export function decisionsFor(workspace: Workspace, question: Question): unknown[] {
  const hash = hashOf(entryOf(question).item)
  const item = workspace.get<{ id: number }>('SELECT id FROM items WHERE hash = ?', hash)
  return item ? standingDecisions(workspace, item.id) : []
}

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
    const scored = runs.flatMap((run) => scoredTrials(workspace, run))
    const byItem = Map.groupBy(scored, ({ item }) => item)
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
