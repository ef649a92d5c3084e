import { doseOf, placeOf, capital, designAmong, designOf, fieldOf } from '../design.ts'
import { isFixed, placementsOf, seriesOf, wordPooling } from '../dose-series.ts'
import { doseAxis } from './axes.ts'
import type { Figure } from './figure.ts'
import { lineFigure, pooledPoints, type Lines, type Point } from './lines.ts'
import { ascending, type Series } from '../series.ts'
import type { Comparison, RunResult } from '../../stats/results.ts'

export const INTERVAL_NOTE = 'Bars are 95% intervals; n counts trials.'

export function doseFacets(runs: RunResult[]): Lines['facets'] & { of: (dose: number) => string } {
  const design = designAmong(runs)
  const of = (dose: number): string => (dose === 0 ? 'clean' : design.phrase(design.dose, dose))
  return { field: designOf(runs[0]).doseName, values: ascending(runs.map(doseOf)).map(of), of }
}

function runPoints(all: Series[], place: (run: RunResult) => Pick<Point, 'x' | 'facet'> | false): Point[] {
  return all.flatMap((series) =>
    series.runs.flatMap((run) => {
      const { accuracy, interval, trials } = run
      const at = place(run)
      if (!at || accuracy === null || !interval) return []
      return {
        series,
        marked: { runs: [run] },
        ...at,
        accuracy,
        interval,
        trials,
        isIncomplete: trials < run.planned,
      }
    }),
  )
}

/** Accuracy against the dose, as a mean over its places. */
export function doseLines({ runs, pooled }: Comparison): Figure {
  const [design, all] = [designAmong(runs), seriesOf(runs)]
  const [only, another] = placementsOf(runs)
  const points = pooledPoints(all, pooled, ({ dose }) => ({ x: dose }))
  const figure = lineFigure({
    name: 'accuracy',
    title: `Accuracy against ${design.doseName}`,
    caption: wordPooling(runs) + INTERVAL_NOTE,
    all,
    axis: doseAxis(runs),
    points,
  })
  const place = design.place && { [fieldOf(design.place)]: another === undefined ? only : 'pooled' }
  const over = (i: number): object | undefined =>
    another === undefined ? undefined : { pooledOver: points[i]!.places ?? '' }
  return { ...figure, rows: () => figure.rows().map((row, i) => ({ ...row, ...place, ...over(i) })) }
}

/** None unless the dose was put in several fixed places. */
export function placeLines({ runs }: Comparison): Figure[] {
  const placed = runs.filter(isFixed)
  if (placementsOf(placed).length < 2 || placed.every(({ trials }) => trials === 0)) return []
  const design = designAmong(runs)
  const [all, facets, place] = [seriesOf(runs), doseFacets(placed), design.nameOf(design.place)]
  const figure = lineFigure({
    name: `accuracy-against-${design.place}`,
    title: `Accuracy against ${place}`,
    caption: `The ${place} is that of the first slot with ${design.doseName}, counted from 0. ${INTERVAL_NOTE}`,
    all,
    axis: {
      label: capital(place),
      field: fieldOf(design.place!),
      format: String,
      ticks: ascending(placed.map((run) => placeOf(run)!)),
    },
    facets,
    points: runPoints(all, (run) => isFixed(run) && { x: placeOf(run)!, facet: facets.of(doseOf(run)) }),
  })
  return [figure]
}
