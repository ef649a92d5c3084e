import * as Plot from '@observablehq/plot'
import { SIGNIFICANT } from '../../stats/contrast.ts'
import type { ComparedRun } from '../../stats/results.ts'
import { designAmong, doseOf, isControl, methodOf, placeOf, RANDOM_PLACE } from '../design.ts'
import { listed, lossOf, seriesOf } from '../dose-series.ts'
import { differencesAmong, wordDose } from '../factors.ts'
import * as word from '../format.ts'
import { runsAsCsv } from '../run-csv.ts'
import { ascending, distinct, refOf, type Series } from '../series.ts'
import { described, doseAxis, headOf, sizeOf } from './axes.ts'
import { SHARE_COLOURS, type Canvas, type Figure } from './figure.ts'
import { sheetFigure, type Panel } from './sheet.ts'

/** 0 and 100 are kept for runs that are all wrong or all right. */
const wholePercent = (share: number): number =>
  Number.isInteger(share)
    ? share * 100
    : Math.sign(share) * Math.min(99, Math.max(1, Math.round(Math.abs(share) * 100 + 1e-9)))

/** What a cell's colour and number stand for. All panels share one scale. */
const SCALES = {
  accuracy: {
    name: 'heat-map',
    title: 'Accuracy',
    unit: 'Per cent correct',
    valueOf: (run: ComparedRun) => run.accuracy,
    word: (value: number) => String(wholePercent(value)),
    stops: [0, 0.25, 0.5, 0.75, 1],
    colours: SHARE_COLOURS,
    isDark: (value: number) => value >= 0.68,
  },
  change: {
    name: 'heat-map-of-change',
    title: 'Change from clean',
    unit: 'Percentage points',
    valueOf: (run: ComparedRun) =>
      doseOf(run) === 0 ? run.accuracy && 0 : (run.versusClean?.change ?? null),
    word: (value: number) => `${value < 0 ? '−' : value > 0 ? '+' : ''}${Math.abs(wholePercent(value))}`,
    stops: [-1, -0.5, 0, 0.5, 1],
    colours: ['#8c2d04', '#ec9a5a', '#f3f1ed', '#72b0c4', '#1d4178'],
    isDark: (value: number) => Math.abs(value) >= 0.75,
  },
}

export interface HeatMapOptions {
  shows?: keyof typeof SCALES
  /** The cell that is outlined, as `refOf` names its run. */
  picked?: string
}

const differs = ({ versusClean }: ComparedRun): boolean => (versusClean?.adjustedPValue ?? 1) < SIGNIFICANT

function describeCell(name: string, run: ComparedRun): string {
  const bounds = run.accuracyBounds ? `, ${word.range(run.accuracyBounds)} with its failed trials` : ''
  const result =
    run.accuracy === null
      ? run.failed > 0
        ? `${word.counted(run.failed, 'trial')} failed, and none is scored`
        : 'no trial yet'
      : `${word.percent(run.accuracy)}% ${word.range(run.interval)}, ${run.correct} of ${run.trials}${run.trials < run.planned ? ', incomplete' : ''}${bounds}`
  return `${name}, ${wordDose(run)}: ${result}`
}

