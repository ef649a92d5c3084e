import './studies.css'
import { Import } from 'lucide-react'
import { useRef, useState, type ReactNode } from 'react'
import { create } from 'zustand'
import { AddFilesDialog, type NewFile } from '../../ui/add-files.tsx'
import { ownerOfScreen, uiOf } from '../../ui/benchmarks.ts'
import { takeDataset } from '../../ui/form/draft.ts'
import { api, fileName, host } from '../../ui/host/index.ts'
import { go, useRoute } from '../../ui/route.ts'
import { useWindowEvent } from '../../ui/screen.tsx'
import { attempt } from '../../ui/toasts.tsx'
import { MissingFilesDialog, takeStudyFiles } from '../new-study/study-file.tsx'
import { ImportDialogs, useImport } from './import.tsx'

const MOST_DATASETS = 12

/** The datasets that wait for their names. */
const useAdding = create<{ files?: NewFile[] }>(() => ({}))

/** Sends files where they belong: a study file to New study, datasets to be named, and all else to an import. */
async function takeFiles(paths: string[]): Promise<void> {
  if (paths.length === 0 || (await takeStudyFiles(paths))) return
  const open = ownerOfScreen(useRoute.getState().screen)
  const owners = await api.library.ownersOf.query({ paths, open })
  const files = paths.flatMap((path, i) => (owners[i] ? { path, benchmark: owners[i] } : []))
  const isImport = files.length < paths.length
  if (!isImport && files.length > MOST_DATASETS)
    throw new Error(
      `Up to ${MOST_DATASETS} datasets are added at once. If these ${files.length} files are the tasks of one, drop their folder.`,
    )
  if (isImport && files.length > 0)
    throw new Error(
      `${fileName(files[0]!.path)} is a dataset, and ${fileName(paths[owners.indexOf(null)]!)} is not. Give datasets and results apart.`,
    )
  const screen = files.length === 1 && uiOf(files[0]!.benchmark).datasetScreen
  useImport.setState({ paths: isImport ? paths : undefined, imported: undefined })
  useAdding.setState({ files: isImport || screen ? undefined : files })
  if (screen) go(screen, { add: paths[0] })
}

/** Asks for files, and takes them as it takes dropped ones. */
export async function importPicked(): Promise<void> {
  await takeFiles(await host.pickFiles({ multiple: true }))
}

function NameDatasets(): ReactNode {
  const { files } = useAdding()
  if (!files) return null
  const { benchmark } = files[0]!
  const show = async (names: string[]): Promise<void> => {
    const { datasetScreen } = uiOf(benchmark)
    const own = names.filter((_, i) => files[i]!.benchmark === benchmark)
    if (!datasetScreen) await takeDataset(benchmark, own)
    go(datasetScreen ?? 'new-study')
  }
  const close = (): void => useAdding.setState({ files: undefined })
  return <AddFilesDialog key={JSON.stringify(files)} files={files} onAdded={show} onClose={close} />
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
            <p>
              A dataset of your own, files of replies, workspaces to merge, or a study file with the files
              that it names
            </p>
          </div>
        </div>
      )}
      <ImportDialogs />
      <NameDatasets />
      <MissingFilesDialog />
    </>
  )
}
