import { z } from 'zod'
import { benchmarkNamed, benchmarks } from '../engine/contract/registry.ts'
import { threadTasks } from '../engine/lab/threads.ts'
import { otherModels, repricedRuns, savePrices } from '../engine/plan/model-of-run.ts'
import { limitsSchema } from '../engine/plan/spec.ts'
import { studySummaries, type StudySummary } from '../engine/results/study-result.ts'
import { importFiles } from '../engine/transfer/import.ts'
import { writeOutput } from '../engine/transfer/output.ts'
import { removeStudy } from '../engine/transfer/remove.ts'
import { check } from '../files/schema.ts'
import { acceptedNames, setAcceptedNames } from '../models/saved.ts'
import { SCORINGS } from '../sandbox/types.ts'
import { findStudy, listStudies, renameStudy } from '../store/studies.ts'
import { createRouter, procedure } from './trpc.ts'

threadTasks({ studySummaries, importFiles, removeStudy, writeOutput })

export interface StudyRow extends StudySummary {
  /** Set while this app runs it. A running study without it belongs to another process. */
  here?: { pausing: boolean }
  /** What it has told the user since the app started. */
  notices: string[]
  /** For a running study, once it has been seen to move. */
  secondsLeft?: number
}

const byId = procedure.input(z.object({ study: z.string().min(1) }))

export const studies = createRouter({
  list: procedure.query(async ({ ctx }): Promise<StudyRow[]> => {
    const summaries = await ctx.measured(studySummaries)
    return summaries.map((summary) => ({ ...summary, ...ctx.stateOf(summary) }))
  }),
  startSample: procedure.input(z.object({ benchmark: z.string() }).optional()).mutation(({ ctx, input }) => {
    const { name, about } = input ? benchmarkNamed(input.benchmark) : benchmarks()[0]!
    // It goes on under the scoring that it was last given, too.
    const stored = listStudies(ctx.lab.workspace).find(
      ({ spec }) => spec.name === about.sample?.name && spec.benchmark === name,
    )
    return ctx.start({ benchmark: name, ...about.sample, scoring: stored?.marking.scoring })
  }),
  pause: byId.mutation(({ ctx, input }) => ctx.pause(input.study)),
  stopNow: byId.mutation(({ ctx, input }) => ctx.stopNow(input.study)),
  reprice: byId.mutation(async ({ ctx: { lab }, input }) => {
    savePrices(lab.workspace, await repricedRuns(lab.workspace, findStudy(lab.workspace, input.study)))
  }),
  resume: byId
    .input(z.object({ limits: z.record(z.string(), z.unknown()).default({}) }))
    .mutation(({ ctx, input }) => ctx.resume(input.study, check(limitsSchema, input.limits))),
  otherModels: byId.query(({ ctx: { lab }, input }) =>
    otherModels(lab.workspace, findStudy(lab.workspace, input.study)),
  ),
  /** Lets a model answer under the name that stopped it, and goes on. */
  acceptName: byId.input(z.object({ answeredBy: z.string() })).mutation(({ ctx, input }) => {
    const { workspace } = ctx.lab
    for (const { identity, answeredBy } of otherModels(workspace, findStudy(workspace, input.study)))
      if (answeredBy === input.answeredBy)
        setAcceptedNames(identity, [...acceptedNames(identity), answeredBy])
    return ctx.resume(input.study)
  }),
  rename: byId.input(z.object({ name: z.string().trim().min(1).max(200) })).mutation(({ ctx, input }) => {
    const { workspace } = ctx.lab
    renameStudy(workspace, findStudy(workspace, input.study).id, input.name)
  }),
  remove: byId.input(z.object({ purge: z.boolean() })).mutation(async ({ ctx, input }) => {
    await ctx.stopNow(input.study)
    return ctx.screenThreads.query(removeStudy, ctx.lab.path, input.study, input.purge)
  }),
  import: procedure
    .input(
      z.object({
        paths: z.array(z.string()).min(1),
        scoring: z.enum(SCORINGS).optional(),
        keepMine: z.boolean().optional(),
        options: z.record(z.string(), z.unknown()).optional(),
      }),
    )
    .mutation(({ ctx, input }) => ctx.import(input)),
})
