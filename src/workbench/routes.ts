import { checkSetUp } from '../engine/lab/doctor.ts'
import { compareStudies } from '../engine/results/comparison.ts'
import { listStudies } from '../store/studies.ts'
import { markCorrectionsSeen, unseenCorrections } from '../store/verdicts.ts'
import { compare } from './compare.ts'
import { kept } from './kept.ts'
import { models } from './models.ts'
import { newStudy } from './new-study.ts'
import { overview } from './overview.ts'
import { packages } from './packages.ts'
import { side } from './side.ts'
import { studies } from './studies.ts'
import { createRouter, procedure } from './trpc.ts'

const corrections = createRouter({
  unseen: procedure.query(({ ctx }) => unseenCorrections(ctx.lab.workspace)),
  dismiss: procedure.mutation(({ ctx }) => markCorrectionsSeen(ctx.lab.workspace)),
  retry: procedure.mutation(({ ctx }) => ctx.rescorer.checkAgain()),
})

/** What a window may ask, whatever the benchmark. */
export const routes = createRouter({
  /** Polled. When `version` changes, so may any other answer, whichever process did the work. */
  workspaceVersion: procedure.query(({ ctx }) => ({
    version: ctx.version(),
    workspace: ctx.lab.path,
    rescoring: ctx.rescorer.poll(),
    fileNotices: ctx.fileNotices,
  })),

  dismissFileNotices: procedure.mutation(({ ctx }) => void (ctx.fileNotices = [])),
  /** A window has opened. Its user is likely to open the latest study next, so that is measured meanwhile. */
  prepare: procedure.mutation(async ({ ctx }) => {
    const [latest] = listStudies(ctx.lab.workspace)
    if (latest) await ctx.measured(compareStudies, [latest.id])
  }),
  doctor: procedure.query(({ ctx }) => checkSetUp(ctx.lab)),
  kept,
  studies,
  corrections,
  newStudy,
  models,
  packages,

  compare,
  overview,
  side,
})
