import * as Plot from '@observablehq/plot'
import { doseOf } from '../../../figures/design.ts'
import * as wording from './wording.ts'
import * as word from '../../../figures/format.ts'
import type { Figure } from '../../../figures/charts/figure.ts'
import { CENTRED, MARGINS, PER_CENT_AXIS, sizeOf } from '../../../figures/charts/axes.ts'
import { drawSheet } from '../../../figures/charts/sheet.ts'
import { ascending, type Series } from '../../../figures/series.ts'
import type { RunResult } from '../../../stats/results.ts'
import { wordPlacement } from './ratio-lines.ts'
import { isPlaced, seriesOf, type Placement } from './series.ts'
import { diagnosesOf } from './tables.ts'

/** Paul Tol's muted scheme for the findings about the rule, and greys and browns for replies that never ran. */
const COLOURS: Record<string, string> = {
  'cut-off': '#c9ccd1',
  refused: '#9aa0a8',
  'no-code': '#666c75',
  'missing-module': '#b99a76',
  error: '#ddcc77',
  timeout: '#999933',
  memory: '#117733',
  memorised: '#aa4499',
  'fitted-noise': '#cc6677',
  underdetermined: '#88ccee',
  'wrong-rule': '#44aa99',
  'no-outputs': '#4d535c',
  'wrong-output': '#7766cc',
}
const colourOf = (diagnosis: string): string => COLOURS[diagnosis] ?? '#882255'

interface Bar {
  series: Series
  runs: RunResult[]
  noiseRatio: number
  diagnosis: string
  count: number
  trials: number
}

/** Wrong trials by cause, stacked for each noise ratio. What is left to 100% was correct. */
export function diagnosisBars(runs: RunResult[], placement?: Placement): Figure {
  const all = seriesOf(runs)
  const diagnoses = diagnosesOf(runs)
  const ratios = ascending(runs.map((run) => doseOf(run)))
  const bars = all.flatMap((series) => {
    const shown = series.runs.filter(
      (run) => run.trials > 0 && (placement === undefined || isPlaced(run, placement)),
    )
    return [...Map.groupBy(shown, (run) => doseOf(run))].flatMap(([noiseRatio, members]) => {
      const total = (of: (run: RunResult) => number): number => members.reduce((sum, run) => sum + of(run), 0)
      const trials = total((run) => run.trials)
      return diagnoses.map((diagnosis): Bar => ({
        series,
        runs: members,
        noiseRatio,
        diagnosis,
        trials,
        count: total((run) => run.diagnoses[diagnosis] ?? 0),
      }))
    })
  })
  const describe = ({ series, noiseRatio, diagnosis, count, trials }: Bar): string =>
    `${series.model}, ${series.dataset}, ${series.method}, ${wording.noise(noiseRatio)}: ${wording.diagnosisLabel(diagnosis)}, ${count} of ${trials}`
  const title = 'Why trials were wrong'

  return {
    name: 'diagnoses',
    title,
    caption: `${placement === undefined ? 'Pooled over positions' : wordPlacement(placement)}. Each wrong trial has one diagnosis; the rest of a column was correct.`,
    draw: (canvas) =>
      drawSheet(canvas, {
        label: title,
        legend: diagnoses.map((diagnosis) => ({
          label: wording.diagnosisLabel(diagnosis),
          colour: colourOf(diagnosis),
        })),
        minPanelWidth: Math.max(300, 62 + ratios.length * 36),
        maxPanelWidth: 600,
        panels: all.map((series) => {
          const own = bars.filter((bar) => bar.series === series)
          // Without a word, a ratio that was not run would look like one with no wrong trial.
          const blanks = ratios.flatMap((noiseRatio) => {
            const column = own.filter((bar) => bar.noiseRatio === noiseRatio)
            if (column.some(({ count }) => count > 0)) return []
            return [{ noiseRatio, text: column.length > 0 ? 'none\nwrong' : 'no\ntrial' }]
          })
          return {
            title: word.modelName(series),
            subtitle: `${series.dataset}, ${series.method}, ${sizeOf(own)}${series.runs.some((run) => run.trials < run.planned) ? ', incomplete' : ''}`,
            colour: canvas.colourOf(series.model),
            plot: () => ({
              ...MARGINS,
              height: 240,
              x: {
                ...CENTRED,
                type: 'band',
                domain: ratios,
                tickFormat: word.ratio,
                label: 'Noise ratio',
                padding: 0.3,
              },
              y: { ...PER_CENT_AXIS, label: 'Share of trials (%)' },
              marks: [
                Plot.barY(
                  own.filter(({ count }) => count > 0),
                  {
                    x: 'noiseRatio',
                    y: ({ count, trials }: Bar) => count / trials,
                    fill: ({ diagnosis }: Bar) => colourOf(diagnosis),
                    title: describe,
                    ariaLabel: describe,
                    href: (bar: Bar) => canvas.linkTo?.({ runs: bar.runs, outcome: bar.diagnosis }),
                  },
                ),
                Plot.text(blanks, {
                  x: 'noiseRatio',
                  text: 'text',
                  frameAnchor: 'bottom',
                  dy: -4,
                  fontSize: 11,
                  fillOpacity: 0.75,
                }),
                Plot.ruleY([0], { strokeOpacity: 0.5 }),
              ],
            }),
          }
        }),
      }),
    rows: () =>
      bars.map(({ series: { model, dataset, method }, runs: _runs, ...bar }) => ({
        model,
        dataset,
        method,
        ...bar,
      })),
  }
}
