import { z } from 'zod'
import { benchmarkNamed } from '../engine/contract/registry.ts'
import { breakDown, compareStudies } from '../engine/results/comparison.ts'
import { analysisOf, newDocument } from '../engine/transfer/report.ts'
import type { Figure } from '../figures/charts/figure.ts'
import { asXml } from '../figures/charts/standalone.ts'
import type { CsvRow } from '../figures/csv.ts'
import { findStudy } from '../store/studies.ts'
import { procedure } from './trpc.ts'

/** A chart as markup. Each link holds, as JSON, what its mark stands for. */
export interface DrawnFigure extends Pick<Figure, 'name' | 'title' | 'caption'> {
  svg: string
  rows: CsvRow[]
}

/** A study's tables and charts, as its benchmark presents them. */
export const overview = procedure
  .input(z.object({ study: z.string(), width: z.number(), colours: z.record(z.string(), z.string()) }))
  .query(async ({ ctx, input: { study, width, colours } }) => {
    const stored = findStudy(ctx.lab.workspace, study)
    const { presentation } = benchmarkNamed(stored.benchmark)
    const analysis = await analysisOf(ctx.lab, [stored])
    const data = {
      comparison: await ctx.measured(compareStudies, [study]),
      breakdown: await ctx.measured(breakDown, [study]),
    }
    const canvas = { document: await newDocument(), width, colourOf: (model: string) => colours[model]! }
    return {
      tables: presentation.tables(data.comparison.runs, analysis),
      figures: (await presentation.figures(data, analysis)).map((figure): DrawnFigure => {
        const svg = asXml(figure.draw({ ...canvas, linkTo: (marked) => JSON.stringify(marked) }))
        return { ...figure, svg, rows: figure.rows() }
      }),
    }
  })
