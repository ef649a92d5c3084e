import type * as Plot from '@observablehq/plot'
import type { RunResult } from '../../stats/results.ts'
import { designAmong, doseOf, fieldOf } from '../design.ts'
import { listed } from '../dose-series.ts'
import * as word from '../format.ts'
import { ascending, type Series } from '../series.ts'
import type { Canvas } from './figure.ts'
import { type Panel, CHARACTER_WIDTH } from './sheet.ts'

/** Without `ticks`, the axis is continuous and starts at zero. */
export interface Axis {
  label: string
  field: string
  ticks?: number[]
  format: (x: number) => string
  /** What a tick stands for, where that is not the number itself. */
  levelAt?: (x: number) => string | number | boolean
}

export const CENTRED: Plot.ScaleOptions = { labelAnchor: 'center', labelArrow: 'none' }

export const PER_CENT_AXIS: Plot.ScaleOptions = {
  ...CENTRED,
  domain: [0, 1],
  ticks: 5,
  tickFormat: (share: number) => String(Math.round(share * 100)),
  grid: true,
}

export const MARGINS = { marginLeft: 50, marginRight: 12, marginTop: 8, marginBottom: 42 }

export const sizeOf = (points: { trials: number }[]): string =>
  points.length === 0 ? 'no scored trial' : `n = ${word.span(points.map(({ trials }) => trials))}`

/** The title and the dot of a series' own panel. */
export const headOf = (
  series: Series,
  { colourOf, isCompact }: Canvas,
  size: string,
): Omit<Panel, 'plot'> => ({
  title: isCompact ? series.model : word.modelName(series),
  subtitle: listed(series.dataset, series.method, size),
  colour: colourOf(series.model),
})

/** Without a dose, it has one tick and no words. */
export function doseAxis(runs: RunResult[]): Axis & { ticks: number[] } {
  const design = designAmong(runs)
  if (!design.dose) return { label: '', field: '', format: () => '', ticks: [0] }
  return {
    label: design.factor(design.dose).label,
    field: fieldOf(design.dose),
    format: (dose) => design.wordLevel(design.dose, dose),
    ticks: ascending(runs.map(doseOf)),
  }
}

/** A mark's words, for the pointer and for a screen reader. */
export const described = (words: Plot.ChannelValue): Plot.MarkOptions => ({
  title: words,
  ariaLabel: words,
})

/** The frame of a chart with a labelled row of this height for each bar. A bar's `y` is its row's number. */
export function inRows(labels: string[], height: number, padding: number): ReturnType<Panel['plot']> {
  return {
    ...MARGINS,
    marginLeft: 12 + Math.max(...labels.map(({ length }) => length)) * CHARACTER_WIDTH,
    height: labels.length * height + MARGINS.marginTop + MARGINS.marginBottom,
    y: { type: 'band', label: null, tickSize: 0, padding, tickFormat: (row: number) => labels[row] },
    color: { type: 'identity' },
  }
}
