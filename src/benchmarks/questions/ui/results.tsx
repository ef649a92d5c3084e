import { useMemo, type ReactNode } from 'react'
import { ranked } from '../../../figures/run-tables.ts'
import type { ViewProps } from '../../../ui/benchmarks.ts'
import { Charts } from '../../../ui/chart.tsx'
import { Warnings } from '../../../ui/notice.tsx'
import { linkTo } from '../../../ui/route.ts'
import { TableCard } from '../../../ui/table-card.tsx'
import { questionFigures } from '../figures/charts.ts'
import { leaderboard, otherWordNotes } from '../figures/tables.ts'

export function Leaderboard({ comparison }: ViewProps): ReactNode {
  const runs = useMemo(() => ranked(comparison.runs), [comparison])
  const figures = useMemo(() => questionFigures(runs), [runs])
  const link = (row: number, column: string): string | undefined => {
    const view = { Correct: 'items', Overridden: 'changes' }[column]
    const { study, dataset } = runs[row]!
    return view && linkTo('results', { study, view, of: dataset, dataset })
  }
  const [table, warnings] = [leaderboard(runs), otherWordNotes(runs)]
  return (
    <>
      <Warnings texts={warnings} />
      <TableCard
        table={{ ...table, notes: table.notes.filter((note) => !warnings.includes(note)) }}
        link={link}
      />
      <Charts figures={figures} />
    </>
  )
}
