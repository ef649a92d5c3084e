import type { Price } from '../models/types.ts'

/** The fewest and the most. */
export type Span = [low: number, high: number]

/** Calls, tokens and dollars are those still to be spent. A cost is null where a price is unknown. */
export interface Amounts {
  runs: number
  trials: number
  /** Trials that need no new call. */
  storedTrials: number
  calls: Span
  inputTokens: Span
  outputTokens: Span
  cost: Span | null
  /** With the most calls, and every reply as long as its token limit. */
  costAtLimit: number | null
}

export interface ModelEstimate extends Amounts {
  model: string
  baseline: boolean
  price: Price | null
  /** Whether the length of its replies comes from stored ones, and is not a guess. */
  measured: boolean
}

/** Of the requests that a study's trials at temperature 0 open with, stored or not. */
export interface IdenticalRequests {
  requests: number
  /** The rest repeat one of these, for the same item. */
  different: number
  /** Whether only the first items were compared. */
  isSample: boolean
}

/** What `--dry-run --json` prints. Scripts read these fields: add to them, and rename none. */
export interface Estimate extends Amounts {
  models: ModelEstimate[]
  atTemperatureZero: IdenticalRequests
  /** The stored study that would go on. */
  continues: { study: string; name: string } | null
  notices: string[]
}
