import { z } from 'zod'
import { threadTasks } from '../engine/lab/threads.ts'
import { lineUp, suggestRuns } from '../engine/results/line-up.ts'
import { transcriptAt } from '../engine/results/transcript.ts'
import { MAX_RUNS } from './bridge.ts'
import { createRouter, procedure, trialAddress } from './trpc.ts'

threadTasks({ suggestRuns, lineUp })

export const side = createRouter({
  suggest: procedure.query(({ ctx }) => ctx.screenThreads.query(suggestRuns, ctx.lab.path)),
  lineUp: procedure
    .input(z.object({ runs: z.array(z.string()).min(1).max(MAX_RUNS) }))
    .query(({ ctx, input }) => ctx.screenThreads.query(lineUp, ctx.lab.path, input.runs)),
  /** Not in a thread: it reads a few rows by key, and a key press must not queue behind a study's sums. */
  trials: procedure
    .input(z.array(trialAddress.nullable()).max(MAX_RUNS))
    .query(({ ctx, input }) => input.map((address) => address && transcriptAt(ctx.lab.workspace, address))),
})
