import { factorsOf } from '../../../engine/contract/registry.ts'
import { withDatasetLabels } from '../../../engine/results/dataset-labels.ts'
import { distinctRuns } from '../../../engine/results/progress.ts'
import { measureRuns, type Measured } from '../../../engine/results/run-result.ts'
import type { WithFactors } from '../../../figures/design.ts'
import { refOf } from '../../../figures/series.ts'
import { runsOfStudy, type StudyRun } from '../../../store/runs.ts'
import { findStudy, listStudies } from '../../../store/studies.ts'
import type { Workspace } from '../../../store/workspace.ts'
import { induction } from '../benchmark.ts'

/** What people call a run. */
export interface NamedRun extends WithFactors {
  ref: string
  study: string
  model: string
  baseline: boolean
  dataset: string
}

export function nameRun(run: StudyRun): NamedRun {
  return {
    ref: refOf(run),
    study: run.study,
    model: run.modelName,
    baseline: 'baseline' in run.model,
    dataset: run.datasetName,
    source: run.source ?? undefined,
    factors: factorsOf(run),
    benchmark: run.benchmark,
  }
}

export function runChoices(workspace: Workspace, study: string): NamedRun[] {
  const runs = runsOfStudy(workspace, findStudy(workspace, study))
  return distinctRuns(withDatasetLabels(workspace, runs)).map(nameRun)
}

/** From the latest study with results: the noisy run that lost the most, after its clean one. Else its first runs. */
export function suggestRuns(workspace: Workspace): string[] {
  for (const study of listStudies(workspace)) {
    if (study.benchmark !== induction.name) continue
    const measured = workspace
      .read(() => measureRuns(workspace, distinctRuns(runsOfStudy(workspace, study))))
      .filter(({ result }) => result.trials + result.failed > 0)
    const [worst] = measured
      .filter(({ result }) => result.versusClean)
      .toSorted((a, b) => change(a) - change(b) || consistency(a) - consistency(b))
    if (worst) return [refOf({ study: study.id, id: worst.result.versusClean!.run }), refOf(worst.run)]
    const alike = measured.filter(({ run }) => run.dataset === measured[0]!.run.dataset)
    if (alike.length > 0) return alike.slice(0, 2).map(({ run }) => refOf(run))
  }
  return []
}

const change = ({ result }: Measured): number => result.versusClean!.change
const consistency = ({ result }: Measured): number => result.versusClean!.consistency
