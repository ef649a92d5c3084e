import { z } from 'zod'
import { threadTasks } from '../../../engine/lab/threads.ts'
import { SCORINGS } from '../../../sandbox/types.ts'
import { createRouter, procedure, trialAddress } from '../../../workbench/trpc.ts'
import type { Workbench } from '../../../workbench/workbench.ts'
import { datasetStore } from '../catalogue.ts'
import { ownSheet } from '../own-cases.ts'
import { trialSheet, type TrialSheet } from '../queries/trial.ts'
import { tryOut, viewSheet, datasetSheet, type Sheet, type SheetView } from '../try-out.ts'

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
