import { z } from 'zod'
import { threadTasks } from '../engine/lab/threads.ts'
import { breakDown } from '../engine/results/breakdown.ts'
import { compareStudies } from '../engine/results/comparison.ts'
import { explainContrast } from '../engine/results/contrast.ts'
import { disagreementsOf } from '../engine/results/disagreements.ts'
import { studyFindings } from '../engine/results/findings.ts'
import { filteredResults } from '../engine/results/glance.ts'
import { itemMatrix } from '../engine/results/matrix.ts'
import { pivotOf } from '../engine/results/pivot.ts'
import { listTrials, searchTrials } from '../engine/results/trial-list.ts'
import { writeBundle, zipStudy } from '../engine/transfer/bundle.ts'
import { pictureOf, REPORT_FORMATS, writeReport } from '../engine/transfer/report.ts'
import { SCORINGS } from '../sandbox/types.ts'
import { findStudy } from '../store/studies.ts'
import { createRouter, procedure } from './trpc.ts'
import type { Workbench } from './workbench.ts'

threadTasks({
  compareStudies,
  filteredResults,
  breakDown,
  itemMatrix,
  disagreementsOf,
  zipStudy,
  writeBundle,
  studyFindings,
  explainContrast,
  pictureOf,
  listTrials,
  searchTrials,
  pivotOf,
})

const ofStudies = procedure.input(z.object({ studies: z.array(z.string()) }))
const ofStudy = procedure.input(z.object({ study: z.string() }))

const download = (
  { downloads, lab }: Pick<Workbench, 'downloads' | 'lab'>,
  study: string,
  write: typeof zipStudy,
): Promise<string> =>
  downloads.prepare((path) => lab.threads.query(write, lab.path, findStudy(lab.workspace, study), path))

const choice = z.object({ factor: z.string(), levels: z.array(z.string()).min(1).optional() })
export const filtered = ofStudies.input(z.object({ where: z.array(choice).default([]) }))
const factors = z.array(z.string()).optional()
const question = z.object({
  between: choice,
  across: choice.optional(),
  where: z.array(choice),
  measure: z.string(),
  detect: z.number().positive().optional(),
})

export const compare = createRouter({
  runs: ofStudies.query(({ ctx, input }) => ctx.measured(compareStudies, input.studies)),
  results: ofStudies
    .input(z.object({ hidden: z.record(z.string(), z.array(z.string())) }))
    .query(({ ctx, input }) => ctx.measured(filteredResults, input.studies, input.hidden)),
  findings: filtered.query(({ ctx, input }) => ctx.measured(studyFindings, input.studies, input.where)),
  contrast: ofStudies
    .input(z.object({ question }))
    .query(({ ctx, input }) =>
      ctx.screenThreads.query(explainContrast, ctx.lab.path, input.studies, input.question),
    ),
  trials: procedure
    .input(
      z.object({
        runs: z.array(z.string()),
        round: z.int().min(0).optional(),
        where: z.array(choice).optional(),
        shows: z.array(z.string()).optional(),
      }),
    )
    .query(({ ctx, input }) => ctx.screenThreads.query(listTrials, ctx.lab.path, input)),
  /** Every reply has to be unpacked, so both threads take a half. */
  search: procedure
    .input(z.object({ runs: z.array(z.string()), text: z.string().min(1).max(1000) }))
    .query(async ({ ctx, input: { runs, text } }) => {
      const halves = [0, 1].map((half) => runs.filter((_, i) => i % 2 === half))
      const found = halves.map((some) => ctx.screenThreads.query(searchTrials, ctx.lab.path, some, text))
      return (await Promise.all(found)).flat()
    }),
  pivot: filtered
    .input(z.object({ measure: z.string(), rows: factors, columns: factors }))
    .query(({ ctx, input: { studies, measure, ...layout } }) =>
      ctx.screenThreads.query(pivotOf, ctx.lab.path, studies, measure, layout),
    ),
  text: filtered
    .input(z.object({ format: z.enum(REPORT_FORMATS) }))
    .query(({ ctx: { lab, screenThreads }, input }) =>
      writeReport(
        lab,
        input.studies.map((id) => findStudy(lab.workspace, id)),
        input.format,
        { where: input.where },
        screenThreads,
      ),
    ),
  picture: procedure
    .input(z.object({ svg: z.string(), format: z.enum(['pdf', 'png']) }))
    .mutation(async ({ ctx, input }) =>
      Buffer.from(await ctx.screenThreads.run(pictureOf, input.svg, input.format)).toString('base64'),
    ),
  bundle: ofStudy.mutation(({ ctx, input }) => download(ctx, input.study, writeBundle)),
  archive: ofStudy.mutation(({ ctx, input }) => download(ctx, input.study, zipStudy)),
  breakdown: filtered.query(({ ctx, input }) => ctx.measured(breakDown, input.studies, input.where)),
  matrix: procedure
    .input(z.object({ runs: z.array(z.string()), beside: z.array(z.string()), where: z.array(choice) }))
    .query(({ ctx, input }) =>
      ctx.screenThreads.query(itemMatrix, ctx.lab.path, input.runs, input.beside, input.where),
    ),
  disagreements: ofStudy.query(({ ctx, input }) =>
    ctx.screenThreads.query(disagreementsOf, ctx.lab.path, input.study),
  ),
  /** Scores the answers that lack a verdict under this scoring. With `adopt`, the study then reports it. */
  score: ofStudy
    .input(z.object({ scoring: z.enum(SCORINGS), adopt: z.boolean() }))
    .mutation(({ ctx, input }) => ctx.scoreUnder(input.study, input.scoring, input.adopt)),
})
