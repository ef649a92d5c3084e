import { inputError } from '../../../base/errors.ts'
import { hashOf } from '../../../base/hash.ts'
import { readStored } from '../../../engine/contract/stored.ts'
import { withDatasetLabels } from '../../../engine/results/dataset-labels.ts'
import { labelsOf, loadMarkedEntry } from '../../../store/datasets.ts'
import { decisionsOn, standingDecisions, type StoredDecision } from '../../../store/decisions.ts'
import { runsOfStudy, type StudyRun } from '../../../store/runs.ts'
import { findStudy } from '../../../store/studies.ts'
import type { Workspace } from '../../../store/workspace.ts'
import { isInForce } from '../decisions.ts'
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
export function questionsOfRuns(workspace: Workspace, runs: StudyRun[]): Map<number, Question> {
  const byDataset = new Map(runs.map((run) => [run.dataset, run]))
  return new Map(
    [...byDataset.values()].flatMap((run) =>
      labelsOf(workspace, run.dataset).map(
        ({ id }, ordinal) => [id, questionAt(workspace, run, ordinal)] as const,
      ),
    ),
  )
}

export function questionAt(workspace: Workspace, run: StudyRun, ordinal: number): Question {
  const entry = loadMarkedEntry(workspace, run, ordinal)
  return questionOf({ ...entry, item: readStored(schemas.item, entry.item) })
}

export function changesOn(workspace: Workspace, item: number, question: Question): Change[] {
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
