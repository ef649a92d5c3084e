import * as Plot from '@observablehq/plot'
import { sumOf } from '../../base/lists.ts'
import { doseOf, designOf } from '../design.ts'
import { listed, seriesOf, wordPooling, wordSeries } from '../dose-series.ts'
import { diagnosesOf } from '../dose-tables.ts'
import { doseFacets } from './dose-lines.ts'
import { type Figure, modelColours } from './figure.ts'
import { CENTRED, MARGINS, PER_CENT_AXIS, sizeOf, doseAxis, headOf, described } from './axes.ts'
import { sheetFigure } from './sheet.ts'
import type { Series } from '../series.ts'
import type { RunResult } from '../../stats/results.ts'

interface Bar {
  series: Series
  runs: RunResult[]
  dose: number
  diagnosis: string
  count: number
  trials: number
}

/** Wrong trials by cause, stacked for each dose. What is left to 100% was correct. */
export function diagnosisBars(runs: RunResult[]): Figure {
  const all = seriesOf(runs)
  const diagnoses = diagnosesOf(runs)
  const design = designOf(runs[0]?.benchmark)
  const { ticks: doses, label, field, format } = doseAxis(runs)
  const colourOf = (name: string): string =>
    design.declared.diagnoses?.[name]?.colour ?? modelColours(diagnoses)(name)
  const bars = all.flatMap((series) => {
    const shown = series.runs.filter((run) => run.trials > 0)
    return [...Map.groupBy(shown, (run) => doseOf(run))].flatMap(([dose, members]) => {
      const trials = sumOf(members, (run) => run.trials)
      return diagnoses.map((diagnosis): Bar => ({
        series,
        runs: members,
        dose,
        diagnosis,
        trials,
        count: sumOf(members, (run) => run.diagnoses[diagnosis] ?? 0),
      }))
    })
  })
  const describe = ({ series, dose, diagnosis, count, trials }: Bar): string =>
    `${wordSeries(series)}, ${doseFacets(runs).of(dose)}: ${design.wordOutcome(diagnosis)}, ${count} of ${trials}`

  return sheetFigure({
    name: 'diagnoses',
    title: 'Why trials were wrong',
    caption: `${wordPooling(runs)}Each wrong trial has one diagnosis; the rest of a column was correct.`,
    sheet: (canvas) => ({
      legend: diagnoses.map((diagnosis) => ({
        label: design.wordOutcome(diagnosis),
        colour: colourOf(diagnosis),
      })),
      minPanelWidth: Math.max(300, 62 + doses.length * 36),
      maxPanelWidth: 600,
      panels: all.map((series) => {
        const own = bars.filter((bar) => bar.series === series)
        // Without a word, a dose that was not run would look like one with no wrong trial.
        const blanks = doses.flatMap((dose) => {
          const column = own.filter((bar) => bar.dose === dose)
          if (column.some(({ count }) => count > 0)) return []
          return [{ dose, text: column.length > 0 ? 'none\nwrong' : 'no\ntrial' }]
        })
        return {
          ...headOf(
            series,
            canvas,
            listed(sizeOf(own), series.runs.some((run) => run.trials < run.planned) && 'incomplete'),
          ),
          plot: () => ({
            ...MARGINS,
            height: 240,
            x: { ...CENTRED, type: 'band', domain: doses, tickFormat: format, label, padding: 0.3 },
            y: { ...PER_CENT_AXIS, label: 'Share of trials (%)' },
            marks: [
              Plot.barY(
                own.filter(({ count }) => count > 0),
                {
                  x: 'dose',
                  y: ({ count, trials }: Bar) => count / trials,
                  fill: ({ diagnosis }: Bar) => colourOf(diagnosis),
                  ...described(describe),
                  href: (bar: Bar) => canvas.linkTo?.({ runs: bar.runs, outcome: bar.diagnosis }),
                },
              ),
              Plot.text(blanks, {
                x: 'dose',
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
      bars.map(({ series: { model, dataset, method }, runs: _runs, dose, ...bar }) => ({
        model,
        dataset,
        method,
        [field]: dose,
        ...bar,
      })),
  })
}
