import { useQuery } from '@tanstack/react-query'
import { FolderOpen, Trash2 } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { AddFilesDialog } from '../add-files.tsx'
import type { Spec } from '../benchmarks.ts'
import { Button } from '../button.tsx'
import { Dialog } from '../dialog.tsx'
import { Choices } from '../fields.tsx'
import { api, fileName, host } from '../host/index.ts'
import { Menu } from '../menu.tsx'
import { libraryChanged, trpc, UNWATCHED } from '../query.ts'
import { change, namesIn, textOf } from './draft.ts'

export const pathsIn = (spec: Spec): string[] => [spec.data_path ?? []].flat().map(textOf)

interface FileChoicesProps {
  spec: Spec
  /** What the files hold. */
  of: string
  /** With it, a button adds files as named datasets. */
  onAdded?: (names: string[]) => void
  /** For a benchmark that has no screen of its datasets. */
  isRemovable?: boolean
}

/** The files that a draft names by their paths, as a study file or a duplicate may. */
export function FileChoices({ spec, of, onAdded, isRemovable }: FileChoicesProps): ReactNode {
  const benchmark = textOf(spec.benchmark)
  const paths = pathsIn(spec)
  const [picked, setPicked] = useState<string[]>([])
  if (paths.length === 0 && !onAdded) return null
  return (
    <div className="open-choices">
      {paths.length > 0 && (
        <Choices
          label={`Files of ${of}`}
          options={paths.map((path) => ({ value: path, label: fileName(path), title: path }))}
          value={paths}
          onChange={(data_path) => change({ data_path })}
        />
      )}
      {onAdded && (
        <Button icon={FolderOpen} action={async () => setPicked(await host.pickFiles({ multiple: true }))}>
          Add a file of {of}
        </Button>
      )}
      {isRemovable && <Remove spec={spec} />}
      {onAdded && picked.length > 0 && (
        <AddFilesDialog
          files={picked.map((path) => ({ benchmark, path }))}
          onAdded={onAdded}
          onClose={() => setPicked([])}
        />
      )}
    </div>
  )
}

function Remove({ spec }: { spec: Spec }): ReactNode {
  const benchmark = textOf(spec.benchmark)
  const added = useQuery(trpc.library.added.queryOptions({ benchmark }, UNWATCHED)).data ?? []
  const [doomed, setDoomed] = useState<string>()
  const remove = async (name: string): Promise<void> => {
    await api.library.remove.mutate({ benchmark, name })
    const field = await api.library.option.query({ benchmark })
    change({ [field]: namesIn(spec[field]).filter((one) => one !== name) })
    await libraryChanged()
  }
  return (
    <>
      {added.length > 0 && (
        <Menu items={added.map((name) => ({ label: name, action: () => setDoomed(name) }))}>
          <Button icon={Trash2} look="quiet">
            Remove
          </Button>
        </Menu>
      )}
      {doomed && (
        <Dialog
          title={`Remove ${doomed}?`}
          description="Rulelab's copy is deleted. Results stay, since a workspace has its own copy of the items."
          submit={{ label: 'Remove', look: 'danger', action: () => remove(doomed) }}
          onClose={() => setDoomed(undefined)}
        />
      )}
    </>
  )
}
