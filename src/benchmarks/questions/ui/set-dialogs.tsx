import { useState, type ReactNode } from 'react'
import { Dialog } from '../../../ui/dialog.tsx'
import { Checkbox, TextField } from '../../../ui/fields.tsx'
import { libraryChanged } from '../../../ui/query.ts'
import { tell } from '../../../ui/toasts.tsx'
import { api } from './api.ts'

/** For a copy of the set `from`, or else for an empty one. */
export function NameDialog(props: {
  from?: string
  onAdded(name: string): void
  onClose(): void
}): ReactNode {
  const { from, onAdded, onClose } = props
  const [typed, setTyped] = useState(from ? `${from}-copy` : '')
  const name = typed.trim()
  const action = async (): Promise<void> => {
    const { sets } = api.questions
    if (from) await sets.copy.mutate({ from, name })
    else await sets.checkName.query({ name })
    void libraryChanged()
    onAdded(name)
  }
  return (
    <Dialog
      title={from ? `Copy ${from}` : 'New set'}
      description={
        from && 'Each question keeps the kind of its author: a model-written one stays model-written.'
      }
      submit={{ label: from ? 'Copy' : 'Create', disabled: name === '', action }}
      onClose={onClose}
    >
      <TextField
        label="Name"
        hint="Letters, digits, dots, hyphens and underscores."
        value={typed}
        onChange={setTyped}
      />
    </Dialog>
  )
}

export function EasyProblemsDialog({ isHeld, onClose }: { isHeld: boolean; onClose(): void }): ReactNode {
  const [replace, setReplace] = useState(false)
  const action = async (): Promise<void> => {
    await api.questions.sets.addEasyProblems.mutate({ replace })
    void libraryChanged()
    tell('Added easy-problems and easy-problems-open.')
  }
  return (
    <Dialog
      title="Download Easy Problems"
      description="Thirty questions by people, from Williams and Huckle (arXiv 2405.19616), with choices and without. Two files are fetched from their repository on GitHub, which states no licence."
      submit={{ label: 'Download', action }}
      onClose={onClose}
    >
      {isHeld && (
        <Checkbox checked={replace} onChange={setReplace}>
          Replace the sets of these names, and any edits to them
        </Checkbox>
      )}
    </Dialog>
  )
}
