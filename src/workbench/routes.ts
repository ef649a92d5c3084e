import { z } from 'zod'
import { checkSetUp } from '../engine/lab/doctor.ts'
import { threadTasks } from '../engine/lab/threads.ts'
import { filteredResults } from '../engine/results/glance.ts'
import { lineUp, suggestRuns } from '../engine/results/line-up.ts'
import { transcriptAt } from '../engine/results/transcript.ts'
import { PrivateFile } from '../files/private-file.ts'
import { addPackage, installedPackages, removePackage } from '../sandbox/packages.ts'
import { listStudies } from '../store/studies.ts'
import { markCorrectionsSeen, unseenCorrections } from '../store/verdicts.ts'
import { MAX_RUNS } from './bridge.ts'
import { compare } from './compare.ts'
import { library } from './library.ts'
import { measures } from './measures.ts'
import { models } from './models.ts'
import { newStudy } from './new-study.ts'
import { overview } from './overview.ts'
import { scripts } from './scripts.ts'
import { studies } from './studies.ts'
import { createRouter, procedure, trialAddress } from './trpc.ts'
import { workspaces } from './workspaces.ts'

const browserFile = new PrivateFile('browser.json', z.string())

/** A copy of a browser's drafts and places. It stores them by port, and the next server may listen on another. */
const kept = createRouter({
  read: procedure.query(() => [...browserFile.read()]),
  write: procedure
    .input(z.object({ name: z.string(), text: z.string() }))
    .mutation(({ input }) => browserFile.set(input.name, input.text)),
})

const packages = createRouter({
  list: procedure.query(() => installedPackages()),
  /** `source` is a package's name, or the path of a wheel. */
  add: procedure.input(z.object({ source: z.string() })).mutation(({ input }) => addPackage(input.source)),
  remove: procedure.input(z.object({ name: z.string() })).mutation(({ input }) => removePackage(input.name)),
})

threadTasks({ suggestRuns, lineUp })

const side = createRouter({
  suggest: procedure.query(({ ctx }) => ctx.screenThreads.query(suggestRuns, ctx.lab.path)),
  lineUp: procedure
    .input(z.object({ runs: z.array(z.string()).min(1).max(MAX_RUNS) }))
    .query(({ ctx, input }) => ctx.screenThreads.query(lineUp, ctx.lab.path, input.runs)),
  /** Not in a thread: it reads a few rows by key, and a key press must not queue behind a study's sums. */
  trials: procedure
    .input(z.array(trialAddress.nullable()).max(MAX_RUNS))
    .query(({ ctx, input }) => input.map((address) => address && transcriptAt(ctx.lab.workspace, address))),
})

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
    rescoring: ctx.keepUpToDate(),
    fileNotices: ctx.fileNotices,
  })),

  dismissFileNotices: procedure.mutation(({ ctx }) => void (ctx.fileNotices = [])),
  /** A window has opened. Its user is likely to open the latest study next, so that is measured meanwhile. */
  prepare: procedure.mutation(async ({ ctx }) => {
    const [latest] = listStudies(ctx.lab.workspace)
    if (latest) await ctx.measured(filteredResults, [latest.id], {})
  }),
  doctor: procedure.query(({ ctx }) => checkSetUp(ctx.lab)),
  kept,
  workspaces,
  studies,
  corrections,
  newStudy,
  library,
  models,
  packages,
  scripts,

  compare,
  measures,
  overview,
  side,
})
