import { hashOf } from '../../base/hash.ts'
import { doseOf, fieldOf } from '../../figures/design.ts'
import { costOfTokens } from '../../models/prices.ts'
import { packageFor } from '../../sandbox/packages.ts'
import { estimateOf, tallyItems } from '../../stats/estimator.ts'
import { meanAndSd, meanOf, sum } from '../../stats/intervals.ts'
import { comparePaired, selfConsistency } from '../../stats/paired.ts'
import type { VersusClean, MissingModule, RunResult } from '../../stats/results.ts'
import { holm } from '../../stats/significance.ts'
import { loadMarkedEntry } from '../../store/datasets.ts'
import { markingKey } from '../../store/markings.ts'
import type { StudyRun } from '../../store/runs.ts'
import { shareableModel, shareableName, shareableSampling } from '../../store/shareable.ts'
import { remarksOfRun, totalsOfRun, trialsOfRun, measuresOfRun } from '../../store/trials.ts'
import { packagesLost } from '../../store/verdicts.ts'
import type { Workspace } from '../../store/workspace.ts'
import { benchmarkNamed, factorsOf } from '../contract/registry.ts'
import { scorerOf } from '../trial/verdict.ts'
import { withDatasetLabels } from './dataset-labels.ts'
import { estimate, estimateRounds, TALLIES, usagePerTrial, type Rows, type ScoredTrial } from './measures.ts'

export interface Measured extends Rows {
  result: RunResult
  /** The series whose clean run stands in where its own has none, or where it is that run itself. */
  controlSeries?: string
}

export function scoredTrials(workspace: Workspace, run: StudyRun): ScoredTrial[] {
  return trialsOfRun(workspace, run).filter((trial): trial is ScoredTrial => trial.correct !== null)
}

/** Measures runs together: each noisy one is paired with its clean one, and those tests are adjusted together. */
export function measureRuns(workspace: Workspace, runs: StudyRun[]): Measured[] {
  return pairWithClean(withDatasetLabels(workspace, runs).map((run) => measureRun(workspace, run)))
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
      consistencyFloor: clean.run.repeats > 1 ? selfConsistency(TALLIES.accuracy(clean)) : null,
    }
    tests.set(test, result.versusClean)
  }
  const all = [...tests.values()]
  holm(all.map(({ pValue }) => pValue)).forEach((adjusted, i) => (all[i]!.adjustedPValue = adjusted))
  return measured
}

export function measureRun(workspace: Workspace, run: StudyRun): Measured {
  const benchmark = benchmarkNamed(run.benchmark)
  const scored = scoredTrials(workspace, run)
  const totals = totalsOfRun(workspace, run)
  const { planned, failed, calls, cutOff, inputTokens, outputTokens } = totals
  const trials = scored.length
  const correct = sum(scored.map((trial) => trial.correct))
  const rows = [{ run, scored }]
  const [accuracy, rounds] = [estimate('accuracy', rows), estimateRounds(rows)]
  const accuracies = [...Map.groupBy(scored, ({ repeat }) => repeat)]
    .toSorted(([a], [b]) => a - b)
    .map(([, own]) => meanOf(own.map((trial) => trial.correct)))
  const diagnoses = countsOf(scored, 'diagnosis')
  const warned = scored.filter(({ warning }) => warning)
  const lacking = warned.filter(({ warning }) => warning === 'missing-module')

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
        benchmark.settings.series(settings),
      ],
      markingKey(run.marking),
    ]).slice(0, 12)
  const factors = factorsOf(run)
  const sums =
    Object.keys(benchmark.measures).length > 0 || benchmark.report.metrics
      ? measuresOfRun(workspace, run)
      : {}
  const result: RunResult = {
    id: run.id,
    benchmark: run.benchmark,
    model: shareableName(run.modelName),
    dataset: run.datasetName,
    ...Object.fromEntries(Object.keys(benchmark.factors).map((name) => [fieldOf(name), factors[name]])),
    factors,
    trials,
    correct,
    failed,
    accuracy: accuracy?.estimate ?? null,
    interval: accuracy?.interval ?? null,
    itemAccuracy: estimateOf([tallyItems(scored, ({ credit }) => credit)])?.estimate ?? null,
    ...Object.fromEntries(Object.keys(benchmark.measures).map((name) => [name, sums[name] ?? 0])),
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
    calls,
    planned,
    cutOff,
    inputTokens,
    outputTokens,
    cost: costOfTokens(run.price, totals),
    ...usagePerTrial(rows),
    diagnoses,
    warnings: warned.length > 0 ? countsOf(warned, 'warning') : undefined,
    missingModules: lacking.length > 0 ? missingModules(lacking) : undefined,
    kept: keptIn(scored, scorerOf(benchmark)),
    remarks: totals.remarked > 0 ? remarksOfRun(workspace, run) : undefined,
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
    result,
    controlSeries: benchmark.settings.control && seriesOf(benchmark.settings.control(run.settings)),
  }
}

function countsOf(
  trials: ScoredTrial[],
  field: 'diagnosis' | 'warning' | 'missingModule',
): Record<string, number> {
  const counts = new Map<string, number>()
  for (const { [field]: name } of trials) if (name) counts.set(name, (counts.get(name) ?? 0) + 1)
  return Object.fromEntries(counts)
}

function keptIn(scored: ScoredTrial[], present: string): RunResult['kept'] {
  const lost = scored
    .filter(({ scorer }) => scorer !== present)
    .map(({ scorer }) => packagesLost(scorer, [present]))
    .filter((names) => names.length > 0)
  return lost.length > 0 ? { trials: lost.length, packages: [...new Set(lost.flat())] } : undefined
}

function missingModules(lacking: ScoredTrial[]): MissingModule[] {
  return Object.entries(countsOf(lacking, 'missingModule')).map(([module, trials]) => ({
    ...withPackage(module),
    trials,
  }))
}

export function withPackage(module: string): Omit<MissingModule, 'trials'> {
  // Python names the first part that it lacks, so `numpy.magic` says that numpy is there.
  return { module, package: (!module.includes('.') && packageFor(module)) || null }
}
