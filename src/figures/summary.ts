import type { RunResult, SeriesSummary } from '../stats/results.ts'
import { amount, range, type Cell } from './cell.ts'
import { capital, designAmong, doseOf, isControl, kindOf } from './design.ts'
import { placementsOf } from './dose-series.ts'
import { wordWorst } from './headline.ts'
import { BOUNDS_NOTE, byRun, type RunTable } from './run-tables.ts'
import { distinct } from './series.ts'
import { numberColumn } from './table.ts'

/** A row for each series and dataset. It has none where no run has a dose, as the table of runs then says it all. */
export function summaryTable<Run extends RunResult>(summary: SeriesSummary[], runs: Run[]): RunTable<Run> {
  const design = designAmong(runs)
  const rows = (runs.some(doseOf) ? summary : []).map((row) => ({
    ...runs.find(({ id, series }) => series === row.series && id === (row.worst?.id ?? id))!,
    row,
  }))
  type Row = (typeof rows)[number]
  const isShare = design.factor(design.dose).unit === '%'
  const halfCell = ({ row: { halfPoint, clean, worst, isUndecided }, ...run }: Row): Cell => {
    if (!halfPoint) return clean && worst && !isUndecided && !isControl(run) ? 'not reached' : null
    const { estimate, interval, isOpen } = halfPoint
    return amount(isShare ? 'percent' : 'tenths', estimate, { interval, mark: isOpen ? '‡' : undefined })
  }
  const causes = {
    [design.doseName]: `the ${design.doseName}`,
    'any-change': 'any change',
    undecided: 'undecided',
  }
  const pooled = [
    placementsOf(runs).length > 1 && design.place,
    distinct(runs.filter((run) => doseOf(run) > 0 && !isControl(run)).map(kindOf)).length > 1 && design.kind,
  ].flatMap((factor) => (factor ? design.pluralOf(factor) : []))
  const lossCell = ({ row }: Row): Cell => {
    if (row.lossFrom !== null) return design.wordLevel(design.dose, row.lossFrom)
    if (row.isLossFound) return 'over all runs'
    if (row.isUndecided) return 'undecided'
    return row.clean === null || !row.worst ? null : row.gainFrom === null ? 'none found' : 'a gain'
  }
  const hasFailed = rows.some(({ row }) => row.isUndecided || row.worst?.accuracyBounds)
  return byRun<Row>(
    'Summary',
    rows,
    [
      numberColumn('Clean %', ({ row }) => amount('percent', row.clean)),
      numberColumn('Worst %', ({ row }) => amount('percent', row.worst?.accuracy)),
      hasFailed &&
        numberColumn('Bounds', ({ row: { worst } }) => range('percent', worst?.accuracyBounds ?? null)),
      rows.some(({ row }) => row.control !== null) &&
        numberColumn(`${capital(design.kindName(design.controls[0]!))} %`, ({ row }) =>
          amount('percent', row.control),
        ),
      {
        label: 'Worst cell',
        cell: (run) =>
          run.row.worst && run.row.worst.accuracy < (run.row.clean ?? 2) ? wordWorst(run, runs)! : null,
      },
      { label: 'Loss from', cell: lossCell },
      numberColumn(isShare ? 'Half point %' : 'Half point', halfCell),
      rows.some(({ row }) => row.cause) && {
        label: 'Cause',
        cell: ({ row: { cause, isLossFound } }) =>
          cause && (cause !== 'undecided' || isLossFound) ? causes[cause]! : null,
      },
    ],
    [
      `Half point: the ${design.nameOf(design.dose)} that leaves half of the clean accuracy, interpolated, with its 95% interval.${pooled.length > 0 ? ` It is over all ${pooled.join(' and ')}; a loss may be found at one, or over all.` : ''}`,
      ...(summary.some(({ halfPoint }) => halfPoint?.isOpen)
        ? [
            `‡ Its interval stops at the highest ${design.nameOf(design.dose)} that was run, and it may lie higher.`,
          ]
        : []),
      ...(hasFailed ? [BOUNDS_NOTE] : []),
    ],
    { all: runs, named: design.ofDose },
  )
}
