import { inputError, RulelabError } from '../../../base/errors.ts'
import { field, term } from '../../../base/terms.ts'
import type { LoadContext } from '../../../engine/contract/benchmark.ts'
import { counted } from '../../../figures/format.ts'
import { distinct } from '../../../figures/series.ts'
import type { InductionDataset } from '../datasets/dataset.ts'
import type { Options } from '../options.ts'
import { RANDOM_POSITION, type Item, type Layout, type Drawing } from '../types.ts'
import { examplesByRule } from './by-rule.ts'
import { keyOfItem, cleanCountOf } from './draw.ts'
import { labelsAmong } from './wrong.ts'

export const USUAL_EXAMPLES = 10

/** The most examples, up to the usual number, that every item can show. */
export const fewestExamples = (items: Item[]): number =>
  items.reduce((fewest, { train }) => Math.min(fewest, train.normal.length), USUAL_EXAMPLES)

export const usualKind = (items: Item[]): 'dataset' | 'near' =>
  items.some(({ train }) => train.noise.length > 0) ? 'dataset' : 'near'

/** The lines of Rulelab's own copy mean nothing to whoever added the file. */
const placeIn = ({ origin, name, entries, places }: InductionDataset, ordinal: number): string =>
  origin === 'added' ? `${name}, item ${entries[ordinal]!.label}` : places[ordinal]!

/** What the options ask for, with this dataset's defaults. It refuses a row that has too few examples. */
export async function conditionsOf(
  dataset: InductionDataset,
  given: Options,
  { limit, sandbox }: Pick<LoadContext, 'limit' | 'sandbox'>,
): Promise<{ conditions: Drawing[]; notices: string[] }> {
  const items = dataset.entries.map(({ item }) => item)
  const options: Options = { ...given, noise_kind: given.noise_kind ?? [usualKind(items)] }
  const usual = options.n_train ? undefined : usualSize(dataset, options, limit)
  const sizes = options.n_train ?? [usual!.size]
  refuseFullRows(dataset, options, Math.max(...sizes), limit)
  const expanded = sizes.map((size) => expandLayouts(options, size))

  const gaps = new Set<string>()
  const madeFor = examplesByRule(dataset, sandbox, gaps)
  const labels = labelsAmong(items.flatMap(({ train }) => train.normal.map(({ output }) => output)))
  const conditions: Drawing[] = []
  for (const layout of expanded.flatMap(({ layouts }) => layouts)) {
    const byRule = await madeFor(layout)
    const isMade = layout.noiseKind && !['placebo', 'drop'].includes(layout.noiseKind)
    conditions.push({ ...layout, byRule, labels: isMade ? labels : undefined })
    if (usual?.mayFallShort) continue
    items.slice(0, limit).forEach((item, ordinal) => {
      const shortage = shortageOf(item, layout, byRule && keyOfItem(item) in byRule)
      if (!shortage) return
      const advice = layout.noiseKind === 'placebo' ? adviceFor(items.slice(0, limit), options) : ''
      throw inputError(`${placeIn(dataset, ordinal)}: ${shortage}${advice}`)
    })
  }
  for (const [ordinal, { test }] of items.slice(0, limit).entries()) {
    if (test.length < (options.n_test ?? 1))
      throw inputError(
        `${placeIn(dataset, ordinal)}: ${field('n_test')} is ${options.n_test}, but this row has ${test.length} tests. Use ${test.length} or less.`,
      )
  }
  const notices = [usual?.notice ?? [], expanded.flatMap((one) => one.notices), [...gaps]].flat()
  return { conditions, notices }
}

/** A row that shows all its examples has none left for a placebo, so advice on the ratio alone would not help. */
function refuseFullRows(dataset: InductionDataset, options: Options, size: number, limit?: number): void {
  if (!options.noise_kind?.includes('placebo') || !options.noise_ratio.some(Boolean)) return
  const items = dataset.entries.slice(0, limit).map(({ item }) => item)
  const full = items.findIndex(
    ({ train }) => train.noise.length + train.ood.length === 0 && train.normal.length === size,
  )
  if (full >= 0)
    throw inputError(
      `${placeIn(dataset, full)}: a placebo needs spare examples, and ${field('n_train')} ${size} shows all that this row has.${adviceFor(items, options) || ' Give it more.'}`,
    )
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
      `${field('n_train')} is needed. ${range} A ratio must mean the same in all, so set it to ${fewest} or less.${adviceFor(items.slice(0, limit), options, fewest)}`,
    )
  const size = Math.min(most, USUAL_EXAMPLES)
  return { size, mayFallShort: true, notice: `${range} Each shows what it has, up to ${size}.` }
}

/** A row with fewer than ten normal examples may still fill ten slots, with noisy ones. */
function suffices(items: Item[], options: Options, size = USUAL_EXAMPLES, hasPlacebos = true): boolean {
  try {
    const { layouts } = expandLayouts(options, size)
    return items.every((item) => layouts.every((layout) => !shortageOf(item, layout, hasPlacebos)))
  } catch (error) {
    if (error instanceof RulelabError) return false
    throw error
  }
}

/** Settings that every row can fill: the most examples, with the ratios that are nearest to those asked for. */
function adviceFor(items: Item[], options: Options, most = fewestExamples(items)): string {
  for (let size = most; size > 1; size--) {
    const counts = distinct(
      options.noise_ratio.map((ratio) => ratio && Math.max(1, Math.round(ratio * size))),
    )
    const noise_ratio = counts.map((count) => ratioOf(count, size))
    if (!suffices(items, { ...options, noise_ratio }, size, false)) continue
    const ratios = counts.map((count) => wordRatio(count, size)).join(',')
    return ` Every row can do ${field('n_train')} ${size} with ${field('noise_ratio')} ${ratios}.${term('settings', `n_train=${size}`, `noise_ratio=${ratios}`)}`
  }
  return ''
}

