import { z } from 'zod'
import { benchmarks } from '../engine/contract/registry.ts'
import { threadTasks } from '../engine/lab/threads.ts'
import { offeredModels, offeredDatasets, previewPrompt, draftFile } from '../engine/plan/draft.ts'
import { duplicateOf } from '../engine/plan/duplicate.ts'
import { estimateSpec } from '../engine/plan/estimate.ts'
import { optionsOf } from '../engine/plan/spec.ts'
import { readStudyFile } from '../engine/plan/study-file.ts'
import { readUploadedStudy } from '../engine/plan/uploaded-study.ts'
import { designOf } from '../figures/design.ts'
import { createRouter, procedure } from './trpc.ts'

threadTasks({ offeredDatasets, estimateSpec, previewPrompt, draftFile, duplicateOf, readUploadedStudy })

// Planning checks a spec's fields, in the same words as on the command line.
const spec = z.record(z.string(), z.unknown())
const bySpec = procedure.input(z.object({ spec }))

export const newStudy = createRouter({
  /** What the form is made from. */
  benchmarks: procedure.query(() =>
    benchmarks().map((benchmark) => ({
      ...designOf(benchmark.name).declared,
      label: benchmark.about.label,
      ...optionsOf(benchmark),
    })),
  ),
  models: procedure
    .input(z.object({ configPath: z.string().optional() }))
    .query(({ input }) => offeredModels(input.configPath)),
  datasets: procedure
    .input(z.object({ benchmark: z.string() }))
    .query(({ ctx, input }) => ctx.screenThreads.run(offeredDatasets, input.benchmark)),
  estimate: bySpec.query(({ ctx, input }) => ctx.screenThreads.run(estimateSpec, ctx.lab.path, input.spec)),
  prompt: procedure
    .input(z.object({ spec, condition: z.int().min(0), item: z.int().min(0) }))
    .query(({ ctx, input: { spec: draft, ...at } }) =>
      ctx.screenThreads.run(previewPrompt, ctx.lab.path, draft, at),
    ),
  fileText: bySpec.query(({ ctx, input }) => ctx.screenThreads.run(draftFile, ctx.lab.path, input.spec)),
  fromFile: procedure
    .input(z.object({ path: z.string() }))
    .query(({ input }) => readStudyFile(input.path).spec),
  /** `beside` are the files and folders that a browser sent with it. */
  fromUpload: procedure
    .input(z.object({ path: z.string(), beside: z.array(z.string()) }))
    .query(({ ctx, input }) => ctx.screenThreads.run(readUploadedStudy, input.path, input.beside)),
  fromStudy: procedure
    .input(z.object({ study: z.string().min(1) }))
    .query(({ ctx, input }) => ctx.screenThreads.query(duplicateOf, ctx.lab.path, input.study)),
  start: bySpec.mutation(({ ctx, input }) => ctx.start(input.spec)),
})
