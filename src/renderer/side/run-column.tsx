import './run-column.css'
import { ArrowLeftRight, ArrowLeftToLine, Ellipsis, X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { LinedItem, LineUp } from '../../engine/results/line-up.ts'
import { conditionsAmong } from '../../figures/factors.ts'
import { count, itemName, NOT_A_MODEL, percent } from '../../figures/format.ts'
import { Button } from '../../ui/button.tsx'
import { Menu } from '../../ui/menu.tsx'

export const letterOf = (index: number): string => String.fromCodePoint(65 + index)

export const wordItem = ({ label, repeat }: LinedItem, hasRepeats: boolean): string =>
  hasRepeats ? `${itemName(label)} · repeat ${repeat}` : itemName(label)

interface RunColumnProps {
  lineUp: LineUp
  index: number
  onRuns(refs: string[]): void
  onSwap(): void
  children: ReactNode
}

export function RunColumn({ lineUp, index, onRuns, onSwap, children }: RunColumnProps): ReactNode {
  const { runs, peers } = lineUp
  const run = runs[index]!
  const name = `Run ${letterOf(index)}`
  const others = runs.toSpliced(index, 1).map(({ ref }) => ref)
  const facts = [
    run.trials > 0 ? `${percent(run.accuracy)}% right of ${count(run.trials)}` : 'Nothing scored',
    runs.some(({ study }) => study !== run.study) && run.studyName,
  ]
  return (
    <section className="run-column" aria-label={name}>
      <header>
        <span className="run-letter">{letterOf(index)}</span>
        <div className="grows">
          <h2>
            {run.model} {run.baseline && <small>{NOT_A_MODEL}</small>}
          </h2>
          <p>{conditionsAmong([...runs, ...peers])(run)}</p>
          <p className="muted">{facts.filter(Boolean).join(' · ')}</p>
        </div>
        <Menu
          items={[
            { label: 'Swap for another run…', icon: ArrowLeftRight, action: onSwap },
            index > 0 && {
              label: 'Make it run A',
              icon: ArrowLeftToLine,
              action: () => onRuns([run.ref, ...others]),
            },
            others.length > 0 && { label: 'Remove', icon: X, action: () => onRuns(others) },
          ]}
        >
          <Button icon={Ellipsis} look="quiet" aria-label={`Change run ${letterOf(index)}`} />
        </Menu>
      </header>
      {children}
    </section>
  )
}
