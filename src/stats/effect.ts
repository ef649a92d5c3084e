import { Random } from '../base/random.ts'
import type { Level } from './cells.ts'
import { byCluster, joinClusters, type ItemValues } from './clusters.ts'
import type { Effect, Tested } from './contrast.ts'
import { meanEstimate, type Estimate } from './estimator.ts'
import { agreeing, changeInterval, meanAndSd, meanInterval, meanOf, ROUNDING, sum } from './intervals.ts'
import { detectable, itemsNeeded, spreadAmong, spreadOf, type Spread } from './power.ts'
import { permuteLevels, signFlip } from './significance.ts'
import { combined, isUnpaired, itemsAt, meanAt, permuteItems } from './unpaired.ts'

/**
 * The mean of the items' differences, with its interval and its test. They are differences of shares, or else of
 * amounts such as tokens, which have no bound, so that the largest that could have been seen stands in for one.
 */
export function differenceOf(items: ItemValues[], largestAmount?: number): Tested {
  const { totals, means } = joinClusters(items)
  const differences = items.map(({ values }) => values[0]!)
  const [estimate, pValue] = [meanOf(differences), signFlip(totals.flat())]
  // Only a difference of two changes can pass 100 points.
  const most = largestAmount ?? (differences.some((one) => Math.abs(one) > 1 + ROUNDING) ? 2 : 1)
  const interval =
    largestAmount === undefined
      ? changeInterval(means.flat(), most)
      : meanInterval(means.flat(), [-most, most])
  return { estimate, interval: agreeing(interval, estimate, pValue, most), pValue }
}

const mapped = (items: ItemValues[], change: (values: number[]) => number[]): ItemValues[] =>
  items.map(({ values, cluster }) => ({ values: change(values), cluster }))

/** Across another factor, a row holds each level's two values in turn. */
export const changesOf = (row: number[]): number[] =>
  Array.from({ length: row.length / 2 }, (_, i) => row[2 * i + 1]! - row[2 * i]!)

/** The test of all the levels. It needs no interval, so that the extremes of failed trials cost little. */
export function testOf(items: ItemValues[]): Pick<Effect, 'pValue' | 'test' | 'statistic'> {
  const isTwo = items[0]!.values.length === 2
  if (isUnpaired(items)) {
    const { statistic, pValue } = permuteItems(items)
    return { pValue, test: 'permutation', statistic }
  }
  const { totals } = joinClusters(items)
  if (isTwo) return { pValue: signFlip(totals.map(([first, second]) => second! - first!)), test: 'sign-flip' }
  // In order, so that the p-value does not depend on the order in which a workspace met its items.
  const ordered = totals.toSorted(
    (a, b) => a.map((value, i) => value - b[i]!).find((gap) => Math.abs(gap) > 1e-9) ?? 0,
  )
  return { ...permuteLevels(ordered, new Random('levels')), test: 'permutation' }
}

interface Asked {
  levels: Level[]
  isShare: boolean
  /** Whether the levels are amounts of something, so that a slope means anything. */
  isScale: boolean
  detect?: number
  /** Each level's estimate from all its trials. Without that, an item has two means for each level, of which the change counts. */
  whole?: Estimate[]
}

/** `rows` has each item's mean at every level. */
export function effectOf(rows: ItemValues[], { levels, isShare, isScale, detect, whole }: Asked): Effect {
  const items = whole ? rows : mapped(rows, changesOf)
  const [paired, indices] = [!isUnpaired(items), [...levels.keys()]]
  const all = rows.flatMap(({ values }) => values.filter((value) => !Number.isNaN(value)))
  const unit = isShare ? 1 : all.reduce((a, b) => Math.max(a, b), 0) - all.reduce((a, b) => Math.min(a, b), 0)
  const largest = whole ? unit : 2 * unit
  const own = indices.map((i) => itemsAt(items, i))
  const means = own.map((some) =>
    whole ? meanEstimate(some, isShare) : differenceOf(some, isShare ? undefined : unit),
  )

  /** The sum of the levels' means with these weights, which add up to 0. A slope is in no share's bounds. */
  const weighed = (weights: number[], unpairedP?: () => number, isSlope = false): Tested => {
    const most = (largest * sum(weights.map(Math.abs))) / 2
    if (paired) {
      const sums = mapped(items, (values) => [sum(values.map((value, i) => value * weights[i]!))])
      return differenceOf(sums, isShare && !isSlope ? undefined : most)
    }
    const [{ estimate, interval }, pValue = NaN] = [combined(means, weights), unpairedP?.()]
    return { estimate, interval: unpairedP ? agreeing(interval, estimate, pValue, most) : interval, pValue }
  }
  const isTwo = levels.length === 2
  const difference = isTwo ? weighed([-1, 1], () => testOf(items).pValue) : undefined
  const tested = difference
    ? { pValue: difference.pValue, test: paired ? ('sign-flip' as const) : ('permutation' as const) }
    : testOf(items)
  const fromMeanAt = (i: number): Estimate => {
    const { estimate, interval } = difference
      ? combined([difference], [i - 0.5])
      : weighed(indices.map((other) => Number(other === i) - 1 / levels.length))
    return { estimate, interval }
  }
  const atLevels = levels.map((level, i) => {
    const { estimate, interval } = whole?.[i] ?? means[i]!
    const fromMean = fromMeanAt(i)
    return { level, estimate, interval, matched: meanAt(items, i), fromMean }
  })

  let slope: Tested | undefined
  if (isScale && !isTwo) {
    const [xs, sizes] = [levels.map(Number), own.map(({ length }) => length)]
    const centre = sum(xs.map((x, i) => x * sizes[i]!)) / sum(sizes)
    const squares = sum(xs.map((x, i) => (x - centre) ** 2 * sizes[i]!))
    const weights = xs.map((x, i) => ((x - centre) * sizes[i]!) / squares)
    slope = weighed(weights, () => permuteItems(items, xs).pValue, true)
  }

  const clusters = byCluster(items).length
  // Levels that share no item are as sure as pairs would be, of half as many and with the variance of both.
  const units = paired ? clusters : levels.length / sum(own.map((some) => 1 / byCluster(some).length))
  const spread = paired ? spreadWithin(items, unit) : spreadBetween(own, unit)
  return {
    estimate: difference?.estimate ?? null,
    interval: difference?.interval ?? null,
    ...tested,
    paired,
    slope,
    levels: atLevels,
    detectable: detectable(spread, units, unit),
    itemsNeeded: detect && Math.ceil((itemsNeeded(spread, detect) * items.length) / units),
    items: items.length,
    clusters,
  }
}

function spreadWithin(items: ItemValues[], unit: number): Spread {
  const { means } = joinClusters(items)
  return means[0]!.length > 2 ? spreadAmong(means, unit) : spreadOf(means.flatMap(changesOf), unit)
}

function spreadBetween(levels: ItemValues[][], unit: number): Spread {
  const values = levels.map((own) => joinClusters(own).means.flat())
  const variance = meanOf(values.map((own) => (meanAndSd(own).sd ?? 0) ** 2))
  const { step } = spreadOf(
    values.flat().map((value) => value - values[0]![0]!),
    unit,
  )
  return { sd: Math.sqrt(2 * variance), step }
}
