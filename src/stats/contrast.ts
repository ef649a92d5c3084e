import type { Level } from './cells.ts'
import type { Estimate } from './estimator.ts'
import type { Interval } from './intervals.ts'

export const SIGNIFICANT = 0.05

/** A column of the table of trials. */
export interface Measure {
  /** As `--measure` takes it. */
  measure: string
  /** As a sentence has it, such as "the use of tokens". */
  noun: string
  unit: 'share' | 'tokens' | 'cost' | 'number'
  /** Set for the share of one value of a label. */
  label?: { name: string; value: string }
  /** The model that gave its values. */
  judge?: string
}

export const measureOf = ({ measure, noun, unit, label, judge }: Measure): Measure => ({
  measure,
  noun,
  unit,
  label,
  judge,
})

/** A factor, and some of its levels as they were typed. With none, it is all that the studies have. */
export interface Choice {
  factor: string
  levels?: string[]
}

export interface Selection {
  factor: string
  levels: Level[]
}

export const selectionsIn = (where: Contrast['where']): Selection[] =>
  Object.entries(where).map(([factor, levels]) => ({ factor, levels: [levels].flat() }))

export const choiceOf = ({ factor, levels }: Selection): Choice => ({ factor, levels: levels.map(String) })

export interface Question {
  between: Choice
  across?: Choice
  where: Choice[]
  measure: string
  /** A difference to give the number of items for. */
  detect?: number
}

export interface Tested extends Estimate {
  pValue: number
}

export interface Effect {
  /** False where the levels have different items. */
  paired: boolean
  /** Where three or more levels are amounts: the change for each unit. */
  slope?: Tested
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
  /** What the test counts: the items, with those of one cluster as one. */
  clusters: number
}

/** What `contrast --json` prints. Scripts read these fields: add to them, and rename none. */
export interface Contrast extends Effect, Measure {
  benchmark: string
  dose?: string
  between: string
  across?: { factor: string; levels: Level[] }
  /** The level, or the levels, to which each factor is confined. */
  where: Record<string, Level | Level[]>
  /** The factors that it is a mean over, with their levels. */
  averagedOver: Record<string, Level[]>
  /** The one dose, place or dataset that all its levels have, where some have others too. */
  matchedAt: Record<string, Level>
  /** The kinds of dose in its runs. */
  kinds: Level[]
  /** Levels that are left out, since they have no scored trial. */
  unscored: Level[]
  /** Trials failed unevenly, and could have made the finding, erased it or reversed it. */
  isUndecided: boolean
  /** Where they failed unevenly, the least and the most that the estimate could have been. */
  bounds?: Interval
  /** Where it would be a mean over models or methods, the same for each of them. Only those are shown. */
  bySeries?: Contrast[]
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
