import { z } from 'zod'
import { inputError } from '../../../base/errors.ts'
import { threadTasks } from '../../../engine/lab/threads.ts'
import { valueWritten } from '../../../files/exact-json.ts'
import { indexOutsideStrings } from '../../../python/source.ts'
import type { Value } from '../../../python/value.ts'
import { SCORINGS } from '../../../sandbox/types.ts'
import { createRouter, procedure, trialAddress } from '../../../workbench/trpc.ts'
import type { Workbench } from '../../../workbench/workbench.ts'
import { datasetStore } from '../datasets/catalogue.ts'
import type { Case } from '../queries/cases.ts'
import { trialSheet, type TrialSheet } from '../queries/trial.ts'
import { taskOfCases } from '../task.ts'
import { tryOut, viewSheet, datasetSheet, type Sheet, type SheetView } from '../try-out.ts'

const MAX_CASES = 200
const ARROW = '->'

/** Cases typed one to a line, as `input -> output` or an input alone. A value is JSON or a Python literal. */
function ownSheet(text: string): Sheet {
  const lines = text
    .split('\n')
    .map((line, i) => ({ line: line.trim(), where: `Your cases, line ${i + 1}` }))
    .filter(({ line }) => line !== '' && !line.startsWith('#'))
  if (lines.length === 0) throw inputError('There is no case to run. Type one, such as: [1, 2] -> [2, 1]')
  if (lines.length > MAX_CASES) {
    throw inputError(
      `There are ${lines.length} cases. Keep to ${MAX_CASES}, or use "rulelab verify" on a file.`,
    )
  }

  const tests = lines.map(({ line, where }): Case => {
    const arrow = indexOutsideStrings(line, ARROW)
    const read = (start: number, end?: number): Value => readValue(line.slice(start, end).trim(), where)
    return arrow === -1 ? { input: read(0) } : { input: read(0, arrow), output: read(arrow + ARROW.length) }
  })
  const whole = tests.flatMap(({ input, output }) => (output === undefined ? [] : [{ input, output }]))
  return { label: 'Your cases', notes: {}, task: taskOfCases(whole), tests, seen: [] }
}

function readValue(text: string, where: string): Value {
  if (text === '') throw inputError(`${where}: one side of ${ARROW} is empty. Fill it in, or drop the arrow.`)
  const value = valueWritten(text)
  if (value !== undefined) return value
  throw inputError(`${where}: ${text} is not a Python value. Put text in quotes, and close every bracket.`)
}

threadTasks({ datasetSheet })

const storedSource = z.union([trialAddress, z.object({ dataset: z.string(), row: z.int().min(0) })])

export type StoredSource = z.infer<typeof storedSource>
export type PlaygroundSheet = SheetView & Partial<Pick<TrialSheet, 'origin'>>

async function storedSheet(
  ctx: Pick<Workbench, 'lab' | 'screenThreads'>,
  source: StoredSource,
): Promise<Sheet | TrialSheet> {
  if ('run' in source) return trialSheet(ctx.lab.workspace, source)
  return ctx.screenThreads.run(datasetSheet, source.dataset, source.row)
}

export const playground = createRouter({
  datasets: procedure.query(() => datasetStore.files().map(({ name }) => name)),
  sheet: procedure.input(storedSource).query(async ({ ctx, input }): Promise<PlaygroundSheet> => {
    const sheet = await storedSheet(ctx, input)
    return { ...viewSheet(sheet), origin: 'origin' in sheet ? sheet.origin : undefined }
  }),
  /** Starts Python while the user is still typing. */
  warm: procedure.mutation(({ ctx }) => ctx.playground.ready()),
  run: procedure
    .input(
      z.object({
        text: z.string(),
        readAs: z.enum(['python', 'reply']),
        scoring: z.enum(SCORINGS),
        source: z.union([storedSource, z.object({ cases: z.string() })]),
      }),
    )
    .mutation(async ({ ctx, input: { source, ...attempt } }) => {
      const sheet = 'cases' in source ? ownSheet(source.cases) : await storedSheet(ctx, source)
      return tryOut(attempt, sheet, ctx.playground)
    }),
  stop: procedure.mutation(({ ctx }) => ctx.playground.stop()),
})
