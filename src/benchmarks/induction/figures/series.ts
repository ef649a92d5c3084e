import { designOf, doseOf, kindOf, placeOf } from '../../../figures/design.ts'
import { differencesAmong } from '../../../figures/factors.ts'
import { ascending, distinct, type Series } from '../../../figures/series.ts'
import type { InductionResult } from '../types.ts'
import { wordKind } from './wording.ts'

export function seriesOf<Run extends InductionResult & { panel?: string; study?: string }>(
  runs: Run[],
): Series<Run>[] {
  const design = designOf(runs[0]?.benchmark)
  const namesKind = runs.some((run) => (kindOf(run) ?? 'dataset') !== 'dataset')
  const differences = differencesAmong(runs, design.ofDose)

  return [...Map.groupBy(runs, (run) => run.series)].flatMap(([id, members]) => {
    const run = members[0]!
    const method = [run.mode, ...differences(run)].join(', ')
    const kinds = distinct(members.flatMap((one) => kindOf(one) ?? []))
    const { model, baseline, dataset, panel = dataset } = run
    return (kinds.length > 0 ? kinds : [undefined]).map((noiseKind) => ({
      id,
      kind: noiseKind,
      model,
      baseline,
      dataset,
      panel,
      plainMethod: method,
      method: noiseKind && namesKind ? `${method}, ${wordKind(noiseKind)}` : method,
      runs: members.filter((one) => (kindOf(one) ?? noiseKind) === noiseKind),
    }))
  })
}

/** Whether the noisy examples are the last ones, which is where they go when no position is given. */
function isNoiseLast(run: InductionResult): boolean {
  const size = run.nTrain ?? 0
  return (
    placeOf(run) !== null && placeOf(run)! >= 0 && placeOf(run)! + Math.round(doseOf(run) * size) === size
  )
}

/** Where the noise stands, across ratios: at one index, in random slots (-1), or last. */
export type Placement = number | 'last'

export function placementsOf(runs: InductionResult[]): Placement[] {
  const noisy = runs.filter((run) => placeOf(run) !== null)
  const fixed = noisy.filter((run) => placeOf(run) !== -1)
  if (fixed.length > 0 && fixed.every(isNoiseLast))
    return fixed.length < noisy.length ? [-1, 'last'] : ['last']
  return ascending(noisy.map((run) => placeOf(run)!))
}

export function isPlaced(run: InductionResult, placement: Placement | undefined): boolean {
  return placeOf(run) === null || (placement === 'last' ? isNoiseLast(run) : placeOf(run) === placement)
}
