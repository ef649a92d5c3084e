import { useQuery } from '@tanstack/react-query'
import { ArrowLeftRight, CircleCheck, Columns2, Layers, Ruler, type LucideIcon } from 'lucide-react'
import { useContext, useDeferredValue, useMemo, type ReactNode } from 'react'
import { breakdownFigures, measureFigures } from '../../figures/charts/breakdowns.ts'
import { diagnosisBars } from '../../figures/charts/shares.ts'
import { doseLines, placeLines } from '../../figures/charts/dose-lines.ts'
import type { Canvas } from '../../figures/charts/figure.ts'
import { flipBars } from '../../figures/charts/flips.ts'
import { heatMap } from '../../figures/charts/heat-map.ts'
import { designAmong, doseOf, kindOf } from '../../figures/design.ts'
import { placementsOf } from '../../figures/dose-series.ts'
import { diagnosesOf } from '../../figures/dose-tables.ts'
import { measureTables } from '../../figures/measures.ts'
import { consistencyTable } from '../../figures/run-tables.ts'
import { distinct, refOf } from '../../figures/series.ts'
import { headlineOf } from '../../figures/headline.ts'
import { summaryTable } from '../../figures/summary.ts'
import type { Breakdown, ComparedRun, Comparison } from '../../stats/results.ts'
import { linkToSide, uiOf, type ViewProps } from '../benchmarks.ts'
import { Button } from '../button.tsx'
import { Chart, Charts, FigureNotes, MarkLinks } from '../chart.tsx'
import { Segments } from '../fields.tsx'
import { trpc, type Loading } from '../query.ts'
import { amend, useChoice, useNamed } from '../route.ts'
import { Empty, Loaded } from '../screen.tsx'
import { TableCard } from '../table-card.tsx'
import { findRun } from './links.ts'
import { OwnFigures } from './own-figures.tsx'

/** So many series, on so many datasets, fit the window beside the summary. */
const [MOST_SERIES, MOST_DATASETS] = [4, 2]

/** Which series suffers, from what dose and where, with no scrolling. The other charts follow. */
export function Overview(props: ViewProps): ReactNode {
  const { comparison, summary } = props
  const { runs } = comparison
  const { Leaderboard = OwnFigures } = uiOf(runs[0]!.benchmark)
  const leading = useMemo(() => {
    const datasets = distinct(summary.map(({ dataset }) => dataset)).slice(0, MOST_DATASETS)
    const most = Math.ceil(MOST_SERIES / (distinct(runs.flatMap((run) => kindOf(run) ?? [])).length || 1))
    const rows = summary.filter(({ dataset }) => datasets.includes(dataset)).slice(0, most)
    const isAll = distinct(runs.map(({ series }) => series)).length <= most && rows.length === summary.length
    const own = runs.filter((run) => rows.some(({ series }) => series === run.series))
    return isAll || own.length === 0 ? comparison : { ...comparison, runs: own }
  }, [comparison, runs, summary])
  const table = useMemo(() => summaryTable(summary, runs), [summary, runs])
  // What lies below the fold waits until the rest is on the screen.
  const isDrawn = useDeferredValue(true, false)
  const isPart = leading !== comparison
  return (
    <>
      <p className="headline" role="status">
        {headlineOf(summary, runs)}
      </p>
      {runs.some(doseOf) && (
        <DoseCharts comparison={leading} of={isPart ? summary.length : undefined} isCompact />
      )}
      {table.rows.length > 0 && <TableCard table={table} className="summary" />}
      <Leaderboard {...props} />
      {isDrawn && <More {...props} isPart={isPart} />}
    </>
  )
}

function DoseCharts(props: { comparison: Comparison; of?: number; isCompact?: boolean }): ReactNode {
  const { comparison, of, isCompact } = props
  const { runs } = comparison
  const lines = useMemo(() => doseLines(comparison), [comparison])
  const hasMap = isCompact ? placementsOf(runs).length > 1 : designAmong(runs).place
  const remark =
    of && `The first ${distinct(runs.map(({ series }) => series)).length} of ${of} series, by their loss.`
  const notes = useContext(FigureNotes)
  return (
    <FigureNotes value={remark ? [remark, ...notes] : notes}>
      <div className={isCompact && hasMap ? 'glance' : 'stacked'}>
        <Chart figure={lines} isCompact={isCompact} remark={remark} />
        {hasMap && <HeatMap runs={runs} isCompact={isCompact} />}
      </div>
    </FigureNotes>
  )
}

