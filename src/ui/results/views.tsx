import './results.css'
import { useQuery } from '@tanstack/react-query'
import { useMemo, type ReactNode } from 'react'
import { designOf, doseOf } from '../../figures/design.ts'
import { lossNotes } from '../../figures/notes.ts'
import type { StudyRow } from '../../workbench/studies.ts'
import { uiOf, type ResultsView, type ViewProps } from '../benchmarks.ts'
import { FigureNotes, MarkLinks } from '../chart.tsx'
import { Segments } from '../fields.tsx'
import { WithFindings } from '../findings/findings.tsx'
import { trpc } from '../query.ts'
import { linkWith, useNamed, useRoute } from '../route.ts'
import { Loaded, Missing } from '../screen.tsx'
import { PackageOffers, ScoreWarnings } from '../study/score-warnings.tsx'
import { StudyFault } from '../study/study-fault.tsx'
import { doseViews } from './dose-views.tsx'
import { Filters, NothingShown, useFiltered, useFilterNotes } from './filters.tsx'
import { Items } from './items.tsx'
import { linksAmong } from './links.ts'
import { Overview } from './overview.tsx'
import { Pivot } from './pivot.tsx'
import { Scorings } from './scorings.tsx'
import { Trials } from './trials.tsx'

const PLAIN: ResultsView[] = [
  { value: 'overview', label: 'Overview', View: Overview, isFiltered: true, hasNotes: true },
]

const SHARED: ResultsView[] = [
  { value: 'items', label: 'Items', View: Items, isFiltered: true },
  { value: 'pivot', label: 'Pivot', View: Pivot, isFiltered: true, hasNotes: true },
  { value: 'trials', label: 'Trials', View: Trials, isFiltered: true, hasNotes: true },
  { value: 'scoring', label: 'Scoring', View: Scorings, hasNotes: true },
]

/** Some studies of one benchmark, under the tabs of its views. */
export function Views({ studies }: { studies: StudyRow[] }): ReactNode {
  const ids = studies.map(({ study }) => study)
  const comparison = useQuery(trpc.compare.runs.queryOptions({ studies: ids }, { refetchOnMount: false }))
  return <Loaded query={comparison}>{(data) => <Tabs studies={studies} comparison={data} />}</Loaded>
}

function Tabs({ studies, comparison: whole }: ViewProps): ReactNode {
  const { views: own = PLAIN, ViewControls } = uiOf(studies[0]!.benchmark)
  const design = designOf(studies[0]!.benchmark)
  const showsDose = own.length === 0 || whole.runs.some(doseOf)
  const views = [...own, ...(showsDose ? doseViews(design, own.length > 0) : []), ...SHARED]
  const view = useNamed('view', views, ({ value }) => value)
  const filtered = useFiltered(whole)
  const filterNotes = useFilterNotes(whole.runs)
  // A link keeps the rest of the address, so the marks are drawn again when that changes.
  const query = useRoute((route) => route.query)
  const links = useMemo(() => query && linksAmong(whole.runs), [whole, query])
  const comparison = view?.isFiltered ? filtered : whole

  let body: ReactNode = view && <view.View studies={studies} comparison={comparison} />
  if (!view) body = <Missing what="view" clears={['view']} />
  else if (comparison.runs.length === 0) body = <NothingShown runs={whole.runs} />
  else if (view === views[0]) body = <WithFindings studies={studies}>{body}</WithFindings>

  return (
    <>
      <div className="view-bar results-bar">
        <Segments
          label="View"
          options={views}
          value={view?.value ?? ''}
          onChange={(value) => location.assign(linkWith({ view: value }))}
        />
        {view?.isFiltered && <Filters runs={whole.runs} />}
        {view && own.includes(view) && ViewControls && <ViewControls studies={studies} comparison={whole} />}
      </div>
      {studies.map((study) => (
        <StudyFault key={study.study} study={study} />
      ))}
      <PackageOffers runs={comparison.runs} />
      {!view?.hasNotes && <ScoreWarnings runs={comparison.runs} study={studies[0]} />}
      <FigureNotes value={[...(view?.isFiltered ? filterNotes : []), ...lossNotes(comparison.runs)]}>
        <MarkLinks value={links}>{body}</MarkLinks>
      </FigureNotes>
    </>
  )
}
