import { z } from 'zod'
import { hashOf } from '../../base/hash.ts'
import { combinations, distinctBy } from '../../base/lists.ts'
import type { LoadContext, Grid } from '../../engine/contract/benchmark.ts'
import { scriptOfMode, stemOf } from '../../engine/scripts/files.ts'
import { checkOptionNames, withOptions } from '../../engine/scripts/options.ts'
import { check } from '../../files/schema.ts'
import type { Sandbox } from '../../sandbox/types.ts'
import { chooseDatasets } from './datasets/catalogue.ts'
import { openDataset } from './datasets/dataset.ts'
import { conditionsOf } from './examples/layouts.ts'
import { effortOf, modeNamed } from './methods/index.ts'
import { readMethod, tryMethod } from './methods/own.ts'
import { options as declared, type Options } from './options.ts'
import { readPrompts, templatesFor } from './prompts.ts'
import { inferTypes, isOfSums } from './task.ts'
import { MODES, type Effort, type Item, type Rules, type Settings } from './types.ts'

type ChosenMethod = Pick<Settings, 'mode' | 'method'> & Effort

export function rulesFor(options: Record<string, unknown>): Rules {
  const { n_test, eval_round } = check(z.object(declared).pick({ n_test: true, eval_round: true }), options)
  return { nTest: n_test, evalRound: eval_round }
}

export async function load(
  options: Options,
  { limit, sandbox }: Pick<LoadContext, 'limit' | 'sandbox'>,
): Promise<Grid<Settings, Item, Rules>> {
  const templates = readPrompts(options.prompts)
  const methods = await methodsOf(options, sandbox)
  const rules: Rules = { evalRound: options.eval_round }
  const grid: Grid<Settings, Item, Rules> = { cells: [], rules, notices: [] }

  for (const file of chooseDatasets(options)) {
    const dataset = await openDataset(file, options.n_test)
    const { conditions, notices } = await conditionsOf(dataset, options, { limit, sandbox })
    const items = dataset.entries.map(({ item }) => item)
    const about = { task: dataset.taskOfRuns, types: inferTypes(items) }
    const hasSums = !file.task && items.some(isOfSums)
    const crossed = combinations({
      method: methods,
      noiseWarning: options.noise_warning,
      drawing: conditions,
    })
    const all = crossed.map(({ method, noiseWarning, drawing }): Settings => {
      const settings = { ...drawing, ...method, ...about, noiseWarning }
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
    const script = scriptOfMode('methods', name, MODES)
    const variants = withOptions(await readMethod(script, sandbox), options.option)
    methods.push(...variants.map((method) => ({ mode: stemOf(script.file), method })))
  }
  const own = methods.flatMap(({ method }) => method ?? [])
  checkOptionNames(own, options.option)
  return methods
}

/** Once for each number of examples that a method will get, so that its mistakes cost no money. */
async function tryOwnMethods(all: Settings[], items: Item[], sandbox: Sandbox): Promise<string[]> {
  const smallest = items.reduce((a, b) => (b.train.normal.length < a.train.normal.length ? b : a))
  const alike = distinctBy(
    all.filter(({ method }) => method),
    ({ method, nTrain, noisy, noiseKind }) => hashOf([method, nTrain - (noiseKind === 'drop' ? noisy : 0)]),
  )
  const warnings = []
  for (const settings of alike) warnings.push((await tryMethod(settings, smallest, sandbox)).warning ?? [])
  return warnings.flat()
}
