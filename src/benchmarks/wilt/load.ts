import { inputError } from '../../base/errors.ts'
import { combinations } from '../../base/lists.ts'
import { field, flag, term } from '../../base/terms.ts'
import type { LoadContext, Grid } from '../../engine/contract/benchmark.ts'
import type { OptionValues } from '../../engine/contract/define.ts'
import type { Dataset } from '../../store/records.ts'
import type { options as declared } from './options.ts'
import { readOwnRules } from './own-rules.ts'
import { readPrompts } from './prompts.ts'
import { SPLITS } from './splits.ts'
import { evidenceOf, type Board, type Item, type Settings, type WiltShapes } from './types.ts'

export const budgetOf = (board: Board): number => (board === 'numbers' ? 30 : 5)

export const liesIn = ({ lieRate, budget }: Pick<Settings, 'lieRate' | 'budget'>): number =>
  Math.round(lieRate * budget)

export function splitNamed(name: string, seed: number): Dataset<Item> {
  if (!Object.hasOwn(SPLITS, name)) {
    throw inputError(
      `There is no split called "${name}". Use one of ${Object.keys(SPLITS).join(', ')}, or ${term('ownFile', 'your own rules')}.`,
    )
  }
  return {
    name: name === 'fresh' ? `fresh-seed${seed}` : name,
    origin: 'bundled',
    entries: SPLITS[name]!(seed),
  }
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
  options: OptionValues<typeof declared>,
  context: LoadContext<WiltShapes>,
): Promise<Grid<Settings, Item, WiltShapes['rules']>> {
  const { single, data_path: paths = [], split: splits = paths.length > 0 ? [] : ['lite'] } = options
  const templates = readPrompts(options.prompts)
  const datasets = [
    ...splits.map((name) => splitNamed(name, context.seed)),
    ...(await Promise.all(paths.map(readOwnRules))),
  ]
  const notices = new Set<string>()

  const cells = datasets.flatMap((whole) => {
    const dataset = single ? narrowed(whole, single) : whole
    const { board } = dataset.entries[0]!.item
    const terms = combinations({ budget: options.max_tests ?? [budgetOf(board)], lieRate: options.lie_rate })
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
      const swaps = options.swap?.map((model) => testsOf(model, dataset, settings, context))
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
