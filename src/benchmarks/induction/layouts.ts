import { inputError } from '../../base/errors.ts'
import { field } from '../../base/terms.ts'
import { counted } from '../../figures/format.ts'
import { cleanCountOf } from './draw.ts'
import { RANDOM_POSITION, type NoiseKind, type Item, type Layout } from './types.ts'

export interface LayoutOptions {
  n_train: number
  noise_ratio: number[]
  ood_ratio: number[]
  noise_kind?: NoiseKind[]
  position?: number[]
  resample?: boolean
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
export function expandLayouts(options: LayoutOptions): { layouts: Layout[]; notices: string[] } {
  const { n_train: nTrain } = options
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
            `position ${listed}. Use 0 to ${last}, or ${RANDOM_POSITION} for random slots.`,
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
export function shortageOf(item: Item, layout: Layout, hasPlacebos = false): string | undefined {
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
    `a placebo takes the row's noisy inputs and its rule, or else spare examples. This row lacks one of the first, ` +
    `and has ${has - needs} spare of the ${noisy} needed. Lower ${field('n_train')}, or add examples.`
  )
}
