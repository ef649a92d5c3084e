import { useQuery } from '@tanstack/react-query'
import { useState, type ReactNode } from 'react'
import type { DatasetSummary } from '../engine/contract/dataset-store.ts'
import { counted } from '../figures/format.ts'
import { distinct } from '../figures/series.ts'
import { Dialog } from './dialog.tsx'
import { TextField } from './fields.tsx'
import { api, fileName } from './host/index.ts'
import { Notice } from './notice.tsx'
import { libraryChanged, UNWATCHED } from './query.ts'
import { tell } from './toasts.tsx'

export interface NewFile {
  benchmark: string
  path: string
}

interface AddFilesProps {
  files: NewFile[]
  onAdded(names: string[]): unknown
  onClose(): void
}

export const wordAdded = ({ name, status, rows }: DatasetSummary): string =>
  `${status === 'added' ? 'Added' : 'Replaced'} ${name}, with ${counted(rows, 'item')}.`

/** Asks for the names of some files, and adds each as a dataset. Under a name that is taken, it offers to replace. */
export function AddFilesDialog({ files, onAdded, onClose }: AddFilesProps): ReactNode {
  const { data: proposed } = useQuery({
    ...UNWATCHED,
    queryKey: ['new-files', files],
    queryFn: () =>
      Promise.all(
        files.map(async (file) => ({
          name: await api.library.nameOf.query(file),
          taken: await api.library.added.query(file),
        })),
      ),
  })
  const [typed, setTyped] = useState<Record<number, string>>({})
  if (!proposed) return null

  const rows = files.map((file, i) => {
    const text = typed[i] ?? proposed[i]!.name
    const name = text.trim()
    return {
      ...file,
      text,
      name,
      holder: proposed[i]!.taken.find((one) => one.toLowerCase() === name.toLowerCase()),
    }
  })
  const holders = rows.flatMap(({ holder }) => holder ?? [])
  const action = async (): Promise<void> => {
    if (distinct(rows.map(({ name }) => name.toLowerCase())).length < rows.length)
      throw new Error('Two files have one name. Change one.')
    const saved: DatasetSummary[] = []
    try {
      for (const { benchmark, path, name, holder } of rows)
        saved.push(
          ...(await api.library.add.mutate({ benchmark, path, name, replace: holder !== undefined })),
        )
    } finally {
      await libraryChanged(saved)
    }
    for (const one of saved)
      tell(one.status === 'unchanged' ? `${one.name} holds this already. Nothing changed.` : wordAdded(one))
    await onAdded(saved.map(({ name }) => name))
  }
  const isOne = files.length === 1
  return (
    <Dialog
      title={isOne ? `Add ${fileName(files[0]!.path)}` : `Add ${files.length} datasets`}
      description="Rulelab keeps a copy under this name, which may have letters, digits, dots, hyphens and underscores."
      submit={{
        label: holders.length > 0 ? 'Replace' : 'Add',
        disabled: rows.some(({ name }) => !name),
        action,
      }}
      onClose={onClose}
    >
      {rows.map(({ path, text }, i) => (
        <TextField
          key={path}
          label={isOne ? 'Name' : `Name of ${fileName(path)}`}
          value={text}
          onChange={(name) => setTyped({ ...typed, [i]: name })}
        />
      ))}
      {holders.length > 0 && (
        <Notice tone="warning">
          You already have {holders.map((name) => `“${name}”`).join(' and ')}. The file takes its place, and
          that of any edits made here. Its studies keep their results, and your decisions on replies stay
          wherever the item and its answers do. To keep both, choose another name.
        </Notice>
      )}
    </Dialog>
  )
}
