import type { LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import type { OfferedDataset } from '../engine/contract/benchmark.ts'
import type { Filtered } from '../engine/results/glance.ts'
import type { Transcript } from '../engine/results/transcript.ts'
import type { ComparedRun, Glance } from '../stats/results.ts'
import { MAX_RUNS, type ScreenPlace } from '../workbench/bridge.ts'
import type { StudyRow } from '../workbench/studies.ts'
import { linkTo } from './route.ts'

/** A study's fields, named as its flags are. One that is left out takes its default. */
export type Spec = Record<string, unknown>

export interface ScreenEntry extends ScreenPlace {
  name: string
  icon: LucideIcon
  Screen: () => ReactNode
}

/** A benchmark's own layout of New study. Options that it does not place go under More settings. */
export interface BenchmarkForm {
  /** What a new draft starts with. */
  initial?: Spec
  /** The main choices, and the fields that they set. */
  Grid: (props: { spec: Spec }) => ReactNode
  gridFields: string[]
  /** A draft as it opens, with any default written out that the user must be able to untick. */
  spelledOut?: (spec: Spec) => Spec
  /** The fields that change with the datasets, if that is more than `dataset`. With `areNew`, all the old ones go. */
  withDatasets?: (spec: Spec, names: string[], offered: OfferedDataset[], areNew?: boolean) => Spec
  /** What the draft still lacks, as a request to the user. */
  missing?: (spec: Spec) => string | undefined
}

/** `comparison` and `summary` are of the runs that the filters leave. */
export interface ViewProps extends Glance, Omit<Filtered, 'glance'> {
  studies: StudyRow[]
}

/** One tab of the Results screen. */
export interface ResultsView {
  value: string
  label: string
  View: (props: ViewProps) => ReactNode
  /** Its tables carry the warnings about low scores. */
  hasNotes?: boolean
}

export interface TranscriptProps<Own = unknown> {
  transcript: Transcript<Own>
  /** The first run's, where this one stands beside it. */
  against?: Transcript<Own>
}

/** What a benchmark adds to the transcript, from the `own` that its `annotate` gave. */
export interface TranscriptUi {
  /** Each a `Part`. They follow the verdict. */
  Parts?(props: TranscriptProps): ReactNode
  /** Goes on a call's line. */
  CallNote?(props: TranscriptProps & { step: string }): ReactNode
  /** What stands above runs that are side by side. */
  Controls?(): ReactNode
  /** A screen of its own that takes the trial further. */
  link?(transcript: Transcript): { label: string; href: string }
}

export interface TryProps {
  name: string
  text: string
  save: () => Promise<void>
}

/** A kind of Python file that the Methods screen edits. */
export interface ScriptKindUi {
  /** The folder of its files. */
  kind: string
  noun: string
  /** The text of a new one. */
  start: string
  /** The screen's main button, which saves first. */
  use: { label: string; action(name: string, text: string): void }
  /** The pane beside the editor. */
  Try: (props: TryProps) => ReactNode
}

/** What a benchmark brings to the window. One that brings nothing gets a plain form and plain results. */
export interface BenchmarkUi {
  name: string
  screens: ScreenEntry[]
  /** What it shows in the Overview, in place of its report's tables and charts. */
  Leaderboard?: (props: ViewProps) => ReactNode
  /** Its own tabs of the Results screen, after the shared ones. */
  views?: ResultsView[]
  /** What stands beside those tabs, in place of the filters. */
  ViewControls?: (props: ViewProps) => ReactNode
  /** Whether its views can show several studies together. */
  combines?: boolean
  form?: BenchmarkForm
  /** The screen of its datasets, which takes `?add=PATH`. */
  datasetScreen?: string
  transcript?: TranscriptUi
  scripts?: ScriptKindUi[]
  /** Runs of other studies that the matrix of items shows with these, such as a person's games. */
  runsBeside?(studies: string[]): Promise<Omit<ComparedRun, 'panel'>[]>
  wordBundled?(dataset: string): string
}

let registered: BenchmarkUi[] = []

/** Takes, of the windows' sides that were `found`, those of the benchmarks that the core lists. */
export function registerUi(found: BenchmarkUi[], listed: { name: string }[]): void {
  registered = listed.map(({ name }) => found.find((ui) => ui.name === name) ?? { name, screens: [] })
}

export const benchmarkScreens = (): ScreenEntry[] => registered.flatMap(({ screens }) => screens)

export const benchmarkScripts = (): ScriptKindUi[] => registered.flatMap(({ scripts = [] }) => scripts)

/** Without a name, the default benchmark's. */
export function uiOf(name = registered[0]?.name ?? ''): BenchmarkUi {
  return registered.find((ui) => ui.name === name) ?? { name, screens: [] }
}

/** The benchmark whose datasets a screen holds. */
export const ownerOfScreen = (screen: string): string | undefined =>
  registered.find(({ datasetScreen }) => datasetScreen === screen)?.name

export const studyLink = (study: string): string => linkTo('results', { study })

/** Some runs side by side. `item` is a place in the dataset of the first. */
export const linkToSide = (refs: string[], item?: number, repeat?: number): string =>
  linkTo('side', { run: refs.slice(0, MAX_RUNS), item, repeat })
