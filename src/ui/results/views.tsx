import './results.css'
import { useMemo, type ReactNode } from 'react'
import type { Filtered } from '../../engine/results/glance.ts'
import { lossNotes } from '../../figures/notes.ts'
import type { StudyRow } from '../../workbench/studies.ts'
import { uiOf, type ResultsView } from '../benchmarks.ts'
import { FigureNotes, MarkLinks } from '../chart.tsx'
import { Segments } from '../fields.tsx'
import { queryOf } from '../findings/asked.ts'
import { Findings } from '../findings/findings.tsx'
import { Measures } from '../measures/measures.tsx'
import { linkWith, useNamed, useRoute } from '../route.ts'
import { Loaded, Missing } from '../screen.tsx'
import { PackageOffers, ScoreWarnings } from '../study/score-warnings.tsx'
import { StudyFault } from '../study/study-fault.tsx'
import { Filters, NothingShown, useResults } from './filters.tsx'
import { Items } from './items.tsx'
import { linksAmong } from './links.ts'
import { Overview } from './overview.tsx'
import { Tables } from './tables.tsx'
import { Trials } from './trials.tsx'

const SHARED: ResultsView[] = [
  { value: 'overview', label: 'Overview', View: Overview, hasNotes: true },
  { value: 'findings', label: 'Findings', View: Findings },
  { value: 'items', label: 'Items', View: Items },
  { value: 'trials', label: 'Trials', View: Trials, hasNotes: true },
  { value: 'tables', label: 'Tables', View: Tables, hasNotes: true },
]

const MEASURES: ResultsView = { value: 'measures', label: 'Your columns', View: Measures, hasNotes: true }

/** Some studies of one benchmark, under the tabs of its views. */
export function Views({ studies }: { studies: StudyRow[] }): ReactNode {
  const results = useResults(studies.map(({ study }) => study))
  return <Loaded query={results}>{(data) => <Tabs studies={studies} results={data} />}</Loaded>
}

function Tabs({ studies, results }: { studies: StudyRow[]; results: Filtered }): ReactNode {
  const { glance, ...rest } = results
  const { all } = rest
  const { views: own = [], ViewControls } = uiOf(studies[0]!.benchmark)
  const views = [...SHARED, ...own, MEASURES]
  const view = useNamed('view', views, ({ value }) => value)
  // A link keeps the rest of the address, so the marks are drawn again when that changes.
  const query = useRoute((route) => route.query)
  const links = useMemo(() => query && linksAmong(all), [all, query])
  const runs = glance?.comparison.runs ?? []

  let body: ReactNode = view && glance && <view.View {...{ ...glance, ...rest, studies }} />
  if (!view) body = <Missing what="view" clears={['view']} />
  else if (!glance) body = <NothingShown />

  return (
    <>
      <div className="view-bar results-bar">
        <Segments
          label="View"
          options={views}
          value={view?.value ?? ''}
          onChange={(value) => location.assign(linkWith({ ...queryOf(), view: value }))}
        />
        {view && own.includes(view) && ViewControls && glance ? (
          <ViewControls {...{ ...glance, ...rest, studies }} />
        ) : (
          view !== MEASURES && <Filters {...results} />
        )}
      </div>
      {studies.map((study) => (
        <StudyFault key={study.study} study={study} />
      ))}
      <PackageOffers runs={runs} />
      {!view?.hasNotes && <ScoreWarnings runs={runs} study={studies[0]} />}
      <FigureNotes value={[...(glance?.notes ?? []), ...lossNotes(runs)]}>
        <MarkLinks value={links}>{body}</MarkLinks>
      </FigureNotes>
    </>
  )
}
