import './case-table.css'
import { Check, X } from 'lucide-react'
import { Fragment, type ReactNode } from 'react'
import { NONE } from '../../../figures/format.ts'
import { Table } from '../../../ui/table.tsx'
import { Fold } from '../../../ui/transcript/transcript.tsx'
import type { CaseView } from '../queries/cases.ts'
import { ValueView } from './value-view.tsx'

const LIMITS: Record<string, string> = { timeout: 'Timed out', memory: 'Out of memory' }

export function wordPassed(cases: CaseView[], passed = 'passed'): string | undefined {
  const judged = cases.filter(({ status, expected }) => status && expected !== undefined)
  if (judged.length === 0) return undefined
  return `${judged.filter(({ status }) => status === 'pass').length} of ${judged.length} ${passed}`
}

/** Examples or tests, with what the code gave where it has been run. */
export function CaseTable({ label, cases }: { label: string; cases: CaseView[] }): ReactNode {
  const hasRun = cases.some(({ status }) => status)
  const hasKinds = cases.some(({ kind }) => kind)
  const hasTraces = cases.some(({ trace }) => trace)
  const firstTraceback = cases.findIndex(({ trace }) => trace?.traceback)
  const columns = [
    { label: hasRun ? 'Result' : 'Position', isHidden: true, className: 'case-mark' },
    'Input',
    hasKinds ? 'Output' : 'Expected',
    hasRun && 'Actual',
    hasKinds && { label: 'Kind', isHidden: true, className: 'case-kind' },
    hasTraces && { label: 'Time', className: 'case-time numeric' },
  ]
  return (
    <Table className="cases" aria-label={label} columns={columns}>
      {cases.map((one, i) => (
        <Fragment key={i}>
          <tr className={one.kind}>
            <td className="case-mark muted">
              <Mark {...one} position={i} />
            </td>
            <td className="value">
              <ValueView text={one.input} />
            </td>
            <td className="value">
              <ValueView text={one.expected ?? NONE} against={one.right} />
            </td>
            {hasRun && (
              <td className={isMiss(one) ? 'value bad' : 'value'}>
                <ValueView text={one.got ?? LIMITS[one.status!]} against={one.expected} />
              </td>
            )}
            {hasKinds && (
              <td className="case-kind">
                {one.kind === 'noise' && <span className="badge warn">Noise</span>}
                {one.kind === 'lie' && (
                  <span className="badge warn" title={`The rule gives ${one.right}`}>
                    Lie
                  </span>
                )}
                {one.kind === 'placebo' && <span className="badge">Placebo</span>}
                {one.kind === 'ood' && (
                  <span className="badge" title="Out of distribution">
                    OOD
                  </span>
                )}
              </td>
            )}
            {hasTraces && <td className="numeric muted">{wordTime(one.trace?.milliseconds ?? 0)}</td>}
          </tr>
          {(one.trace?.printed || one.trace?.traceback) && (
            <tr className="case-trace">
              <td />
              <td colSpan={hasKinds ? 5 : 4}>
                <Fold title="Printed" text={one.trace.printed || undefined} isOpen={!hasKinds} />
                <Fold
                  title="Traceback"
                  text={one.trace.traceback || undefined}
                  isOpen={!hasKinds && i === firstTraceback}
                />
              </td>
            </tr>
          )}
        </Fragment>
      ))}
    </Table>
  )
}

/** To differ from a noisy output is what a right rule does. */
const isMiss = ({ status, kind }: CaseView): boolean =>
  status === 'wrong' ? kind !== 'noise' : status !== 'pass' && status !== 'ran'

const wordTime = (ms: number): string =>
  ms < 1 ? '<1 ms' : ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`

function Mark({ position, ...one }: CaseView & { position: number }): ReactNode {
  if (!one.status || one.status === 'ran') return position
  if (isMiss(one)) return <X className="bad" role="img" aria-label="Not passed" />
  if (one.kind !== 'noise') return <Check className="good" role="img" aria-label="Passed" />
  const isFitted = one.status === 'pass'
  const name = isFitted ? 'Fits the noise' : 'Ignores the noise'
  return (
    <span role="img" aria-label={name} title={name} className={isFitted ? 'bad' : ''}>
      {isFitted ? '=' : '≠'}
    </span>
  )
}
