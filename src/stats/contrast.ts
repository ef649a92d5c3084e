import type { Level } from './cells.ts'
import type { Estimate } from './estimator.ts'
import type { Interval } from './intervals.ts'

export const MEASURES = ['accuracy', 'consistency', 'tokens', 'cost'] as const
export type Measure = (typeof MEASURES)[number]

export const isShare = (measure: Measure): boolean => measure === 'accuracy' || measure === 'consistency'

/** A factor, and some of its levels as they were typed. With none, it is all that the studies have. */
export interface Choice {
  factor: string
  levels?: string[]
}

export interface Question {
  between: Choice
  across?: Choice
  where: Choice[]
  measure: Measure
  /** A difference to give the number of items for. */
  detect?: number
}

export interface Effect {
  /** The second level less the first. Null with three or more. */
  estimate: number | null
  interval: Interval | null
  pValue: number
  test: 'sign-flip' | 'permutation'
  /** With three or more levels. On right and wrong, it is Cochran's Q. */
  statistic?: number
  /**
   * The measure over all the trials of each, or with `across` its change. `matched` is that on the matched cells,
   * which the test compares, and `fromMean` how far it lies there from the mean of all.
   */
  levels: (Estimate & { level: Level; matched: number; fromMean: Estimate })[]
  /** The smallest difference that this many items find at 80% power. Null where they are too few for any. */
  detectable: number | null
  itemsNeeded?: number
  items: number
}

/** What `contrast --json` prints. Scripts read these fields: add to them, and rename none. */
export interface Contrast extends Effect {
  benchmark: string
  measure: Measure
  between: string
  across?: { factor: string; levels: Level[] }
  where: { factor: string; levels: Level[] }[]
  cells: number
  leftOut: number
  /** Factors that differ along with those compared, such as two methods' temperatures. */
  alsoDiffer: string[]
}

export interface Finding extends Contrast {
  adjustedPValue: number
  isFound: boolean
  sentence: string
  /** The flags of `contrast` that give it. */
  flags: string
}
