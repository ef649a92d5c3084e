import { z } from 'zod'
import { inputError } from '../../base/errors.ts'
import { hashOf } from '../../base/hash.ts'
import { combinations, distinctBy } from '../../base/lists.ts'
import { field, flag, term } from '../../base/terms.ts'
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
import { readOwnRules } from './own-rules.ts'
import { readPrompts } from './prompts.ts'
import { SPLITS } from './splits.ts'
import { tryStrategy } from './strategy.ts'
import { evidenceOf, type Board, type Item, type Settings, type WiltShapes } from './types.ts'

export const options = {
  split: option(listOf(z.string()).optional(), {
    help: Object.keys(SPLITS).join(', '),
    argument: 'names',
    default: 'lite',
    isAxis: true,
  }),
  data_path: option(listOf(z.string(), 'paths').optional(), {
    help: 'your own rules, as Python lambdas',
    argument: 'files',
    isAxis: true,
  }),
  single: option(wholeNumbers(z.int().min(1)).optional(), {
    label: 'Only these rules',
    help: 'only these rules, counted from 1, such as 1,5..9',
    argument: 'numbers',
    default: 'all',
    isList: true,
  }),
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
    help: 'the share of tests on which the oracle lies',
    argument: 'shares',
    isAxis: true,
  }),
  swap: option(listOf(z.string()).optional(), {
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

export function splitNamed(name: string, seed: number): Dataset<Item> {
  if (!Object.hasOwn(SPLITS, name)) {
    throw inputError(
      `There is no split called "${name}". Use one of ${Object.keys(SPLITS).join(', ')}, or ${term('ownFile', 'your own rules')}.`,
    )
  }
  const entries = SPLITS[name]!(seed)
  return { name: name === 'fresh' ? `fresh-seed${seed}` : name, origin: 'bundled', entries }
}

/** Only these rules of a dataset, counted from 1. */
export function narrowed(dataset: Dataset<Item>, numbers: number[]): Dataset<Item> {
  const entries = numbers.map((number) => {
    const entry = dataset.entries[number - 1]
    if (!entry) throw inputError(`${dataset.name} has no rule ${number}. Use 1 to ${dataset.entries.length}.`)
    return entry
  })
  return { ...dataset, entries }
}

export async function load(
  given: OptionValues<typeof options>,
  context: LoadContext<WiltShapes>,
): Promise<Grid<Settings, Item, WiltShapes['rules']>> {
  const { single, data_path: paths = [], split: splits = paths.length > 0 ? [] : ['lite'] } = given
  const templates = readPrompts(given.prompts)
  const datasets = [
    ...splits.map((name) => splitNamed(name, context.seed)),
    ...(await Promise.all(paths.map(readOwnRules))),
  ]
  const notices = new Set<string>()
  const modes = await modesOf(given, context.sandbox)

  const cells = datasets.flatMap((whole) => {
    const dataset = single ? narrowed(whole, single) : whole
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
  const runs = stored(model, (settings) => !settings.swap && termsOf(settings) === termsOf(terms))
  const chosen = Object.entries(terms.strategy?.options ?? {}).map(
    ([name, value]) => ` and ${name}=${repr(value)}`,
  )
  const way = terms.strategy ? `${terms.mode} as it is now${chosen.join('')}` : 'base'
  const tests = dataset.entries.slice(0, limit).map(({ item, label }) => {
    const games = runs
      .map((trials) => trials.filter((trial) => trial.item.rule === item.rule))
      .find((found) => found.length > 0)
    if (!games) {
      throw inputError(
        `${flag('swap')} needs the games of "${model}", which has not played rule ${label} of ${dataset.name} on these terms, with ${flag('mode')} ${way}. Run or import them first: the same study with ${flag('model')} ${model}, and without ${flag('swap')}.`,
      )
    }
    return [item.rule, games.map(({ answer }) => evidenceOf(answer))]
  })
  return { model, tests: Object.fromEntries(tests) }
}