function HeatMap({ runs, isCompact }: { runs: ComparedRun[]; isCompact?: boolean }): ReactNode {
  const [shows, setShows] = useChoice('cells')
  // Empty while the first of two cells is being picked.
  const [picked, setPicked] = useChoice('picked')
  const isChange = shows === 'change'
  const figure = useMemo(
    () => heatMap(runs, { shows: isChange ? 'change' : 'accuracy', picked }),
    [runs, isChange, picked],
  )
  const usual = useContext(MarkLinks)
  const pick = (link: string): void => {
    if (!picked || picked === link) return setPicked(picked ? '' : link)
    amend({ picked: undefined })
    location.assign(linkToSide([picked, link]))
  }
  const linkTo = useMemo<Canvas['linkTo']>(
    () =>
      picked === undefined
        ? usual
        : (marked) => ('runs' in marked ? `#${refOf(findRun(runs, marked.runs[0]!)!)}` : undefined),
    [picked, usual, runs],
  )
  const controls = (
    <>
      <Segments
        label="Cells"
        options={[
          { value: 'accuracy', label: 'Accuracy' },
          { value: 'change', label: 'Change' },
        ]}
        value={isChange ? 'change' : 'accuracy'}
        onChange={setShows}
      />
      <Button
        icon={Columns2}
        look={picked === undefined ? undefined : 'primary'}
        aria-pressed={picked !== undefined}
        title="Pick two cells to open them side by side"
        onClick={() => setPicked(picked === undefined ? '' : undefined)}
      >
        Pick two
      </Button>
    </>
  )
  return (
    <MarkLinks value={linkTo}>
      <Chart
        figure={figure}
        controls={controls}
        isCompact={isCompact}
        remark={picked !== undefined && `Pick the ${picked ? 'second' : 'first'} cell.`}
        onMark={picked === undefined ? undefined : (href) => pick(href.slice(1))}
      />
    </MarkLinks>
  )
}

/** One set of further charts at a time, since a large study has hundreds of panels. */
function More({ isPart, ...props }: ViewProps & { isPart: boolean }): ReactNode {
  const { runs } = props.comparison
  const isMapHidden = runs.some(doseOf) && placementsOf(runs).length === 1
  const offered = [
    ...(runs.some(doseOf) ? [{ value: 'flips', label: 'Flips', View: Flips }] : []),
    { value: 'diagnoses', label: 'Diagnoses', View: Diagnoses },
    { value: 'breakdowns', label: 'Breakdowns', View: Breakdowns },
    { value: 'measures', label: 'Measures', View: Measures },
    ...(isPart || isMapHidden ? [{ value: 'all', label: 'All series', View: AllSeries }] : []),
  ]
  // A filter may take the chosen one away.
  const chosen = useNamed('more', offered, ({ value }) => value) ?? offered[0]!
  return (
    <>
      <div className="view-bar">
        <Segments
          label="More charts"
          options={offered}
          value={chosen.value}
          onChange={(more) => amend({ more })}
        />
      </div>
      <chosen.View {...props} />
    </>
  )
}

const AllSeries = ({ comparison }: ViewProps): ReactNode => <DoseCharts comparison={comparison} />

const none = (icon: LucideIcon, title: string, why: string): ReactNode => (
  <Empty icon={icon} title={title}>
    <p>{why}</p>
  </Empty>
)

function Diagnoses({ comparison: { runs } }: ViewProps): ReactNode {
  const figure = useMemo(() => diagnosisBars(runs), [runs])
  if (diagnosesOf(runs).length > 0) return <Chart figure={figure} />
  return none(CircleCheck, 'No wrong trial', 'Each wrong trial gets a diagnosis, which says what went wrong.')
}

const useBreakdown = ({ studies, where }: ViewProps): Loading<Breakdown> =>
  useQuery(trpc.compare.breakdown.queryOptions({ studies: studies.map(({ study }) => study), where }))

function Measures(props: ViewProps): ReactNode {
  const [{ runs }, loaded] = [props.comparison, useBreakdown(props)]
  const figures = useMemo(() => (loaded.data ? measureFigures(runs, loaded.data) : []), [runs, loaded.data])
  return (
    <Loaded query={loaded}>
      {(breakdown) => (
        <>
          {figures.length === 0 &&
            none(Ruler, 'No further measure', 'What you measure or label in these trials is charted here.')}
          <Charts figures={figures} />
          {measureTables(runs, breakdown).map((table) => (
            <TableCard key={table.title} table={table} />
          ))}
        </>
      )}
    </Loaded>
  )
}

function Breakdowns(props: ViewProps): ReactNode {
  const [{ comparison }, loaded] = [props, useBreakdown(props)]
  const figures = useMemo(
    () => [placeLines(comparison), loaded.data ? breakdownFigures(comparison, loaded.data) : []].flat(),
    [comparison, loaded.data],
  )
  const why =
    'Accuracy is shown here by place, by round, by the fields of the items, and against tokens and cost, where the study has those.'
  return (
    <Loaded query={loaded}>
      {() => (figures.length > 0 ? <Charts figures={figures} /> : none(Layers, 'Nothing to break down', why))}
    </Loaded>
  )
}

function Flips({ comparison: { runs } }: ViewProps): ReactNode {
  const table = useMemo(() => consistencyTable(runs), [runs])
  const figures = useMemo(() => flipBars(runs), [runs])
  const why = `A flip is an item that is right when clean and wrong with ${designAmong(runs).doseName}, or the reverse. It takes a run with none and a run with some, from this study or from one that you add to it.`
  if (table.runs.length === 0) return none(ArrowLeftRight, 'No pair of runs yet', why)
  return (
    <>
      <Charts figures={figures} />
      <TableCard table={table} />
    </>
  )
}
