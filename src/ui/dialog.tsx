import { Trash2 } from 'lucide-react'
import { Dialog as Radix } from 'radix-ui'
import { useState, type ComponentProps, type ReactNode } from 'react'
import { Button } from './button.tsx'
import { Notice } from './notice.tsx'
import { checkWorkspaceVersion, useAction } from './query.ts'

interface DialogProps {
  title: string
  description?: string
  /** The main button. The dialog closes when its action succeeds, and shows the error when it fails. */
  submit?: { label: string; look?: 'primary' | 'danger' | 'quiet'; disabled?: boolean; action(): unknown }
  /** What the main button says, and what stands above it, while its action runs. */
  busy?: { label?: string; note?: ReactNode }
  /** More buttons, at the left of the foot. */
  extra?: ReactNode
  /** For a dialog whose work is done, where there is nothing to cancel. */
  closeLabel?: string
  onClose(): void
  children?: ReactNode
}

/** A modal form. It is open for as long as it is rendered. */
export function Dialog(props: DialogProps): ReactNode {
  const { title, description, submit, busy, extra, closeLabel, onClose, children } = props
  const { isPending, error, run } = useAction()
  const [opener] = useState(document.activeElement)
  const send = async (): Promise<void> => {
    await submit?.action()
    await checkWorkspaceVersion()
    onClose()
  }
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="overlay" />
        <Radix.Content
          className="dialog"
          {...(description === undefined && { 'aria-describedby': undefined })}
          onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
        >
          <form
            onSubmit={(event) => {
              event.preventDefault()
              run(send)
            }}
          >
            <Radix.Title>{title}</Radix.Title>
            {description && <Radix.Description className="muted">{description}</Radix.Description>}
            {children}
            {isPending && busy?.note}
            {error && <Notice tone="error">{error}</Notice>}
            <footer className="row">
              <div className="row grows">{extra}</div>
              <Button onClick={onClose}>{closeLabel ?? (submit ? 'Cancel' : 'Close')}</Button>
              {submit && (
                <Button
                  type="submit"
                  look={submit.look ?? 'primary'}
                  disabled={submit.disabled}
                  aria-busy={isPending}
                >
                  {(isPending && busy?.label) || submit.label}
                </Button>
              )}
            </footer>
          </form>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  )
}

interface ConfirmProps extends ComponentProps<typeof Button> {
  question: string
  description: string
  verb: string
  action(): unknown
}

/** A quiet button whose action cannot be undone, and so asks first. */
export function ConfirmButton({ question, description, verb, action, ...button }: ConfirmProps): ReactNode {
  const [isAsking, setAsking] = useState(false)
  const submit = { label: verb, look: 'danger', action } as const
  return (
    <>
      <Button icon={Trash2} look="quiet" {...button} onClick={() => setAsking(true)} />
      {isAsking && (
        <Dialog title={question} description={description} submit={submit} onClose={() => setAsking(false)} />
      )}
    </>
  )
}
