import './wilt.css'
import { useQuery } from '@tanstack/react-query'
import { ArrowLeftRight, Dices } from 'lucide-react'
import { useMemo, type ReactNode } from 'react'
import { filled, type RunTable } from '../../../figures/run-tables.ts'
import { refOf } from '../../../figures/series.ts'
import { Button } from '../../../ui/button.tsx'
import { Charts } from '../../../ui/chart.tsx'
import { openDraft } from '../../../ui/form/draft.ts'
import { linkToSide, type ResultsView } from '../../../ui/benchmarks.ts'
import { Empty, Loaded } from '../../../ui/screen.tsx'
import { RunCell, TableCard } from '../../../ui/table-card.tsx'
import { analysisFigures, scoreBars } from '../figures/charts.ts'
import { analysesTable, difficultyTable, leaderboard, swapTable, type ByCell } from '../figures/tables.ts'
import type { WiltOverview, WiltRun } from '../queries/overview.ts'
import { api, trpc } from './api.ts'

interface ViewProps extends WiltOverview {
  study: string
}

export const views = [
  { value: 'leaderboard', label: 'Leaderboard', View: Leaderboard },
  { value: 'analyses', label: 'Analyses', View: Analyses },
  { value: 'swap', label: 'Swap', View: Swaps },
].map(({ View, ...view }): ResultsView => ({
  ...view,
  hasNotes: true,
  View: function WithOverview({ studies }) {
    const { study } = studies[0]!
    const overview = useQuery(trpc.wilt.overview.queryOptions({ study }))
    return <Loaded query={overview}>{(data) => <View study={study} {...data} />}</Loaded>
  },
}))

/** A model's name leads to its games or, in the swap matrix, each cell does. */
function RunTableCard({ table }: { table: RunTable<WiltRun> & Partial<ByCell<WiltRun>> }): ReactNode {
  const dress = (text: string, row: number, column: string): ReactNode => {
    const model = column === 'Model' ? table.runs[row]!.model : undefined
    const run = table.runAt ? table.runAt(row, column) : model && table.runs[row]
    const href = run && run.trials > 0 ? linkToSide([refOf(run)]) : undefined
    return <RunCell text={text} model={model} href={href} />
  }
  return <TableCard table={table} dress={dress} />
}

function Leaderboard({ study, runs, byDifficulty }: ViewProps): ReactNode {
  const board = leaderboard(runs)
  const personNotes = runs.some((run) => run.study !== study)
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

function Analyses({ study, runs }: ViewProps): ReactNode {
  const loaded = useQuery(trpc.wilt.analyses.queryOptions({ study }))
  return (
    <Loaded query={loaded}>
      {(analyses) =>
        analyses.length === 0 ? (
          <Empty icon={Dices} title="No game has ended yet">
            <p>Games appear here as they are judged.</p>
          </Empty>
        ) : (
          <>
            <RunTableCard table={analysesTable(runs, analyses)} />
            <Charts figures={analysisFigures(runs, analyses)} />
          </>
        )
      }
    </Loaded>
  )
}

function Swaps({ study, runs }: ViewProps): ReactNode {
  const table = swapTable(runs)
  if (table.rows.length > 0) return <RunTableCard table={table} />
  const own = runs.filter((run) => run.study === study && !run.source)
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
