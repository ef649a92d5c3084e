import { FolderOpen } from 'lucide-react'
import type { ReactNode } from 'react'
import type { PickOptions } from '../workbench/bridge.ts'
import { Button } from './button.tsx'
import { TextField } from './fields.tsx'
import { host } from './host/index.ts'

interface PathFieldProps extends PickOptions {
  label: string
  hint: string
  value: string
  onChange(path: string): void
}

/** For a file that must stay where it is. A browser's picker gives only a copy, so there the path is typed. */
export function PathField({ extensions, isFolder, ...field }: PathFieldProps): ReactNode {
  const pick = async (): Promise<void> =>
    field.onChange((await host.pickFiles({ extensions, isFolder }))[0] ?? field.value)
  return (
    <>
      <TextField {...field} />
      {host.kind === 'desktop' && (
        <div className="row">
          <Button icon={FolderOpen} action={pick}>
            {isFolder ? 'Choose a folder' : 'Choose a file'}
          </Button>
        </div>
      )}
    </>
  )
}
