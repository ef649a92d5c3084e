import { useMemo, type ReactNode } from 'react'
import { ranked } from '../../../figures/run-tables.ts'
import type { ViewProps } from '../../../ui/benchmarks.ts'
import { Charts } from '../../../ui/chart.tsx'
import { Warnings } from '../../../ui/notice.tsx'
import { linkTo } from '../../../ui/route.ts'
import { RunCell, TableCard } from '../../../ui/table-card.tsx'
import { questionFigures } from '../figures/charts.ts'
import { leaderboard, otherWordNotes } from '../figures/tables.ts'

export function Leaderboard({ comparison }: ViewProps): ReactNode {
  const runs = useMemo(() => ranked(comparison.runs), [comparison])
  const figures = useMemo(() => questionFigures(runs), [runs])
  const dress = (text: string, row: number, column: string): ReactNode => {
    const view = { Model: 'items', Correct: 'items', Overridden: 'changes' }[column]
    const { study, dataset, model } = runs[row]!
    const href = view && linkTo('results', { study, view, of: dataset, dataset })
    return <RunCell text={text} model={column === 'Model' ? model : undefined} href={href} />
  }
  const [table, warnings] = [leaderboard(runs), otherWordNotes(runs)]
  return (
    <>
      <Warnings texts={warnings} />
      <TableCard
        table={{ ...table, notes: table.notes.filter((note) => !warnings.includes(note)) }}
        dress={dress}
      />
      <Charts figures={figures} />
    </>
  )
}
