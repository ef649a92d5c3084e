import mathfn from 'mathfn'
import { SIGNIFICANT } from './contrast.ts'

export type Interval = [low: number, high: number]

export const Z_95 = 1.959963984540054

export function sum(values: Iterable<number>): number {
  let total = 0
  for (const value of values) total += value
  return total
}

export function meanOf(values: number[]): number {
  return values.reduce((total, value) => total + value, 0) / values.length
}

export function wilson(correct: number, trials: number): Interval {
  const share = correct / trials
  const pull = Z_95 ** 2 / trials
  const centre = (share + pull / 2) / (1 + pull)
  const margin = (Z_95 * Math.sqrt((share * (1 - share)) / trials + pull / (4 * trials))) / (1 + pull)
  return [correct === 0 ? 0 : centre - margin, correct === trials ? 1 : centre + margin]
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

/** Items that are taken to vary as ones and zeros do, so that a few items which happen to agree claim no certainty. */
const CAUTION = 2

/**
 * The 95% interval of the mean of some items' shares. It is Wilson's, on as many items as would give that mean the
 * same variance if each were right or wrong. Where each is, those are the items themselves.
 */
export function shareInterval(shares: number[], mean: number): Interval {
  const [items, most] = [shares.length, mean * (1 - mean)]
  if (shares.every((share) => share === 0 || share === 1)) return wilson(sum(shares), items)
  const variance = (sum(shares.map((share) => (share - mean) ** 2)) + CAUTION * most) / (items + CAUTION)
  const effective = (items * most) / variance
  return wilson(mean * effective, effective)
}

/**
 * The 95% interval of the mean of some items' differences, which lie within ±`most`. It is Wilson's on that scale,
 * with two more items that differ as much as any does, one each way.
 */
export function changeInterval(differences: number[], most: number): Interval {
  const [items, mean] = [differences.length, meanOf(differences)]
  const step = differences.reduce((largest, one) => Math.max(largest, Math.abs(one)), 0)
  const squares =
    sum(differences.map((one) => (one - mean) ** 2)) + CAUTION * (step > ROUNDING ? step : 1) ** 2
  const effective = items * Math.max(1, ((most ** 2 - mean ** 2) * (items + CAUTION)) / squares)
  const [low, high] = wilson(Math.min(1, Math.max(0, (mean / most + 1) / 2)) * effective, effective)
  return [most * (2 * low - 1), most * (2 * high - 1)]
}

/**
 * An interval that excludes 0 exactly when the exact test rejects it. Where the two disagree, the end nearer to 0
 * becomes the one that the p-value implies (Miettinen's test-based limit).
 */
export function agreeing([low, high]: Interval, estimate: number, pValue: number, most: number): Interval {
  if ((low > 0 || high < 0) === pValue < SIGNIFICANT) return [low, high]
  const z = Math.SQRT2 * mathfn.invErfc(pValue)
  const limit = z > 0 ? Math.max(-most, Math.abs(estimate) * (1 - Z_95 / z)) : -most
  return estimate > 0 ? [limit, high] : [low, -limit]
}
