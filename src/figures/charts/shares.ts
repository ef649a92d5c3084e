import * as Plot from '@observablehq/plot'
import { sumOf } from '../../base/lists.ts'
import type { Breakdown, RunResult } from '../../stats/results.ts'
import { designOf, doseOf } from '../design.ts'
import { listed, seriesOf, wordPooling, wordSeries } from '../dose-series.ts'
import { diagnosesOf } from '../dose-tables.ts'
import { counted, oneLine, percent } from '../format.ts'
import { judgeNotes } from '../measures.ts'
import type { Series } from '../series.ts'
import { CENTRED, described, doseAxis, headOf, MARGINS, PER_CENT_AXIS, sizeOf } from './axes.ts'
import { doseFacets } from './dose-lines.ts'
import { modelColours, type Figure } from './figure.ts'
import { pooledPoints } from './lines.ts'
import { sheetFigure } from './sheet.ts'

/** The shares of a label's values, stacked for each dose: why trials were wrong, or a label of the user's. */

interface Bar {
  series: Series
  runs: RunResult[]
  dose: number
  value: string
  share: number
  trials: number
  /** Where the share is one of plain counts. */
  count?: number
}

interface Shares extends Pick<Figure, 'name' | 'title' | 'caption'> {
  /** The label's name. */
  field: string
  all: Series[]
  bars: Bar[]
  values: { value: string; label: string; colour?: string }[]
}

/** What is left to 100% was correct. */
export function diagnosisBars(runs: RunResult[]): Figure {
  const [all, diagnoses, design] = [seriesOf(runs), diagnosesOf(runs), designOf(runs[0])]
  const bars = all.flatMap((series) =>
    [
      ...Map.groupBy(
        series.runs.filter((run) => run.trials > 0),
        doseOf,
      ),
    ].flatMap(([dose, members]) => {
      const trials = sumOf(members, (run) => run.trials)
      return diagnoses.map((value): Bar => {
        const count = sumOf(members, (run) => run.diagnoses[value] ?? 0)
        return { series, runs: members, dose, value, trials, count, share: count / trials }
      })
    }),
  )
  return stacked(runs, {
    name: 'diagnoses',
    title: 'Why trials were wrong',
    caption: `${wordPooling(runs)}Each wrong trial has one diagnosis; the rest of a column was correct.`,
    field: 'diagnosis',
    all,
    bars,
    values: diagnoses.map((value) => ({
      ...design.declared.diagnoses?.[value],
      value,
      label: design.wordOutcome(value),
    })),
  })
}

/** `parts` are the measures of one label, one for each of its values. */
export function labelBars(
  runs: RunResult[],
  parts: Breakdown['byMeasure'],
  head: Pick<Figure, 'name' | 'title'>,
): Figure {
  const all = seriesOf(runs)
  const bars = parts.flatMap(({ label, points }) =>
    pooledPoints(all, points, ({ dose }) => ({ x: dose })).map(
      ({ series, marked, x: dose, accuracy: share, trials }): Bar => ({
        series,
        runs: marked.runs,
        dose,
        value: label!.value,
        share,
        trials,
      }),
    ),
  )
  return stacked(runs, {
    ...head,
    caption: [
      `${wordPooling(runs)}Shares of the trials that have a label, which n counts.`,
      ...judgeNotes(parts),
    ].join(' '),
    field: parts[0]!.label!.name,
    all: all.filter((series) => bars.some((bar) => bar.series === series)),
    bars,
    values: parts.map(({ label }) => ({ value: label!.value, label: oneLine(label!.value) })),
  })
}

function stacked(runs: RunResult[], { field: name, all, bars, values, ...words }: Shares): Figure {
  const { ticks: doses, label, field, format } = doseAxis(runs)
  const palette = modelColours(values.map(({ value }) => value))
  const legend = new Map(
    values.map((one) => [one.value, { label: one.label, colour: one.colour ?? palette(one.value) }]),
  )
  const facets = doseFacets(runs)
  const isDiagnosis = words.name === 'diagnoses'
  const describe = ({ series, dose, value, share, count, trials }: Bar): string =>
    `${listed(wordSeries(series), label && facets.of(dose))}: ${legend.get(value)!.label}, ${count === undefined ? `${percent(share)}% of ${counted(trials, 'trial')}` : `${count} of ${trials}`}`

  return sheetFigure({
    ...words,
    sheet: (canvas) => ({
      legend: [...legend.values()],
      minPanelWidth: Math.max(300, 62 + doses.length * 36),
      maxPanelWidth: 600,
      panels: all.map((series) => {
        const own = bars.filter((bar) => bar.series === series)
        // Without a word, a dose that was not run would look like one with no wrong trial.
        const blanks = doses.flatMap((dose) => {
          const column = own.filter((bar) => bar.dose === dose)
          if (column.some(({ share }) => share > 0)) return []
          return [{ dose, text: column.length > 0 ? 'none\nwrong' : isDiagnosis ? 'no\ntrial' : 'no\nlabel' }]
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
            color: { type: 'identity' },
            marks: [
              Plot.barY(
                own.filter(({ share }) => share > 0),
                {
                  x: 'dose',
                  y: 'share',
                  fill: ({ value }: Bar) => legend.get(value)!.colour,
                  ...described(describe),
                  href: (bar: Bar) =>
                    canvas.linkTo?.({ runs: bar.runs, ...(isDiagnosis && { outcome: bar.value }) }),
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
      bars.map(({ series: { model, dataset, method }, runs: _runs, dose, value, ...bar }) => ({
        model,
        dataset,
        method,
        ...(field && { [field]: dose }),
        [name]: value,
        ...bar,
      })),
  })
}
