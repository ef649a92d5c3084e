import { useQuery } from '@tanstack/react-query'
import { ArrowLeftRight, Dices } from 'lucide-react'
import { useMemo, type ReactNode } from 'react'
import { filled, type RunTable } from '../../../figures/run-tables.ts'
import { Button } from '../../../ui/button.tsx'
import { Charts } from '../../../ui/chart.tsx'
import { openDraft } from '../../../ui/form/draft.ts'
import { linkToSide } from '../../../ui/benchmarks.ts'
import { Empty, Loaded } from '../../../ui/screen.tsx'
import { RunCell, TableCard } from '../../../ui/table-card.tsx'
import { analysisFigures, scoreBars } from '../figures/charts.ts'
import { analysesTable, difficultyTable, leaderboard, swapTable, type ByCell } from '../figures/tables.ts'
import type { RunAnalysis } from '../queries/analyses.ts'
import type { WiltOverview, WiltRun } from '../queries/overview.ts'
import { api, trpc } from './api.ts'

export interface ViewProps {
  study: string
  overview: WiltOverview
}

/** A model's name leads to its games or, in the swap matrix, each cell does. */
function RunTableCard({ table }: { table: RunTable<WiltRun> & Partial<ByCell<WiltRun>> }): ReactNode {
  const dress = (text: string, row: number, column: string): ReactNode => {
    const model = column === 'Model' ? table.runs[row]!.model : undefined
    const run = table.runAt ? table.runAt(row, column) : model && table.runs[row]
    const href = run && run.trials > 0 ? linkToSide([run.ref]) : undefined
    return <RunCell text={text} model={model} href={href} />
  }
  return <TableCard table={table} dress={dress} />
}

export function Leaderboard(props: ViewProps): ReactNode {
  const { runs, byDifficulty } = props.overview
  const board = leaderboard(runs)
  const personNotes = runs.some(({ ref }) => !ref.startsWith(`${props.study}:`))
    ? ["A person's row covers only the rules that they played."]
    : []
  const bars = useMemo(() => scoreBars(runs), [runs])
  return (
    <>
      <RunTableCard table={{ ...board, notes: [...board.notes, ...personNotes] }} />
      <Charts figures={bars} />
      {filled([difficultyTable(runs, byDifficulty)]).map((table) => (
        <RunTableCard key={table.title} table={table} />
      ))}
    </>
  )
}

export function Analyses(props: ViewProps): ReactNode {
  const loaded = useQuery(trpc.wilt.analyses.queryOptions({ study: props.study }))
  return <Loaded query={loaded}>{(analyses) => <Analysed {...props} analyses={analyses} />}</Loaded>
}

function Analysed({ analyses, ...props }: ViewProps & { analyses: RunAnalysis[] }): ReactNode {
  const { runs } = props.overview
  const figures = useMemo(() => analysisFigures(runs, analyses), [runs, analyses])
  if (analyses.length === 0)
    return (
      <Empty icon={Dices} title="No game has ended yet">
        <p>Games appear here as they are judged.</p>
      </Empty>
    )
  return (
    <>
      <RunTableCard table={analysesTable(runs, analyses)} />
      <Charts figures={figures} />
    </>
  )
}

export function Swaps({ study, overview }: ViewProps): ReactNode {
  const table = swapTable(overview.runs)
  if (table.rows.length > 0) return <RunTableCard table={table} />
  const own = overview.runs.filter(({ ref, source }) => ref.startsWith(`${study}:`) && !source)
  return (
    <Empty icon={ArrowLeftRight} title="This study swaps no tests">
      <p>
        In a swap, each model guesses from the tests that another ran. It tells a poor choice of tests from a
        poor reading of them.
      </p>
      {own.length > 0 && (
        <Button icon={ArrowLeftRight} look="primary" action={() => draftSwap(study)}>
          Set up a swap of these games
        </Button>
      )}
    </Empty>
  )
}

async function draftSwap(study: string): Promise<void> {
  const spec = await api.newStudy.fromStudy.query({ study })
  openDraft({ ...spec, swap: spec.model })
}
