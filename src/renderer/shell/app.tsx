import { useQuery } from '@tanstack/react-query'
import { ChartLine, Columns2, Cpu, FileCode, FlaskConical, Plus, SearchX } from 'lucide-react'
import { useEffect, useEffectEvent, type ReactNode } from 'react'
import { count } from '../../figures/format.ts'
import { wordCorrections } from '../../figures/warnings.ts'
import { benchmarkScreens, type ScreenEntry } from '../../ui/benchmarks.ts'
import { Button } from '../../ui/button.tsx'
import { api, host } from '../../ui/host/index.ts'
import { Notice } from '../../ui/notice.tsx'
import { usePlaceOf } from '../../ui/places.ts'
import { trpc, useError, workspaceVersion } from '../../ui/query.ts'
import { linkTo, useRoute } from '../../ui/route.ts'
import { Empty } from '../../ui/screen.tsx'
import { attempt, Toasts } from '../../ui/toasts.tsx'
import { SHARED_SCREENS, type MenuCommand } from '../../workbench/bridge.ts'
import type { RescoringState } from '../../workbench/rescorer.ts'
import { MethodsScreen } from '../methods/methods-screen.tsx'
import { ModelsScreen } from '../models/models-screen.tsx'
import { NewStudyScreen } from '../new-study/new-study-screen.tsx'
import { pickStudyFile } from '../new-study/study-file.tsx'
import { SideScreen } from '../side/side-screen.tsx'
import { FileDrop, importPicked } from '../studies/file-drop.tsx'
import { ResultsScreen } from '../studies/results-screen.tsx'
import { ResumeDialog } from '../studies/resume-dialog.tsx'
import { StudiesScreen } from '../studies/studies-screen.tsx'
import { Sidebar } from './sidebar.tsx'
import { showWorkspaces, WorkspaceDialogs } from './workspaces.tsx'

const SCREENS: ScreenEntry[] = [
  { name: 'studies', ...SHARED_SCREENS.studies, icon: FlaskConical, Screen: StudiesScreen },
  { name: 'new-study', label: 'New study', place: 1, icon: Plus, Screen: NewStudyScreen },
  { name: 'results', ...SHARED_SCREENS.results, icon: ChartLine, Screen: ResultsScreen },
  { name: 'side', ...SHARED_SCREENS.side, icon: Columns2, Screen: SideScreen },
  { name: 'methods', ...SHARED_SCREENS.methods, icon: FileCode, Screen: MethodsScreen },
  { name: 'models', ...SHARED_SCREENS.models, icon: Cpu, Screen: ModelsScreen },
]

/** The menu's commands that do not name a screen. */
const ACTIONS: Partial<Record<MenuCommand, () => unknown>> = {
  import: importPicked,
  'open-study': pickStudyFile,
  workspaces: () => showWorkspaces('list'),
  'new-workspace': () => showWorkspaces('new'),
  back: () => history.back(),
}

export function App(): ReactNode {
  const name = useRoute((route) => route.screen)
  const version = useQuery(workspaceVersion)
  const fault = useError(version)
  const { workspace = '', rescoring, fileNotices } = version.data ?? {}
  const screens = [...SCREENS, ...benchmarkScreens()].toSorted((a, b) => a.place - b.place)
  const current = screens.find((screen) => screen.name === (name || 'studies'))
  const placeOf = usePlaceOf(workspace)
  // From inside a dataset or a set, its own entry leads to the list.
  const linkOf = (screen: string): string =>
    screen === name && current?.group === 'Library' ? linkTo(screen) : placeOf(screen)

  const obey = useEffectEvent(
    (command: MenuCommand) => void attempt(ACTIONS[command] ?? (() => location.assign(linkOf(command)))),
  )
  useEffect(() => host.onCommand(obey), [])

  return (
    <div className="app">
      <Sidebar screens={screens} current={current} workspace={workspace} linkOf={linkOf} />
      <main className="stack">
        {fault && <Notice tone="error">{fault}</Notice>}
        <FileNotices notices={fileNotices} />
        <Corrections {...rescoring} />
        {current ? (
          <current.Screen />
        ) : (
          <Empty icon={SearchX} title="No such screen">
            <p>The sidebar lists those that there are.</p>
          </Empty>
        )}
        <Toasts />
      </main>
      <FileDrop />
      <ResumeDialog />
      <WorkspaceDialogs />
    </div>
  )
}

/** Above every screen: what became of an older workspace, and the encodings that were guessed for files. */
function FileNotices({ notices = [] }: { notices?: string[] }): ReactNode {
  const dismiss = <Button action={() => api.dismissFileNotices.mutate()}>Dismiss</Button>
  return (
    notices.length > 0 && (
      <Notice tone="warning" action={dismiss}>
        {notices.join(' ')}
      </Notice>
    )
  )
}

/** Above every screen: that stored answers are being scored again, and then how many verdicts moved. */
function Corrections({ progress, fault }: RescoringState): ReactNode {
  if (fault) {
    return (
      <Notice tone="error" action={<Button action={() => api.corrections.retry.mutate()}>Try again</Button>}>
        Some scores are outdated, and could not be worked out again. {fault}
      </Notice>
    )
  }
  if (!progress) return <Moved />
  return (
    <Notice tone="warning">
      The scoring code or its packages have changed. Scoring the stored answers again, at no cost:{' '}
      {count(progress.done)} of {count(progress.total)}. Until then, scores may still move.
    </Notice>
  )
}

function Moved(): ReactNode {
  const { data = [] } = useQuery(trpc.corrections.unseen.queryOptions())
  if (data.length === 0) return null
  return (
    <Notice action={<Button action={() => api.corrections.dismiss.mutate()}>Dismiss</Button>}>
      {wordCorrections(data)}
    </Notice>
  )
}
