import { useQuery } from '@tanstack/react-query'
import { FolderOpen, Plus, Trash2 } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { Button } from '../../../../ui/button.tsx'
import { Dialog } from '../../../../ui/dialog.tsx'
import { TextField } from '../../../../ui/fields.tsx'
import { host } from '../../../../ui/host/index.ts'
import { Notice } from '../../../../ui/notice.tsx'
import { checkWorkspaceVersion, useAction } from '../../../../ui/query.ts'
import { Loaded } from '../../../../ui/screen.tsx'
import { api, trpc } from '../api.ts'

export function PackagesDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [name, setName] = useState('')
  const { isPending: isAdding, error, run } = useAction()
  const packages = useQuery(trpc.packages.list.queryOptions())

  const add = (source: string): void =>
    run(() =>
      api.packages.add
        .mutate({ source })
        .then(() => setName(''))
        .then(checkWorkspaceVersion),
    )
  const pick = async (): Promise<void> => {
    const [path] = await host.pickFiles({ extensions: ['whl'] })
    if (path) add(path)
  }

  return (
    <Dialog
      title="Python packages"
      description="What code may import besides the standard library, here and in every study."
      onClose={onClose}
    >
      <Loaded query={packages}>
        {(list) =>
          list.length === 0 ? (
            <p className="muted">
              NumPy could not be fetched when Rulelab was built. Once you are online, add numpy here.
            </p>
          ) : (
            <ul aria-label="Packages">
              {list.map((each) => (
                <li key={each.name} className="row">
                  <span className="grows">
                    {each.name} <span className="muted">{each.version}</span>
                  </span>
                  {each.builtIn ? (
                    <span className="muted">Built in</span>
                  ) : (
                    <Button
                      icon={Trash2}
                      look="quiet"
                      aria-label={`Remove ${each.name}`}
                      action={() => api.packages.remove.mutate({ name: each.name })}
                    />
                  )}
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
      <div className="input-row">
        <TextField
          label="Package"
          placeholder="pyyaml"
          value={name}
          onChange={setName}
          onKeyDown={(event) => {
            if (event.key !== 'Enter') return
            // The form would close the dialog.
            event.preventDefault()
            if (name.trim()) add(name.trim())
          }}
        />
        <Button icon={Plus} disabled={isAdding || !name.trim()} action={() => add(name.trim())}>
          Download and add
        </Button>
        <Button icon={FolderOpen} disabled={isAdding} action={pick}>
          Add a .whl file
        </Button>
      </div>
      {isAdding && <p role="status">Adding it, and trying it in the sandbox…</p>}
      {error && <Notice tone="error">{error}</Notice>}
    </Dialog>
  )
}
