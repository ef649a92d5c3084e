import { repr, type Value } from '../../../python/value.ts'
import type { Outcome } from '../../../sandbox/types.ts'
import type { Shown, Checked } from '../types.ts'

const MAX_CHARACTERS = 4000

/** An example or a test. One's own case may have no expected output. */
export interface Case {
  input: Value
  output?: Value
  /** For a noisy example, the right output, where the item has it. */
  right?: Value
  kind?: Shown['kind'] | 'lie'
}

export interface CaseReport {
  status: 'pass' | 'wrong' | 'error' | 'timeout' | 'memory'
  /** The result, as Python prints it. */
  output?: string
  error?: string
  missingModule?: string
}

export function reportCase({ outcome, passed }: Checked): CaseReport {
  if (outcome.status === 'ok') return { status: passed ? 'pass' : 'wrong', output: repr(outcome.value) }
  if (outcome.status !== 'error') return { status: outcome.status }
  return { status: 'error', error: outcome.message, missingModule: outcome.missingModule }
}

/** A case as people read it, with values as Python prints them. */
export interface CaseView {
  input: string
  expected?: string
  right?: string
  kind?: Case['kind']
  /** Left out where nothing was run. It is `ran` where there was no output to expect. */
  status?: CaseReport['status'] | 'ran'
  /** The result, or the error's last line. */
  got?: string
  trace?: Outcome['trace']
}

function clipped(text: string | undefined): string | undefined {
  if (text === undefined || text.length <= MAX_CHARACTERS) return text
  return `${text.slice(0, MAX_CHARACTERS)}… (${text.length - MAX_CHARACTERS} more characters)`
}

const worded = (value?: Value): string | undefined => (value === undefined ? undefined : repr(value))

export function viewCases(cases: Case[], checked: Checked[] = []): CaseView[] {
  return cases.map(({ input, output, right, kind }, i) => {
    const view = { input: repr(input), expected: worded(output), right: worded(right), kind }
    const result = checked[i]
    if (!result) return view
    const report = reportCase(result)
    return {
      ...view,
      status: output === undefined && result.outcome.status === 'ok' ? 'ran' : report.status,
      got: clipped(report.output ?? report.error),
      trace: result.outcome.trace,
    }
  })
}
