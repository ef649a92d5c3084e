import './wilt.css'
import { useQuery } from '@tanstack/react-query'
import { ArrowLeftRight, Dices } from 'lucide-react'
import { useMemo, type ReactNode } from 'react'
import { filled } from '../../../figures/run-tables.ts'
import { refOf } from '../../../figures/series.ts'
import { Button } from '../../../ui/button.tsx'
import { Charts } from '../../../ui/chart.tsx'
import { openDraft } from '../../../ui/form/draft.ts'
import { linkToSide, type ResultsView } from '../../../ui/benchmarks.ts'
import { Empty, Loaded } from '../../../ui/screen.tsx'
import { TableCard } from '../../../ui/table-card.tsx'
import { analysisFigures, scoreBars } from '../figures/charts.ts'
import { analysesTable, difficultyTable, leaderboard, swapTable } from '../figures/tables.ts'
import type { WiltOverview } from '../queries/overview.ts'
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

function Leaderboard({ study, runs }: ViewProps): ReactNode {
  const board = leaderboard(runs)
  const personNotes = runs.some((run) => run.study !== study)
    ? ["A person's row covers only the rules that they played."]
    : []
  const bars = useMemo(() => scoreBars(runs), [runs])
  return (
    <>
      <TableCard table={{ ...board, notes: [...board.notes, ...personNotes] }} />
      <Charts figures={bars} />
      {filled([difficultyTable(runs)]).map((table) => (
        <TableCard key={table.title} table={table} />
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
            <TableCard table={analysesTable(runs, analyses)} />
            <Charts figures={analysisFigures(runs, analyses)} />
          </>
        )
      }
    </Loaded>
  )
}

function Swaps({ study, runs }: ViewProps): ReactNode {
  const table = swapTable(runs)
  const link = (row: number, column: string): string | undefined => {
    const run = table.runAt(row, column)
    return run?.trials ? linkToSide([refOf(run)]) : undefined
  }
  if (table.rows.length > 0) return <TableCard table={table} link={link} />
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
