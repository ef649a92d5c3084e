import { resolve } from 'node:path'
import { inputError } from '../../base/errors.ts'
import { hashOf } from '../../base/hash.ts'
import { combinations, distinctBy } from '../../base/lists.ts'
import { designOf } from '../../figures/design.ts'
import { distinct } from '../../figures/series.ts'
import { withAbsolutePaths } from '../../files/options.ts'
import { check } from '../../files/schema.ts'
import { findConfig } from '../../models/config.ts'
import { priceOf, checkBudget } from '../../models/prices.ts'
import { resolveModel } from '../../models/resolve.ts'
import type { Model, Sampling } from '../../models/types.ts'
import { datasetHash } from '../../store/datasets.ts'
import type { Dataset, Marking } from '../../store/records.ts'
import type { Extent, RunDefinition } from '../../store/runs.ts'
import { answerKeysOf } from '../contract/answer-keys.ts'
import type { Benchmark } from '../contract/benchmark.ts'
import { benchmarkNamed } from '../contract/registry.ts'
import type { Lab } from '../lab/lab.ts'
import { combinationsOf, loadGrid } from './grid.ts'
import { withShares } from './shard.ts'
import { benchmarkOptions, commonSpecSchema, type CommonSpec } from './spec.ts'

export interface PlannedRun extends RunDefinition, Extent {
  fingerprint: string
}

/** A spec, checked and expanded. Making one stores nothing and calls nothing. */
export interface Plan {
  spec: CommonSpec & Record<string, unknown>
  benchmark: Benchmark
  marking: Marking
  models: Model[]
  /** By their hashes. */
  datasets: Map<string, Dataset>
  runs: PlannedRun[]
  notices: string[]
  /** Whether a budget was given, be it `none`. */
  namesBudget: boolean
  /** Another scoring, or a corrected answer, then makes a second study of the same runs, as another name always does. */
  keepsScoring?: boolean
}

export async function planStudy(
  spec: Record<string, unknown>,
  lab: Pick<Lab, 'path' | 'sandbox'>,
): Promise<Plan> {
  const benchmark = benchmarkNamed(check(commonSpecSchema, spec).benchmark)
  const given = benchmark.settings.adapt?.(spec) ?? spec
  const common = check(commonSpecSchema, given)
  const options = benchmarkOptions(given)
  const { temperature, max_tokens, reasoning_effort } = common
  const runsInACell = combinationsOf([common.model, temperature, max_tokens, reasoning_effort])
  const { cells, rules, notices } = await loadGrid(benchmark, options, common, lab, runsInACell)
  const samplings = samplingsOf(common)
  const datasets = distinct(cells.map(({ dataset }) => dataset))
  const marking = { scoring: common.scoring, rules, keys: answerKeysOf(datasets) }
  for (const { settings } of cells) benchmark.scorer.checkMarking?.(settings, marking)
  const configPath = findConfig(common.config_path)
  const models = common.model.map((name) => resolveModel(name, { configPath }))
  for (const model of models) refuseIdleSweep(model, samplings)
  const prices = await Promise.all(models.map(priceOf))
  models.forEach(({ name }, i) => checkBudget(common.budget, name, prices[i] ?? null))

  const hashes = new Map(datasets.map((dataset) => [dataset, datasetHash(dataset.entries)]))
  const all = models.flatMap((model, i) =>
    samplings.flatMap((chosen) =>
      cells.map(({ dataset, settings, seed, promptsName }): PlannedRun => {
        const definition: RunDefinition = {
          benchmark: benchmark.name,
          model: model.identity,
          sampling: samplingFor(chosen, model, benchmark.settings.sampling(settings)),
          dataset: hashes.get(dataset)!,
          settings,
          seed,
        }
        return {
          ...definition,
          fingerprint: hashOf(definition),
          modelName: model.name,
          datasetName: dataset.name,
          datasetOrigin: dataset.origin,
          promptsName,
          items: Math.min(common.limit ?? Infinity, dataset.entries.length),
          repeats: common.repeats,
          price: prices[i] ?? null,
        }
      }),
    ),
  )
  // A setting that a method ignores gives the same run again.
  const runs = distinctBy(all, (run) =>
    [run.fingerprint, run.modelName, run.datasetName, run.datasetOrigin].join(),
  )
  const byHash = new Map(datasets.map((dataset) => [hashes.get(dataset)!, dataset]))
  return {
    spec: {
      ...withAbsolutePaths(options, '.', designOf(benchmark.name).method),
      ...common,
      config_path: configPath && resolve(configPath),
      output_path: common.output_path && resolve(common.output_path),
    },
    benchmark,
    marking,
    models,
    datasets: byHash,
    runs: withShares(runs, byHash, benchmark, common.shard),
    namesBudget: given.budget !== undefined,
    notices: [...notices, ...aliasNotices(runs)],
  }
}

function samplingsOf({ temperature, max_tokens, reasoning_effort }: CommonSpec): Sampling[] {
  return combinations({
    temperature: temperature ?? [undefined],
    maxTokens: max_tokens ?? [undefined],
    reasoningEffort: (reasoning_effort ?? ['default']).map((one) => (one === 'default' ? undefined : one)),
  })
}

/** The user's flags come first, then the model's config entry, then the method's own choice. */
function samplingFor(chosen: Sampling, model: Model, method: Sampling): Sampling {
  return {
    ...model.sampling,
    temperature: chosen.temperature ?? model.sampling.temperature ?? method.temperature,
    maxTokens: chosen.maxTokens ?? model.sampling.maxTokens ?? method.maxTokens,
    reasoningEffort: chosen.reasoningEffort ?? model.sampling.reasoningEffort,
  }
}

/** Runs that are labelled differently must not be sent alike. */
function refuseIdleSweep(model: Model, samplings: Sampling[]): void {
  const alike = Map.groupBy(samplings, (chosen) => {
    const sampling = samplingFor(chosen, model, {})
    const taken = model.takes?.(sampling) ?? sampling
    // A model that takes only a temperature of 1 has that when it is sent none.
    return hashOf({ ...taken, temperature: taken.temperature ?? 1 })
  })
  for (const same of alike.values()) {
    const temperatures = distinct(same.map(({ temperature }) => temperature))
    const efforts = distinct(same.map((one) => samplingFor(one, model, {}).reasoningEffort ?? 'default'))
    const fact =
      temperatures.length > 1
        ? `takes no temperature while it thinks, so its runs at ${temperatures.join(' and ')}`
        : efforts.length > 1 && `takes the efforts ${efforts.join(' and ')} as one, so those runs`
    if (fact)
      throw inputError(`${model.name} ${fact} would be the same. Give one value, or leave out the model.`)
  }
}

function aliasNotices(runs: PlannedRun[]): string[] {
  const names = [...Map.groupBy(runs, ({ fingerprint }) => fingerprint).values()]
    .map((twins) => distinct(twins.map(({ modelName }) => modelName)))
    .filter((aliases) => aliases.length > 1)
    .map((aliases) => aliases.join(' and '))
  return distinct(names).map(
    (aliases) => `${aliases} are the same model, so they share their calls and results.`,
  )
}
