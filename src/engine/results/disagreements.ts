import type { WithFactors } from '../../figures/design.ts'
import type { Scoring } from '../../sandbox/types.ts'
import { pairUp } from '../../stats/paired.ts'
import { labelsOf } from '../../store/datasets.ts'
import { runsOfStudy } from '../../store/runs.ts'
import { findStudy, type Study } from '../../store/studies.ts'
import type { Workspace } from '../../store/workspace.ts'
import { factorsOf } from '../contract/registry.ts'
import type { ScoredTrial } from './measures.ts'
import { distinctRuns } from './progress.ts'
import { scoredTrials } from './run-result.ts'

export interface Disagreement
  extends WithFactors, Record<Scoring, { correct: boolean; diagnosis: string | null }> {
  run: string
  model: string
  item: string
  /** In the workspace. */
  itemId: number
  ordinal: number
  repeat: number
}

export interface Disagreements {
  /** Trials that have a verdict under both scorings. */
  compared: number
  disagreements: Disagreement[]
}

/** The trials that one scoring calls correct and the other does not. */
export function disagreementsOf(workspace: Workspace, wanted: string | Study): Disagreements {
  const study = typeof wanted === 'string' ? findStudy(workspace, wanted) : wanted
  const verdictOf = ({ correct, diagnosis }: ScoredTrial): Disagreement[Scoring] => ({
    correct: correct === 1,
    diagnosis,
  })
  let compared = 0
  const disagreements = distinctRuns(runsOfStudy(workspace, study)).flatMap((run) => {
    const under = (scoring: Scoring): ScoredTrial[] =>
      scoredTrials(workspace, { ...run, marking: { ...run.marking, scoring } })
    const pairs = pairUp(under('standard'), under('reference'))
    compared += pairs.length
    const differing = pairs.filter(([standard, reference]) => standard.correct !== reference.correct)
    const labels = differing.length > 0 ? labelsOf(workspace, run.dataset) : []
    return differing.map(([standard, reference]) => ({
      run: run.id,
      model: run.modelName,
      benchmark: run.benchmark,
      factors: factorsOf(run),
      item: labels[standard.ordinal]!.label,
      itemId: standard.item,
      ordinal: standard.ordinal,
      repeat: standard.repeat,
      standard: verdictOf(standard),
      reference: verdictOf(reference),
    }))
  })
  return { compared, disagreements }
}
