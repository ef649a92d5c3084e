import type { Contrast } from '../../stats/contrast.ts'
import type { RunResult } from '../../stats/results.ts'
import type { CsvRow } from '../csv.ts'

/** The trials that a mark stands for: those of some runs, or a part of them. */
export interface Marked {
  runs: RunResult[]
  /** A diagnosis, or `failed`. */
  outcome?: string
  /** One level of a field, as in `item.k=2`. */
  level?: string
  round?: number
}

/** What a chart is drawn on: the app's page, or a document made for a report. */
export interface Canvas {
  document: Document
  width: number
  /** For a screen on which it must be seen beside others, with no scrolling. */
  isCompact?: boolean
  colourOf(model: string): string
  /** Where a mark leads. Only the app has such places. */
  linkTo?(marked: Marked | Contrast): string | undefined
}

/** A chart, with its words and its numbers. It draws as one SVG, legend included, so that it saves as it looks. */
export interface Figure {
  /** The stem of its files' names. */
  name: string
  title: string
  caption: string
  draw(canvas: Canvas): Element
  rows(): CsvRow[]
}

/** Okabe and Ito's palette for colour-blind readers, then some of Paul Tol's. All show on light and on dark. */
const PALETTE = [
  '#0072b2',
  '#d55e00',
  '#009e73',
  '#cc79a7',
  '#e69f00',
  '#56b4e9',
  '#999933',
  '#aa4499',
  '#888888',
  '#cc6677',
  '#44aa99',
  '#7766cc',
]

/** Gives each model the colour of its place in the list, so that it keeps it in every chart. */
export function modelColours(models: string[]): Canvas['colourOf'] {
  return (model) => PALETTE[Math.max(0, models.indexOf(model)) % PALETTE.length]!
}

/** Accuracies of 0, 25, 50, 75 and 100%. They darken steadily, so they read without colour vision and in grey print. */
export const SHARE_COLOURS = ['#fbeed9', '#bfdcd0', '#72b0c4', '#3573a8', '#1d4178']
