import { inputError, RulelabError } from '../../base/errors.ts'
import { field } from '../../base/terms.ts'
import type { LoadContext } from '../../engine/contract/benchmark.ts'
import { counted } from '../../figures/format.ts'
import type { InductionDataset } from './dataset.ts'
import { keyOfItem } from './draw.ts'
import { expandLayouts, shortageOf, type LayoutOptions } from './layouts.ts'
import { ExamplesByRule } from './datasets/noise-by-rule.ts'
import { labelsAmong } from './noise/edits.ts'
import type { Item, Layout, Settings } from './types.ts'

type Options = Omit<LayoutOptions, 'n_train'> & { n_train?: number[]; n_test?: number }
type Condition = Layout & Pick<Settings, 'labels' | 'byRule'>

export const USUAL_EXAMPLES = 10

/** The most examples, up to the usual number, that every item can show. */
export const fewestExamples = (items: Item[]): number =>
  items.reduce((fewest, { train }) => Math.min(fewest, train.normal.length), USUAL_EXAMPLES)

/** What the options ask for, with this dataset's defaults. It refuses a row that has too few examples. */
export async function conditionsOf(
  dataset: InductionDataset,
  given: Options,
  { limit, sandbox }: Pick<LoadContext, 'limit' | 'sandbox'>,
): Promise<{ conditions: Condition[]; notices: string[] }> {
  const items = dataset.entries.map(({ item }) => item)
  const hasNoise = items.some(({ train }) => train.noise.length > 0)
  const options: Options = { ...given, noise_kind: given.noise_kind ?? [hasNoise ? 'dataset' : 'near'] }
  const usual = options.n_train ? undefined : usualSize(dataset, options, limit)
  const expanded = (options.n_train ?? [usual!.size]).map((n_train) => expandLayouts({ ...options, n_train }))

  const made = new ExamplesByRule(dataset, sandbox)
  const labels = labelsAmong(items.flatMap(({ train }) => train.normal.map(({ output }) => output)))
  const conditions: Condition[] = []
  for (const layout of expanded.flatMap(({ layouts }) => layouts)) {
    const byRule = await made.of(layout)
    const isMade = layout.noiseKind && !['placebo', 'drop'].includes(layout.noiseKind)
    conditions.push({ ...layout, byRule, labels: isMade ? labels : undefined })
    if (usual?.mayFallShort) continue
    items.slice(0, limit).forEach((item, ordinal) => {
      const shortage = shortageOf(item, layout, byRule && keyOfItem(item) in byRule)
      if (shortage) throw inputError(`${dataset.places[ordinal]}: ${shortage}`)
    })
  }
  checkTests(dataset, options.n_test, limit)
  const notices = [usual?.notice ?? [], expanded.flatMap((one) => one.notices), [...made.notices]].flat()
  return { conditions, notices }
}

interface Size {
  size: number
  notice?: string
  /** Each row shows as many as it has, up to `size`. */
  mayFallShort?: boolean
}

/** Ten examples, or what the rows have. */
function usualSize({ name, entries }: InductionDataset, options: Options, limit?: number): Size {
  const items = entries.map(({ item }) => item)
  const sizes = items.map(({ train }) => train.normal.length).toSorted((a, b) => a - b)
  const [fewest, most] = [sizes[0]!, sizes.at(-1)!]
  if (fewest >= USUAL_EXAMPLES || suffices(items.slice(0, limit), options)) {
    const isCut = fewest > USUAL_EXAMPLES && items.every(({ train }) => train.noise.length === 0)
    const notice = `The rows of ${name} have ${fewest} examples or more, and the first ${USUAL_EXAMPLES} are shown. ${field('n_train')} sets that.`
    return { size: USUAL_EXAMPLES, notice: isCut ? notice : undefined }
  }
  if (fewest === most) return { size: fewest }
  const range = `The rows of ${name} have ${fewest} to ${counted(most, 'example')}.`
  if ([...options.noise_ratio, ...options.ood_ratio].some((ratio) => ratio > 0))
    throw inputError(
      `${field('n_train')} is needed. ${range} A ratio must mean the same in all, so set it to ${fewest} or less.`,
    )
  const size = Math.min(most, USUAL_EXAMPLES)
  return { size, mayFallShort: true, notice: `${range} Each shows what it has, up to ${size}.` }
}

/** A row with fewer than ten normal examples may still fill ten slots, with noisy ones. */
function suffices(items: Item[], options: Options): boolean {
  try {
    const { layouts } = expandLayouts({ ...options, n_train: USUAL_EXAMPLES })
    return items.every((item) => layouts.every((layout) => !shortageOf(item, layout, true)))
  } catch (error) {
    if (error instanceof RulelabError) return false
    throw error
  }
}

function checkTests({ entries, places }: InductionDataset, nTest = 1, limit?: number): void {
  const short = entries.slice(0, limit).findIndex(({ item }) => item.test.length < nTest)
  if (short === -1) return
  const has = entries[short]!.item.test.length
  throw inputError(
    `${places[short]}: ${field('n_test')} is ${nTest}, but this row has ${has} tests. Use ${has} or less.`,
  )
}
