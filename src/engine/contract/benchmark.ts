import type { Random } from '../../base/random.ts'
import type { CsvRow } from '../../figures/csv.ts'
import { type Factor, type OwnMeasure, type Diagnosis } from '../../figures/design.ts'
import type { Presentation } from '../../figures/presentation.ts'
import type { Options } from '../../files/options.ts'
import type { Message, Reply, Sampling } from '../../models/types.ts'
import type { Value } from '../../python/value.ts'
import type { Outcome, Sandbox } from '../../sandbox/types.ts'
import type { Span } from '../../stats/estimates.ts'
import type { Factors } from '../../stats/results.ts'
import type { Entry, Dataset, Marking, Verdict } from '../../store/records.ts'
import type { StudyRun } from '../../store/runs.ts'
import type { Workspace } from '../../store/workspace.ts'
import type { DatasetStore } from './dataset-store.ts'
import type { Formats } from './formats.ts'
import type { Annotations, StoredTrial } from './stored.ts'

/** A spec's own part, expanded: what to run for each model. */
export interface Grid<Settings = unknown, Item = unknown, Rules = unknown> {
  cells: { dataset: Dataset<Item>; settings: Settings }[]
  rules: Rules
  notices: string[]
}

/** A run's scored trials of one item. */
export interface ItemTally<Item = unknown> extends Entry<Item> {
  trials: number
  correct: number
}

/**
 * The only way to a model. `step` tells a trial's calls apart, so that equal requests stay separate samples.
 * `formerly` is how earlier releases worded the same request: a stored reply to one counts, and saves the call.
 */
export type Ask = (step: string, messages: Message[], ...formerly: Message[][]) => Promise<Reply>

/**
 * Runs code whose results may feed a later prompt. They are journaled, so a replay cannot drift. Those that
 * `isFault` holds of are not: they say nothing of the model, and a resume must run the code again.
 */
export type Execute = (
  code: string,
  inputs: Value[],
  isFault?: (outcome: Outcome) => boolean,
) => Promise<Outcome[]>

export interface SolveContext {
  ask: Ask
  execute: Execute
  /** Not journaled, so only for code that gives the same every time. */
  sandbox: Pick<Sandbox, 'run'>
  random: Random
}

/** The types that one benchmark works with. All but the puzzle are stored, as JSON. */
export interface Shapes {
  settings: unknown
  item: unknown
  /** What was drawn for a trial, hidden labels included. */
  drawn: unknown
  /** What the solver may see: no test, no noise label. */
  puzzle: unknown
  answer: unknown
  rules: unknown
  /** What a verdict keeps for a person to read. */
  detail: unknown
}

export interface Solved<S extends Shapes = Shapes> {
  item: S['item']
  settings: S['settings']
  drawn: S['drawn']
  answer: S['answer']
  /** What people have decided about the marking of this item, the oldest first. */
  decisions?: unknown[]
}

export interface LoadContext<S extends Shapes = Shapes> {
  /** Only this many items of each dataset will be run. */
  limit?: number
  seed: number
  sandbox: Sandbox
  /** For each stored run that is accepted, its answered trials. The newest comes first. */
  stored(accepts: (settings: S['settings'], model: string) => boolean): Solved<S>[][]
}

export interface About {
  label: string
  /** Its command's description goes on from "run a study of". */
  summary: string
  /** Shown under its command's help. */
  example?: string
  /** The options of a study that needs no key and no network. */
  sample?: Record<string, unknown>
  /** The paper that it follows, as a report cites it. */
  citation?: string
}

/** What a run's settings mean. By default they are the options, with one value of each axis. */
export interface AboutSettings<S extends Shapes = Shapes> {
  /** Gives a spec this benchmark's defaults for the fields of every study, and reads its other names for them. */
  adapt?(spec: Record<string, unknown>): Record<string, unknown>
  /** A run's level of each factor. Null is for one that does not apply, as a clean run has no place. */
  levels(settings: S['settings']): Factors
  /** What runs share that differ only in their dose, its kind and its place. `dose` names any but the first. */
  series(settings: S['settings'], dose?: string): unknown
  /** The settings of the run that a clean one is compared with, if that is another. */
  control?(settings: S['settings']): S['settings']
  /** The sampling to use where neither the user nor the model's config sets one. */
  sampling(settings: S['settings']): Sampling
  /** What a study's default name adds to its models and datasets. */
  remark?(settings: S['settings'][]): string | undefined
  /** The text of a file that the study named, which `export` writes out again. */
  script?(settings: S['settings']): { file: string; text: string } | undefined
}

/** It never calls a model, so any stored answer can be scored again offline. */
export interface Scorer<S extends Shapes = Shapes> {
  score(trial: Solved<S>, marking: Marking<S['rules']>, sandbox: Sandbox): Promise<Verdict>
  /** The same as `score`, at once. A benchmark that has this lets people decide on its marking. */
  mark?(trial: Solved<S>, marking: Marking<S['rules']>): Verdict
  /** In the order in which tables and charts list them. Any other is shown too. */
  diagnoses?: Record<string, Diagnosis>
  /** Its studies then never start the sandbox. */
  runsNoCode?: true
  /** The reply that counted, in the verdict that has this detail. */
  finalReply(answer: S['answer'], detail: S['detail']): { reply: string; finish: Reply['finish'] }
  /** The marking rules that the options of `import` or `rescore` ask for. */
  rules(options: Record<string, unknown>): S['rules']
  /** Refuses a marking that means nothing for these settings. */
  checkMarking?(settings: S['settings'], marking: Marking<S['rules']>): void
  /** Refuses items that could not be scored, before any call is paid for. */
  checkDataset?(dataset: Dataset<S['item']>, sandbox: Sandbox): Promise<void>
}

