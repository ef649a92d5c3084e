import type { Breakdown, Comparison, RunResult } from '../../stats/results.ts'
import { capital, designAmong, doseOf } from '../design.ts'
import { seriesOf, wordPooling } from '../dose-series.ts'
import { slug } from '../format.ts'
import { judgeNotes, wordAmount } from '../measures.ts'
import { ascending, type Series } from '../series.ts'
import { doseAxis } from './axes.ts'
import { doseFacets, INTERVAL_NOTE } from './dose-lines.ts'
import type { Figure } from './figure.ts'
import { lineFigure, pooledPoints, type Lines, type Point } from './lines.ts'
import { labelBars } from './shares.ts'

type Drawn = Omit<Lines, 'all'>

/** The figures by round, by the items' fields, and against tokens and cost that these runs have points for. */
export function breakdownFigures(comparison: Comparison, { byRound, byField }: Breakdown): Figure[] {
  const { runs } = comparison
  const all = seriesOf(runs)
  return [
    againstRound(all, runs, byRound),
    ...byField.map((one) =>
      (one.factor === 'item.difficulty' && designAmong(runs).dose ? byDifficulty : againstField)(
        all,
        runs,
        one,
      ),
    ),
    against('tokensPerTrial', all, comparison),
    against('costPerTrial', all, comparison),
  ]
    .filter(({ points }) => points.length > 0)
    .map((lines) => lineFigure({ ...lines, all }))
}

/** A line for each measure, and stacked shares for each label, against the dose. */
export function measureFigures(runs: RunResult[], { byMeasure }: Breakdown): Figure[] {
  const [all, design] = [seriesOf(runs), designAmong(runs)]
  return Array.from(
    Map.groupBy(byMeasure, ({ measure, label }) => label?.name ?? measure),
    ([name, parts]) => {
      const [measure] = parts
      const title = runs.some(doseOf) ? `${name} against ${design.doseName}` : name
      const head = { name: `measure-${slug(name)}`, title }
      if (measure!.label) return labelBars(runs, parts, head)
      const points = pooledPoints(all, measure!.points, ({ dose }) => ({ x: dose }))
      const caption = [wordPooling(runs) + INTERVAL_NOTE, ...judgeNotes(parts)].join(' ')
      return lineFigure({ ...head, caption, all, points, measure, axis: doseAxis(runs) })
    },
  )
}

function againstRound(all: Series[], runs: RunResult[], pooled: Breakdown['byRound']): Drawn {
  const facets = doseFacets(runs)
  const points = pooledPoints(all, pooled, ({ round, dose }) => ({ x: round, facet: facets.of(dose) }))
  return {
    name: 'accuracy-by-round',
    title: 'Accuracy by round',
    caption: `What would have counted had the method ended there. ${wordPooling(runs)}${INTERVAL_NOTE}`,
    points,
    axis: { label: 'Round', field: 'round', format: String, ticks: ascending(points.map(({ x }) => x)) },
    facets,
  }
}

type Field = Breakdown['byField'][number]

const DIFFICULTY_NOTE =
  "Difficulty is the dataset's own; that of a bundled dataset is model-labelled, unless its paper gave it. "

const withItems = ({ factor, points }: Field): (Field['points'][number] & { mark: string })[] =>
  points.map((point) => ({ ...point, mark: `${factor}=${point.level}` }))

function byDifficulty(all: Series[], runs: RunResult[], field: Field): Drawn {
  return {
    name: 'accuracy-by-difficulty',
    title: 'Accuracy by difficulty',
    caption: DIFFICULTY_NOTE + INTERVAL_NOTE,
    points: pooledPoints(all, withItems(field), ({ dose, level }) => ({ x: dose, facet: String(level) })),
    axis: doseAxis(runs),
    facets: { field: 'difficulty', values: field.levels.map(String) },
  }
}

function againstField(all: Series[], runs: RunResult[], field: Field): Drawn {
  const { factor, levels } = field
  const [design, facets] = [designAmong(runs), runs.some(doseOf) ? doseFacets(runs) : undefined]
  const isScale = levels.every((level) => typeof level === 'number')
  const ticks = isScale ? levels : [...levels.keys()]
  const levelAt = (x: number): Field['levels'][number] => levels[ticks.indexOf(x)]!
  return {
    name: `accuracy-against-${slug(factor)}`,
    title: `Accuracy against ${design.nameOf(factor)}`,
    caption: `${factor === 'item.difficulty' ? DIFFICULTY_NOTE : ''}Each ${design.nameOf(factor)} has other items. ${wordPooling(runs)}${INTERVAL_NOTE}`,
    points: pooledPoints(all, withItems(field), ({ dose, level }) => ({
      x: ticks[levels.indexOf(level)]!,
      facet: facets?.of(dose),
    })),
    axis: {
      label: design.factor(factor).label,
      field: factor,
      ticks,
      levelAt,
      format: (x) => design.wordLevel(factor, levelAt(x)),
    },
    isUnordered: !isScale,
    facets,
  }
}

const EXPENSES = {
  tokensPerTrial: { unit: 'tokens', what: 'Input and output tokens as the provider counted them' },
  costPerTrial: { unit: 'cost', what: "Dollars at the study's prices" },
} as const

function against(field: keyof typeof EXPENSES, all: Series[], { runs, pooled }: Comparison): Drawn {
  const { unit, what } = EXPENSES[field]
  const facets = designAmong(runs).dose ? doseFacets(runs) : undefined
  const points = pooledPoints(all, pooled, (point) => ({
    x: point[field] ?? 0,
    facet: facets?.of(point.dose),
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
    name: `accuracy-against-${unit}`,
    title: `Accuracy against ${unit}`,
    caption: `${what}, over the scored trials. ${wordPooling(runs)}${INTERVAL_NOTE}`,
    points: points.map((point) => ({ ...point, isUnbeaten: isUnbeaten(point) })),
    axis: { label: `${capital(unit)} per trial`, field, format: (x) => wordAmount({ unit }, x) },
    facets,
  }
}
