import { ChevronLeft, ChevronRight } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button } from './button.tsx'

/** Something of which there is a previous and a next. */
export function Stepper(props: { noun: string; onStep(by: number): void; children: ReactNode }): ReactNode {
  const { noun, onStep } = props
  return (
    <div className="stepper">
      <Button icon={ChevronLeft} look="quiet" aria-label={`Previous ${noun}`} onClick={() => onStep(-1)} />
      {props.children}
      <Button icon={ChevronRight} look="quiet" aria-label={`Next ${noun}`} onClick={() => onStep(1)} />
    </div>
  )
}
