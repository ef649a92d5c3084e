import { doseOf, kindOf, placeOf } from '../../figures/design.ts'
import type { Pooled } from '../../stats/estimator.ts'
import type { PooledPoint, ComparedRun, Comparison } from '../../stats/results.ts'
import type { Workspace } from '../../store/workspace.ts'
import { withImportsJoined } from './dataset-labels.ts'
import { ACCURACY, estimate, usagePerTrial } from './measures.ts'
import type { Measured } from './run-result.ts'
import { trialTable, type TrialTable, type Studies } from './trial-table.ts'

/** What the charts ask of the table of trials. */

export function compareStudies(workspace: Workspace, studies: Studies): ComparedRun[] {
  const table = trialTable(workspace, studies)
  return comparedRuns(table, table.runs)
}

export function comparedRuns(table: TrialTable, measured: Measured[]): ComparedRun[] {
  const panelOf = panelsOf(table, measured)
  return measured.map(({ run, result }) => ({
    ...result,
    study: run.study,
    sharedWith: run.sharedWith,
    panel: panelOf.get(run.dataset)!,
  }))
}

export function comparisonOf(table: TrialTable, measured: Measured[]): Comparison {
  return {
    runs: comparedRuns(table, measured),
    pooled: poolsOf(table, measured).flatMap(({ members, pointOf }) => {
      const pooled = estimate(ACCURACY, members)
      return pooled ? { ...pointOf(pooled), ...usagePerTrial(members) } : []
    }),
  }
}

/** A series' runs at one dose, whatever their places. */
interface Pool {
  members: Measured[]
  pointOf: (pooled: Pooled) => PooledPoint
}

export function poolsOf({ design }: TrialTable, measured: Measured[]): Pool[] {
  const { among: slots = '' } = design.factor(design.place)
  const peersOf = ({ run, result }: Measured): string =>
    `${run.dataset} ${doseOf(result)} ${kindOf(result)} ${result.factors[slots]}`
  const peers = Map.groupBy(measured, peersOf)
  const pools = Map.groupBy(measured, ({ result }) => `${result.series} ${doseOf(result)} ${kindOf(result)}`)
  return Array.from(pools.values(), (members) => {
    const { result } = members[0]!
    const scoredAt = new Set(members.flatMap((one) => (one.scored.length > 0 ? [placeOf(one.result)] : [])))
    const lacksPosition = peers.get(peersOf(members[0]!))!.some((peer) => !scoredAt.has(placeOf(peer.result)))
    const isIncomplete = lacksPosition || members.some((one) => one.result.trials < one.result.planned)
    const about = {
      series: result.series,
      dose: doseOf(result),
      kind: kindOf(result),
      isIncomplete,
      lacksPosition,
    }
    return { members, pointOf: ({ estimate: accuracy, ...rest }) => ({ ...about, accuracy, ...rest }) }
  })
}

/** Each dataset has a panel of its own, but imported results join the one that has most of their items. */
function panelsOf(table: TrialTable, measured: Measured[]): Map<string, string> {
  const datasets = Array.from(
    Map.groupBy(measured, ({ run }) => run.dataset),
    ([hash, own]) => ({
      hash,
      isImported: own.every(({ run }) => run.source !== null),
      items: new Set(table.itemsOf(own[0]!.run).map(({ id }) => id)),
    }),
  )
  return new Map(
    withImportsJoined(datasets).flatMap((group) =>
      group.map(({ hash }) => [hash, group[0]!.hash.slice(0, 12)]),
    ),
  )
}
