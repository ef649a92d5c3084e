import mathfn from 'mathfn'
import type { Random } from '../base/random.ts'
import { meanOf, ROUNDING, sum } from './intervals.ts'

/** The exact two-sided McNemar test: under the null, each discordant pair is a fair coin. */
export function mcNemar(onlyFirst: number, onlySecond: number): number {
  const flips = onlyFirst + onlySecond
  // In logarithms, since 2 to the power of a thousand flips overflows.
  let logChance = -flips * Math.LN2
  let tail = 0
  for (let heads = 0; heads <= Math.min(onlyFirst, onlySecond); heads++) {
    tail += Math.exp(logChance)
    logChance += Math.log((flips - heads) / (heads + 1))
  }
  return Math.abs(onlyFirst - onlySecond) <= 1 ? 1 : Math.min(1, Number((2 * tail).toPrecision(13)))
}

/** The most additions that one test may take. */
const MOST_STEPS = 2e7
/** Shares of up to so many trials are counted as the fractions that they are. */
const LARGEST_DENOMINATOR = 2520
/** With fewer steps than this to an item's typical value, rounding would cost more than the normal curve does. */
const COARSEST = 20

/**
 * The two-sided sign-flip test on items' differences. It counts over all sign patterns instead of sampling some,
 * so it needs no seed and has no smallest p-value. On differences of one size it is McNemar's test.
 */
export function signFlip(differences: number[]): number {
  const moved = differences.filter((difference) => Math.abs(difference) > ROUNDING)
  const sizes = moved.map(Math.abs)
  if (sizes.every((size) => Math.abs(size - sizes[0]!) <= ROUNDING)) {
    const gains = moved.filter((difference) => difference > 0).length
    return mcNemar(gains, moved.length - gains)
  }
  const finest = MOST_STEPS / (moved.length * sum(sizes))
  const scale = commonDenominator(sizes, finest) ?? finest
  if (scale === finest && scale * meanOf(sizes) < COARSEST)
    return normalTails(sum(moved) / Math.sqrt(sum(sizes.map((size) => size ** 2))))

  const weights = sizes.map((size) => Math.round(size * scale))
  const gains = sum(weights.filter((_, i) => moved[i]! > 0))
  const losses = sum(weights) - gains
  if (gains === losses) return 1
  // chances[s] is the chance that the weights given a plus sign add up to s.
  const chances = new Float64Array(Math.min(gains, losses) + 1)
  chances[0] = 1
  for (const weight of weights) {
    for (let s = chances.length - 1; s >= 0; s--)
      chances[s] = (chances[s]! + (s >= weight ? chances[s - weight]! : 0)) / 2
  }
  return Math.min(1, 2 * sum(chances))
}

/** The least factor, up to `most`, that makes all of them whole. */
function commonDenominator(values: number[], most: number): number | undefined {
  let scale = 1
  for (const value of new Set(values)) {
    const isWholeAt = (factor: number): boolean =>
      Math.abs(value * scale * factor - Math.round(value * scale * factor)) < 1e-7
    let factor = 1
    while (factor <= LARGEST_DENOMINATOR && (!isWholeAt(factor) || value * scale * factor < 0.5)) factor++
    scale *= factor
    if (factor > LARGEST_DENOMINATOR || scale > most) return undefined
  }
  return scale
}

/** The chance that a normal variable lies further out than `z`. */
const normalTails = (z: number): number => mathfn.erfc(Math.abs(z) / Math.SQRT2)

/** The chance that a chi-square variable is larger than `x`. */
export function chiSquareTail(x: number, degrees: number): number {
  if (degrees <= 2) return degrees === 1 ? normalTails(Math.sqrt(x)) : Math.exp(-x / 2)
  const logTerm = (degrees / 2 - 1) * Math.log(x / 2) - x / 2 - mathfn.logGamma(degrees / 2)
  return Math.min(1, chiSquareTail(x, degrees - 2) + Math.exp(logTerm))
}

/** Whole numbers below `count`, by Marsaglia's xorshift: millions of draws from a study's own stream would take seconds. */
export function quickDraws(random: Random): (count: number) => number {
  const state = Int32Array.of(1 + random.below(2 ** 31 - 1))
  return (count) => {
    state[0]! ^= state[0]! << 13
    state[0]! ^= state[0]! >>> 17
    state[0]! ^= state[0]! << 5
    return Math.floor(((state[0]! >>> 0) / 2 ** 32) * count)
  }
}

const PERMUTATIONS = 19_999
/** Shuffling stops once so many came out as large, since the p-value is then known to a fiftieth of itself. */
const ENOUGH = 2500
/** From so many items on, the shuffles follow the chi-square curve. */
const MANY_ITEMS = 100

/** The share of shuffles whose statistic is as large as the one observed. */
export function shareAsLarge(observed: number, shuffled: () => number): number {
  let asLarge = 0
  for (let times = 1; times <= PERMUTATIONS; times++)
    if (shuffled() >= observed * (1 - 1e-9) && ++asLarge === ENOUGH) return ENOUGH / times
  return (asLarge + 1) / (PERMUTATIONS + 1)
}

/**
 * Whether three or more levels differ. `rows` has each item's value at each level, and the test shuffles every
 * row. On right and wrong, `statistic` is Cochran's Q.
 */
export function permuteLevels(rows: number[][], random: Random): { statistic: number; pValue: number } {
  const levels = rows[0]!.length
  const centred = rows
    .map((row) => row.map((value) => value - meanOf(row)))
    .filter((row) => row.some((value) => Math.abs(value) > ROUNDING))
  if (centred.length === 0) return { statistic: 0, pValue: 1 }
  const values = Float64Array.from(centred.flat())
  const totals = new Float64Array(levels)
  const spread = (): number => totals.reduce((squares, total) => squares + total ** 2, 0)
  values.forEach((value, i) => (totals[i % levels]! += value))
  const observed = spread()
  const statistic = ((levels - 1) * observed) / values.reduce((squares, value) => squares + value ** 2, 0)
  if (centred.length >= MANY_ITEMS) return { statistic, pValue: chiSquareTail(statistic, levels - 1) }

  const draw = quickDraws(random)
  const pValue = shareAsLarge(observed, () => {
    totals.fill(0)
    for (let start = 0; start < values.length; start += levels) {
      for (let level = levels - 1; level >= 0; level--) {
        const other = start + draw(level + 1)
        const value = values[other]!
        values[other] = values[start + level]!
        totals[level]! += values[start + level] = value
      }
    }
    return spread()
  })
  return { statistic, pValue }
}

/** Holm's step-down adjustment, in the order given. */
export function holm(pValues: number[]): number[] {
  const adjusted = [...pValues]
  const ascending = [...pValues.entries()].toSorted(([, a], [, b]) => a - b)
  let floor = 0
  for (const [rank, [index, p]] of ascending.entries()) {
    floor = Math.max(floor, Math.min(1, p * (pValues.length - rank)))
    adjusted[index] = floor
  }
  return adjusted
}
