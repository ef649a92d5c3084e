import { Random } from '../base/random.ts'
import type { Level } from './cells.ts'
import { isShare, type Effect, type Question } from './contrast.ts'
import type { Estimate } from './estimator.ts'
import { meanInterval, meanOf, type Interval } from './intervals.ts'
import { detectable, itemsNeeded, spreadAmong, spreadOf } from './power.ts'
import { permuteLevels, signFlip } from './significance.ts'

/**
 * `rows` has each item's mean at every level, and `whole` each level's estimate from all its trials. Without that,
 * a row has two means for each level, of which the change counts.
 */
export function effectOf(
  rows: number[][],
  levels: Level[],
  { measure, detect }: Pick<Question, 'measure' | 'detect'>,
  whole?: Estimate[],
): Effect {
  const isAcross = whole === undefined
  const values = isAcross ? rows.map(changesOf) : rows
  // Tokens and dollars have no upper bound, so the largest that was seen stands in for one.
  const unit = isShare(measure) ? 1 : rows.reduce((most, row) => Math.max(most, ...row), 0)
  const largest = isAcross ? 2 * unit : unit
  const estimateOf = (own: number[], bounds: Interval): Estimate => ({
    estimate: meanOf(own),
    interval: meanInterval(own, bounds),
  })
  const means = values.map(meanOf)
  const atLevels = levels.map((level, i) => {
    const own = values.map((row) => row[i]!)
    const { estimate, interval } = whole?.[i] ?? estimateOf(own, [-unit, unit])
    const fromMean = estimateOf(
      own.map((value, item) => value - means[item]!),
      [-unit, unit],
    )
    return { level, estimate, interval, matched: meanOf(own), fromMean }
  })

  const differences = values.map(([first, second]) => second! - first!)
  const spread = levels.length === 2 ? spreadOf(differences, unit) : spreadAmong(values, unit)
  const tested =
    levels.length === 2
      ? {
          ...estimateOf(differences, [-largest, largest]),
          pValue: signFlip(differences),
          test: 'sign-flip' as const,
        }
      : {
          estimate: null,
          interval: null,
          ...permuteLevels(inOrder(values), new Random('levels')),
          test: 'permutation' as const,
        }
  return {
    ...tested,
    levels: atLevels,
    detectable: detectable(spread, rows.length, largest),
    itemsNeeded: detect === undefined ? undefined : itemsNeeded(spread, detect),
    items: rows.length,
  }
}

/** So that the p-value does not depend on the order in which a workspace met its items. */
const inOrder = (rows: number[][]): number[][] =>
  rows.toSorted((a, b) => a.map((value, i) => value - b[i]!).find((gap) => Math.abs(gap) > 1e-9) ?? 0)

/** Across another factor, a row holds each level's two values in turn. */
export const changesOf = (row: number[]): number[] =>
  Array.from({ length: row.length / 2 }, (_, i) => row[2 * i + 1]! - row[2 * i]!)
