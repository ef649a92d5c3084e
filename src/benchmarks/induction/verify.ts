import { z } from 'zod'
import { TrialFault } from '../../base/errors.ts'
import { readRows } from '../../files/rows.ts'
import { exampleSchema } from '../../files/schema.ts'
import { repr } from '../../python/value.ts'
import type { Sandbox, Scoring } from '../../sandbox/types.ts'
import { checkOutcomes, inputsOf } from './check.ts'
import { definesFunction, extractCode } from './extract/index.ts'
import { taskOfCases } from './task.ts'
import { TASKS, type Checked } from './types.ts'

const rowSchema = z
  .object({
    id: z.union([z.string(), z.number()]).nullish(),
    index: z.number().nullish(),
    task: z.enum(TASKS).optional().catch(undefined),
    response: z.string().nullish(),
    code: z.string().nullish(),
    function: z.string().nullish(),
    test: z.array(exampleSchema).min(1),
  })
  .refine((row) => [row.response, row.code, row.function].some((source) => source !== undefined), {
    error: 'has no candidate. Add one of: response, code, function.',
  })

export type CandidateRow = z.infer<typeof rowSchema>

type CaseStatus = 'pass' | 'wrong' | 'error' | 'timeout' | 'memory'

export interface CaseReport {
  status: CaseStatus
  /** The result, as Python prints it. */
  output?: string
  error?: string
  missingModule?: string
}

export interface Verification {
  id: string | number
  status: CaseStatus | 'no-code' | 'unscored'
  passed: number
  total: number
  cases: CaseReport[]
  /** Why it is unscored. */
  fault?: string
}

export function readCandidates(path: string): CandidateRow[] {
  return readRows(path, rowSchema).map(({ data }) => data)
}

export async function verify(
  row: CandidateRow,
  ordinal: number,
  options: { scoring: Scoring; timeoutSeconds?: number },
  sandbox: Sandbox,
): Promise<Verification> {
  const id = row.id ?? row.index ?? ordinal
  const total = row.test.length
  const source = row.code ?? row.function ?? ''
  const plain = definesFunction(source) ? source : null
  const code = typeof row.response === 'string' ? extractCode(row.response, options.scoring) : plain
  if (code === null) return { id, status: 'no-code', passed: 0, total, cases: [] }

  const outcomes = await sandbox
    .run({ code, inputs: inputsOf(row.test), ...options })
    .catch((error: unknown) => {
      if (error instanceof TrialFault) return error
      throw error
    })
  if (outcomes instanceof TrialFault)
    return { id, status: 'unscored', passed: 0, total, cases: [], fault: outcomes.message }
  const cases = checkOutcomes(outcomes, row.test, row.task ?? taskOfCases(row.test), options.scoring).map(
    reportCase,
  )
  const failing = cases.filter(({ status }) => status !== 'pass')
  return { id, status: failing[0]?.status ?? 'pass', passed: total - failing.length, total, cases }
}

export function reportCase({ outcome, passed }: Checked): CaseReport {
  if (outcome.status === 'ok') return { status: passed ? 'pass' : 'wrong', output: repr(outcome.value) }
  if (outcome.status !== 'error') return { status: outcome.status }
  return { status: 'error', error: outcome.message, missingModule: outcome.missingModule }
}
