import type { Command } from 'commander'
import { z } from 'zod'
import { TrialFault } from '../../../base/errors.ts'
import { count, counted } from '../../../figures/format.ts'
import { numeric } from '../../../files/options.ts'
import { readRows } from '../../../files/rows.ts'
import { exampleSchema, check } from '../../../files/schema.ts'
import { SCORINGS, type Sandbox, type Scoring, type Outcome } from '../../../sandbox/types.ts'
import { scoringOption } from '../../../terminal/flags.ts'
import { onRun } from '../../../terminal/terminal.ts'
import { checkOutcomes, inputsOf } from '../check.ts'
import { definesFunction, extractCode } from '../../../models/code/index.ts'
import { reportCase, type CaseReport } from '../queries/cases.ts'
import { taskOfCases } from '../task.ts'
import { TASKS } from '../types.ts'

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

type CandidateRow = z.infer<typeof rowSchema>

export interface Verification {
  id: string | number
  status: CaseReport['status'] | 'no-code' | 'unscored'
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

  let outcomes: Outcome[]
  try {
    outcomes = await sandbox.run({ code, inputs: inputsOf(row.test), ...options })
  } catch (error) {
    if (!(error instanceof TrialFault)) throw error
    return { id, status: 'unscored', passed: 0, total, cases: [], fault: error.message }
  }
  const task = row.task ?? taskOfCases(row.test)
  const cases = checkOutcomes(outcomes, row.test, task, options.scoring).map(reportCase)
  const failing = cases.filter(({ status }) => status !== 'pass')
  return { id, status: failing[0]?.status ?? 'pass', passed: total - failing.length, total, cases }
}

const optionsSchema = z.object({
  scoring: z.enum(SCORINGS).default('standard'),
  timeout: numeric(z.number().min(0.01).max(3600)).optional(),
})

/** Rows sent ahead of the one that is printed next, so that one slow candidate idles no other worker. */
const LOOK_AHEAD = 256

export function addVerifyCommand(program: Command): void {
  const command = program
    .command('verify')
    .description('run Python candidates against their cases in the sandbox')
    .argument('<file>', 'JSON Lines: each row has test, and one of response, code or function')
    .addOption(scoringOption())
    .option('--timeout <seconds>', 'for each case (default: 2, or 10 under reference scoring)')
  onRun(command, async (terminal, given, file) => {
    const { scoring, timeout } = check(optionsSchema, given)
    terminal.startSandbox()
    const rows = readCandidates(file)
    const queue: Promise<Verification>[] = []
    let passed = 0
    const faults: string[] = []
    const printNext = async (): Promise<void> => {
      const result = await queue.shift()!
      if (result.status === 'pass') passed++
      if (result.fault) faults.push(result.fault)
      process.stdout.write(`${JSON.stringify(result)}\n`)
    }
    for (const [ordinal, row] of rows.entries()) {
      const result = verify(row, ordinal, { scoring, timeoutSeconds: timeout }, terminal.lab.sandbox)
      // A failure is reported in its turn, by printNext.
      result.catch(() => {})
      if (queue.push(result) >= LOOK_AHEAD) await printNext()
    }
    while (queue.length > 0) await printNext()
    terminal.notify(`${count(passed)} of ${counted(rows.length - faults.length, 'candidate')} passed.`)
    if (faults.length > 0)
      throw new TrialFault(`${counted(faults.length, 'other is', 'others are')} unscored. ${faults[0]}`)
  })
}
