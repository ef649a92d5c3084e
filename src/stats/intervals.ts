import mathfn from 'mathfn'
import { Random } from '../base/random.ts'

export type Interval = [low: number, high: number]

/** One item's trials. */
export interface Tally {
  correct: number
  trials: number
}

export const Z_95 = 1.959963984540054
const RESAMPLES = 2000

export function sum(values: Iterable<number>): number {
  let total = 0
  for (const value of values) total += value
  return total
}

export function meanOf(values: number[]): number {
  return sum(values) / values.length
}

export function wilson(correct: number, trials: number): Interval {
  const share = correct / trials
  const pull = Z_95 ** 2 / trials
  const centre = (share + pull / 2) / (1 + pull)
  const margin = (Z_95 * Math.sqrt((share * (1 - share)) / trials + pull / (4 * trials))) / (1 + pull)
  return [correct === 0 ? 0 : centre - margin, correct === trials ? 1 : centre + margin]
}

/**
 * The 95% interval of an accuracy. Trials of one item are not independent, so where an item has several,
 * it is items that are resampled.
 */
export function accuracyInterval(items: Tally[], seed: number): Interval | null {
  if (items.length === 0) return null
  const correct = sum(items.map((item) => item.correct))
  const trials = sum(items.map((item) => item.trials))
  if (trials === items.length) return wilson(correct, trials)
  // Where every item has the same share, all resamples agree and would claim certainty.
  const collapses = items.every((item) => item.correct * trials === correct * item.trials)
  return collapses ? wilson((correct / trials) * items.length, items.length) : bootstrap(items, seed)
}

function bootstrap(unordered: Tally[], seed: number): Interval {
  // Sorted, so that the interval does not depend on the order in which trials were run or imported.
  const items = unordered.toSorted((a, b) => a.correct - b.correct || a.trials - b.trials)
  const draws = resamples(items.length, seed)
  const right = Int32Array.from(items, (item) => item.correct)
  const all = Int32Array.from(items, (item) => item.trials)
  const shares = new Float64Array(RESAMPLES)
  for (let i = 0, next = 0; i < RESAMPLES; i++) {
    let [correct, trials] = [0, 0]
    for (const end = next + items.length; next < end; next++) {
      correct += right[draws[next]!]!
      trials += all[draws[next]!]!
    }
    shares[i] = correct / trials
  }
  shares.sort()
  const tail = RESAMPLES * 0.025
  return [shares[tail - 1]!, shares[RESAMPLES - tail]!]
}

let lastDrawn: { size: number; seed: number; draws: Uint32Array } | undefined

/** A study's runs mostly have one size and one seed, so the draws are made once for all of them. */
function resamples(size: number, seed: number): Uint32Array {
  if (lastDrawn?.size !== size || lastDrawn.seed !== seed) {
    const random = new Random(seed, 'bootstrap')
    lastDrawn = { size, seed, draws: new Uint32Array(RESAMPLES * size).map(() => random.below(size)) }
  }
  return lastDrawn.draws
}

/** The mean and the sample standard deviation, which needs two values. */
export function meanAndSd(values: number[]): { mean: number; sd: number | null } {
  const mean = meanOf(values)
  const squares = sum(values.map((value) => (value - mean) ** 2))
  return { mean, sd: values.length < 2 ? null : Math.sqrt(squares / (values.length - 1)) }
}

/** The 97.5th percentile of Student's t. */
export function t95(degrees: number): number {
  return Math.sqrt(degrees * (1 / mathfn.invIncBeta(0.05, degrees / 2, 0.5) - 1))
}

/** Where a function that is negative at `low` and positive at `high` crosses zero. */
export function solveRising(rising: (x: number) => number, low: number, high: number): number {
  for (let step = 0; step < 60; step++) {
    const middle = (low + high) / 2
    if (rising(middle) < 0) low = middle
    else high = middle
  }
  return high
}

/** Values that differ by less than this are one value, added up in another order. */
export const ROUNDING = 1e-12

/**
 * The 95% t interval of the mean of some items' values, which lie within `bounds`. Where all agree, t would claim
 * certainty. Then it allows for as large a share of other items as Wilson's interval does, at either bound.
 */
export function meanInterval(values: number[], [least, most]: Interval): Interval {
  const { mean, sd } = meanAndSd(values)
  if (sd !== null && sd > ROUNDING) {
    const margin = (t95(values.length - 1) * sd) / Math.sqrt(values.length)
    return [mean - margin, mean + margin]
  }
  const [, unseen] = wilson(0, values.length)
  return [mean - unseen * (mean - least), mean + unseen * (most - mean)]
}

/** For items' shares of something, whose overall share is `centre`. On ones and zeros it is Wilson's interval. */
export function shareInterval(shares: number[], centre = meanOf(shares)): Interval {
  const agree = shares.every((share) => Math.abs(share - shares[0]!) <= ROUNDING)
  if (agree || shares.every((share) => share === 0 || share === 1))
    return wilson(centre * shares.length, shares.length)
  const [low, high] = meanInterval(shares, [0, 1])
  return [Math.max(0, centre - (high - low) / 2), Math.min(1, centre + (high - low) / 2)]
}
