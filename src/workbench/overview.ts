import { z } from 'zod'
import { benchmarkNamed } from '../engine/contract/registry.ts'
import { compareStudies } from '../engine/results/comparison.ts'
import { newDocument } from '../engine/transfer/report.ts'
import type { Figure } from '../figures/charts/figure.ts'
import { asXml } from '../figures/charts/standalone.ts'
import type { CsvRow } from '../figures/csv.ts'
import { leadingFigures } from '../figures/presentation.ts'
import { filled, runsTable } from '../figures/run-tables.ts'
import { runsOfStudy } from '../store/runs.ts'
import { findStudy } from '../store/studies.ts'
import { procedure } from './trpc.ts'

/** A chart as markup. Each link holds, as JSON, what its mark stands for. */
export interface DrawnFigure extends Pick<Figure, 'name' | 'title' | 'caption'> {
  svg: string
  rows: CsvRow[]
}

/** A study's tables and charts, as its benchmark presents them. Null where it has none of its own. */
export const overview = procedure
  .input(
    z.object({
      study: z.string(),
      shown: z.array(z.string()),
      width: z.number(),
      colours: z.record(z.string(), z.string()),
    }),
  )
  .query(async ({ ctx, input: { study, shown, width, colours } }) => {
    const stored = findStudy(ctx.lab.workspace, study)
    const { report } = benchmarkNamed(stored.benchmark)
    if (!report.tables && !report.figures) return null
    const analysis = report.analyse?.(ctx.lab.workspace, runsOfStudy(ctx.lab.workspace, stored))
    const runs = (await ctx.measured(compareStudies, [study])).filter((run) => shown.includes(run.id))
    const canvas = { document: await newDocument(), width, colourOf: (model: string) => colours[model]! }
    return {
      tables: filled(report.tables?.(runs, analysis) ?? [runsTable(runs)]),
      figures: (await leadingFigures(report, runs, analysis)).map((figure): DrawnFigure => {
        const svg = asXml(figure.draw({ ...canvas, linkTo: (marked) => JSON.stringify(marked) }))
        return { ...figure, svg, rows: figure.rows() }
      }),
    }
  })
