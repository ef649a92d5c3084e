import './studies.css'
import { useQuery } from '@tanstack/react-query'
import { Import } from 'lucide-react'
import { useRef, useState, type ReactNode } from 'react'
import { create } from 'zustand'
import type { Imported } from '../../engine/transfer/import.ts'
import { counted } from '../../figures/format.ts'
import { datasetScreens, uiOf } from '../../ui/benchmarks.ts'
import { Dialog } from '../../ui/dialog.tsx'
import { Checkbox, Field, Segments } from '../../ui/fields.tsx'
import { api, fileName, host } from '../../ui/host/index.ts'
import { Notice } from '../../ui/notice.tsx'
import { trpc, UNWATCHED } from '../../ui/query.ts'
import { go, useRoute } from '../../ui/route.ts'
import { useWindowEvent } from '../../ui/screen.tsx'
import { SelectField } from '../../ui/select.tsx'
import { StudyProgress } from '../../ui/study/study-progress.tsx'
import { useStudies } from '../../ui/study/use-studies.ts'
import { attempt } from '../../ui/toasts.tsx'
import { isStudyFile, openStudyFile } from '../new-study/study-file.ts'

const MOST_NAMES = 5
/** No dataset can have this name. */
const NO_DATASET = ' '

const SCORING_HINTS = {
  former:
    'Files that are here already keep their scoring, and new ones beside them get it too. Otherwise it is standard.',
  standard: "Rulelab's own scoring, as for studies that are run here.",
  reference: "The research script's scoring, to reproduce its numbers.",
}

/** The files that wait for a choice of scoring, and what the last import brought. */
const useImport = create<{ paths?: string[]; imported?: Imported }>(() => ({}))

/** The screen that a file belongs on, if it is a dataset. Dropped on such a screen, it goes there to be told its faults. */
async function datasetScreenOf(paths: string[]): Promise<string | undefined> {
  const all = datasetScreens()
  const open = all.find(({ screen }) => screen === useRoute.getState().screen)
  if (paths.length > 1) {
    if (open) throw new Error('These are added one at a time. Give one file, or one folder of tasks.')
    return undefined
  }
  for (const { screen, holds } of open ? [open, ...all] : all) if (await holds(paths[0]!)) return screen
  return open?.screen
}

async function takeFiles(paths: string[]): Promise<void> {
  if (paths.length === 0) return
  if (paths.some(isStudyFile)) {
    if (paths.length > 1)
      throw new Error('A study file opens on its own. Give one YAML file, without other files.')
    return openStudyFile(paths[0])
  }
  const screen = await datasetScreenOf(paths)
  useImport.setState({ paths: screen ? undefined : paths, imported: undefined })
  if (screen) go(screen, { add: paths[0] })
}

/** Asks for files, and imports them. */
export async function importPicked(): Promise<void> {
  await takeFiles(await host.pickFiles({ multiple: true }))
}

function ImportDialogs(): ReactNode {
  const { paths, imported } = useImport()
  if (paths) return <AskScoring key={paths.join()} paths={paths} />
  return imported && <Outcome imported={imported} />
}

function AskScoring({ paths }: { paths: string[] }): ReactNode {
  const [scoring, setScoring] = useState<keyof typeof SCORING_HINTS>('former')
  const [keepMine, setKeepMine] = useState(false)
  const [dataset, setDataset] = useState(NO_DATASET)
  const offered =
    useQuery(trpc.newStudy.datasets.queryOptions({ benchmark: uiOf().name }, UNWATCHED)).data ?? []
  const options = dataset === NO_DATASET ? {} : { dataset }

  const action = async (): Promise<void> => {
    useImport.setState({
      imported: await api.studies.import.mutate({
        paths,
        scoring: scoring === 'former' ? undefined : scoring,
        keepMine,
        options,
      }),
    })
  }
  return (
    <Dialog
      title="Import results"
      description="The replies in these files are scored on this machine. No model is called."
      submit={{ label: 'Import', action }}
      busy={{ label: 'Importing…' }}
      onClose={() => useImport.setState((now) => (now.paths === paths ? { paths: undefined } : {}))}
    >
      <pre className="verbatim">
        {paths.slice(0, MOST_NAMES).map(fileName).join('\n')}
        {paths.length > MOST_NAMES && `\nand ${paths.length - MOST_NAMES} more`}
      </pre>
      <Field label="Scoring" hint={SCORING_HINTS[scoring]}>
        <Segments<keyof typeof SCORING_HINTS>
          label="Scoring"
          value={scoring}
          options={{ former: 'Automatic', standard: 'Standard', reference: 'Reference' }}
          onChange={setScoring}
        />
      </Field>
      <SelectField
        label="Dataset"
        hint="Only for rows of model, item and response, from another program."
        value={dataset}
        options={[{ value: NO_DATASET, label: 'The files say' }, ...offered.map(({ name }) => name)]}
        onChange={setDataset}
      />
      {!paths.every((path) => /\.jsonl?$/i.test(path)) && (
        <Checkbox checked={keepMine} onChange={setKeepMine}>
          Keep this workspace’s replies, where another workspace has others
        </Checkbox>
      )}
    </Dialog>
  )
}

function Outcome({ imported: { studies, replayed, added, notices } }: { imported: Imported }): ReactNode {
  const rows = useStudies().data?.filter(({ study }) => studies.includes(study)) ?? []
  const [first] = rows
  const isEmpty = studies.length === 0
  return (
    <Dialog
      title={
        isEmpty
          ? 'Nothing to import'
          : replayed.length > 0 && added === 0
            ? 'Imported batch results'
            : `Imported ${counted(added, 'new trial')}`
      }
      submit={
        first && {
          label: 'Open the results',
          action: () => go('results', { study: first.study }),
        }
      }
      closeLabel="Close"
      onClose={() => useImport.setState({ imported: undefined })}
    >
      {rows.map((row) => (
        <div key={row.study}>
          <h3>{row.name}</h3>
          <StudyProgress study={row} />
        </div>
      ))}
      {notices.length > 0 && <Notice>{notices.join('\n')}</Notice>}
    </Dialog>
  )
}

function useFileDrag(
  name: `drag${'enter' | 'over' | 'leave'}` | 'drop',
  listener: (event: DragEvent) => void,
): void {
  useWindowEvent(name, (event) => event.dataTransfer?.types.includes('Files') && listener(event))
}

/** Takes the files that are dropped anywhere on the window. */
export function FileDrop(): ReactNode {
  const [isOver, setOver] = useState(false)

  const under = useRef<EventTarget>(null)
  const accept = (event: DragEvent): void => {
    under.current = event.target
    setOver(true)
    event.preventDefault()
  }
  // Whichever of the two came last decides whether the page gets the drop.
  useFileDrag('dragenter', accept)
  useFileDrag('dragover', accept)
  useFileDrag('dragleave', (event) => event.target === under.current && setOver(false))
  useFileDrag('drop', (event) => {
    setOver(false)
    event.preventDefault()
    const paths = host.droppedFiles(event.dataTransfer!)
    void attempt(async () => takeFiles(await paths))
  })

  return (
    <>
      {isOver && (
        // The pointer reports no moves during a drag, so one means that the drag has ended unseen.
        <div className="file-drop" onPointerMove={() => setOver(false)}>
          <div className="empty">
            <Import />
            <h2>Drop to import</h2>
            <p>A dataset of your own, files of replies, workspaces to merge, or a study file in YAML</p>
          </div>
        </div>
      )}
      <ImportDialogs />
    </>
  )
}
