import { z } from 'zod'
import { inputError } from '../../base/errors.ts'
import { hashOf } from '../../base/hash.ts'
import { combinations, distinctBy } from '../../base/lists.ts'
import { field, flag } from '../../base/terms.ts'
import type { LoadContext, Grid } from '../../engine/contract/benchmark.ts'
import type { OptionValues } from '../../engine/contract/define.ts'
import { promptsOption } from '../../engine/contract/templates.ts'
import { scriptOfOption, stemOf } from '../../engine/scripts/files.ts'
import {
  checkOptionNames,
  fileOptionsSchema,
  readOwnFile,
  withOptions,
} from '../../engine/scripts/options.ts'
import { share, listOf, option, wholeNumbers } from '../../files/options.ts'
import { repr } from '../../python/value.ts'
import type { Sandbox } from '../../sandbox/types.ts'
import type { Dataset } from '../../store/records.ts'
import { factors, levelsOfStrategy } from './factors.ts'
import { readPrompts } from './prompts.ts'
import { ruleOptions, rulesOf } from './rule-sets.ts'
import { tryStrategy } from './strategy.ts'
import { evidenceOf, type Board, type Item, type Settings, type WiltShapes } from './types.ts'

export const options = {
  ...ruleOptions,
  mode: option(listOf(z.string(), 'paths').default(['base']), {
    help: 'base, or a strategy of your own in a Python file',
    argument: 'names',
    isAxis: true,
  }),
  option: option(fileOptionsSchema.optional(), {
    help: "sets one of your strategy's OPTIONS, as in guesses=3,5",
    argument: 'name=list',
    isAxis: true,
  }),
  max_tests: option(wholeNumbers(z.int().min(1).max(200)).optional(), {
    label: 'Tests in a game',
    help: 'tests in a game',
    argument: 'list',
    default: '30, or 5 on the Bayesian splits',
    isAxis: true,
  }),
  lie_rate: option(listOf(share()).default([0]), {
    label: 'Lie rates',
    help: 'the share of tests on which the oracle lies',
    argument: 'shares',
    isAxis: true,
  }),
  swap: option(listOf(z.string()).optional(), {
    label: 'Swap tests',
    help: 'guess from the tests that these models ran',
    argument: 'models',
    isAxis: true,
  }),
  prompts: promptsOption,
  multi: option(z.unknown().optional(), { help: 'the same as --concurrency', argument: 'n' }),
  resume: option(z.unknown().optional(), { help: 'accepted, but a study always resumes' }),
}

/** Those of a run's results and of `trials.csv`, which no option of a strategy may hide. */
const COLUMNS = ['rule', 'guess', 'tests', 'points', 'approximate', 'invalid']

export const budgetOf = (board: Board): number => (board === 'numbers' ? 30 : 5)

export const liesIn = ({ lieRate, budget }: Pick<Settings, 'lieRate' | 'budget'>): number =>
  Math.round(lieRate * budget)

export async function load(
  given: OptionValues<typeof options>,
  context: LoadContext<WiltShapes>,
): Promise<Grid<Settings, Item, WiltShapes['rules']>> {
  const templates = readPrompts(given.prompts)
  const datasets = await rulesOf(given, context.seed)
  const notices = new Set<string>()
  const modes = await modesOf(given, context.sandbox)

  const cells = datasets.flatMap((dataset) => {
    const { board } = dataset.entries[0]!.item
    const terms = combinations({
      way: modes,
      budget: given.max_tests ?? [budgetOf(board)],
      lieRate: given.lie_rate,
    })
    return terms.flatMap(({ way, budget, lieRate }) => {
      const settings: Settings = { board, budget, lieRate, templates, ...way }
      const lies = liesIn(settings)
      if (lieRate > 0 && lies === 0) {
        throw inputError(
          `${field('lie_rate')} ${lieRate} of ${budget} tests is no lie at all. Use ${Number((1 / budget).toPrecision(2))} or more, or raise ${field('max_tests')}.`,
        )
      }
      if (Math.abs(lies - lieRate * budget) > 1e-6)
        notices.add(`${field('lie_rate')} ${lieRate} is rounded to ${lies} of ${budget} tests.`)
      const swaps = given.swap?.map((model) => testsOf(model, dataset, settings, context))
      return (swaps ?? [undefined]).map((swap) => ({ dataset, settings: { ...settings, swap } }))
    })
  })
  const own = cells.flatMap(({ settings }) => (settings.strategy ? settings : []))
  for (const settings of distinctBy(own, ({ strategy, board, budget }) =>
    hashOf([strategy, board, budget]),
  )) {
    const { warning } = await tryStrategy(settings, context.sandbox)
    if (warning) notices.add(warning)
  }
  return { cells, rules: {}, notices: [...notices] }
}

async function modesOf(
  { mode: names, option: chosen }: OptionValues<typeof options>,
  sandbox: Sandbox,
): Promise<Pick<Settings, 'mode' | 'strategy'>[]> {
  const modes: Pick<Settings, 'mode' | 'strategy'>[] = []
  for (const name of names) {
    if (name === 'base') modes.push({})
    else {
      const script = scriptOfOption('mode', 'strategies', name, ['base'])
      const file = await readOwnFile(script, 'strategy', [...Object.keys(factors), ...COLUMNS], sandbox)
      modes.push(...withOptions(file, chosen).map((strategy) => ({ mode: stemOf(file.file), strategy })))
    }
  }
  const files = modes.flatMap(({ strategy }) => strategy ?? [])
  checkOptionNames(files, chosen)
  return modes
}

/** The tests that a model ran on these rules in its latest games under the same terms, with the same strategy. */
function testsOf(
  model: string,
  dataset: Dataset<Item>,
  terms: Settings,
  { limit, stored }: LoadContext<WiltShapes>,
): Settings['swap'] {
  const termsOf = (one: Settings): string =>
    hashOf([one.budget, one.lieRate, one.mode, levelsOfStrategy(one)])
  const isAlike = (settings: Settings): boolean => termsOf(settings) === termsOf(terms)
  const runs = stored((settings, player) => player === model && !settings.swap && isAlike(settings))
  let swaps: ReturnType<typeof stored> | undefined
  const chosen = Object.entries(terms.strategy?.options ?? {}).map(
    ([name, value]) => ` and ${name}=${repr(value)}`,
  )
  const way = terms.strategy ? `${terms.mode} as it is now${chosen.join('')}` : 'base'
  const tests = dataset.entries.slice(0, limit).map(({ item, label }) => {
    const games = runs
      .map((trials) => trials.filter((trial) => trial.item.rule === item.rule))
      .find((found) => found.length > 0)
    if (!games) {
      // A swap holds the tests that it took, so it outlasts their games, as in a bundle.
      swaps ??= stored((settings) => settings.swap?.model === model && isAlike(settings))
      const taken = swaps.map(([trial]) => trial?.settings.swap?.tests[item.rule]).find(Boolean)
      if (taken) return [item.rule, taken]
      throw inputError(
        `${flag('swap')} needs the games of "${model}", which has not played rule ${label} of ${dataset.name} on these terms, with ${flag('mode')} ${way}. Run or import them first: the same study with ${flag('model')} ${model}, and without ${flag('swap')}.`,
      )
    }
    return [item.rule, games.map(({ answer }) => evidenceOf(answer))]
  })
  return { model, tests: Object.fromEntries(tests) }
}
