import { z } from 'zod'
import { inputError } from '../../base/errors.ts'
import { combinations } from '../../base/lists.ts'
import { field, flag, term } from '../../base/terms.ts'
import type { LoadContext, Grid } from '../../engine/contract/benchmark.ts'
import type { OptionValues } from '../../engine/contract/define.ts'
import { promptsOption } from '../../engine/contract/templates.ts'
import { share, listOf, option, wholeNumbers } from '../../files/options.ts'
import type { Dataset } from '../../store/records.ts'
import { readOwnRules } from './own-rules.ts'
import { readPrompts } from './prompts.ts'
import { SPLITS } from './splits.ts'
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

  const cells = datasets.flatMap((whole) => {
    const dataset = single ? narrowed(whole, single) : whole
    const { board } = dataset.entries[0]!.item
    const terms = combinations({ budget: given.max_tests ?? [budgetOf(board)], lieRate: given.lie_rate })
    return terms.flatMap(({ budget, lieRate }) => {
      const settings: Settings = { board, budget, lieRate, templates }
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
  return { cells, rules: {}, notices: [...notices] }
}

/** The tests that a model ran on these rules in its latest games under the same terms. */
function testsOf(
  model: string,
  dataset: Dataset<Item>,
  terms: Settings,
  { limit, stored }: LoadContext<WiltShapes>,
): Settings['swap'] {
  const runs = stored(
    model,
    ({ swap, budget, lieRate }) => !swap && budget === terms.budget && lieRate === terms.lieRate,
  )
  const tests = dataset.entries.slice(0, limit).map(({ item, label }) => {
    const games = runs
      .map((trials) => trials.filter((trial) => trial.item.rule === item.rule))
      .find((found) => found.length > 0)
    if (!games) {
      throw inputError(
        `${flag('swap')} needs the games of "${model}", which has not played rule ${label} of ${dataset.name} on these terms. Run or import them first: the same study with ${flag('model')} ${model}, and without ${flag('swap')}.`,
      )
    }
    return [item.rule, games.map(({ answer }) => evidenceOf(answer))]
  })
  return { model, tests: Object.fromEntries(tests) }
}
