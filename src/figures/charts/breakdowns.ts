import { seriesOf, wordPooling } from '../dose-series.ts'
import { doseAxis } from './axes.ts'
import { doseFacets, INTERVAL_NOTE } from './dose-lines.ts'
import type { Figure } from './figure.ts'
import { lineFigure, pooledPoints, type Point, type Lines } from './lines.ts'
import { wordAmount } from '../findings.ts'
import { ascending, distinct, type Series } from '../series.ts'
import type { Breakdown, Comparison } from '../../stats/results.ts'

const LEVELS = ['easy', 'medium', 'hard', 'very hard']

/** The figures by round, by difficulty and against tokens and cost that these runs have points for. */
export function breakdownFigures(comparison: Comparison, breakdown: Breakdown): Figure[] {
  const all = seriesOf(comparison.runs)
  return [
    byRound(all, comparison, breakdown),
    byDifficulty(all, comparison, breakdown),
    against('tokensPerTrial', all, comparison),
    against('costPerTrial', all, comparison),
  ]
    .filter(({ points }) => points.length > 0)
    .map((lines) => lineFigure({ ...lines, all }))
}

function byRound(all: Series[], { runs }: Comparison, breakdown: Breakdown): Omit<Lines, 'all'> {
  const facets = doseFacets(runs)
  const points = pooledPoints(all, breakdown.byRound, ({ round, dose }) => ({
    x: round,
    facet: facets.of(dose),
  }))
  return {
    name: 'accuracy-by-round',
    title: 'Accuracy by round',
    caption: `What would have counted had the method ended there. ${wordPooling(runs)}${INTERVAL_NOTE}`,
    points,
    axis: { label: 'Round', field: 'round', format: String, ticks: ascending(points.map(({ x }) => x)) },
    facets,
  }
}

function byDifficulty(all: Series[], { runs }: Comparison, breakdown: Breakdown): Omit<Lines, 'all'> {
  const levels = distinct(breakdown.byDifficulty.map(({ difficulty }) => difficulty))
  const points = pooledPoints(all, breakdown.byDifficulty, ({ dose, difficulty }) => ({
    x: dose,
    facet: difficulty,
  }))
  return {
    name: 'accuracy-by-difficulty',
    title: 'Accuracy by difficulty',
    caption: `Difficulty is the dataset's own; that of a bundled dataset is model-labelled. ${INTERVAL_NOTE}`,
    points,
    axis: doseAxis(runs),
    facets: { field: 'difficulty', values: levels.toSorted((a, b) => LEVELS.indexOf(a) - LEVELS.indexOf(b)) },
  }
}

const EXPENSES = {
  tokensPerTrial: {
    noun: 'tokens',
    label: 'Tokens per trial',
    what: 'Input and output tokens as the provider counted them',
  },
  costPerTrial: { noun: 'cost', label: 'Cost per trial', what: "Dollars at the study's prices" },
} as const

function against(
  field: keyof typeof EXPENSES,
  all: Series[],
  { runs, pooled }: Comparison,
): Omit<Lines, 'all'> {
  const { noun, label, what } = EXPENSES[field]
  const facets = doseFacets(runs)
  const points = pooledPoints(all, pooled, (point) => ({
    x: point[field] ?? 0,
    facet: facets.of(point.dose),
  })).filter(({ x }) => x > 0)
  const isUnbeaten = (point: Point): boolean => {
    const rivals = points.filter(
      ({ facet, series, isIncomplete }) =>
        facet === point.facet && series.panel === point.series.panel && !isIncomplete,
    )
    const beats = ({ x, accuracy }: Point): boolean =>
      x <= point.x && accuracy >= point.accuracy && (x < point.x || accuracy > point.accuracy)
    return rivals.length > 1 && rivals.includes(point) && !rivals.some(beats)
  }
  return {
    name: `accuracy-against-${noun}`,
    title: `Accuracy against ${noun}`,
    caption: `${what}, over the scored trials. ${wordPooling(runs)}${INTERVAL_NOTE}`,
    points: points.map((point) => ({ ...point, isUnbeaten: isUnbeaten(point) })),
    axis: { label, field, format: (x) => wordAmount(noun, x) },
    facets,
  }
}
