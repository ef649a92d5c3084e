import './wilt.css'
import { useQuery } from '@tanstack/react-query'
import { ArrowLeftRight, Dices } from 'lucide-react'
import { useMemo, type ReactNode } from 'react'
import { filled } from '../../../figures/run-tables.ts'
import { refOf } from '../../../figures/series.ts'
import { Button } from '../../../ui/button.tsx'
import { Charts } from '../../../ui/chart.tsx'
import { openDraft } from '../../../ui/form/draft.ts'
import { linkToSide, type ResultsView, type ViewProps } from '../../../ui/benchmarks.ts'
import { Empty, Loaded } from '../../../ui/screen.tsx'
import { TableCard } from '../../../ui/table-card.tsx'
import { analysisFigures, scoreBars } from '../figures/charts.ts'
import { analysesTable, difficultyTable, leaderboard, swapTable } from '../figures/tables.ts'
import type { WiltRun } from '../queries/overview.ts'
import { api, trpc } from './api.ts'

interface Games extends Pick<ViewProps, 'studies' | 'where'> {
  study: string
  runs: WiltRun[]
}

/** A view that is given the runs that are shown, with a person's games on the same rules. */
const withPerson = (View: (props: Games) => ReactNode) =>
  function WithPerson({ studies, where, comparison }: ViewProps): ReactNode {
    const { study } = studies[0]!
    const loaded = useQuery(trpc.wilt.byPerson.queryOptions({ study }))
    const runs = useMemo(
      () => [
        ...comparison.runs,
        ...(loaded.data ?? []).filter((run) =>
          comparison.runs.some(({ dataset }) => dataset === run.dataset),
        ),
      ],
      [comparison, loaded.data],
    )
    return <View studies={studies} where={where} study={study} runs={runs} />
  }

export const views: ResultsView[] = [
  { value: 'analyses', label: 'Analyses', View: withPerson(Analyses), hasNotes: true },
  { value: 'swap', label: 'Swap', View: withPerson(Swaps), hasNotes: true },
]

export const Leaderboard = withPerson(({ study, runs }) => {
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
})

function Analyses({ studies, where, runs }: Games): ReactNode {
  const loaded = useQuery(
    trpc.wilt.analyses.queryOptions({ studies: studies.map(({ study }) => study), where }),
  )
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

function Swaps({ study, runs }: Games): ReactNode {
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
  const { spec, changed } = await api.newStudy.fromStudy.query({ study })
  const { name } = (await api.studies.list.query()).find((one) => one.study === study)!
  openDraft({ ...spec, name: `Swap of ${name}`, swap: spec.model }, changed)
}
