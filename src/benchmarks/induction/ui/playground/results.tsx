import { LoaderCircle } from 'lucide-react'
import type { ReactNode } from 'react'
import { counted } from '../../../../figures/format.ts'
import { Notice } from '../../../../ui/notice.tsx'
import { Fold } from '../../../../ui/transcript/fold.tsx'
import { Part } from '../../../../ui/transcript/transcript.tsx'
import type { CaseView } from '../../queries/cases.ts'
import type { TryOut } from '../../try-out.ts'
import { CaseTable, wordPassed } from '../case-table.tsx'

const RUN_KEYS = navigator.userAgent.includes('Mac') ? '⌘ Enter' : 'Ctrl+Enter'

export function RunStatus(props: { isRunning: boolean; isEdited: boolean; result?: TryOut }): ReactNode {
  const { isRunning, isEdited, result } = props
  const tests = result?.tests ?? []
  const timeouts = tests.filter(({ status }) => status === 'timeout').length
  const isRight = tests.every(({ status }) => status === 'pass' || status === 'ran')
  return (
    <p className="run-status" role="status">
      {isRunning ? (
        <>
          <LoaderCircle className="spin" /> Running…
        </>
      ) : result ? (
        <>
          <strong className={isEdited ? 'muted' : isRight ? 'good' : 'bad'}>
            {result.code === null ? 'No code' : (wordPassed(tests) ?? `${counted(tests.length, 'case')} run`)}
            {timeouts > 0 && `, ${timeouts} timed out`}
          </strong>
          {isEdited && <span className="muted">before your edit</span>}
        </>
      ) : (
        <span className="muted">Press {RUN_KEYS} to run.</span>
      )}
    </p>
  )
}

function wordSeen(seen: CaseView[]): string | undefined {
  const noisy = seen.filter(({ kind }) => kind === 'noise')
  const clean = wordPassed(
    seen.filter(({ kind }) => kind !== 'noise'),
    'clean ones passed',
  )
  const fitted = wordPassed(noisy, 'noisy ones fitted')
  return [clean, fitted].filter(Boolean).join(', ')
}

interface ResultsProps {
  cases: Pick<TryOut, 'tests' | 'seen'>
  /** What was found in a reply, or null where nothing was. */
  extracted?: string | null
}

export function Results({ cases: { tests, seen }, extracted }: ResultsProps): ReactNode {
  return (
    <>
      {extracted === null && (
        <Notice tone="warning">
          This scoring finds no function in the reply, so it would count as wrong. To run the text as it
          stands, read it as Python.
        </Notice>
      )}
      {extracted && <Fold title="Code found in the reply" text={extracted} isOpen />}
      {[tests, seen].some((cases) => cases.filter(({ status }) => status === 'timeout').length > 3) && (
        <Notice>After three timeouts, the remaining cases count as timed out without being run.</Notice>
      )}
      <Part title="Tests">
        <CaseTable label="Tests" cases={tests} />
      </Part>
      {seen.length > 0 && (
        <Part title="Examples" note={wordSeen(seen)}>
          <CaseTable label="Examples" cases={seen} />
        </Part>
      )}
    </>
  )
}
