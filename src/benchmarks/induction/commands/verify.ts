import type { Command } from 'commander'
import { z } from 'zod'
import { inputError, RulelabError, TrialFault } from '../../../base/errors.ts'
import { count, counted } from '../../../figures/format.ts'
import { numeric } from '../../../files/options.ts'
import { parseRows, readRows } from '../../../files/rows.ts'
import { exampleSchema, check } from '../../../files/schema.ts'
import { SandboxPool } from '../../../sandbox/pool.ts'
import { SCORINGS, type Sandbox, type Scoring, type Outcome } from '../../../sandbox/types.ts'
import { scoringOption } from '../../../terminal/flags.ts'
import { onRun } from '../../../terminal/terminal.ts'
import { checkOutcomes, inputsOf } from '../check.ts'
import { definesFunction, extractCode } from '../../../models/code/index.ts'
import { reportCase, type CaseReport } from '../queries/cases.ts'
import { taskOfCases } from '../task.ts'
import { TASKS } from '../types.ts'

const namedSchema = z.object({
  id: z.union([z.string(), z.number()]).nullish(),
  index: z.number().nullish(),
})

const rowSchema = namedSchema
  .extend({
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
  /** Why its row could not be read. */
  error?: string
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

const LONGEST_LINE = 50_000_000
/** Nearly all that a timer can wait. A training loop may pause for long between its batches. */
const WARM_SECONDS = 2_000_000

/** Each as soon as it has ended. `readline` would also end one at U+2028, which a string of JSON may hold. */
async function* linesOf(input: NodeJS.ReadStream): AsyncGenerator<string> {
  let open = ''
  for await (const chunk of input.setEncoding('utf8')) {
    const [first, ...others] = String(chunk).split('\n')
    const lines = [open.length > LONGEST_LINE ? open : open + first, ...others]
    open = lines.pop()!
    yield* lines
  }
  yield open
}

type Refused = Pick<CandidateRow, 'id' | 'index'> & { error: string }

function rowOf(line: string, firstLine: number): CandidateRow | Refused {
  const where = `stdin, line ${firstLine}`
  let data: unknown
  try {
    if (line.length > LONGEST_LINE)
      throw inputError(
        `${where}: the line has more than ${count(LONGEST_LINE)} characters, which is the limit.`,
      )
    const rows = parseRows(line, 'stdin', { firstLine })
    if (rows.length !== 1) throw inputError(`${where}: a line must hold one JSON object.`)
    data = rows[0]!.data
    return check(rowSchema, data, where)
  } catch (error) {
    if (!(error instanceof RulelabError)) throw error
    return { ...namedSchema.safeParse(data).data, error: error.message }
  }
}

/** One for every line that is not blank, since a program waits for its answer. */
async function* pipedRows(): AsyncGenerator<CandidateRow | Refused> {
  let number = 0
  for await (const line of linesOf(process.stdin)) {
    number++
    if (line.trim() !== '') yield rowOf(line.trim(), number)
  }
}

export function addVerifyCommand(program: Command): void {
  const command = program
    .command('verify')
    .description('run Python candidates against their cases in the sandbox')
    .argument(
      '<file>',
      'JSON Lines, or - for stdin: each row has test, and one of response, code or function',
    )
    .addOption(scoringOption())
    .option('--timeout <seconds>', 'for each case (default: 2, or 10 under reference scoring)')
  onRun(command, async (terminal, given, file) => {
    const { scoring, timeout } = check(optionsSchema, given)
    await using cleanUp = new AsyncDisposableStack()
    const sandbox =
      file === '-'
        ? cleanUp.adopt(new SandboxPool({ idleSeconds: WARM_SECONDS }), (own) => own.close())
        : terminal.lab.sandbox
    // A fault comes up again at the first real job.
    sandbox.ready().catch(() => {})

    const tally = { rows: 0, passed: 0, refused: 0, unscored: 0, fault: '' }
    const print = async (result: Verification): Promise<void> => {
      if (result.status === 'pass') tally.passed++
      if (result.error) tally.refused++
      if (result.fault && tally.unscored++ === 0) tally.fault = result.fault
      await new Promise((written) => process.stdout.write(`${JSON.stringify(result)}\n`, written))
    }
    const printing: Promise<void>[] = []
    for await (const row of file === '-' ? pipedRows() : readCandidates(file)) {
      const ordinal = tally.rows++
      const result: Verification | Promise<Verification> =
        'error' in row
          ? {
              id: row.id ?? row.index ?? ordinal,
              status: 'error',
              passed: 0,
              total: 0,
              cases: [],
              error: row.error,
            }
          : verify(row, ordinal, { scoring, timeoutSeconds: timeout }, sandbox)
      const printed = Promise.all([result, printing.at(-1)]).then(([own]) => print(own))
      // A failure must not wait for the next line.
      printed.catch((error: Error) => process.stdin.destroy(file === '-' ? error : undefined))
      if (printing.push(printed) >= LOOK_AHEAD) await printing.shift()
    }
    await printing.at(-1)

    const { rows, passed, refused, unscored, fault } = tally
    terminal.notify(`${count(passed)} of ${counted(rows - refused - unscored, 'candidate')} passed.`)
    if (refused > 0) terminal.notify(`${counted(refused, 'row')} could not be read.`)
    if (unscored > 0)
      throw new TrialFault(`${counted(unscored, 'other is', 'others are')} unscored. ${fault}`)
  })
}
