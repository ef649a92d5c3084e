import { LoaderCircle } from 'lucide-react'
import { useEffect, useRef, useState, type ReactNode } from 'react'
import { messageOf } from '../../../../base/errors.ts'
import { counted } from '../../../../figures/format.ts'
import { Dialog } from '../../../../ui/dialog.tsx'
import { Checkbox } from '../../../../ui/fields.tsx'
import { tell } from '../../../../ui/toasts.tsx'
import type { DatasetSummary } from '../../datasets/dataset.ts'
import { datasetsChanged } from './queries.ts'

interface SaveDialogProps {
  title: string
  description: string
  verb: string
  disabled?: boolean
  save(replace: boolean): Promise<DatasetSummary[]>
  onClose(): void
  children: ReactNode
}

/** A form that ends in new datasets. Its work goes on, and is reported, if it is closed early. */
export function SaveDialog({
  title,
  description,
  verb,
  disabled,
  children,
  ...events
}: SaveDialogProps): ReactNode {
  const [replace, setReplace] = useState(false)

  const isOpen = useRef(false)
  useEffect(() => {
    isOpen.current = true
    return () => void (isOpen.current = false)
  }, [])

  const action = async (): Promise<void> => {
    try {
      announce(await events.save(replace))
    } catch (error) {
      if (!isOpen.current) tell(messageOf(error), true)
      throw error
    }
  }

  return (
    <Dialog
      title={title}
      description={description}
      submit={{ label: verb, disabled, action }}
      busy={{
        note: (
          <p className="dataset-working muted" role="status">
            <LoaderCircle className="spin" /> Working. This goes on if you close the form.
          </p>
        ),
      }}
      onClose={() => isOpen.current && events.onClose()}
    >
      {children}
      <Checkbox checked={replace} onChange={setReplace}>
        Replace a different dataset of the same name
      </Checkbox>
    </Dialog>
  )
}

export function announce(saved: DatasetSummary[]): void {
  datasetsChanged(saved)
  tell(wordSaved(saved))
}

function wordSaved(saved: DatasetSummary[]): string {
  const changed = saved.filter(({ status }) => status !== 'unchanged')
  const [first] = changed
  if (!first) return 'Those rows are here already. Nothing changed.'
  if (changed.length > 1) return `Added ${counted(changed.length, 'dataset')}.`
  return `${first.status === 'added' ? 'Added' : 'Replaced'} ${first.name}, with ${counted(first.rows, 'row')}.`
}
