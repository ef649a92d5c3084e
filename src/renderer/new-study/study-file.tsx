import { FolderOpen } from 'lucide-react'
import type { ReactNode } from 'react'
import { create } from 'zustand'
import type { UploadedStudy } from '../../engine/plan/uploaded-study.ts'
import type { Spec } from '../../ui/benchmarks.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { openDraft, textOf } from '../../ui/form/draft.ts'
import { api, fileName, host } from '../../ui/host/index.ts'
import { tell } from '../../ui/toasts.tsx'

const isStudyFile = (path: string): boolean => /\.ya?ml$/i.test(path)

/** In a browser: a study file that waits for the files that it names. */
const useWaiting = create<{ study?: UploadedStudy & { path: string; beside: string[] } }>(() => ({}))

async function openStudyFile(path: string, beside: string[]): Promise<void> {
  if (host.kind === 'desktop') return openDraft(await api.newStudy.fromFile.query({ path }))
  const study = await api.newStudy.fromUpload.query({ path, beside })
  useWaiting.setState({ study: study.missing.length > 0 ? { ...study, path, beside } : undefined })
  if (study.missing.length === 0) openDraft(study.spec)
}

/** Opens the study file among these in New study, or gives them to the one that waits. False if there is neither. */
export async function takeStudyFiles(paths: string[]): Promise<boolean> {
  const [path, another] = paths.filter(isStudyFile)
  if (another) throw new Error('One study file opens at a time. Give one YAML file.')
  const { study } = useWaiting.getState()
  if (path) await openStudyFile(path, paths)
  else if (study) await openStudyFile(study.path, [...study.beside, ...paths])
  return Boolean(path ?? study)
}

export async function pickStudyFile(): Promise<void> {
  const [path] = await host.pickFiles({ extensions: ['yaml', 'yml'] })
  if (path) await openStudyFile(path, [])
}

export function MissingFilesDialog(): ReactNode {
  const { study } = useWaiting()
  if (!study) return null
  const pick = async (): Promise<void> =>
    openStudyFile(study.path, [...study.beside, ...(await host.pickFiles({ multiple: true }))])
  return (
    <Dialog
      title={`${fileName(study.path)} names other files`}
      description="A browser cannot look beside it for them. Choose them, or drop them or their folders on this window. Rulelab keeps a copy of each."
      extra={
        <Button icon={FolderOpen} look="primary" action={pick}>
          Choose files
        </Button>
      }
      submit={{ label: 'Open without them', look: 'quiet', action: () => openDraft(study.spec) }}
      onClose={() => useWaiting.setState({ study: undefined })}
    >
      <pre className="verbatim">{study.missing.join('\n')}</pre>
    </Dialog>
  )
}

export async function saveStudyFile(spec: Spec): Promise<void> {
  const words = textOf(spec.name)
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? ['study']
  const isSaved = await host.saveFile(
    `${words.slice(0, 8).join('-')}.yaml`,
    await api.newStudy.fileText.query({ spec }),
  )
  if (isSaved) tell('Saved. "rulelab run FILE" runs the same study.')
}
