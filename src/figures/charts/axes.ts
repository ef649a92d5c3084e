import type * as Plot from '@observablehq/plot'
import type { RunResult } from '../../stats/results.ts'
import { designOf, doseOf, fieldOf } from '../design.ts'
import { listed } from '../dose-series.ts'
import * as word from '../format.ts'
import { ascending, type Series } from '../series.ts'
import type { Canvas } from './figure.ts'
import type { Panel } from './sheet.ts'

export const CENTRED: Plot.ScaleOptions = { labelAnchor: 'center', labelArrow: 'none' }

export const PER_CENT_AXIS: Plot.ScaleOptions = {
  ...CENTRED,
  domain: [0, 1],
  ticks: 5,
  tickFormat: (share: number) => String(Math.round(share * 100)),
  grid: true,
}

export const MARGINS = { marginLeft: 50, marginRight: 12, marginTop: 8, marginBottom: 42 }

export function sizeOf(points: { trials: number }[]): string {
  const sizes = ascending(points.map(({ trials }) => trials)).map(word.count)
  return sizes.length === 0
    ? 'no scored trial'
    : `n = ${sizes.length === 1 ? sizes[0] : `${sizes[0]} to ${sizes.at(-1)}`}`
}

/** The title and the dot of a series' own panel. */
export const headOf = (series: Series, { colourOf }: Canvas, size: string): Omit<Panel, 'plot'> => ({
  title: word.modelName(series),
  subtitle: listed(series.dataset, series.method, size),
  colour: colourOf(series.model),
})

export function doseAxis(runs: RunResult[]): {
  label: string
  field: string
  ticks: number[]
  format: (dose: number) => string
} {
  const design = designOf(runs[0]?.benchmark)
  return {
    label: design.factor(design.dose).label,
    field: fieldOf(design.dose!),
    format: (dose) => design.wordLevel(design.dose, dose),
    ticks: ascending(runs.map(doseOf)),
  }
}