/** A map of dose and place for each series. Those that change most come first, and the controls last. */
export function heatMap(runs: ComparedRun[], { shows = 'accuracy', picked }: HeatMapOptions = {}): Figure {
  const [design, scale] = [designAmong(runs), SCALES[shows]]
  const rankOf = (series: Series): number =>
    (series.runs.some(isControl) ? -2 : 0) + Math.abs(lossOf(series.runs))
  const all = seriesOf(runs).toSorted((a, b) => rankOf(b) - rankOf(a))
  const columnOf = (run: ComparedRun): number => placeOf(run) ?? RANDOM_PLACE
  const columns = ascending(runs.filter(doseOf).map(columnOf))
  const differences = differencesAmong(runs, design.ofDose)
  const { ticks: doses, format } = doseAxis(runs)

  const plotOf =
    (series: Series<ComparedRun>, { linkTo, isCompact }: Canvas): Panel['plot'] =>
    (width) => {
      const own = designAmong(series.runs)
      const describe = (run: ComparedRun): string =>
        describeCell(listed(run.model, run.dataset, methodOf(run), ...differences(run)), run)
      const marksOf = (members: ComparedRun[], x?: typeof columnOf): Plot.Markish[] => {
        const at = { x, y: doseOf }
        const cell = { ...at, rx: 3, ...described(describe) }
        const text = { ...at, fontSize: 11, pointerEvents: 'none', ariaHidden: 'true' }
        const scored = members.filter((run) => scale.valueOf(run) !== null)
        const waiting = members.filter((run) => !scored.includes(run))
        return [
          Plot.cell(waiting, {
            ...cell,
            fill: 'currentColor',
            fillOpacity: 0.07,
            href: (run: ComparedRun) =>
              run.failed > 0 ? linkTo?.({ runs: [run], outcome: 'failed' }) : undefined,
          }),
          Plot.text(waiting, {
            ...text,
            text: (run: ComparedRun) => (run.failed && !run.trials ? 'failed' : ''),
          }),
          Plot.cell(scored, {
            ...cell,
            fill: scale.valueOf,
            stroke: 'currentColor',
            strokeOpacity: (run: ComparedRun) => (refOf(run) === picked ? 1 : 0.15),
            strokeWidth: (run: ComparedRun) => (refOf(run) === picked ? 3 : 1),
            href: (run: ComparedRun) => linkTo?.({ runs: [run] }),
          }),
          ...[false, true].map((isDark) =>
            Plot.text(
              scored.filter((run) => scale.isDark(scale.valueOf(run)!) === isDark),
              {
                ...text,
                text: (run: ComparedRun) =>
                  `${scale.word(scale.valueOf(run)!)}${differs(run) ? '*' : ''}${run.trials < run.planned ? '†' : ''}`,
                fill: isDark ? 'white' : 'black',
              },
            ),
          ),
        ]
      }
      const slots = distinct(
        series.runs.flatMap((run) => run.factors[own.factor(own.place).among ?? ''] ?? []),
      )
      const isRoomy = width / columns.length > 52
      return {
        height: doses.length * (isCompact ? 21 : 30) + 38,
        marginLeft: 54,
        marginRight: 0,
        marginTop: 2,
        marginBottom: 36,
        x: {
          type: 'band',
          domain: columns,
          tickSize: 0,
          tickPadding: 4,
          paddingInner: 0.07,
          paddingOuter: 0,
          tickFormat: (at: number) =>
            at === RANDOM_PLACE && !isRoomy ? 'rand.' : own.wordLevel(own.place, at),
          label: `${own.factor(own.place).label} where the ${own.doseName} starts${slots.length === 1 ? `, from 0 to ${Number(slots[0]) - 1}` : ''}`,
          labelOffset: 32,
        },
        y: {
          type: 'band',
          domain: doses,
          tickSize: 0,
          tickFormat: format,
          label: own.factor(own.dose).label,
        },
        color: { type: 'linear', domain: scale.stops, range: scale.colours },
        opacity: { type: 'identity' },
        marks: [
          // These show where no run covers them, and lead the eye from a lone cell to its axes.
          Plot.dot(
            doses.filter(Boolean).flatMap((dose) => columns.map((column) => [column, dose])),
            { r: 1, fill: 'currentColor', fillOpacity: 0.35, ariaHidden: 'true' },
          ),
          // The clean run has no place, and spans them all.
          marksOf(series.runs.filter((run) => doseOf(run) === 0)),
          marksOf(series.runs.filter(doseOf), columnOf),
        ],
      }
    }

  const isIncomplete = runs.some(({ trials, planned }) => trials > 0 && trials < planned)
  return sheetFigure({
    name: scale.name,
    title: `${scale.title} by ${design.nameOf(design.dose)} and ${design.nameOf(design.place)}`,
    caption: `${scale.unit}. * Differs from clean (Holm-adjusted p\u00a0<\u00a0${SIGNIFICANT}).${isIncomplete ? ' † Has unscored trials.' : ''}`,
    sheet: (canvas) => ({
      legend: canvas.isCompact
        ? []
        : scale.colours.map((colour, i) => ({ colour, label: scale.word(scale.stops[i]!) })),
      panels: all.map((series) => ({
        ...headOf(series, canvas, sizeOf(series.runs.filter((run) => run.trials > 0))),
        plot: plotOf(series, canvas),
      })),
      minPanelWidth: Math.max(250, 54 + columns.length * 34),
      maxPanelWidth: Math.max(360, 54 + columns.length * 76),
    }),
    rows: () => runsAsCsv(runs),
  })
}
