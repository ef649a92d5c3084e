import type { ItemValues } from './clusters.ts'
import type { Effect } from './contrast.ts'
import { changesOf, testOf } from './effect.ts'
import { ROUNDING, type Interval } from './intervals.ts'
import { meanAt } from './unpaired.ts'

/** What a contrast could have been, had its failed trials been scored. */

/** A gap between two levels' shares of failed trials that is uneven, however many fail at both. */
const UNEVEN = 0.05

export interface Outcome {
  pValue: number
  /** The highest level less the lowest, as the scored trials rank them. */
  gap: number
  /** The second level less the first. */
  estimate: number
}

/**
 * The test again, with each level's failed trials all wrong, as `low` has them, or all right, as `high` has. None
 * where trials failed at all levels alike.
 */
export function extremesOf(low: ItemValues[], high: ItemValues[], { levels }: Effect): Outcome[] {
  const failed = low[0]!.values.map((_, corner) => meanAt(high, corner) - meanAt(low, corner))
  const fewest = Math.min(...failed)
  if (Math.max(...failed) - fewest <= Math.min(fewest, UNEVEN) + ROUNDING) return []

  const ranked = [...levels.keys()].toSorted((a, b) => levels[a]!.matched - levels[b]!.matched)
  const isAcross = failed.length > levels.length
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
    const gapOf = (from: number, to: number): number => meanAt(filled, to) - meanAt(filled, from)
    return { pValue: testOf(filled).pValue, gap: gapOf(ranked[0]!, ranked.at(-1)!), estimate: gapOf(0, 1) }
  })
}

/** Whether the failed trials could make a finding, erase it or reverse it. `isFound` judges a p-value. */
export const mayTurn = (pValue: number, extremes: Outcome[], isFound: (p: number) => boolean): boolean =>
  extremes.some((other) =>
    isFound(pValue) ? !isFound(other.pValue) || other.gap <= 0 : isFound(other.pValue),
  )

export function boundsOf(extremes: Outcome[]): Interval | undefined {
  const estimates = extremes.map(({ estimate }) => Number(estimate.toFixed(12)))
  return estimates.length > 0 ? [Math.min(...estimates), Math.max(...estimates)] : undefined
}
