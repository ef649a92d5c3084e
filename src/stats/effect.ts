import { Random } from '../base/random.ts'
import type { Level } from './cells.ts'
import { joinClusters, type ItemValues } from './clusters.ts'
import { isShare, type Effect, type Question } from './contrast.ts'
import type { Estimate } from './estimator.ts'
import { agreeing, changeInterval, meanInterval, meanOf, ROUNDING, type Interval } from './intervals.ts'
import { detectable, itemsNeeded, spreadAmong, spreadOf } from './power.ts'
import { permuteLevels, signFlip } from './significance.ts'

/**
 * The mean of the items' differences, with its interval and its test. They are differences of shares, or else of
 * amounts such as tokens, which have no upper bound, so that the largest that was seen stands in for one.
 */
export function differenceOf(items: ItemValues[], largestAmount?: number): Estimate & { pValue: number } {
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

type Tested = Pick<Effect, 'estimate' | 'interval' | 'pValue' | 'test' | 'statistic'>

function testOf(items: ItemValues[], largestAmount?: number): Tested {
  if (items[0]!.values.length === 2) {
    const differences = mapped(items, ([first, second]) => [second! - first!])
    return { ...differenceOf(differences, largestAmount), test: 'sign-flip' }
  }
  const tested = permuteLevels(inOrder(joinClusters(items).totals), new Random('levels'))
  return { estimate: null, interval: null, ...tested, test: 'permutation' }
}

/**
 * `rows` has each item's mean at every level, and `whole` each level's estimate from all its trials. Without that,
 * a row has two means for each level, of which the change counts.
 */
export function effectOf(
  rows: ItemValues[],
  levels: Level[],
  { measure, detect }: Pick<Question, 'measure' | 'detect'>,
  whole?: Estimate[],
): Effect {
  const items = whole ? rows : mapped(rows, changesOf)
  const amount = isShare(measure)
    ? undefined
    : rows.reduce((most, { values }) => Math.max(most, ...values), 0)
  const unit = amount ?? 1
  const largest = whole ? unit : 2 * unit
  const changeOf = (of: (values: number[]) => number[]): Estimate => {
    const { estimate, interval } = differenceOf(mapped(items, of), amount && largest)
    return { estimate, interval }
  }
  const atLevels = levels.map((level, i) => {
    const { estimate, interval } = whole?.[i] ?? changeOf((values) => [values[i]!])
    const fromMean = changeOf((values) => [values[i]! - meanOf(values)])
    return { level, estimate, interval, matched: meanOf(items.map(({ values }) => values[i]!)), fromMean }
  })

  const { means } = joinClusters(items)
  const differences = means.map(([first, second]) => second! - first!)
  const spread = levels.length === 2 ? spreadOf(differences, unit) : spreadAmong(means, unit)
  return {
    ...testOf(items, amount && largest),
    levels: atLevels,
    detectable: detectable(spread, means.length, largest),
    itemsNeeded: detect && Math.ceil((itemsNeeded(spread, detect) * items.length) / means.length),
    items: items.length,
    clusters: means.length,
  }
}

/** A gap between two levels' shares of failed trials that is uneven, however many fail at both. */
const UNEVEN = 0.05

/** How a test would have come out. `gap` is the highest level less the lowest, as the scored trials rank them. */
export type Outcome = Pick<Effect, 'estimate' | 'pValue'> & { gap: number }

/**
 * The test again, with each level's failed trials all wrong, as `low` has them, or all right, as `high` has. None
 * where trials failed at all levels alike.
 */
export function extremesOf(low: ItemValues[], high: ItemValues[], { levels }: Effect): Outcome[] {
  const corners = low[0]!.values.length
  const failed = low[0]!.values.map((_, corner) =>
    meanOf(low.map(({ values }, item) => high[item]!.values[corner]! - values[corner]!)),
  )
  const fewest = Math.min(...failed)
  if (Math.max(...failed) - fewest <= Math.min(fewest, UNEVEN) + ROUNDING) return []

  const ranked = [...levels.keys()].toSorted((a, b) => levels[a]!.matched - levels[b]!.matched)
  const isAcross = corners > levels.length
  const isUpper = (level: number): boolean => ranked.indexOf(level) >= levels.length / 2
  const liftings = [() => true, () => false, isUpper, (level: number) => !isUpper(level)]
  return liftings.map((isLifted) => {
    // A change rises as the first of its two means falls.
    const isHigh = (corner: number): boolean =>
      isAcross ? isLifted(corner >> 1) === (corner % 2 === 1) : isLifted(corner)
    const filled = low.map(({ values, cluster }, item) => {
      const own = values.map((value, corner) => (isHigh(corner) ? high[item]!.values[corner]! : value))
      return { values: isAcross ? changesOf(own) : own, cluster }
    })
    const gap = meanOf(filled.map(({ values }) => values[ranked.at(-1)!]! - values[ranked[0]!]!))
    return { ...testOf(filled), gap }
  })
}

/** So that the p-value does not depend on the order in which a workspace met its items. */
const inOrder = (rows: number[][]): number[][] =>
  rows.toSorted((a, b) => a.map((value, i) => value - b[i]!).find((gap) => Math.abs(gap) > 1e-9) ?? 0)

/** Across another factor, a row holds each level's two values in turn. */
export const changesOf = (row: number[]): number[] =>
  Array.from({ length: row.length / 2 }, (_, i) => row[2 * i + 1]! - row[2 * i]!)

/** Whether the failed trials could make a finding, erase it or reverse it. `isFound` judges a p-value. */
export const mayTurn = (pValue: number, extremes: Outcome[], isFound: (p: number) => boolean): boolean =>
  extremes.some((other) =>
    isFound(pValue) ? !isFound(other.pValue) || other.gap <= 0 : isFound(other.pValue),
  )

export const boundsOf = (extremes: Outcome[]): Interval | undefined => {
  const estimates = extremes.flatMap(({ estimate }) => estimate ?? [])
  return estimates.length > 0 ? [Math.min(...estimates), Math.max(...estimates)] : undefined
}
