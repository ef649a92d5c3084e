import * as Plot from '@observablehq/plot'
import type { Figure } from '../../../figures/charts/figure.ts'
import { CENTRED, PER_CENT_AXIS, sizeOf } from '../../../figures/charts/axes.ts'
import { CHARACTER_WIDTH, drawSheet } from '../../../figures/charts/sheet.ts'
import { doseOf, placeOf } from '../../../figures/design.ts'
import * as word from '../../../figures/format.ts'
import { runsAsCsv } from '../../../figures/run-csv.ts'
import type { RunResult } from '../../../stats/results.ts'
import { seriesOf } from './series.ts'
import { position } from './wording.ts'

const ROW = 18
/** In the order of the bar: the pairs that agree come first, so that their end is the consistency. */
const PARTS = [
  { field: 'bothRight', label: 'Both right', colour: '#9fc7dc' },
  { field: 'bothWrong', label: 'Both wrong', colour: '#dcdfe4' },
  { field: 'onlySecond', label: 'Mended', colour: '#2a9d7c' },
  { field: 'onlyFirst', label: 'Broke', colour: '#9c2f14' },
] as const

const labelOf = (run: RunResult): string =>
  doseOf(run) === 0
    ? 'no noise'
    : `${word.ratio(doseOf(run))}${placeOf(run) === null ? '' : ` at ${position(placeOf(run))}`}`

/** For each noisy run, its pairs with the clean run, and its consistency. Undefined where there is no pair. */
export function flipBars(runs: RunResult[]): Figure | undefined {
  const all = seriesOf(runs)
    .map((series) => ({ ...series, runs: series.runs.filter(({ versusClean }) => versusClean) }))
    .filter((series) => series.runs.length > 0)
  if (all.length === 0) return undefined
  const title = 'Flips and consistency'
  return {
    name: 'flips',
    title,
    caption:
      'Each bar splits the trials that a run shares with its clean one. The dot is the consistency, the share that agree, with its 95% interval; n counts the pairs.',
    draw: (canvas) =>
      drawSheet(canvas, {
        label: title,
        legend: [...PARTS],
        minPanelWidth: 290,
        maxPanelWidth: 520,
        panels: all.map((series) => {
          const rows = series.runs.map((run, place) => ({
            place,
            label: labelOf(run) + (run.trials < run.planned ? ', incomplete' : ''),
            ...run.versusClean!,
          }))
          type Row = (typeof rows)[number]
          const describe = (row: Row): string =>
            `${series.model}, ${series.dataset}, ${series.method}, ${row.label}: ${row.onlyFirst} broke and ${row.onlySecond} mended of ${row.pairs}, consistency ${word.decimalWithin(row.consistency, row.consistencyInterval)}`
          const parts = rows.flatMap((row) =>
            PARTS.map(({ field, colour }) => ({ place: row.place, colour, share: row[field] / row.pairs })),
          )
          return {
            title: word.modelName(series),
            subtitle: `${series.dataset}, ${series.method}, ${sizeOf(rows.map(({ pairs }) => ({ trials: pairs })))}`,
            colour: canvas.colourOf(series.model),
            plot: () => ({
              marginLeft: 10 + Math.max(...rows.map(({ label }) => label.length)) * CHARACTER_WIDTH,
              marginRight: 12,
              marginTop: 4,
              marginBottom: 42,
              height: rows.length * ROW + 46,
              x: { ...PER_CENT_AXIS, ...CENTRED, grid: false, label: 'Share of pairs (%)' },
              y: {
                type: 'band',
                label: null,
                tickSize: 0,
                padding: 0.2,
                tickFormat: (place: number) => rows[place]!.label,
              },
              color: { type: 'identity' },
              marks: [
                Plot.barX(
                  parts.filter(({ share }) => share > 0),
                  { y: 'place', x: 'share', fill: 'colour' },
                ),
                Plot.ruleY(rows, {
                  y: 'place',
                  x1: (row: Row) => row.consistencyInterval[0],
                  x2: (row: Row) => row.consistencyInterval[1],
                  stroke: 'black',
                }),
                Plot.dot(rows, {
                  y: 'place',
                  x: 'consistency',
                  r: 3,
                  fill: 'white',
                  stroke: 'black',
                  title: describe,
                  ariaLabel: describe,
                  href: ({ place }: Row) => canvas.linkTo?.({ runs: [series.runs[place]!] }),
                }),
              ],
            }),
          }
        }),
      }),
    rows: () => runsAsCsv(all.flatMap((series) => series.runs)),
  }
}
