import { useQuery } from '@tanstack/react-query'
import { ListChecks } from 'lucide-react'
import { useMemo, type ReactNode } from 'react'
import { forApp } from '../../base/terms.ts'
import type { ListedTrial } from '../../engine/results/trial-list.ts'
import { designOf } from '../../figures/design.ts'
import { conditionsAmong } from '../../figures/factors.ts'
import { count, counted } from '../../figures/format.ts'
import { distinct, refOf } from '../../figures/series.ts'
import { tabulate } from '../../figures/table.ts'
import type { ComparedRun } from '../../stats/results.ts'
import type { ViewProps } from '../benchmarks.ts'
import { trpc } from '../query.ts'
import { linkWith, useChoice, useRoute } from '../route.ts'
import { Empty, Loaded, Missing } from '../screen.tsx'
import { Select } from '../select.tsx'
import { TableCard } from '../table-card.tsx'
import { linkToRun, NO_MARK } from './links.ts'

const OUTCOMES: Record<string, string> = {
  right: 'Correct',
  wrong: 'Wrong',
  failed: 'Failed',
  unscored: 'Not scored yet',
}

/** The trials behind a mark, or all that the studies have. */
export function Trials({ comparison, all }: ViewProps): ReactNode {
  const query = useRoute((route) => route.query)
  const refs = query.getAll('runs')
  const [difficulty] = useChoice('difficulty')
  const [round] = useChoice('round')
  const runs = refs.length === 0 ? comparison.runs : all.filter((run) => refs.includes(refOf(run)))
  const wanted = { runs: runs.map(refOf), difficulty, round: round === undefined ? undefined : Number(round) }
  const loaded = useQuery(trpc.compare.trials.queryOptions(wanted, { placeholderData: undefined }))
  if (runs.length === 0) return <Missing what="run" clears={Object.keys(NO_MARK)} />
  const scope = [
    refs.length > 0 && `${count(runs.length)} of ${counted(all.length, 'run')}`,
    difficulty && `${difficulty} items`,
    round && `had each trial ended after round ${round}`,
  ].filter(Boolean)
  return (
    <Loaded query={loaded}>
      {(trials) => <TrialList trials={trials} runs={runs} all={all} scope={scope.join(', ')} />}
    </Loaded>
  )
}

function TrialList({
  trials,
  runs,
  all,
  scope,
}: {
  trials: ListedTrial[]
  runs: ComparedRun[]
  all: ComparedRun[]
  scope: string
}): ReactNode {
  const [outcome = '', setOutcome] = useChoice('outcome')
  const byOutcome = useMemo(() => Map.groupBy(trials, (trial) => trial.outcome), [trials])
  const shown = outcome ? (byOutcome.get(outcome) ?? []) : trials
  const wordOutcome = (one: string): string => OUTCOMES[one] ?? designOf(runs[0]).wordOutcome(one)
  const names = runs.map(conditionsAmong(all))
  const table = tabulate(
    'Trials',
    shown,
    [
      { label: 'Item', cell: ({ label }) => label },
      { label: 'Model', cell: ({ run }) => runs[run]!.model },
      { label: 'Run', cell: ({ run }) => names[run]! },
      shown.some(({ repeat }) => repeat > 0) && {
        label: 'Repeat',
        numeric: true,
        cell: ({ repeat }) => String(repeat),
      },
      { label: 'Outcome', cell: (trial) => wordOutcome(trial.outcome) },
      shown.some(({ failure }) => failure) && { label: 'Fault', cell: ({ failure = '' }) => forApp(failure) },
    ],
    [`${counted(shown.length, 'trial')}. Each opens from its item.`],
  )

  const linkOf = ({ run, ordinal, repeat }: ListedTrial): string =>
    linkToRun(runs[run]!, all, ordinal, repeat)
  const options = [
    { value: '', label: `All outcomes (${count(trials.length)})` },
    ...distinct([...byOutcome.keys(), outcome])
      .filter(Boolean)
      .map((value) => ({
        value,
        label: `${wordOutcome(value)} (${count(byOutcome.get(value)?.length ?? 0)})`,
      })),
  ]
  return (
    <>
      <div className="view-bar">
        <Select
          label="Outcome"
          value={outcome}
          options={options}
          onChange={(one) => setOutcome(one || undefined)}
        />
        {scope && (
          <>
            <span className="muted">Only {scope}.</span>
            <a href={linkWith(NO_MARK)}>Show all trials</a>
          </>
        )}
      </div>
      {shown.length === 0 ? (
        <Empty icon={ListChecks} title={trials.length === 0 ? 'No trial yet' : 'No trial has this outcome'}>
          <p>A trial is listed here once it has ended.</p>
        </Empty>
      ) : (
        <TableCard
          table={{ ...table, runs: shown.map(({ run }) => runs[run]!) }}
          link={(row, column) => column === 'Item' && linkOf(shown[row]!)}
          className="fills"
        />
      )}
    </>
  )
}
