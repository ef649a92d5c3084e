import { hashOf } from '../../base/hash.ts'
import { designOf, doseOf, kindOf, placeOf } from '../../figures/design.ts'
import type { Pooled } from '../../stats/estimator.ts'
import { sum } from '../../stats/intervals.ts'
import type { PooledPoint, Comparison, Breakdown } from '../../stats/results.ts'
import { labelsOf } from '../../store/datasets.ts'
import { markingKey } from '../../store/markings.ts'
import { runsOfStudy, type StudyRun } from '../../store/runs.ts'
import { joinViews, repeatsByItem } from '../../store/shared-runs.ts'
import { findStudy, type Study } from '../../store/studies.ts'
import type { Workspace } from '../../store/workspace.ts'
import { withDatasetLabels } from './dataset-labels.ts'
import { estimate, estimateRounds, usagePerTrial } from './measures.ts'
import { measureRun, pairWithClean, type Measured } from './run-result.ts'

export const compareStudies = (workspace: Workspace, studies: (string | Study)[]): Comparison =>
  comparisonOf(workspace, measureStudies(workspace, studies))

export function comparisonOf(workspace: Workspace, measured: Measured[]): Comparison {
  const panelOf = panelsOf(
    workspace,
    measured.map(({ run }) => run.dataset),
  )
  return {
    runs: measured.map(({ run, result }) => ({
      ...result,
      study: run.study,
      sharedWith: run.sharedWith,
      panel: panelOf.get(run.dataset)!,
    })),
    pooled: byCondition(measured).flatMap(({ members, pointOf }) => {
      const pooled = estimate('accuracy', members)
      return pooled ? { ...pointOf(pooled), ...usagePerTrial(members) } : []
    }),
  }
}

/** The runs of several studies taken together: a clean run of one stands for the noisy runs of another. */
export function measureStudies(workspace: Workspace, studies: (string | Study)[]): Measured[] {
  const measured = workspace.read(() => {
    const runs = studies.flatMap((study) =>
      runsOfStudy(workspace, typeof study === 'string' ? findStudy(workspace, study) : study),
    )
    const views = Map.groupBy(withDatasetLabels(workspace, runs), (run) =>
      hashOf([run.id, run.modelName, markingKey(run.marking)]),
    )
    return Array.from(views.values(), (own) => measureViews(workspace, own))
  })
  return pairWithClean(
    [...Map.groupBy(measured, ({ result }) => result.series).values()].flatMap(separateSamples),
  )
}

function measureViews(workspace: Workspace, views: StudyRun[]): Measured {
  const measured = measureRun(workspace, joinViews(views))
  const { result } = measured
  if (views.length > 1 && !result.source)
    result.planned = Math.max(sum(repeatsByItem(views)), result.trials + result.failed)
  return measured
}

/** A series holds one run for each condition. Where studies drew separate samples, each gets a series of its own. */
function separateSamples(series: Measured[]): Measured[] {
  const slots = Map.groupBy(series, ({ result }) => `${doseOf(result)} ${placeOf(result)} ${kindOf(result)}`)
  if (slots.size === series.length) return series
  return series.map((one) => ({
    ...one,
    result: { ...one.result, series: `${one.result.series}:${one.run.study}` },
  }))
}

/** A series' runs at one noise ratio, whatever their positions. */
interface Pool {
  members: Measured[]
  pointOf: (pooled: Pooled) => PooledPoint
}

function byCondition(measured: Measured[]): Pool[] {
  const design = designOf(measured[0]?.run.benchmark)
  const { among: slots = '' } = design.factor(design.place)
  const peersOf = ({ run, result }: Measured): string =>
    `${run.dataset} ${doseOf(result)} ${kindOf(result)} ${result.factors[slots]}`
  const peers = Map.groupBy(measured, peersOf)
  const conditions = Map.groupBy(
    measured,
    ({ result }) => `${result.series} ${doseOf(result)} ${kindOf(result)}`,
  )
  return Array.from(conditions.values(), (members) => {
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

/** For each dataset, the first of those that it is joined to by shared items. */
function panelsOf(workspace: Workspace, datasets: string[]): Map<string, string> {
  const panels = new Map<string, string>()
  const panelOfItem = new Map<number, string>()
  const itemsOf = [...new Set(datasets)].map((hash) => ({ hash, items: labelsOf(workspace, hash) }))
  // The largest first, so that two parts of one dataset both find it.
  for (const { hash, items } of itemsOf.toSorted((a, b) => b.items.length - a.items.length)) {
    const panel = items.map(({ id }) => panelOfItem.get(id)).find(Boolean) ?? hash.slice(0, 12)
    for (const { id } of items) panelOfItem.set(id, panel)
    panels.set(hash, panel)
  }
  return panels
}

export const breakDown = (workspace: Workspace, studies: (string | Study)[]): Breakdown =>
  breakdownOf(workspace, measureStudies(workspace, studies))

export function breakdownOf(workspace: Workspace, measured: Measured[]): Breakdown {
  const datasets = new Set(measured.map(({ run }) => run.dataset))
  const labels = new Map([...datasets].map((dataset) => [dataset, labelsOf(workspace, dataset)]))
  const conditions = byCondition(measured)
  return {
    byRound: conditions.flatMap(({ members, pointOf }) =>
      estimateRounds(members).map((pooled, round) => ({ ...pointOf(pooled), round })),
    ),
    byDifficulty: conditions.flatMap(({ members, pointOf }) => {
      const parts = members.flatMap(({ run, scored }) =>
        Array.from(
          Map.groupBy(scored, ({ ordinal }) => labels.get(run.dataset)![ordinal]!.difficulty),
          ([difficulty, own]) => ({ run, scored: own, difficulty }),
        ),
      )
      return [...Map.groupBy(parts, ({ difficulty }) => difficulty)].flatMap(([difficulty, rows]) =>
        difficulty === null ? [] : { ...pointOf(estimate('accuracy', rows)!), difficulty },
      )
    }),
  }
}
