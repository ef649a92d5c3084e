import { itemsIn, withDatasetLabels } from '../../../engine/results/dataset-labels.ts'
import { measureRun } from '../../../engine/results/run-result.ts'
import { runsOfStudy, type StudyRun } from '../../../store/runs.ts'
import { findStudy } from '../../../store/studies.ts'
import type { Workspace } from '../../../store/workspace.ts'
import type { WiltResult } from '../types.ts'
import { firstGames } from './person.ts'

export interface WiltRun extends WiltResult {
  study: string
}

/** A study's own runs, and a person's games on the same rules, or on the split that the study took some of. */
export function runsShown(workspace: Workspace, study: string): Record<'own' | 'byPerson', StudyRun[]> {
  const own = withDatasetLabels(workspace, runsOfStudy(workspace, findStudy(workspace, study)))
  const byPerson = firstGames(workspace).flatMap((games) => {
    const isPart = (run: StudyRun): boolean =>
      run.datasetOrigin !== 'file' &&
      run.datasetName.split(' (')[0] === games.datasetName &&
      itemsIn(workspace, run.dataset).isSubsetOf(itemsIn(workspace, games.dataset))
    const match = own.find((run) => run.dataset === games.dataset) ?? own.find(isPart)
    return match && match.study !== games.study ? { ...games, datasetName: match.datasetName } : []
  })
  return { own, byPerson }
}

export const runsByPerson = (workspace: Workspace, study: string): WiltRun[] =>
  workspace.read(() =>
    runsShown(workspace, study).byPerson.map((run) => ({
      ...measureRun(workspace, run).result,
      study: run.study,
    })),
  )
