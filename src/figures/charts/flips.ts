import * as Plot from '@observablehq/plot'
import { seriesOf, wordSeries } from '../dose-series.ts'
import type { Figure } from './figure.ts'
import { PER_CENT_AXIS, sizeOf, headOf, inRows, described } from './axes.ts'
import { sheetFigure } from './sheet.ts'
import { wordCell } from '../cell.ts'
import { doseOf, placeOf, designOf } from '../design.ts'
import { runsAsCsv } from '../run-csv.ts'
import { consistencyCell } from '../run-tables.ts'
import type { RunResult } from '../../stats/results.ts'

const ROW = 18
/** In the order of the bar: the pairs that agree come first, so that their end is the consistency. */
const PARTS = [
  { field: 'bothRight', label: 'Both right', colour: '#9fc7dc' },
  { field: 'bothWrong', label: 'Both wrong', colour: '#dcdfe4' },
  { field: 'onlySecond', label: 'Mended', colour: '#2a9d7c' },
  { field: 'onlyFirst', label: 'Broke', colour: '#9c2f14' },
] as const

/** Such as "30% at 7". */
function labelOf(run: RunResult): string {
  const design = designOf(run)
  const [dose, place] = [doseOf(run), placeOf(run)]
  if (dose === 0) return design.phrase(design.dose, 0)
  return (
    design.wordLevel(design.dose, dose) +
    (place === null ? '' : ` at ${design.wordLevel(design.place, place)}`)
  )
}

/** For each run that has a clean one, their pairs and their consistency. None where there is no pair. */
export function flipBars(runs: RunResult[]): Figure[] {
  const all = seriesOf(runs)
    .map((series) => ({ ...series, runs: series.runs.filter(({ versusClean }) => versusClean) }))
    .filter((series) => series.runs.length > 0)
  if (all.length === 0) return []
  const figure: Figure = sheetFigure({
    name: 'flips',
    title: 'Flips and consistency',
    caption:
      'Each bar splits the trials that a run shares with its clean one. The dot is the consistency, the share that agree, with its 95% interval; n counts the pairs.',
    sheet: (canvas) => ({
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
          `${wordSeries(series)}, ${row.label}: ${row.onlyFirst} broke and ${row.onlySecond} mended of ${row.pairs}, consistency ${wordCell(consistencyCell(row))}`
        const parts = rows.flatMap((row) =>
          PARTS.map(({ field, colour }) => ({ place: row.place, colour, share: row[field] / row.pairs })),
        )
        return {
          ...headOf(series, canvas, sizeOf(rows.map(({ pairs }) => ({ trials: pairs })))),
          plot: () => ({
            ...inRows(
              rows.map(({ label }) => label),
              ROW,
              0.2,
            ),
            x: { ...PER_CENT_AXIS, grid: false, label: 'Share of pairs (%)' },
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
                ...described(describe),
                href: ({ place }: Row) => canvas.linkTo?.({ runs: [series.runs[place]!] }),
              }),
            ],
          }),
        }
      }),
    }),
    rows: () => runsAsCsv(all.flatMap((series) => series.runs)),
  })
  return [figure]
}
