import { useQuery } from '@tanstack/react-query'
import { ArrowDown, ArrowUp, Columns3, ListChecks } from 'lucide-react'
import { useMemo, type ReactNode } from 'react'
import { forApp } from '../../base/terms.ts'
import type { ListedTrial, TrialColumn } from '../../engine/results/trial-list.ts'
import { amount, type Cell } from '../../figures/cell.ts'
import { designOf } from '../../figures/design.ts'
import { conditionsAmong } from '../../figures/factors.ts'
import { count, counted } from '../../figures/format.ts'
import { distinct, refOf } from '../../figures/series.ts'
import { tabulate, type Column } from '../../figures/table.ts'
import type { Level } from '../../stats/cells.ts'
import type { ComparedRun } from '../../stats/results.ts'
import type { ViewProps } from '../benchmarks.ts'
import { Button } from '../button.tsx'
import { Menu } from '../menu.tsx'
import { trpc, useSettled } from '../query.ts'
import { amend, linkWith, useChoice, useRoute } from '../route.ts'
import { Empty, Loaded, Missing } from '../screen.tsx'
import { Select } from '../select.tsx'
import { TableCard } from '../table-card.tsx'
import type { Heading } from '../table.tsx'
import { narrowed, type Order, type Sortable } from './narrowed.ts'
import { linkToRun, NO_MARK } from './links.ts'

const OUTCOMES: Record<string, string> = {
  right: 'Correct',
  wrong: 'Wrong',
  failed: 'Failed',
  unscored: 'Not scored yet',
}

/** The trials behind a mark, or all that the studies have. */
export function Trials({ comparison, all, where }: ViewProps): ReactNode {
  const query = useRoute((route) => route.query)
  const refs = query.getAll('runs')
  const [, factor, level] = /^(.*?)=(.*)/s.exec(query.get('level') ?? '') ?? []
  const [round] = useChoice('round')
  const runs = refs.length === 0 ? comparison.runs : all.filter((run) => refs.includes(refOf(run)))
  const wanted = {
    runs: runs.map(refOf),
    where: factor ? [...where, { factor, levels: [level!] }] : where,
    round: round === undefined ? undefined : Number(round),
  }
  const shows = query.has('shows') ? query.getAll('shows') : undefined
  // The list stays while another column loads, and with it the open menu.
  const loaded = useQuery({
    ...trpc.compare.trials.queryOptions({ ...wanted, shows }),
    meta: { wanted: JSON.stringify(wanted) },
    placeholderData: (data, former) => (former?.meta?.wanted === JSON.stringify(wanted) ? data : undefined),
  })
  if (runs.length === 0) return <Missing what="run" clears={Object.keys(NO_MARK)} />
  const scope = [
    refs.length > 0 && `${count(runs.length)} of ${counted(all.length, 'run')}`,
    factor && `items with ${designOf(all[0]).phrase(factor, level!)}`,
    round && `had each trial ended after round ${round}`,
  ].filter(Boolean)
  return (
    <Loaded query={loaded}>
      {(listed) => <TrialList {...listed} runs={runs} all={all} scope={scope.join(', ')} />}
    </Loaded>
  )
}

interface ListProps {
  trials: ListedTrial[]
  columns: TrialColumn[]
  runs: ComparedRun[]
  all: ComparedRun[]
  scope: string
}

