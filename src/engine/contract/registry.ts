import { inputError } from '../../base/errors.ts'
import { declare } from '../../figures/design.ts'
import { DEFAULT_PROMPTS } from '../../files/options.ts'
import type { Factors } from '../../stats/results.ts'
import type { Extent, Run } from '../../store/runs.ts'
import { shareableName } from '../../store/shareable.ts'
import type { Benchmark } from './benchmark.ts'

let registered: Benchmark[] = []

/** Hands the engine its benchmarks. It imports none itself. */
export function register(all: Benchmark[]): void {
  registered = all
  declare(
    all.map(({ name, factors, measures, scorer: { diagnoses } }) => ({ name, factors, measures, diagnoses })),
  )
}

export const benchmarks = (): Benchmark[] => registered

/** A workspace may hold studies of a benchmark that has since been removed. */
export const isRegistered = (name: string): boolean => registered.some((one) => one.name === name)

export function benchmarkNamed(name: string): Benchmark {
  const benchmark = registered.find((candidate) => candidate.name === name)
  if (benchmark) return benchmark
  const names = registered.map((known) => known.name).join(', ')
  throw inputError(`There is no benchmark called "${name}". Use one of: ${names}.`)
}

/** A run's settings as they were sent, under the names of their flags. What an imported file does not say is left out. */
export function factorsOf(run: Run & Extent): Factors {
  const benchmark = benchmarkNamed(run.benchmark)
  const { temperature, maxTokens, reasoningEffort } = run.sampling
  const hasPrompts = 'prompts' in benchmark.options && run.source === null
  return {
    model: shareableName(run.modelName),
    dataset: run.datasetName,
    prompts: run.promptsName ? shareableName(run.promptsName) : hasPrompts ? DEFAULT_PROMPTS : undefined,
    ...benchmark.settings.levels(run.settings),
    seed: run.seed,
    temperature: run.isTemperatureDropped ? undefined : temperature,
    max_tokens: maxTokens,
    reasoning_effort: reasoningEffort,
  }
}
