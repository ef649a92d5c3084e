import { doseOf, placeOf } from '../../../figures/design.ts'
import * as wording from './wording.ts'
import * as word from '../../../figures/format.ts'
import type { Figure } from '../../../figures/charts/figure.ts'
import { lineFigure, pooledPoints, type Lines, type Point } from '../../../figures/charts/lines.ts'
import { ascending, type Series } from '../../../figures/series.ts'
import type { Comparison, RunResult } from '../../../stats/results.ts'
import { isPlaced, placementsOf, seriesOf, type Placement } from './series.ts'

export const INTERVAL_NOTE = 'Bars are 95% intervals over items; n counts the trials in a point.'

export function wordPlacement(placement: Placement): string {
  if (placement === 'last') return 'Noise last'
  return placement === -1 ? 'Noise in random slots' : `Noise from position ${placement}`
}

export function ratioAxis(runs: RunResult[]): Lines['axis'] {
  return {
    label: 'Noise ratio',
    field: 'noiseRatio',
    format: word.ratio,
    ticks: ascending(runs.map((run) => doseOf(run))),
  }
}

export function ratioFacets(runs: RunResult[]): Lines['facets'] {
  return { field: 'noise', values: ascending(runs.map((run) => doseOf(run))).map(wording.noise) }
}

function runPoints(all: Series[], place: (run: RunResult) => Pick<Point, 'x' | 'facet'> | false): Point[] {
  return all.flatMap((series) =>
    series.runs.flatMap((run) => {
      const { accuracy, interval, trials } = run
      const at = place(run)
      return at && accuracy !== null && interval
        ? [
            {
              series,
              marked: { runs: [run] },
              ...at,
              accuracy,
              interval,
              trials,
              isIncomplete: trials < run.planned,
            },
          ]
        : []
    }),
  )
}

/** Accuracy against noise ratio: with the noise in one place, or pooled over all the positions. */
export function ratioLines({ runs, pooled }: Comparison, placement?: Placement): Figure {
  const all = seriesOf(runs)
  const placements = placement === undefined ? placementsOf(runs) : [placement]
  const where =
    placements.length > 1
      ? ['Pooled over the positions at which each ratio fits']
      : placements.map(wordPlacement)
  const figure = lineFigure({
    name: 'accuracy',
    title: 'Accuracy against noise',
    caption: [...where, INTERVAL_NOTE].join('. '),
    all,
    axis: ratioAxis(runs),
    points:
      placement === undefined
        ? pooledPoints(all, pooled, ({ dose }) => ({ x: dose }))
        : runPoints(all, (run) => isPlaced(run, placement) && { x: doseOf(run) }),
  })
  const position = placements.length > 1 ? 'pooled' : placements[0]
  return { ...figure, rows: () => figure.rows().map((row) => ({ ...row, position })) }
}

/** Undefined unless the noise was put in several fixed places. */
export function positionLines({ runs }: Comparison): Figure | undefined {
  const placed = runs.filter((run) => (placeOf(run) ?? -1) >= 0)
  if (placementsOf(placed).length < 2 || placed.every(({ trials }) => trials === 0)) return undefined
  const all = seriesOf(runs)
  return lineFigure({
    name: 'accuracy-against-position',
    title: 'Accuracy against position',
    caption: `The position is that of the first noisy example, counted from 0. ${INTERVAL_NOTE}`,
    all,
    axis: {
      label: 'Position',
      field: 'position',
      format: String,
      ticks: ascending(placed.map((run) => placeOf(run)!)),
    },
    facets: ratioFacets(placed),
    points: runPoints(
      all,
      (run) => (placeOf(run) ?? -1) >= 0 && { x: placeOf(run)!, facet: wording.noise(doseOf(run)) },
    ),
  })
}
