import * as Plot from '@observablehq/plot'
import { distinctBy } from '../../../base/lists.ts'
import { differencesAmong, namesAmong } from '../../../figures/factors.ts'
import * as word from '../../../figures/format.ts'
import type { Figure } from '../../../figures/charts/figure.ts'
import { CENTRED, MARGINS, sizeOf, described } from '../../../figures/charts/axes.ts'
import { DASHES } from '../../../figures/charts/lines.ts'
import { modelLegend, scoreBarsOf } from '../../../figures/charts/score-bars.ts'
import { sheetFigure } from '../../../figures/charts/sheet.ts'
import { distinct } from '../../../figures/series.ts'
import type { RunAnalysis } from '../queries/analyses.ts'
import type { WiltResult } from '../types.ts'
import { rankedByPoints } from './tables.ts'

/** Counts from a whole pool down to none. */
export function poolAxis(pool: number): Plot.ScaleOptions {
  const ticks = [0, ...Array.from(String(pool).slice(1), (_, power) => 10 ** (power + 1))]
  return { ...CENTRED, type: 'symlog', domain: [0, pool], ticks, tickFormat: word.count, grid: true }
}

export function stepAxis(label: string, first: number, last: number, width: number): Plot.ScaleOptions {
  const ticks = Math.max(1, Math.min(last - first, Math.floor(width / 70)))
  return { ...CENTRED, label, domain: [first, Math.max(last, first + 1)], ticks, tickFormat: 'd', inset: 8 }
}

export function scoreBars(runs: WiltResult[]): Figure[] {
  return scoreBarsOf(rankedByPoints(runs), {
    title: 'Rules found',
    caption: 'Correct guesses with 95% intervals. The pale bar adds the approximately correct ones.',
    axis: 'Games (%)',
    nearMisses: (run) => run.approximate ?? 0,
  })
}

interface Curves extends Pick<Figure, 'name' | 'title' | 'caption'> {
  step: 'Test' | 'Turn'
  /** It follows from the tests alone, so in a swap it belongs to the player who ran them. */
  isOfTests?: boolean
  field: string
  pointsOf(analysis: RunAnalysis): { x: number; y: number; games: number }[]
  axis(pool: number): Plot.ScaleOptions
}

/** A panel for each split, and in it a line for each run. None where no run has two points to join. */
function curves(all: WiltResult[], analyses: RunAnalysis[], spec: Curves): Figure[] {
  const { name, title, caption, step, field } = spec
  const owners = all.map((run) => {
    if (!spec.isOfTests || !run.swap) return run
    const owner = { model: run.swap, swap: undefined }
    const baseline = all.find(({ model }) => model === run.swap)?.baseline ?? false
    return { ...run, ...owner, baseline, series: '', factors: { ...run.factors, ...owner } }
  })
  const [nameOf, variantOf] = [namesAmong(owners), differencesAmong(owners)]
  const drawn = owners.flatMap((owner, i) => {
    const analysis = analyses.find((one) => one.run === owner.id)
    const curve = analysis ? spec.pointsOf(analysis) : []
    const variant = variantOf(owner).join(', ') || 'plain game'
    if (!analysis || curve.length < 2) return []
    return { ...owner, run: all[i]!, name: nameOf(owner), pool: analysis.pool, curve, variant }
  })
  // Every model that is handed one player's tests has the same curve.
  const lines = distinctBy(drawn, (line) => JSON.stringify([line.name, line.dataset, line.curve]))
  if (lines.length === 0) return []
  const variants = distinct(lines.map(({ variant }) => variant))
  const dashOf = (variant: string): string => DASHES[variants.indexOf(variant) % DASHES.length]!
  const figure = sheetFigure({
    name,
    title,
    caption,
    rows: () =>
      lines.flatMap(({ model, dataset, lieRate, swap, curve }) =>
        curve.map(({ x, y, games }) => ({
          model,
          dataset,
          lieRate,
          swap,
          [step.toLowerCase()]: x,
          [field]: y,
          games,
        })),
      ),
    sheet: (canvas) => ({
      legend: [
        ...modelLegend(lines, canvas),
        ...(variants.length > 1 ? variants : []).map((label) => ({
          label,
          colour: 'currentColor',
          dash: dashOf(label),
        })),
      ],
      minPanelWidth: 320,
      panels: [...Map.groupBy(lines, ({ dataset }) => dataset)].map(([split, members]) => ({
        title: split,
        subtitle: sizeOf(members),
        plot: (width) => ({
          ...MARGINS,
          marginLeft: 68,
          height: 240,
          x: stepAxis(
            step,
            members[0]!.curve[0]!.x,
            Math.max(...members.map(({ curve }) => curve.at(-1)!.x)),
            width,
          ),
          y: spec.axis(Math.max(...members.map(({ pool }) => pool))),
          marks: members.map((line) =>
            Plot.line(line.curve, {
              x: 'x',
              y: 'y',
              stroke: canvas.colourOf(line.model),
              strokeWidth: 2,
              strokeDasharray: dashOf(line.variant),
              ...described(() => line.name),
              href: () => canvas.linkTo?.({ runs: [line.run] }),
            }),
          ),
        }),
      })),
    }),
  })
  return [figure]
}

export function analysisFigures(runs: WiltResult[], analyses: RunAnalysis[]): Figure[] {
  return [
    ...curves(runs, analyses, {
      name: 'hypothesis-space',
      title: 'Hypothesis space',
      caption:
        'Hypotheses of a fixed pool that fit every result so far. A game that has ended keeps its last count.',
      step: 'Test',
      isOfTests: true,
      field: 'medianLeft',
      pointsOf: ({ pool, remaining, games }) => [pool, ...remaining].map((y, x) => ({ x, y, games })),
      axis: (pool) => ({ ...poolAxis(pool), label: 'Median left (log scale)' }),
    }),
    ...curves(runs, analyses, {
      name: 'lexical-novelty',
      title: 'Lexical novelty',
      caption:
        "One minus a reply's greatest likeness in words to an earlier one, over the games that reached the turn. The paper used embeddings.",
      step: 'Turn',
      field: 'meanNovelty',
      pointsOf: ({ novelty }) => novelty.map(({ turn, mean, games }) => ({ x: turn, y: mean, games })),
      axis: () => ({ ...CENTRED, domain: [0, 1], ticks: 5, grid: true, label: 'Mean novelty' }),
    }),
  ]
}
