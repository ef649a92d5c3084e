import { useQuery } from '@tanstack/react-query'
import { ArrowLeftRight, CircleCheck, Hourglass, Layers } from 'lucide-react'
import { useCallback, useMemo, type ReactNode } from 'react'
import { breakdownFigures } from '../../figures/charts/breakdowns.ts'
import { diagnosisBars } from '../../figures/charts/diagnoses.ts'
import { doseLines, placeLines } from '../../figures/charts/dose-lines.ts'
import type { Figure } from '../../figures/charts/figure.ts'
import { flipBars } from '../../figures/charts/flips.ts'
import { heatMap } from '../../figures/charts/heat-map.ts'
import { capital, designOf, type Design } from '../../figures/design.ts'
import { placementsOf, wordPlacement, type Placement } from '../../figures/dose-series.ts'
import { diagnosesOf, studyTables } from '../../figures/dose-tables.ts'
import { SIGNIFICANT } from '../../figures/format.ts'
import { consistencyTable, runsTable } from '../../figures/run-tables.ts'
import type { ComparedRun } from '../../stats/results.ts'
import { type ViewProps, type ResultsView } from '../benchmarks.ts'
import { Chart, Charts } from '../chart.tsx'
import { trpc } from '../query.ts'
import { useChoice } from '../route.ts'
import { Empty, Loaded, Missing } from '../screen.tsx'
import { Select } from '../select.tsx'
import { TableCard } from '../table-card.tsx'

/** A chart of the dose in one place, or in all of them, with the control that picks it. */
function PlacedChart({
  runs,
  figureOf,
}: {
  runs: ComparedRun[]
  figureOf(placement?: Placement): Figure
}): ReactNode {
  const design = designOf(runs[0]!.benchmark)
  const { place = 'place' } = design
  const [chosen, setChosen] = useChoice(place)
  const placements = useMemo(() => placementsOf(runs), [runs])
  const placement = useMemo(() => placements.find((one) => String(one) === chosen), [placements, chosen])
  const figure = useMemo(() => figureOf(placement), [figureOf, placement])
  if (chosen !== undefined && placement === undefined)
    return <Missing what={design.nameOf(place)} clears={[place]} />
  const options = [
    { value: 'all', label: `Every ${design.nameOf(place)}` },
    ...placements.map((one) => ({ value: String(one), label: wordPlacement(design, one) })),
  ]
  const picker = (
    <Select
      label={design.factor(place).label}
      value={chosen ?? 'all'}
      options={options}
      onChange={(one) => setChosen(one === 'all' ? undefined : one)}
    />
  )
  return <Chart figure={figure} controls={placements.length > 1 && picker} />
}

function Dose({ comparison }: ViewProps): ReactNode {
  const { runs } = comparison
  const lines = useCallback((placement?: Placement) => doseLines(comparison, placement), [comparison])
  const map = useMemo(() => designOf(runs[0]!.benchmark).place && heatMap(runs), [runs])
  return (
    <>
      <PlacedChart runs={runs} figureOf={lines} />
      {map && <Chart figure={map} />}
    </>
  )
}

function Diagnoses({ comparison: { runs } }: ViewProps): ReactNode {
  const bars = useCallback((placement?: Placement) => diagnosisBars(runs, placement), [runs])
  if (diagnosesOf(runs).length > 0) return <PlacedChart runs={runs} figureOf={bars} />
  const isScored = runs.some(({ trials }) => trials > 0)
  return (
    <Empty
      icon={isScored ? CircleCheck : Hourglass}
      title={isScored ? 'No wrong trial' : 'No trial has been scored yet'}
    >
      <p>Each wrong trial gets a diagnosis, which says what went wrong.</p>
    </Empty>
  )
}

function Breakdowns({ comparison, studies }: ViewProps): ReactNode {
  const ids = studies.map(({ study }) => study)
  const loaded = useQuery(trpc.compare.breakdown.queryOptions({ studies: ids }))
  const figures = useMemo(
    () => [placeLines(comparison), loaded.data ? breakdownFigures(comparison, loaded.data) : []].flat(),
    [comparison, loaded.data],
  )
  return (
    <Loaded query={loaded}>
      {() =>
        figures.length > 0 ? (
          <Charts figures={figures} />
        ) : (
          <Empty icon={Layers} title="Nothing to break down">
            <p>
              Accuracy is shown here by place, by round (for methods that have rounds), by difficulty (for
              datasets that give one), and against tokens and cost (for language models).
            </p>
          </Empty>
        )
      }
    </Loaded>
  )
}

function Flips({ comparison: { runs } }: ViewProps): ReactNode {
  const table = useMemo(() => consistencyTable(runs), [runs])
  const figures = useMemo(() => flipBars(runs), [runs])
  const { doseName } = designOf(runs[0]!.benchmark)
  if (table.runs.length === 0) {
    return (
      <Empty icon={ArrowLeftRight} title="No pair of runs yet">
        <p>
          A flip is an item that is right when clean and wrong with {doseName}, or the reverse. It takes a run
          with none and a run with some, from this study or from one that you add to it.
        </p>
      </Empty>
    )
  }
  const dress = (text: string, row: number, column: string): ReactNode => {
    const { pairs, onlyFirst, onlySecond, adjustedPValue } = table.runs[row]!.versusClean!
    if (column === 'Broke' || column === 'Mended') {
      const share = (column === 'Broke' ? onlyFirst : onlySecond) / pairs
      return (
        <span className={`flips ${column.toLowerCase()}`} style={{ backgroundSize: `${share * 100}%` }}>
          {text}
        </span>
      )
    }
    return column === 'p' && adjustedPValue < SIGNIFICANT ? <strong>{text}</strong> : text
  }
  return (
    <>
      <TableCard table={table} dress={dress} />
      <Charts figures={figures} />
    </>
  )
}

function Tables({ comparison: { runs } }: ViewProps): ReactNode {
  const tables = useMemo(() => [...studyTables(runs), runsTable(runs)], [runs])
  return tables.map((table) => <TableCard key={table.title} table={table} />)
}

/** The tabs that a dose brings. After a benchmark's own come only those of what the dose does. */
export function doseViews({ doseName }: Design, isAfterOwn: boolean): ResultsView[] {
  const views = [
    { value: doseName, label: capital(doseName), View: Dose },
    { value: 'flips', label: 'Flips', View: Flips, hasNotes: true },
    { value: 'diagnoses', label: 'Diagnoses', View: Diagnoses },
    { value: 'breakdowns', label: 'Breakdowns', View: Breakdowns },
    { value: 'tables', label: 'Tables', View: Tables, hasNotes: true },
  ]
  return views.slice(0, isAfterOwn ? 2 : undefined).map((view) => ({ ...view, isFiltered: true }))
}
