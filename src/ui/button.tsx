import { ChevronLeft, ChevronRight, LoaderCircle, type LucideIcon } from 'lucide-react'
import type { ComponentProps, ReactNode } from 'react'
import { useAction } from './query.ts'
import { linkTo } from './route.ts'
import { attempt } from './toasts.tsx'

interface ButtonProps extends ComponentProps<'button'> {
  icon?: LucideIcon
  look?: 'primary' | 'quiet' | 'danger'
  /** Runs on a click. The button is busy until it settles, and a failure is shown to the user. */
  action?: () => unknown
}

export function Button({ icon: Icon, look, action, children, ...rest }: ButtonProps): ReactNode {
  const { isPending, run } = useAction()
  return (
    <button
      type="button"
      className={['button', look, children === undefined && 'icon'].filter(Boolean).join(' ')}
      title={rest['aria-label']}
      aria-busy={isPending}
      onClick={action && (() => run(() => attempt(action)))}
      {...rest}
    >
      {Icon && (isPending ? <LoaderCircle className="spin" /> : <Icon />)}
      {children}
    </button>
  )
}

/** Leads to New study, with a model or a dataset chosen. */
export function UseInStudy({
  look = 'button',
  ...chosen
}: {
  look?: string
  model?: string
  dataset?: string
}): ReactNode {
  return (
    <a className={look} href={linkTo('new-study', chosen)}>
      Use in a study
    </a>
  )
}

/** Something of which there is a previous and a next. */
export function Stepper(props: { noun: string; onStep(by: number): void; children: ReactNode }): ReactNode {
  const { noun, onStep } = props
  return (
    <div className="stepper row">
      <Button icon={ChevronLeft} look="quiet" aria-label={`Previous ${noun}`} onClick={() => onStep(-1)} />
      {props.children}
      <Button icon={ChevronRight} look="quiet" aria-label={`Next ${noun}`} onClick={() => onStep(1)} />
    </div>
  )
}
