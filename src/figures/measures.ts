import { distinctBy } from '../base/lists.ts'
import type { Measure } from '../stats/contrast.ts'
import type { Breakdown, RunResult } from '../stats/results.ts'
import { amount, wordNumber, type Unit } from './cell.ts'
import { designOf, doseOf, kindOf } from './design.ts'
import { wordPooling } from './dose-series.ts'
import { oneLine } from './format.ts'
import { byRun, filled } from './run-tables.ts'
import { distinct } from './series.ts'
import { numberColumn, tabulate, type Table } from './table.ts'

/** How measures are worded, and the tables of those that no table of runs holds. */

const UNITS: Record<Measure['unit'], Unit> = {
  share: 'percent',
  tokens: 'whole',
  cost: 'cents',
  number: 'rounded',
}

export const unitOf = ({ unit }: Pick<Measure, 'unit'>): Unit => UNITS[unit]

/** Shares are in per cent, or points. */
export const wordAmount = (measure: Pick<Measure, 'unit'>, value: number): string =>
  wordNumber(unitOf(measure), value)

/** For a heading or an axis. */
export const labelOf = ({ measure, unit }: Measure): string =>
  oneLine(measure) + (unit === 'share' ? ' (%)' : '')

export const judgeNotes = (measures: Measure[]): string[] =>
  distinct(
    measures.flatMap(({ measure, label, judge }) =>
      judge ? oneLine(`${label?.name ?? measure} is model-labelled, by ${judge}.`) : [],
    ),
  )

export function measureTables(
  runs: RunResult[],
  { byMeasure, agreement }: Pick<Breakdown, 'byMeasure' | 'agreement'>,
): Table[] {
  const keyOf = (series: string, dose: number, kind?: string): string => `${series} ${dose} ${kind}`
  const keyOfRun = (run: RunResult): string => keyOf(run.series, doseOf(run), kindOf(run))
  const columns = byMeasure.map((measure) => {
    const points = new Map(
      measure.points.map((point) => [keyOf(point.series, point.dose, point.kind), point]),
    )
    return numberColumn(labelOf(measure), (run: RunResult) => {
      const { accuracy: mean, interval } = points.get(keyOfRun(run)) ?? {}
      return amount(unitOf(measure), mean, { interval })
    })
  })
  const means = byRun(
    'Measures',
    columns.length > 0 ? distinctBy(runs, keyOfRun) : [],
    columns,
    [`${wordPooling(runs)}Means over the items whose trials have a value.`, ...judgeNotes(byMeasure)],
    { all: runs, named: [designOf(runs[0]).place] },
  )
  const raters = tabulate(
    'Agreement of raters',
    agreement,
    [
      { label: 'Column', cell: ({ column }) => column },
      { label: 'Raters', cell: (row) => row.raters.join(' and ') },
      numberColumn('Trials', ({ trials }) => trials),
      numberColumn('Agreement %', (row) => amount('percent', row.agreement)),
      numberColumn('Kappa', ({ kappa, kappaInterval: interval }) => amount('decimal', kappa, { interval })),
    ],
    [
      "Cohen's kappa with its 95% interval, over the trials that both rated. It has no value where both always say the same one thing.",
    ],
  )
  return filled([{ ...means, isTerse: true }, raters])
}
