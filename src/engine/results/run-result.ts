import { hashOf } from '../../base/hash.ts'
import { distinctBy } from '../../base/lists.ts'
import { designOf, doseOf, fieldOf } from '../../figures/design.ts'
import { rounded } from '../../models/prices.ts'
import { packageFor } from '../../sandbox/packages.ts'
import { meanOver, tallyItems } from '../../stats/estimator.ts'
import { meanAndSd, meanOf, sum } from '../../stats/intervals.ts'
import { comparePaired, selfConsistency } from '../../stats/paired.ts'
import type { VersusClean, MissingModule, RunResult } from '../../stats/results.ts'
import { holm } from '../../stats/significance.ts'
import { columnsOfRun } from '../../store/columns.ts'
import { loadMarkedEntry } from '../../store/datasets.ts'
import { markingKey } from '../../store/markings.ts'
import type { StudyRun } from '../../store/runs.ts'
import { itemsInShare } from '../../store/shards.ts'
import { shareableModel, shareableName, shareableRemark, shareableSampling } from '../../store/shareable.ts'
import { trialsOfRun } from '../../store/trials.ts'
import { packagesLost } from '../../store/verdicts.ts'
import type { Workspace } from '../../store/workspace.ts'
import { benchmarkNamed, factorsOf } from '../contract/registry.ts'
import { scorerOf } from '../trial/verdict.ts'
import { withDatasetLabels } from './dataset-labels.ts'
import { itemReader, type ItemFields, type ItemsOf } from './item-fields.ts'
import {
  ACCURACY,
  declaredColumn,
  estimate,
  estimateRounds,
  usagePerTrial,
  withFailed,
  type Rows,
  type ScoredTrial,
  type Trial,
} from './measures.ts'

export interface Measured extends Rows {
  failed: Trial[]
  result: RunResult
  /** The series whose clean run stands in where its own has none, or where it is that run itself. */
  controlSeries?: string
}

const isScored = (trial: Trial): trial is ScoredTrial => trial.correct !== null

export const scoredTrials = (workspace: Workspace, run: StudyRun): ScoredTrial[] =>
  trialsOfRun(workspace, run).filter(isScored)

/** What runs that are measured together share. `dose` is set where it is not the benchmark's first. */
export interface Reading {
  workspace: Workspace
  itemsOf: ItemsOf
  /** Those that hold more than one item. The others change nothing, and would only take time. */
  clusters: Set<string | undefined>
  dose?: string
}

/** Their dose is the first that they vary. */
export function readingOf(workspace: Workspace, runs: StudyRun[]): Reading {
  const { doses } = designOf(runs[0]?.benchmark)
  const all = doses.length > 1 ? runs.map(factorsOf) : []
  const dose = doses.find((name) => new Set(all.map((factors) => factors[name] ?? 0)).size > 1)
  const itemsOf = itemReader(workspace)
  const members = Map.groupBy(
    distinctBy(runs, ({ dataset }) => dataset).flatMap((run) => itemsOf(run)),
    ({ cluster }) => cluster,
  )
  const shared = members
    .keys()
    .filter((cluster) => members.get(cluster)!.some(({ id }, _, [first]) => id !== first!.id))
  return { workspace, itemsOf, clusters: new Set(shared), dose: dose === doses[0] ? undefined : dose }
}

/** Measures runs together: each noisy one is paired with its clean one, and those tests are adjusted together. */
export function measureRuns(
  workspace: Workspace,
  runs: StudyRun[],
  reading = readingOf(workspace, runs),
): Measured[] {
  return pairWithClean(withDatasetLabels(workspace, runs).map((run) => measureRun(workspace, run, reading)))
}

export function pairWithClean(measured: Measured[]): Measured[] {
  const cleanRuns = Map.groupBy(
    measured.filter(({ result }) => doseOf(result) === 0),
    ({ result }) => result.series,
  )
  const tests = new Map<string, VersusClean>()
  for (const noisy of measured) {
    const { result, scored, controlSeries = '' } = noisy
    const clean = [result.series, controlSeries]
      .flatMap((series) => cleanRuns.get(series)?.[0] ?? [])
      .find((one) => one.result.id !== result.id)
    const paired = clean && comparePaired(clean.scored, scored)
    if (!clean || !paired) continue
    noisy.clean = clean.scored
    // A run that is listed under two names is still one test.
    const test = `${result.id} ${clean.result.id} ${result.scoring} ${paired.pairs}`
    result.versusClean = tests.get(test) ?? {
      run: clean.result.id,
      ...paired,
      adjustedPValue: paired.pValue,
      consistencyFloor: clean.run.repeats > 1 ? selfConsistency(ACCURACY.tally(clean)) : null,
    }
    tests.set(test, result.versusClean)
  }
  const all = [...tests.values()]
  holm(all.map(({ pValue }) => pValue)).forEach((adjusted, i) => (all[i]!.adjustedPValue = adjusted))
  return measured
}