/** A count's ratio, as short as `countFor` will take it back. */
export function ratioOf(count: number, nTrain: number): number {
  return Number((count / nTrain).toFixed(6))
}

/** A count's ratio as it is typed: 0.3, or 1/3. */
function wordRatio(count: number, nTrain: number): string {
  return (count * 10_000) % nTrain === 0 ? String(count / nTrain) : `${count}/${nTrain}`
}

export function countFor(name: string, ratio: number, nTrain: number): number {
  const count = ratio * nTrain
  if (Math.abs(ratio - Math.round(count) / nTrain) < 1e-6) return Math.round(count)
  const nearest = [Math.floor(count), Math.ceil(count)].map((whole) => wordRatio(whole, nTrain))
  throw inputError(
    `${field(name)} ${ratioOf(ratio, 1)} of ${nTrain} examples is ${Number(count.toFixed(4))} examples, which is not a whole number. ` +
      `Use ${nearest.join(' or ')}, or another ${field('n_train')}.`,
  )
}

/** Every layout of a grid. A block that does not fit is skipped with a notice, unless that leaves nothing. */
export function expandLayouts(options: Options, nTrain: number): { layouts: Layout[]; notices: string[] } {
  const layouts: Layout[] = []
  const misfits = new Map<number, string>()

  for (const oodRatio of options.ood_ratio) {
    for (const noiseRatio of options.noise_ratio) {
      const noisy = countFor('noise_ratio', noiseRatio, nTrain)
      const ood = countFor('ood_ratio', oodRatio, nTrain)
      if (noisy + ood > nTrain) {
        throw inputError(
          `${field('noise_ratio')} ${noiseRatio} and ${field('ood_ratio')} ${oodRatio} add up to more than 1. Lower one.`,
        )
      }
      const last = nTrain - noisy
      const wanted = noisy === 0 ? [null] : (options.position ?? [last])
      const outside = wanted.flatMap((position) => (position !== null && position > last ? position : []))
      const kinds = noisy === 0 ? [undefined] : (options.noise_kind ?? ['dataset'])
      if (outside.length > 0 && kinds.some((kind) => kind !== 'drop')) {
        const listed = outside.length > 5 ? `${outside[0]} to ${outside.at(-1)}` : outside.join(', ')
        misfits.set(
          noisy,
          `${field('noise_ratio')} ${wordRatio(noisy, nTrain)} is a block of ${noisy} among ${nTrain} examples, which does not fit at ` +
            `position ${listed}. Use 0 to ${last}, or ${term('randomPlace', RANDOM_POSITION)} for random slots.`,
        )
      }
      for (const kind of kinds) {
        if (kind === 'drop' && noisy === nTrain)
          throw inputError(
            `${field('noise_kind')} drop at ${field('noise_ratio')} 1 leaves no example. Lower the ratio.`,
          )
        const noiseKind = kind === 'dataset' ? undefined : kind
        // What is dropped stands nowhere.
        for (const position of kind === 'drop' ? [null] : wanted.filter((one) => one === null || one <= last))
          layouts.push({ nTrain, noisy, ood, position, noiseKind, resample: options.resample || undefined })
      }
    }
  }
  if (layouts.length === 0) throw inputError([...misfits.values()][0]!)
  return { layouts, notices: [...misfits.values()].map((misfit) => `Skipped: ${misfit}`) }
}

/** Why an item has too few examples for a layout, and the cure. Undefined where it has enough. */
function shortageOf(item: Item, layout: Layout, hasPlacebos = false): string | undefined {
  const { nTrain, noisy, ood, noiseKind } = layout
  const pools = [
    ['noise', 'noise_ratio', 'noisy', noiseKind ? 0 : noisy],
    ['ood', 'ood_ratio', 'out-of-distribution', ood],
  ] as const
  for (const [kind, name, adjective, needs] of pools) {
    const has = item.train[kind].length
    if (needs <= has) continue
    const cure =
      has === 0 ? `Use 0, or add some under train.${kind}.` : `Use ${wordRatio(has, nTrain)} or less.`
    return (
      `${field(name)} ${wordRatio(needs, nTrain)} needs ${counted(needs, `${adjective} example`)}, but this row has ${has}. ` +
      (kind === 'noise' ? `${cure} Or have noise made, with ${field('noise_kind')} near.` : cure)
    )
  }
  const has = item.train.normal.length
  const displaced = noiseKind && noiseKind !== 'drop' ? noisy : 0
  const needs = cleanCountOf(layout) + displaced
  if (needs > has) {
    return (
      `${field('n_train')} ${nTrain} needs ${needs} normal examples at ${field('noise_ratio')} ${wordRatio(noisy, nTrain)}, ` +
      `but this row has ${has}. Use ${field('n_train')} ${has} or less.`
    )
  }
  if (noiseKind !== 'placebo' || hasPlacebos || needs + noisy <= has) return undefined
  return (
    `a placebo of ${noisy} among ${nTrain} needs ${counted(noisy, 'spare example')}, and this row has ${has - needs}. ` +
    `Lower ${field('n_train')}, or give the row more examples, or noisy ones and a "function".`
  )
}
