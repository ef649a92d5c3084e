import { z } from 'zod'
import { hashOf } from '../../base/hash.ts'
import { combinations, distinctBy } from '../../base/lists.ts'
import { field } from '../../base/terms.ts'
import type { LoadContext, Grid } from '../../engine/contract/benchmark.ts'
import { scriptOfOption, stemOf } from '../../engine/scripts/files.ts'
import { checkOptionNames, withOptions } from '../../engine/scripts/options.ts'
import { check } from '../../files/schema.ts'
import type { Sandbox } from '../../sandbox/types.ts'
import { chooseDatasets } from './datasets/catalogue.ts'
import { openDataset } from './datasets/dataset.ts'
import { conditionsOf } from './examples/layouts.ts'
import { effortOf, modeNamed } from './methods/index.ts'
import { readMethod, tryMethod, usesQueries } from './methods/own.ts'
import { options as declared, type Options } from './options.ts'
import { oraclesOf } from './oracle/rules.ts'
import { readPrompts, templatesFor } from './prompts.ts'
import { inferTypes, isOfSums } from './task.ts'
import { MODES, USUAL_QUERIES, type Effort, type Item, type Rules, type Settings } from './types.ts'

type ChosenMethod = Pick<Settings, 'mode' | 'method' | 'queries' | 'queryNoise'> & Effort

export function rulesFor(options: Record<string, unknown>): Rules {
  const { n_test, eval_round } = check(z.object(declared).pick({ n_test: true, eval_round: true }), options)
  return { nTest: n_test, evalRound: eval_round }
}

export async function load(
  options: Options,
  { limit, sandbox }: Pick<LoadContext, 'limit' | 'sandbox'>,
): Promise<Grid<Settings, Item, Rules>> {
  const templates = readPrompts(options.prompts)
  const methods = (await methodsOf(options, sandbox)).flatMap((method) => withQueries(method, options))
  const isQueried = methods.some(({ queries }) => queries !== undefined)
  const rules: Rules = { evalRound: options.eval_round }
  const grid: Grid<Settings, Item, Rules> = { cells: [], rules, notices: [] }
  if (!isQueried && (options.queries || options.query_noise?.some(Boolean)))
    grid.notices.push(
      `${field('queries')} and ${field('query_noise')} have no effect, as no method queries. Add query to ${field('mode')}.`,
    )

  if (options.noise_kind && !options.noise_ratio.some(Boolean))
    grid.notices.push(`${field('noise_kind')} has no effect while ${field('noise_ratio')} is only 0.`)

  for (const file of chooseDatasets(options)) {
    const dataset = await openDataset(file, options.n_test)
    const { conditions, notices } = await conditionsOf(dataset, options, { limit, sandbox })
    const items = dataset.entries.map(({ item }) => item)
    const about = { task: dataset.taskOfRuns, types: inferTypes(items) }
    const hasSums = !file.task && items.some(isOfSums)
    const oracles = isQueried ? await oraclesOf(dataset, limit, sandbox) : undefined
    const crossed = combinations({
      method: methods,
      noiseWarning: options.noise_warning,
      drawing: conditions,
    })
    const all = crossed.map(({ method, noiseWarning, drawing }): Settings => {
      const settings = {
        ...drawing,
        ...method,
        ...about,
        noiseWarning,
        ...('queries' in method && { oracles }),
      }
      return { ...settings, templates: templatesFor(settings, templates, hasSums) }
    })
    grid.cells.push(...all.map((settings) => ({ dataset, settings })))
    const warnings = await tryOwnMethods(all, items.slice(0, limit), sandbox)
    grid.notices.push(...notices, ...dataset.notices, ...warnings)
    if (items.some(({ test }) => test.length > (options.n_test ?? Infinity))) rules.nTest = options.n_test
  }
  return grid
}

async function methodsOf(options: Options, sandbox: Sandbox): Promise<ChosenMethod[]> {
  const { rounds = [undefined], samples = [undefined], good_enough: goodEnough = [undefined] } = options
  const efforts = combinations<Effort>({ rounds, samples, goodEnough })
  const methods: ChosenMethod[] = []
  for (const name of options.mode) {
    const mode = modeNamed(name)
    if (mode) {
      const heeded = efforts.map((effort) => ({ mode, ...effortOf(mode, effort) }))
      methods.push(...distinctBy(heeded, hashOf))
      continue
    }
    const script = scriptOfOption('mode', 'methods', name, MODES)
    const variants = withOptions(await readMethod(script, sandbox), options.option)
    methods.push(...variants.map((method) => ({ mode: stemOf(script.file), method })))
  }
  const own = methods.flatMap(({ method }) => method ?? [])
  checkOptionNames(own, options.option)
  return methods
}

/** A method that queries, once for each budget and share of lies. With no query there is no answer to be a lie. */
function withQueries(chosen: ChosenMethod, options: Options): ChosenMethod[] {
  if (!(chosen.method ? usesQueries(chosen.method) : chosen.mode === 'query')) return [chosen]
  const { queries: budgets = [USUAL_QUERIES], query_noise: shares = [0] } = options
  return budgets.flatMap((queries) =>
    (queries === 0 ? [0] : shares).map((queryNoise) => ({ ...chosen, queries, queryNoise })),
  )
}

/** Once for each number of examples and of queries that a method will get, so that its mistakes cost no money. */
async function tryOwnMethods(all: Settings[], items: Item[], sandbox: Sandbox): Promise<string[]> {
  const smallest = items.reduce((a, b) => (b.train.normal.length < a.train.normal.length ? b : a))
  const alike = distinctBy(
    all.filter(({ method }) => method),
    ({ method, queries, nTrain, noisy, noiseKind }) =>
      hashOf([method, queries, nTrain - (noiseKind === 'drop' ? noisy : 0)]),
  )
  const warnings = []
  for (const settings of alike) warnings.push((await tryMethod(settings, smallest, sandbox)).warning ?? [])
  return warnings.flat()
}
