import * as Plot from '@observablehq/plot'
import { distinctBy } from '../../base/lists.ts'
import { namesAmong } from '../factors.ts'
import * as word from '../format.ts'
import { runsAsCsv } from '../run-csv.ts'
import type { RunResult } from '../../stats/results.ts'
import type { Canvas, Figure } from './figure.ts'
import { PER_CENT_AXIS, sizeOf, described, inRows } from './axes.ts'
import { clipped, sheetFigure } from './sheet.ts'

const BAR = 26

interface ScoreBars<Run> extends Partial<Pick<Figure, 'title' | 'caption'>> {
  axis?: string
  /** The title of a run's panel. By default it is its dataset. */
  panelOf?: (run: Run) => string
  subtitleOf?: (runs: Run[]) => string
  /** The trials that were nearly correct, which a pale bar adds. */
  nearMisses?: (run: Run) => number
}

export function modelLegend(runs: RunResult[], { colourOf }: Canvas): { label: string; colour: string }[] {
  return distinctBy(runs, (run) => run.model).map((run) => ({
    label: word.modelName(run),
    colour: colourOf(run.model),
  }))
}

/** A bar for the accuracy of each run that has a scored trial, with its interval. None without one. */
export function scoreBarsOf<Run extends RunResult>(all: Run[], bars: ScoreBars<Run> = {}): Figure[] {
  const {
    title = 'Accuracy',
    axis = 'Accuracy (%)',
    panelOf = (run) => run.dataset,
    subtitleOf = sizeOf,
    nearMisses,
  } = bars
  const { caption = "Each run's share of correct trials, with its 95% interval over items." } = bars
  const nameOf = namesAmong(all)
  const scored = all.filter(({ trials }) => trials > 0)
  const describe = (run: Run): string =>
    `${nameOf(run)}, ${panelOf(run)}: ${run.correct} of ${run.trials} correct ${word.range(run.interval)}` +
    (nearMisses ? `, ${nearMisses(run)} approximate` : '')
  const figure = sheetFigure({
    name: 'accuracy',
    title,
    caption,
    rows: () => runsAsCsv(scored),
    sheet: (canvas) => ({
      legend: modelLegend(scored, canvas),
      minPanelWidth: 440,
      panels: [...Map.groupBy(scored, panelOf)].map(([panel, runs]) => ({
        title: panel,
        subtitle: subtitleOf(runs),
        plot(width) {
          const labels = runs.map(
            (run) => clipped(nameOf(run), width * 0.45) + (run.trials < run.planned ? ' (incomplete)' : ''),
          )

          const bar = {
            y: (_: RunResult, i: number) => i,
            fill: (run: RunResult) => canvas.colourOf(run.model),
          }
          return {
            ...inRows(labels, BAR, 0.3),
            x: { ...PER_CENT_AXIS, label: axis },
            marks: [
              Plot.barX(runs, {
                ...bar,
                x: (run: Run) => run.accuracy! + (nearMisses?.(run) ?? 0) / run.trials,
                fillOpacity: 0.3,
              }),
              Plot.barX(runs, {
                ...bar,
                x: 'accuracy',
                ...(canvas.linkTo ? { ariaHidden: 'true' } : described(describe)),
              }),
              // The whole row leads on, since a bar may have no length.
              canvas.linkTo &&
                Plot.barX(runs, {
                  y: bar.y,
                  x: 1,
                  fill: 'transparent',
                  ...described(describe),
                  href: (run: Run) => canvas.linkTo!({ runs: [run] }),
                }),
              Plot.ruleY(runs, {
                y: bar.y,
                x1: (run: RunResult) => run.interval![0],
                x2: (run: RunResult) => run.interval![1],
                pointerEvents: 'none',
                marker: 'tick',
              }),
            ],
          }
        },
      })),
    }),
  })
  return scored.length > 0 ? [figure] : []
}
