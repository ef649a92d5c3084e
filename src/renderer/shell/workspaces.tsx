import { useQuery } from '@tanstack/react-query'
import { FolderOpen, Plus } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { create } from 'zustand'
import { counted } from '../../figures/format.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { TextField } from '../../ui/fields.tsx'
import { api, fileName } from '../../ui/host/index.ts'
import { PathField } from '../../ui/path-field.tsx'
import { trpc } from '../../ui/query.ts'
import { Loaded } from '../../ui/screen.tsx'

type Step = 'list' | 'open' | 'new'

const useStep = create<{ step?: Step }>(() => ({}))

export const showWorkspaces = (step?: Step): void => useStep.setState({ step })

const close = (): void => showWorkspaces()

/** The window reloads by itself once it sees that the workspace is another. */
export function WorkspaceDialogs(): ReactNode {
  const { step } = useStep()
  return step === 'list' ? <Recent /> : step === 'open' ? <Open /> : step === 'new' && <New />
}

function Recent(): ReactNode {
  const listed = useQuery(trpc.workspaces.list.queryOptions())
  return (
    <Dialog
      title="Workspaces"
      description="A workspace is one file of studies and paid replies, which it shares with no other. Your models, datasets and methods serve them all."
      extra={
        <>
          <Button icon={Plus} onClick={() => showWorkspaces('new')}>
            New workspace
          </Button>
          <Button icon={FolderOpen} onClick={() => showWorkspaces('open')}>
            Open another
          </Button>
        </>
      }
      onClose={close}
    >
      <Loaded query={listed}>
        {({ recent }) => (
          <ul className="workspaces" aria-label="Recent workspaces">
            {recent.map(({ path, isShown, isUsual, running }) => (
              <li key={path} className="row">
                <div className="grows">
                  <strong>{fileName(path)}</strong>{' '}
                  {isUsual && <span className="badge">The terminal’s default</span>}{' '}
                  {running > 0 && (
                    <span className="badge warn">{counted(running, 'study', 'studies')} running</span>
                  )}
                  <small>{path}</small>
                </div>
                {isShown ? (
                  <span className="badge good">Shown</span>
                ) : (
                  <Button
                    aria-label={`Open ${fileName(path)}`}
                    action={() => api.workspaces.open.mutate({ path }).finally(close)}
                  >
                    Open
                  </Button>
                )}
              </li>
            ))}
          </ul>
        )}
      </Loaded>
      <small>
        A running study goes on when you leave its workspace. In a terminal, name any but the default with{' '}
        <code>--workspace</code>.
      </small>
    </Dialog>
  )
}

function Open(): ReactNode {
  const [path, setPath] = useState('')
  const action = (): Promise<void> => api.workspaces.open.mutate({ path })
  return (
    <Dialog
      title="Open a workspace"
      submit={{ label: 'Open', disabled: !path.trim(), action }}
      onClose={close}
    >
      <PathField
        label="File"
        hint="The full path of a workspace or a bundle, which ends in .db."
        extensions={['db']}
        value={path}
        onChange={setPath}
      />
    </Dialog>
  )
}

function New(): ReactNode {
  const usual = useQuery(trpc.workspaces.list.queryOptions()).data?.folder
  const [name, setName] = useState('')
  const [typed, setFolder] = useState<string>()
  const folder = typed ?? usual ?? ''
  const action = (): Promise<void> => api.workspaces.create.mutate({ folder, name })
  return (
    <Dialog
      title="New workspace"
      description="It starts empty, so a study that you have run elsewhere is paid for again here, unless you import it."
      submit={{ label: 'Create', disabled: !name.trim() || !folder.trim(), action }}
      onClose={close}
    >
      <TextField label="Name" maxLength={80} value={name} onChange={setName} />
      <PathField
        label="Folder"
        hint="Not a synced folder, such as Dropbox or OneDrive, nor a network drive: there it can lose replies."
        isFolder
        value={folder}
        onChange={setFolder}
      />
    </Dialog>
  )
}