export function measureRun(
  workspace: Workspace,
  run: StudyRun,
  { itemsOf, clusters, dose } = readingOf(workspace, [run]),
): Measured {
  const benchmark = benchmarkNamed(run.benchmark)
  const [all, items]: [Trial[], ItemFields[]] = [trialsOfRun(workspace, run), itemsOf(run)]
  for (const trial of all) {
    const { cluster } = items[trial.ordinal]!
    trial.cluster = clusters.has(cluster) ? cluster : undefined
    trial.counts = trial.measures ? JSON.parse(trial.measures) : undefined
  }
  const [scored, failed] = [all.filter(isScored), all.filter(({ failure }) => failure !== null)]
  const used = (field: 'inputTokens' | 'outputTokens' | 'cost'): number | null =>
    all.some((trial) => trial[field] === null) ? null : rounded(sum(all.map((trial) => trial[field]!)))
  const trials = scored.length
  const correct = sum(scored.map((trial) => trial.correct))
  const rows = [{ run, scored }]
  const [accuracy, rounds] = [estimate(ACCURACY, rows), estimateRounds(rows)]
  const hadFailed = (value: number): number =>
    meanOver([withFailed(ACCURACY.tally({ run, scored }), failed, value)])!
  const accuracies = [...Map.groupBy(scored, ({ repeat }) => repeat)]
    .toSorted(([a], [b]) => a - b)
    .map(([, own]) => meanOf(own.map((trial) => trial.correct)))
  const diagnoses = countsOf(scored.map(({ diagnosis }) => diagnosis))
  const warned = scored.filter(({ warning }) => warning)
  const lacking = warned.flatMap(({ warning, missingModule }) =>
    warning === 'missing-module' ? missingModule : [],
  )
  const missing = Object.entries(countsOf(lacking)).map(([name, n]) => ({ ...withPackage(name), trials: n }))
  const remarks = scored.flatMap((trial): string[] => (trial.remarks ? JSON.parse(trial.remarks) : []))

  // Imported files of one dataset may each lack some rows, and still belong together.
  const dataset = run.source === null ? run.dataset : run.datasetName
  const seriesOf = (settings: unknown): string =>
    hashOf([
      [
        shareableName(run.modelName),
        shareableModel(run.model),
        shareableSampling(run.sampling),
        dataset,
        run.seed,
        benchmark.settings.series(settings, dose),
      ],
      markingKey(run.marking),
    ]).slice(0, 12)
  const factors = factorsOf(run)
  const sums: Record<string, number> = Object.create(null)
  for (const { counts } of scored) for (const name in counts) sums[name] = (sums[name] ?? 0) + counts[name]!
  const result: RunResult = {
    id: run.id,
    benchmark: run.benchmark,
    dose,
    model: shareableName(run.modelName),
    dataset: run.datasetName,
    ...Object.fromEntries(Object.keys(benchmark.factors).map((name) => [fieldOf(name), factors[name]])),
    factors,
    trials,
    correct,
    failed: failed.length,
    accuracy: accuracy?.estimate ?? null,
    interval: accuracy?.interval ?? null,
    accuracyBounds: failed.length > 0 ? [hadFailed(0), hadFailed(1)] : undefined,
    items: accuracy?.items ?? 0,
    clusters: accuracy?.clusters ?? 0,
    itemAccuracy: meanOver([tallyItems(scored, ({ credit }) => credit)]),
    ...Object.fromEntries(
      Object.entries(benchmark.measures).map(([name, about]) => [
        name,
        about.isMean
          ? meanOver(rows.map(declaredColumn(name, about).tally))
          : (sums[name] ?? (trials > 0 ? undefined : 0)),
      ]),
    ),
    ...benchmark.report.metrics?.(
      sums,
      trials,
      () =>
        Array.from(
          Map.groupBy(scored, ({ ordinal }) => ordinal),
          ([ordinal, own]) => ({
            ...loadMarkedEntry(workspace, run, ordinal),
            trials: own.length,
            correct: sum(own.map((trial) => trial.correct)),
          }),
        ),
      diagnoses,
    ),
    calls: sum(all.map(({ calls }) => calls)),
    planned: run.source === null ? itemsInShare(run) * run.repeats : all.length,
    cutOff: sum(scored.map(({ cutOff }) => cutOff)),
    inputTokens: used('inputTokens'),
    outputTokens: used('outputTokens'),
    cost: run.price && used('cost'),
    ...usagePerTrial(rows),
    diagnoses,
    warnings: warned.length > 0 ? countsOf(warned.map(({ warning }) => warning)) : undefined,
    missingModules: missing.length > 0 ? missing : undefined,
    kept: keptIn(scored, scorerOf(benchmark)),
    remarks: remarks.length > 0 ? countsOf(remarks.map(shareableRemark).toSorted()) : undefined,
    repeats: run.repeats > 1 && trials > 0 ? { accuracies, ...meanAndSd(accuracies) } : undefined,
    accuracyByRound: rounds.length > 0 ? rounds.map((round) => round.estimate) : undefined,
    series: seriesOf(run.settings),
    baseline: 'baseline' in run.model,
    scoring: run.marking.scoring,
    datasetOrigin: run.datasetOrigin,
    datasetHash: run.dataset.slice(0, 12),
    source: run.source ?? undefined,
  }
  return {
    run,
    scored,
    failed,
    columns: columnsOfRun(workspace, run),
    result,
    controlSeries: benchmark.settings.control && seriesOf(benchmark.settings.control(run.settings)),
  }
}

function countsOf(names: (string | null)[]): Record<string, number> {
  const counts = new Map<string, number>()
  for (const name of names) if (name) counts.set(name, (counts.get(name) ?? 0) + 1)
  return Object.fromEntries(counts)
}

function keptIn(scored: ScoredTrial[], present: string): RunResult['kept'] {
  const lost = scored
    .filter(({ scorer }) => scorer !== present)
    .map(({ scorer }) => packagesLost(scorer, [present]))
    .filter((names) => names.length > 0)
  return lost.length > 0 ? { trials: lost.length, packages: [...new Set(lost.flat())] } : undefined
}

export function withPackage(module: string): Omit<MissingModule, 'trials'> {
  // Python names the first part that it lacks, so `numpy.magic` says that numpy is there.
  return { module, package: (!module.includes('.') && packageFor(module)) || null }
}
