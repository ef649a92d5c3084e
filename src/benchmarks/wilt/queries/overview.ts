import { itemsIn, withDatasetLabels } from '../../../engine/results/dataset-labels.ts'
import { failedByOrdinal, type MatrixCell } from '../../../engine/results/matrix.ts'
import { measureRun, measureRuns, type Measured } from '../../../engine/results/run-result.ts'
import { refOf } from '../../../figures/series.ts'
import { loadEntries } from '../../../store/datasets.ts'
import { runsOfStudy, type StudyRun } from '../../../store/runs.ts'
import { findStudy } from '../../../store/studies.ts'
import type { Workspace } from '../../../store/workspace.ts'
import type { WiltResult } from '../types.ts'
import { tallyDifficulties, type DifficultyTally } from './analyses.ts'
import { firstGames } from './person.ts'
import { ruleOf, type Rule } from './stored-game.ts'

export interface WiltRun extends WiltResult {
  ref: string
}

/** A split's rules against the runs on it. */
export interface RuleMatrix {
  split: string
  runs: WiltRun[]
  rules: (Rule & { cells: (MatrixCell | null)[] })[]
}

export interface WiltOverview {
  runs: WiltRun[]
  byDifficulty: DifficultyTally[]
  matrices: RuleMatrix[]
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

export function wiltOverview(workspace: Workspace, study: string): WiltOverview {
  return workspace.read(() => {
    const { own, byPerson } = runsShown(workspace, study)
    const measured = [...measureRuns(workspace, own), ...byPerson.map((run) => measureRun(workspace, run))]
    return {
      runs: measured.map(shown),
      byDifficulty: tallyDifficulties(workspace, [...own, ...byPerson]),
      matrices: [...Map.groupBy(measured, ({ run }) => run.datasetName)].map(([split, members]) => ({
        split,
        runs: members.map(shown),
        rules: rulesOf(workspace, members),
      })),
    }
  })
}

const shown = ({ run, result }: Measured): WiltRun => ({ ...result, ref: refOf(run) })

/** Rules are matched by identity, so a run on some of a split lines up with one on all of it. */
function rulesOf(workspace: Workspace, members: Measured[]): RuleMatrix['rules'] {
  const rules = new Map<number, RuleMatrix['rules'][number]>()
  members.forEach(({ run, scored }, column) => {
    const games = Map.groupBy(scored, ({ ordinal }) => ordinal)
    const failed = failedByOrdinal(workspace, run)
    loadEntries(workspace, run.dataset).forEach((entry, ordinal) => {
      const trials = games.get(ordinal) ?? (failed.has(ordinal) ? [] : undefined)
      if (!trials && (run.source !== null || ordinal >= run.items)) return
      if (!rules.has(entry.id)) rules.set(entry.id, { ...ruleOf(entry), cells: members.map(() => null) })
      if (!trials) return
      rules.get(entry.id)!.cells[column] = {
        ordinal,
        trials: trials.length,
        correct: trials.filter(({ correct }) => correct).length,
        approximate: trials.filter(({ diagnosis }) => diagnosis === 'approximate').length,
      }
    })
  })
  return [...rules.values()]
}
