import { ChartLine, ChevronDown, Plus, SearchX, Share } from 'lucide-react'
import { useEffect, type ReactNode } from 'react'
import type { Choice } from '../../stats/contrast.ts'
import { uiOf } from '../../ui/benchmarks.ts'
import { Button } from '../../ui/button.tsx'
import { api } from '../../ui/host/index.ts'
import { BlindScreen } from '../../ui/measures/blind.tsx'
import { Menu } from '../../ui/menu.tsx'
import { useResults } from '../../ui/results/filters.tsx'
import { Views } from '../../ui/results/views.tsx'
import { amend, go, linkTo, useChoice, useRoute } from '../../ui/route.ts'
import { Empty, Loaded, Screen } from '../../ui/screen.tsx'
import { Select } from '../../ui/select.tsx'
import { PauseOrResume, SampleButton, StudyProgress } from '../../ui/study/study-progress.tsx'
import { useStudies } from '../../ui/study/use-studies.ts'
import { save } from '../../ui/toasts.tsx'
import type { StudyRow } from '../../workbench/studies.ts'
import { StudyMenu } from './study-menu.tsx'

/** The studies that the address names, whatever their benchmark. */
export function ResultsScreen(): ReactNode {
  const wanted = useRoute((route) => route.query).getAll('study')
  const [labelled] = useChoice('label')
  const loaded = useStudies()
  // Asked for beside the list of studies, not after it.
  const where = useResults(wanted).data?.where
  const all = loaded.data ?? []
  const latest = wanted.length === 0 && loaded.isFetchedAfterMount ? all[0]?.study : undefined
  useEffect(() => {
    if (latest) amend({ study: latest })
  }, [latest])

  const studies = wanted.flatMap((id) => all.find(({ study }) => study === id) ?? [])
  const [first] = studies
  if (!first || studies.length < wanted.length) {
    return (
      <Screen title="Results">
        <Loaded query={loaded}>
          {() =>
            wanted.length > 0 ? (
              <NoSuchStudy key={wanted.join()} rest={studies.map(({ study }) => study)} />
            ) : (
              all.length === 0 && <NoStudy />
            )
          }
        </Loaded>
      </Screen>
    )
  }
  if (labelled) return <BlindScreen key={labelled} study={first.study} column={labelled} />
  const watched = studies.find(({ status }) => status !== 'done') ?? first
  const controls = (
    <>
      <StudyPicker all={all} chosen={studies} />
      <StudyProgress study={watched} />
      <PauseOrResume study={watched} />
      <ExportMenu studies={studies} where={where} />
      <StudyMenu study={first} />
    </>
  )
  return (
    <Screen title="Results" controls={controls}>
      <Views key={wanted.join()} studies={studies} />
    </Screen>
  )
}

function NoStudy(): ReactNode {
  return (
    <Empty icon={ChartLine} title="No results yet">
      <p>A study's charts appear here, and fill in while it runs.</p>
      <SampleButton look="primary" />
    </Empty>
  )
}

/** It looks again first: a study that has just started is not in the list that was loaded before. */
function NoSuchStudy({ rest }: { rest: string[] }): ReactNode {
  const loaded = useStudies()
  return (
    <Loaded query={loaded} waits={!loaded.isFetchedAfterMount}>
      {() => (
        <Empty icon={SearchX} title="No such study">
          <p>It was deleted, or it belongs to another workspace.</p>
          <a
            className="button"
            href={rest.length > 0 ? linkTo('results', { study: rest }) : linkTo('studies')}
          >
            {rest.length > 0 ? 'Show the others without it' : 'All studies'}
          </a>
        </Empty>
      )}
    </Loaded>
  )
}

/** One study, and where its benchmark `combines` them, any others to draw with it. */
function StudyPicker({ all, chosen }: { all: StudyRow[]; chosen: StudyRow[] }): ReactNode {
  const { combines } = uiOf(chosen[0]!.benchmark)
  const [first, ...others] = chosen.map(({ study }) => study)
  const labelOf = ({ study, name, createdAt }: StudyRow): string =>
    all.some((other) => other.name === name && other.study !== study)
      ? `${name} (${new Date(createdAt).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'medium' })})`
      : name
  const toggle = (id: string): void =>
    amend({
      study: [first!, ...(others.includes(id) ? others.filter((other) => other !== id) : [...others, id])],
    })
  const items = all
    .filter(({ study, benchmark }) => study !== first && benchmark === chosen[0]!.benchmark)
    .map((row) => ({
      label: labelOf(row),
      checked: others.includes(row.study),
      action: () => toggle(row.study),
    }))
  return (
    <>
      <Select
        label="Study"
        value={first!}
        options={all.map((row) => ({ value: row.study, label: labelOf(row) }))}
        onChange={(study) => go('results', { study })}
      />
      {combines && items.length > 0 && (
        <Menu items={items}>
          <Button icon={others.length > 0 ? ChevronDown : Plus}>
            {others.length > 0 ? `With ${others.length} more` : 'Add a study'}
          </Button>
        </Menu>
      )}
    </>
  )
}

const TEXTS = [
  { label: 'Report (HTML)', format: 'html', extension: 'html' },
  { label: 'Runs (CSV)', format: 'csv', extension: 'csv' },
  { label: 'Tables (LaTeX)', format: 'latex', extension: 'tex' },
  { label: 'Tables (Markdown)', format: 'md', extension: 'md' },
] as const

const stemOf = ({ name }: StudyRow): string =>
  name
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.join('-')
    .slice(0, 60) ?? 'study'

/** The reports follow `where`, and say so. The ZIP and the bundle hold every run. */
function ExportMenu({ studies, where }: { studies: StudyRow[]; where?: Choice[] }): ReactNode {
  const input = { studies: studies.map(({ study }) => study), where }
  const stem = stemOf(studies[0]!)
  const items = [
    ...TEXTS.map(({ label, format, extension }) => ({
      label,
      action: async () => save(`${stem}.${extension}`, await api.compare.text.query({ ...input, format })),
    })),
    ...studies.flatMap((row) => {
      const [of, study] = [studies.length > 1 ? ` of ${row.name}` : '', { study: row.study }]
      return [
        {
          label: `Trials and the research script's files${of} (ZIP)`,
          action: async () => save(`${stemOf(row)}.zip`, { ticket: await api.compare.archive.mutate(study) }),
        },
        {
          label: `Bundle${of}, for another Rulelab (DB)`,
          action: async () => save(`${stemOf(row)}.db`, { ticket: await api.compare.bundle.mutate(study) }),
        },
      ]
    }),
  ]
  return (
    <Menu items={items}>
      <Button icon={Share}>Export</Button>
    </Menu>
  )
}
