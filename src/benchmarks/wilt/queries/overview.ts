import { selectAll } from '../../../engine/results/choices.ts'
import { itemsIn, withDatasetLabels } from '../../../engine/results/dataset-labels.ts'
import { measureRun } from '../../../engine/results/run-result.ts'
import { trialTable } from '../../../engine/results/trial-table.ts'
import type { Choice } from '../../../stats/contrast.ts'
import { runsOfStudy, type StudyRun } from '../../../store/runs.ts'
import { findStudy } from '../../../store/studies.ts'
import type { Workspace } from '../../../store/workspace.ts'
import type { WiltResult } from '../types.ts'
import { analyseRuns, type RunAnalysis } from './analyses.ts'
import { firstGames } from './person.ts'

export interface WiltRun extends WiltResult {
  study: string
}

/** A person's games on a study's rules, or on the split that the study took some of. */
function gamesBeside(workspace: Workspace, study: string): StudyRun[] {
  const own = withDatasetLabels(workspace, runsOfStudy(workspace, findStudy(workspace, study)))
  return firstGames(workspace).flatMap((games) => {
    const isPart = (run: StudyRun): boolean =>
      run.datasetOrigin !== 'file' &&
      run.datasetName.split(' (')[0] === games.datasetName &&
      itemsIn(workspace, run.dataset).isSubsetOf(itemsIn(workspace, games.dataset))
    const match = own.find((run) => run.dataset === games.dataset) ?? own.find(isPart)
    return match && match.study !== games.study ? { ...games, datasetName: match.datasetName } : []
  })
}

export const runsByPerson = (workspace: Workspace, study: string): WiltRun[] =>
  workspace.read(() =>
    gamesBeside(workspace, study).map((run) => ({
      ...measureRun(workspace, run).result,
      study: run.study,
    })),
  )

/** Of the games on the rules that the filters leave, and of a person's. */
export function analyseStudies(workspace: Workspace, studies: string[], where: Choice[]): RunAnalysis[] {
  const table = trialTable(workspace, studies)
  const own = table.ofItems(selectAll(table, where)).runs.map(({ run }) => run)
  return analyseRuns(workspace, [...own, ...gamesBeside(workspace, studies[0]!)])
}
