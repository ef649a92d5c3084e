import { hashOf } from '../../../base/hash.ts'
import { Random } from '../../../base/random.ts'
import {
  RANDOM_POSITION,
  type ExampleKind,
  type Item,
  type Layout,
  type Shown,
  type Drawing,
} from '../types.ts'
import { spoilerFor } from './wrong.ts'

export const keyOfItem = (item: Item): string => hashOf(item).slice(0, 12)

export const cleanCountOf = ({ nTrain, noisy, ood }: Layout): number => nTrain - noisy - ood

/** The places in their pool of the examples that a placebo or a changed input may be made from. */
export function usedOf({ train }: Item, layout: Layout): number[] {
  const [pool, first] =
    layout.noiseKind === 'placebo' ? [train.noise, 0] : [train.normal, cleanCountOf(layout)]
  return layout.resample ? [...pool.keys()] : [...pool.keys()].slice(first, first + layout.noisy)
}

/** The examples that a trial shows, in order. Normal ones come before those out of distribution. */
export function drawExamples(item: Item, terms: Drawing, random: Random): Shown[] {
  const orderOf = (kind: ExampleKind): number[] => {
    const places = [...item.train[kind].keys()]
    return terms.resample ? random.stream('examples', kind).shuffle(places) : places
  }
  const shown = (kind: ExampleKind, places: number[]): Shown[] =>
    places.map((place) => ({ ...item.train[kind][place]!, kind }))
  const normal = orderOf('normal')
  const clean = [
    ...shown('normal', normal.slice(0, cleanCountOf(terms))),
    ...shown('ood', orderOf('ood').slice(0, terms.ood)),
  ]
  if (terms.noisy === 0 || terms.noiseKind === 'drop') return clean

  const own = orderOf('noise').slice(0, terms.noisy)
  const noisy = terms.noiseKind
    ? madeNoise(item, terms, normal.slice(cleanCountOf(terms)), own, random)
    : shown('noise', own)
  const indices = Array.from({ length: terms.nTrain }, (_, index) => index)
  const start = terms.position ?? 0
  // Drawn slots are the start of one shuffle, so a higher ratio keeps the slots of a lower one.
  const slots =
    start === RANDOM_POSITION
      ? random.sample(indices, noisy.length)
      : indices.slice(start, start + noisy.length)
  return indices.map((index) => noisy[slots.indexOf(index)] ?? clean.shift()!)
}

/** `unshown` are the places of the normal examples that the noise displaces, and then of the spare ones. */
function madeNoise(item: Item, terms: Drawing, unshown: number[], own: number[], random: Random): Shown[] {
  const { noiseKind: kind, noisy, resample, labels } = terms
  const byRule = terms.byRule?.[keyOfItem(item)]
  const [displaced, spare] = [unshown.slice(0, noisy), unshown.slice(noisy)]
  if (kind === 'placebo') {
    const standIns = [...spare, ...displaced].map((place) => item.train.normal[place]!)
    return Array.from({ length: noisy }, (_, i) => ({ ...(byRule?.[own[i]!] ?? standIns.shift()!), kind }))
  }
  const spoil = spoilerFor(item.train, labels)
  return displaced.map((place) => {
    const example = item.train.normal[place]!
    const stream = resample ? random.stream('noise', place) : new Random('noise', hashOf(example))
    const made =
      byRule?.[place] ?? spoil(kind === 'random' || kind === 'swap' ? kind : 'near', example, stream)
    return { ...made, kind: 'noise' }
  })
}