function TrialList({ trials, columns, runs, all, scope }: ListProps): ReactNode {
  const query = useRoute((route) => route.query)
  const [outcome = '', setOutcome] = useChoice('outcome')
  const [typed = '', setTyped] = useChoice('find')
  const text = useSettled(typed.trim())
  const search = useQuery(
    trpc.compare.search.queryOptions({ runs: runs.map(refOf), text }, { enabled: text !== '' }),
  )
  const found = useMemo(() => (text && search.data ? new Map(search.data) : undefined), [text, search.data])
  const byOutcome = Map.groupBy(trials, (trial) => trial.outcome)
  const ofOutcome = outcome ? (byOutcome.get(outcome) ?? []) : trials
  const wordOutcome = (one: string): string => OUTCOMES[one] ?? designOf(runs[0]).wordOutcome(one)
  const names = runs.map(conditionsAmong(all))
  const chosen = columns.filter(({ isShown }) => isShown).map(({ name }) => name)
  const readers: Record<string, Sortable<ListedTrial> | false | undefined> = {
    Item: ({ label }) => label,
    Model: ({ run }) => runs[run]!.model,
    Run: ({ run }) => names[run],
    Repeat: ofOutcome.some(({ repeat }) => repeat > 0) && (({ repeat }) => repeat),
    Outcome: (trial) => wordOutcome(trial.outcome),
    Fault: ofOutcome.some(({ failure }) => failure) && (({ failure = '' }) => forApp(failure)),
  }
  const read = new Map([
    ...Object.entries(readers).flatMap(([name, reader]) => (reader ? [[name, reader] as const] : [])),
    ...chosen.map((name) => [name, ({ cells }: ListedTrial) => cells[name]] as const),
    ...(found ? [['Found', ({ id }: ListedTrial) => found.get(id)] as const] : []),
  ])
  const filters = new Map(new URLSearchParams(query.get('has') ?? ''))
  const order = { by: query.get('sort') ?? '', isDescending: query.has('down') }
  const shown = narrowed(
    found ? ofOutcome.filter(({ id }) => found.has(id)) : ofOutcome,
    read,
    filters,
    order,
  )
  const isSearching = typed.trim() !== text || (text !== '' && (search.isPending || search.isPlaceholderData))
  const table = tabulate(
    'Trials',
    shown,
    Array.from(read, ([label, value]) => ({
      label,
      numeric: trials.some((trial) => typeof value(trial) === 'number'),
      cell: (trial: ListedTrial) => cellOf(value(trial)),
    })),
    [
      `${shown.length < ofOutcome.length ? `${count(shown.length)} of ` : ''}${counted(ofOutcome.length, 'trial')}. Each opens from its item.`,
    ],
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
  const ticked = query.has('shows') ? query.getAll('shows') : chosen
  const toggles = columns.map(({ name }) => ({
    label: name,
    checked: ticked.includes(name),
    // The empty name tells a choice of none from no choice.
    action: () => amend({ shows: [...new Set(['', ...ticked]).symmetricDifference(new Set([name]))] }),
  }))
  return (
    <>
      <div className="view-bar">
        <Select
          label="Outcome"
          value={outcome}
          options={options}
          onChange={(one) => setOutcome(one || undefined)}
        />
        <input
          type="search"
          className="input trial-search"
          aria-label="Search replies and reasoning"
          placeholder="Search replies and reasoning"
          maxLength={1000}
          value={typed}
          onChange={({ target }) => setTyped(target.value || undefined)}
        />
        <Menu items={toggles}>
          <Button icon={Columns3}>Columns</Button>
        </Menu>
        <output className="muted">
          {search.error ? forApp(search.error.message) : isSearching && 'Searching…'}
        </output>
        {scope && (
          <>
            <span className="muted">Only {scope}.</span>
            <a href={linkWith(NO_MARK)}>Show all trials</a>
          </>
        )}
      </div>
      {ofOutcome.length === 0 ? (
        <Empty icon={ListChecks} title={trials.length === 0 ? 'No trial yet' : 'No trial has this outcome'}>
          <p>A trial is listed here once it has ended.</p>
        </Empty>
      ) : (
        <TableCard
          table={{ ...table, runs: shown.map(({ run }) => runs[run]!) }}
          link={(row, column) => column === 'Item' && linkOf(shown[row]!)}
          heading={(column) => headingOf(table.columns[column]!, filters, order)}
          className="fills"
        />
      )}
    </>
  )
}

const cellOf = (value: Level | undefined): Cell =>
  typeof value === 'number'
    ? amount('plain', Number.isInteger(value) ? value : Number(value.toPrecision(4)))
    : (value?.toString() ?? null)

/** A click on the name sorts up, then down, then not at all. The box under it filters. */
function headingOf({ label, numeric }: Column, filters: Map<string, string>, order: Order): Partial<Heading> {
  const sorted = order.by !== label ? undefined : order.isDescending ? 'descending' : 'ascending'
  const sort = (): void =>
    amend({ sort: sorted === 'descending' ? undefined : label, down: sorted === 'ascending' ? 1 : undefined })
  const filter = (typed: string): void => {
    const kept = [...new Map(filters).set(label, typed)].filter(([, one]) => one !== '')
    amend({ has: new URLSearchParams(kept).toString() || undefined })
  }
  const content = (
    <>
      <button type="button" className="sorter" title="Sort" onClick={sort}>
        {label}
        {sorted && (order.isDescending ? <ArrowDown /> : <ArrowUp />)}
      </button>
      <input
        className="input"
        aria-label={`Filter by ${label}`}
        placeholder={numeric ? '3, >3, 1..4' : 'Filter'}
        size={1}
        value={filters.get(label) ?? ''}
        onChange={({ target }) => filter(target.value)}
      />
    </>
  )
  return { sorted, content }
}
