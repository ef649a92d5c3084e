import { useMemo, type ReactNode } from 'react'
import { ranked } from '../../../figures/run-tables.ts'
import { Charts } from '../../../ui/chart.tsx'
import { Warnings } from '../../../ui/notice.tsx'
import { linkTo } from '../../../ui/route.ts'
import { RunCell, TableCard } from '../../../ui/table-card.tsx'
import { questionFigures } from '../figures/charts.ts'
import { leaderboard, otherWordNotes } from '../figures/tables.ts'
import type { ViewProps } from './view.ts'

export function Leaderboard({ study, all }: ViewProps): ReactNode {
  const runs = useMemo(() => ranked(all.flatMap((set) => set.runs)), [all])
  const figures = useMemo(() => questionFigures(runs), [runs])
  const dress = (text: string, row: number, column: string): ReactNode => {
    const view = { Model: 'items', Correct: 'items', Overridden: 'changes' }[column]
    const href =
      view && linkTo('results', { study, view, of: runs[row]!.dataset, dataset: runs[row]!.dataset })
    return <RunCell text={text} model={column === 'Model' ? runs[row]!.model : undefined} href={href} />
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
