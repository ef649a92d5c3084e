import * as Plot from '@observablehq/plot'
import { doseOf, placeOf, RANDOM_PLACE, designOf, methodOf } from '../design.ts'
import { listed, seriesOf } from '../dose-series.ts'
import { wordDose, differencesAmong } from '../factors.ts'
import * as word from '../format.ts'
import { runsAsCsv } from '../run-csv.ts'
import { SHARE_COLOURS as STOPS, type Canvas, type Figure } from './figure.ts'
import { sizeOf, doseAxis, headOf, described } from './axes.ts'
import { sheetFigure, type Panel } from './sheet.ts'
import type { Series } from '../series.ts'
import type { ComparedRun } from '../../stats/results.ts'

const ROW_HEIGHT = 30

function columnOf(run: ComparedRun): string {
  if (doseOf(run) === 0) return 'clean'
  return placeOf(run) === RANDOM_PLACE ? 'rand.' : String(placeOf(run) ?? 'none')
}

/** 0 and 100 are kept for runs that are all wrong or all right. */
const wholePercent = (share: number): number =>
  Number.isInteger(share) ? share * 100 : Math.min(99, Math.max(1, Math.round(share * 100)))

const differs = ({ versusClean }: ComparedRun): boolean =>
  (versusClean?.adjustedPValue ?? 1) < word.SIGNIFICANT

function describeCell(name: string, run: ComparedRun): string {
  const result =
    run.accuracy === null
      ? run.failed > 0
        ? `${word.counted(run.failed, 'trial')} failed, and none is scored`
        : 'no trial yet'
      : `${word.percent(run.accuracy)}% ${word.range(run.interval)}, ${run.correct} of ${run.trials}${run.trials < run.planned ? ', incomplete' : ''}`
  return `${name}, ${wordDose(run)}: ${result}`
}

/** A map of dose and place for each series. */
export function heatMap(runs: ComparedRun[]): Figure {
  const design = designOf(runs[0]?.benchmark)
  const all = seriesOf(runs)
  const ordered = runs.toSorted((a, b) => (placeOf(a) ?? -2) - (placeOf(b) ?? -2))
  const columns = [...new Set(ordered.map(columnOf))]
  const { ticks: doses, label, format } = doseAxis(runs)
  const differences = differencesAmong(runs, design.ofDose)
  const title = `Accuracy by ${design.nameOf(design.dose)} and ${design.nameOf(design.place)}`

  const plotOf =
    (series: Series<ComparedRun>, { linkTo }: Canvas): Panel['plot'] =>
    () => {
      const at = { x: columnOf, y: doseOf }
      const describe = (run: ComparedRun): string =>
        describeCell(listed(run.model, run.dataset, methodOf(run), ...differences(run)), run)
      const cell = { ...at, rx: 3, ...described(describe) }
      const scored = series.runs.filter((run) => run.accuracy !== null)
      const waiting = series.runs.filter((run) => run.accuracy === null)
      const slots = doses
        .filter((dose) => dose > 0)
        .flatMap((dose) => columns.filter((column) => column !== 'clean').map((column) => [column, dose]))
      return {
        height: doses.length * ROW_HEIGHT + 46,
        marginLeft: 58,
        marginRight: 0,
        marginTop: 4,
        marginBottom: 42,
        padding: 0.07,
        x: {
          type: 'band',
          domain: columns,
          tickSize: 0,
          label: `${design.factor(design.place).label} of the first slot with ${design.doseName}`,
          labelOffset: 36,
        },
        y: { type: 'band', domain: doses, tickSize: 0, tickFormat: format, label },
        color: { type: 'linear', domain: STOPS.map((_, i) => i / (STOPS.length - 1)), range: STOPS },
        marks: [
          // These show where no run covers them, and lead the eye from a lone cell to its axes.
          Plot.dot(slots, { r: 1, fill: 'currentColor', fillOpacity: 0.35, ariaHidden: 'true' }),
          Plot.cell(waiting, {
            ...cell,
            fill: 'currentColor',
            fillOpacity: 0.07,
            href: (run: ComparedRun) =>
              run.failed > 0 ? linkTo?.({ runs: [run], outcome: 'failed' }) : undefined,
          }),
          Plot.text(
            waiting.filter(({ failed }) => failed > 0),
            { ...at, text: () => 'failed', fontSize: 10, ariaHidden: 'true', pointerEvents: 'none' },
          ),
          Plot.cell(scored, {
            ...cell,
            fill: 'accuracy',
            stroke: 'currentColor',
            strokeOpacity: 0.15,
            href: (run: ComparedRun) => linkTo?.({ runs: [run] }),
          }),
          ...[true, false].map((isLight) =>
            Plot.text(
              scored.filter((run) => run.accuracy! < 0.68 === isLight),
              {
                ...at,
                text: (run: ComparedRun) =>
                  `${wholePercent(run.accuracy!)}${differs(run) ? '*' : ''}${run.trials < run.planned ? '†' : ''}`,
                fill: isLight ? 'black' : 'white',
                fontSize: 11,
                pointerEvents: 'none',
                ariaHidden: 'true',
              },
            ),
          ),
        ],
      }
    }

  return sheetFigure({
    name: 'heat-map',
    title,
    caption: `Per cent correct. A star marks a difference from the clean run at p < ${word.SIGNIFICANT}, Holm-adjusted.${runs.some(({ trials, planned }) => trials > 0 && trials < planned) ? ' A dagger marks a run with unscored trials.' : ''}`,
    sheet: (canvas) => ({
      legend: STOPS.map((colour, i) => ({
        colour,
        label: `${word.ratio(i / (STOPS.length - 1))}${i === STOPS.length - 1 ? ' correct' : ''}`,
      })),
      panels: all.map((series) => ({
        ...headOf(series, canvas, sizeOf(series.runs.filter((run) => run.trials > 0))),
        plot: plotOf(series, canvas),
      })),
      minPanelWidth: Math.max(280, 54 + columns.length * 34),
      maxPanelWidth: Math.max(360, 54 + columns.length * 76),
    }),
    rows: () => runsAsCsv(runs),
  })
}
