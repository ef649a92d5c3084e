import type { Scoring } from '../sandbox/types.ts'
import type { Spent } from '../store/ledger.ts'
import type { DatasetOrigin } from '../store/records.ts'
import type { Shard } from '../store/shards.ts'
import type { Level } from './cells.ts'
import type { Finding, Measure, Selection } from './contrast.ts'
import type { HalfPoint } from './half-point.ts'
import type { Interval } from './intervals.ts'
import type { Kappa } from './kappa.ts'
import type { Paired } from './paired.ts'

/** The shapes of results, which the engine measures and the figures show. */

/** A run's settings under the names of their flags. Null is for one that does not apply, as a clean run has no position. */
export type Factors = Record<string, string | number | boolean | null | undefined>

/** The first run is the clean one, so `onlyFirst` counts what the noise broke. */
export interface VersusClean extends Paired {
  run: string
  adjustedPValue: number
  /** With repeats, the clean run's consistency with itself. */
  consistencyFloor: number | null
}

export interface MissingModule {
  module: string
  /** The name by which `packages add` takes it, if it does. */
  package: string | null
  trials: number
}

/** A run's numbers, to which its benchmark adds its factors in camel case, and its measures. Scripts read these fields: add to them, and rename none. */
export interface RunResult {
  id: string
  benchmark: string
  /** The factor that its study takes as the dose, where that is not the benchmark's first. */
  dose?: string
  model: string
  dataset: string
  factors: Factors
  /** Scored trials. Failed ones are not among them. */
  trials: number
  correct: number
  failed: number
  /** The mean over items. It is `correct / trials` where all have as many trials. */
  accuracy: number | null
  interval: Interval | null
  /** With failed trials: the accuracy had they all been wrong, and had they all been right. */
  accuracyBounds?: Interval
  /** The items that have a scored trial, and how many those are with each cluster as one. */
  items: number
  clusters: number
  itemAccuracy: number | null
  calls: number
  planned: number
  /** Scored trials in which a reply hit the token limit. */
  cutOff: number
  inputTokens: number | null
  outputTokens: number | null
  /** In dollars, for all of its calls. Null where the price or the tokens are unknown. */
  cost: number | null
  /** The mean over the items of its scored trials. Null where unknown. */
  tokensPerTrial: number | null
  costPerTrial: number | null
  diagnoses: Record<string, number>
  /** Trials whose verdict may say less about the model than it seems to, by the reason. */
  warnings?: Record<string, number>
  missingModules?: MissingModule[]
  /** Trials that are not scored again here, because their verdicts were given with these packages. */
  kept?: { trials: number; packages: string[] }
  /** Trials whose request had to be changed or whose reply has a warning, by what was recorded. */
  remarks?: Record<string, number>
  repeats?: { accuracies: number[]; mean: number; sd: number | null }
  /** The accuracy had every trial ended after each round. A trial that stopped early keeps its last rule. */
  accuracyByRound?: number[]
  versusClean?: VersusClean
  /** Shared by runs that differ only in their noise. */
  series: string
  /** A built-in program search, not a language model. */
  baseline: boolean
  scoring: Scoring
  datasetOrigin: DatasetOrigin
  datasetHash: string
  source?: string
}

export type StudyStatus = 'running' | 'stopped' | 'done'

/** What `--json` prints for a study. Scripts read these fields: add to them, and rename none. */
export interface StudyResult {
  study: string
  status: StudyStatus
  name: string
  scoring: Scoring
  /** What else its verdicts depend on, such as `evalRound`. */
  rules?: unknown
  /** Why it stopped. */
  message: string | null
  /** Set where all these figures are those of one part. `study` is the id that the whole has. */
  shard?: Shard & { study: string }
  /** What counts against a budget. */
  spent: Spent
  /** Calls that are in a provider's batch. */
  batchedCalls: number
  summary: SeriesSummary[]
  runs: RunResult[]
}

export type StudyHead = Omit<StudyResult, 'summary' | 'runs'>

/** A series' accuracy at one dose, over all the places that were run. */
export interface PooledPoint {
  series: string
  dose: number
  kind?: string
  accuracy: number
  interval: Interval
  trials: number
  items: number
  /** Some of its planned trials are not scored, or other series have positions that it lacks. */
  isIncomplete: boolean
  /** A whole position is missing from it, so it does not stand on its series' line. */
  lacksPosition: boolean
}

export interface ComparedRun extends RunResult {
  study: string
  /** The other studies that add trials to it. */
  sharedWith?: string[]
  /** Shared by the runs of one dataset, and by imports of its items. */
  panel: string
}

/** All that the main charts of one or more studies show. */
export interface Comparison {
  runs: ComparedRun[]
  pooled: (PooledPoint & Pick<RunResult, 'tokensPerTrial' | 'costPerTrial'>)[]
}

/**
 * The dose's own name, such as `noise`, where it costs more than its control. `any-change` where the control costs
 * too, and the dose no more. Otherwise `undecided`.
 */
export type Cause = string

/** What the dose does to one series on one dataset. Its method stands beside its model, under that factor's name. */
export interface SeriesSummary extends Pick<RunResult, 'series' | 'model' | 'dataset' | 'factors'> {
  clean: number | null
  /** Of equals, the run with the lowest dose. */
  worst: (Pick<RunResult, 'id' | 'factors' | 'accuracyBounds'> & { accuracy: number }) | null
  /** How far its runs with a dose lie below the clean one, on average. Without that, below their best. */
  meanLoss: number
  /** The accuracy with the first control in the place of that run's dose. */
  control: number | null
  /** The lowest dose at which a loss is found, at one place or over all, with the study's other such tests allowed for. */
  lossFrom: number | null
  /** A loss is found: at some dose, or else by a finding over all its doses or datasets. */
  isLossFound: boolean
  /** Likewise the lowest dose at which it does better than when clean. */
  gainFrom: number | null
  halfPoint: HalfPoint | null
  /** Null without a placebo. */
  cause: Cause | null
  /** Failed trials could make a loss, or erase one. */
  isUndecided: boolean
}

/** What results open with. */
export interface Glance {
  comparison: Comparison
  /** The series that loses most comes first. */
  summary: SeriesSummary[]
  /** Which runs are shown, and whether the studies are finished, in sentences. */
  notes: string[]
}

/** How two raters of one column agree. */
export interface Agreement extends Kappa {
  column: string
  raters: string[]
  /** Those that both rated. */
  trials: number
  agreement: number
}

export interface Breakdown {
  byRound: (PooledPoint & { round: number })[]
  byField: (Selection & { points: (PooledPoint & { level: Level })[] })[]
  /** A point's `accuracy` is here the measure's mean. */
  byMeasure: (Measure & { points: PooledPoint[] })[]
  agreement: Agreement[]
}

export interface SampledReply {
  run: string
  item: string
  repeat: number
  diagnosis: string | null
  text: string
}

export interface ReportData extends Glance {
  studies: StudyHead[]
  /** Those that are hidden too, so that each keeps its colour. */
  models: string[]
  breakdown: Breakdown
  replies: SampledReply[]
  findings: Finding[]
  /** What the benchmark's `analyse` gave. */
  analysis: unknown
  /** How the results were made, as paragraphs for a paper. */
  methods: string[]
}