/** What goes into a call's key. If what these return changes, users pay for their calls again. */
export interface Key<S extends Shapes = Shapes> {
  /** The part of the settings that belongs there. */
  condition(settings: S['settings']): unknown
  /** The part of an item that can reach the model. It keys the item's random streams too. */
  stimulus(item: S['item']): unknown
  /**
   * The settings that an item is asked under, where a run's say anything of its other items. After them come any that
   * an earlier release asked it under, in this run or in those of other files: a trial that was paid for so goes on so.
   */
  ofItem(settings: S['settings'], item: S['item'], ofOtherFiles: S['settings'][]): S['settings'][]
  /** The settings under which a user's file draws as in an earlier release, if that may differ. */
  formerDraws?(settings: S['settings']): S['settings'] | undefined
}

/** What it adds to the tables, charts, exports and transcripts that every benchmark gets. */
export interface Report<S extends Shapes = Shapes> extends Presentation {
  /** What its reports show beyond the runs' numbers. It is handed to its tables and figures. */
  analyse?(workspace: Workspace, runs: StudyRun[]): unknown
  /** From the sums of its verdicts' measures. */
  metrics?(
    sums: Record<string, number | undefined>,
    trials: number,
    items: () => ItemTally<S['item']>[],
    diagnoses: Record<string, number | undefined>,
  ): Record<string, unknown>
  /** Its own columns for a trial's row in `trials.csv`. A trial that failed has no answer. */
  columns?(trial: { item: S['item']; drawn: S['drawn']; answer?: S['answer']; detail?: S['detail'] }): CsvRow
  /** The cluster of an item that has no such field, from its other notes. */
  cluster?(notes: Record<string, unknown>): string | undefined
  /** What a user's measure gets of a scored trial beside those columns: its item's parts, and any of its own. */
  forMeasures?(
    trial: Pick<S, 'drawn' | 'answer' | 'detail'> & { entry: Entry<S['item']> },
  ): Record<'item' | 'own', Record<string, Value>>
  /** An item in a few words, for the lists that name it. */
  describe?(entry: Entry): string
  /** What it adds to a trial's transcript. */
  annotate?(trial: StoredTrial, run: StudyRun): Annotations
}

/** All that the engine asks of a benchmark. `defineBenchmark` fills in what one leaves out. */
export interface Benchmark<S extends Shapes = Shapes> {
  name: string
  /** Raise it with any change that may move a verdict. Stored answers are then scored again, at no cost. */
  version: number
  about: About
  options: Options
  /** What it varies. Labels, pairing, filters, findings, charts and columns follow from these. */
  factors: Record<string, Factor>
  /** What it counts in each trial. A run's JSON has their totals. */
  measures: Record<string, OwnMeasure>
  /** Its datasets that a study can name. */
  datasets?: DatasetStore
  /** The kinds of Python file that it takes, by their folders, each with the names that are built in. Methods come first. */
  scripts?: Record<string, readonly string[]>
  /** Checks its options, reads its datasets, and lists the conditions. */
  load(
    options: Record<string, unknown>,
    context: LoadContext<S>,
  ): Promise<Grid<S['settings'], S['item'], S['rules']>>
  settings: AboutSettings<S>
  pose(
    item: S['item'],
    settings: S['settings'],
    random: Random,
    repeat: number,
  ): { puzzle: S['puzzle']; drawn: S['drawn'] }
  solve(puzzle: S['puzzle'], settings: S['settings'], context: SolveContext): Promise<S['answer']>
  scorer: Scorer<S>
  key: Key<S>
  reference: Formats<S>
  /** A built-in program search's reply, if it can read the prompt. */
  baselines?(messages: Message[], name: string): string | undefined
  preview: Preview<S>
  report: Report<S>
}

/** What one trial is likely to ask for, before any reply is known. */
export interface Forecast {
  calls: Span
  /** A guess at the length of a reply, for a model that the workspace has not seen answer. */
  replyTokens: number
  /** What a later prompt adds to the first, on average. */
  addedTokens: number
}

/** A stretch of a prompt. `mark` says what the model is not told about it, such as `noisy`. */
export interface PromptPart {
  text: string
  mark?: string
}

export interface OfferedDataset {
  name: string
  items: number
  /** How many examples a study of it shows, unless told otherwise. */
  examples?: number
  /** Its items differ in how many they have, and `examples` is the fewest. */
  isUneven?: boolean
  /** The kind of dose that a study of it has, unless told otherwise. */
  kind?: string
  /** A heading to list it under. */
  group: string
}

/** What a benchmark tells of a study that has not started. The prompts themselves come from its `solve`. */
export interface Preview<S extends Shapes = Shapes> {
  datasets(): OfferedDataset[]
  /** `item` is one of the run's, for a method whose calls can only be counted by trying it. */
  forecast(settings: S['settings'], item: S['item'], sandbox: Sandbox): Forecast | Promise<Forecast>
  /** Splits a message into parts that join up to the same text. */
  mark(text: string, drawn: S['drawn']): PromptPart[]
}
