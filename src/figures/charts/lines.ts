import * as Plot from '@observablehq/plot'
import { distinctBy } from '../../base/lists.ts'
import type { Measure } from '../../stats/contrast.ts'
import type { Interval } from '../../stats/intervals.ts'
import type { PooledPoint } from '../../stats/results.ts'
import { designAmong, doseOf } from '../design.ts'
import { listed, placesOf, wordSeries } from '../dose-series.ts'
import * as word from '../format.ts'
import { labelOf, wordAmount } from '../measures.ts'
import { distinct, type Series } from '../series.ts'
import { CENTRED, MARGINS, PER_CENT_AXIS, sizeOf, type Axis, described } from './axes.ts'
import { modelColours, type Canvas, type Figure, type Marked } from './figure.ts'
import { clipped, sheetFigure, type LegendEntry, type Panel } from './sheet.ts'

/** An accuracy at some place on the x axis. */
export interface Point {
  series: Series
  marked: Marked
  /** Splits a dataset's panel in several, such as one for each dose. */
  facet?: string
  x: number
  accuracy: number
  interval: Interval
  trials: number
  isIncomplete: boolean
  /** It then stands apart from its line. */
  lacksPosition?: boolean
  /** Those over which it is a mean. A clean point has none, and compares with any. */
  places?: string
  /** No other point of its panel is both as cheap and as accurate. */
  isUnbeaten?: boolean
}

export interface Lines extends Pick<Figure, 'name' | 'title' | 'caption'> {
  all: Series[]
  points: Point[]
  axis: Axis
  facets?: { field: string; values: string[] }
  /** What the points' `accuracy` holds, if not that. */
  measure?: Measure
  /** The ticks are names, which no line may join. */
  isUnordered?: boolean
}

export const DASHES = ['none', '6 3', '1.5 3', '9 3 2 3', '3 3', '12 4']
const SYMBOLS: Plot.SymbolName[] = ['circle', 'square', 'triangle', 'diamond', 'cross', 'star', 'wye']
const DODGE = 6
const FAINT = 0.25
/** More lines than this in one panel cannot be told apart. */
const MOST_LINES = 6
/** Pixels between a panel's edge and its outermost ticks. */
const INSET = 20

/** Pooled points of the series and the doses that are shown, each placed by `place`. */
export function pooledPoints<P extends PooledPoint & { round?: number; mark?: string }>(
  all: Series[],
  pooled: P[],
  place: (point: P) => Pick<Point, 'x' | 'facet'>,
): Point[] {
  const bySeries = Map.groupBy(pooled, ({ series }) => series)
  return all.flatMap((series) =>
    (bySeries.get(series.id) ?? [])
      .filter(({ kind }) => kind === undefined || kind === series.kind)
      .flatMap((point) => {
        const { dose, mark: level, round } = point
        const runs = series.runs.filter((run) => doseOf(run) === dose)
        if (runs.length === 0) return []
        const places = placesOf(runs, series.runs)
        return { ...point, ...place(point), series, places, marked: { runs, level, round } }
      }),
  )
}

const inOrder = ({ points }: Lines, series: Series, facet?: string): Point[] =>
  points.filter((point) => point.facet === facet && point.series === series).toSorted((a, b) => a.x - b.x)

/** Whether a point is a mean over other places than the one before it, so that the slope between them may mislead. */
const isAfterBreak = ({ places }: Point, i: number, line: Point[]): boolean =>
  places !== undefined && (line[i - 1]?.places ?? places) !== places

function captionOf(lines: Lines): string {
  const { caption, all, facets, isUnordered } = lines
  if (isUnordered) return caption
  const broken = all.find((series) =>
    (facets?.values ?? [undefined]).some((facet) => inOrder(lines, series, facet).some(isAfterBreak)),
  )
  const design = broken && designAmong(broken.runs)
  return [
    caption,
    design && `A line is faint where the ${design.pluralOf(design.place!)} differ.`,
    isCrowded(lines) && 'Grey lines are the other series.',
  ]
    .filter(Boolean)
    .join(' ')
}

/** A panel for each dataset and facet, and in it a line with intervals for each series. */
export function lineFigure({ all, ...rest }: Lines): Figure {
  const drawn = new Set(rest.points.map(({ series }) => series))
  // Before any trial is scored, the empty panels show what is to come.
  const lines = { ...rest, all: drawn.size > 0 ? all.filter((series) => drawn.has(series)) : all }
  const { name, title, points, axis, facets } = lines
  return sheetFigure({
    name,
    title,
    caption: captionOf(lines),
    sheet: (canvas) => ({
      legend: legendOf(lines, canvas),
      panels: panelsOf(lines, canvas),
      across: facets && facets.values.length > 1 ? facets.values.length : undefined,
      minPanelWidth: facets || isCrowded(lines) ? 230 : 300,
    }),
    rows: () =>
      points.map(({ series: { model, dataset, method }, interval, ...point }) => ({
        model,
        dataset,
        method,
        ...(facets && { [facets.field]: point.facet }),
        ...(axis.field && { [axis.field]: axis.levelAt?.(point.x) ?? point.x }),
        [lines.measure?.measure ?? 'accuracy']: point.accuracy,
        intervalLow: interval[0],
        intervalHigh: interval[1],
        trials: point.trials,
        incomplete: point.isIncomplete,
        ...(point.isUnbeaten !== undefined && { unbeaten: point.isUnbeaten }),
      })),
  })
}

/** The dash and the symbol tell the method, also in grey. Colour tells the model or, where there is one, the method too. */
function styleOf(
  series: Series,
  all: Series[],
  { colourOf }: Canvas,
): Required<Pick<LegendEntry, 'colour' | 'dash' | 'symbol'>> {
  const methods = distinct(all.map(({ method }) => method))
  const index = methods.indexOf(series.method)
  const isOneModel = methods.length > 1 && all.every(({ model }) => model === series.model)
  return {
    colour: isOneModel ? modelColours(methods)(series.method) : colourOf(series.model),
    dash: DASHES[index % DASHES.length]!,
    symbol: SYMBOLS[index % SYMBOLS.length]!,
  }
}

function legendOf({ all, points }: Lines, canvas: Canvas): LegendEntry[] {
  const [models, methods] = [distinctBy(all, ({ model }) => model), distinctBy(all, ({ method }) => method)]
  const isByMethod = models.length === 1 && methods.length > 1
  const mark = { colour: 'currentColor', isHollow: true }
  return [
    ...(isByMethod || points.length === 0 ? [] : models).map((series) => ({
      label: canvas.isCompact ? series.model : word.modelName(series),
      colour: canvas.colourOf(series.model),
    })),
    ...(methods.length > 1 ? methods : []).map((series) => ({
      label: series.method || 'plain',
      ...styleOf(series, all, canvas),
      ...(!isByMethod && { colour: 'currentColor' }),
    })),
    ...(points.some(({ isIncomplete }) => isIncomplete)
      ? [{ ...mark, symbol: 'circle' as const, label: 'hollow: incomplete, so not comparable' }]
      : []),
    ...(points.some(({ isUnbeaten }) => isUnbeaten)
      ? [{ ...mark, label: 'ringed: nothing beats it on both' }]
      : []),
  ]
}

const byPanel = ({ all }: Lines): Series[][] => [...Map.groupBy(all, ({ panel }) => panel).values()]

/** Points on a free axis are there to be seen together. */
const isCrowded = (lines: Lines): boolean =>
  lines.axis.ticks !== undefined && byPanel(lines).some(({ length }) => length > MOST_LINES)

/** Where a dataset has too many series, a panel for each model, or else for each series. */
function multiplesOf(lines: Lines, members: Series[]): Series[][] {
  if (!isCrowded(lines)) return [members]
  const models = [...Map.groupBy(members, ({ model }) => model).values()]
  return models.flatMap((own) => (own.length > MOST_LINES ? own.map((series) => [series]) : [own]))
}

function panelsOf(lines: Lines, canvas: Canvas): Panel[] {
  const [methods, models] = [({ method }: Series) => method, word.modelName].map((of) =>
    distinct(lines.all.map(of)),
  )
  const isStacked = canvas.isCompact && canvas.width < 624 && byPanel(lines).length > 1
  return byPanel(lines).flatMap((peers) =>
    multiplesOf(lines, peers).flatMap((members) =>
      (lines.facets?.values ?? [undefined]).flatMap((facet): Panel[] => {
        const pointsOf = (series: Series): Point[] => inOrder(lines, series, facet)
        const points = members.flatMap(pointsOf)
        if (facet !== undefined && points.length === 0) return []
        const datasets = listed(distinct(peers.map(({ dataset }) => dataset)).join(' and '), facet)
        const shared = methods!.length === 1 ? methods![0] : models!.length === 1 && models![0]
        const [first] = members
        const head = isCrowded(lines)
          ? {
              title: first!.model,
              subtitle: listed(datasets, members.length === 1 ? first!.method : shared, sizeOf(points)),
            }
          : { title: datasets, subtitle: listed(shared, sizeOf(points)) }
        const plot: Panel['plot'] = (width) => ({
          ...MARGINS,
          ...(canvas.isCompact && { marginBottom: 36 }),
          height: isStacked
            ? 112
            : canvas.isCompact
              ? 220
              : Math.round(Math.min(300, Math.max(220, width * 0.42))),
          x: xAxis(lines, width),
          y: { ...yAxis(lines), inset: 4, ...(isStacked && { ticks: 2 }) },
          marks: [
            // The dataset's other series stand faintly behind, to compare with.
            peers
              .filter((series) => !members.includes(series))
              .map((series) =>
                Plot.line(pointsOf(series), {
                  x: 'x',
                  y: 'accuracy',
                  strokeOpacity: 0.15,
                  strokeWidth: 1,
                  ariaHidden: 'true',
                }),
              ),
            members.map((series, i) =>
              marksOf(
                lines,
                series,
                pointsOf(series),
                // Side by side, so that equal points and their intervals do not hide each other.
                (i - (members.length - 1) / 2) * Math.min(DODGE, roomAtTick(lines, width) / members.length),
                canvas,
              ),
            ),
          ],
        })
        return [{ ...head, plot }]
      }),
    ),
  )
}

/** The pixels over which one tick's points may spread and still be read as that tick's. */
function roomAtTick({ axis: { ticks } }: Lines, width: number): number {
  if (!ticks) return 0
  const length = width - MARGINS.marginLeft - MARGINS.marginRight - 2 * INSET
  const gaps = ticks.slice(1).map((tick, i) => (tick - ticks[i]!) / (ticks.at(-1)! - ticks[0]!))
  return Math.min(2 * INSET, ...gaps.map((gap) => gap * length * 0.6))
}

function yAxis({ measure, points }: Lines): Plot.ScaleOptions {
  const label = measure ? labelOf(measure) : 'Accuracy (%)'
  if (!measure || measure.unit === 'share') return { ...PER_CENT_AXIS, label }
  const ends = points.flatMap(({ interval }) => interval)
  return {
    ...CENTRED,
    label,
    domain: [Math.min(0, ...ends), Math.max(0, ...ends) || 1],
    nice: true,
    ticks: 5,
    grid: true,
    tickFormat: (y: number) => wordAmount(measure, y),
  }
}

function xAxis(
  { axis: { label, ticks, format }, points, isUnordered }: Lines,
  width: number,
): Plot.ScaleOptions {
  const axis = { ...CENTRED, label, tickFormat: format }
  if (!ticks) {
    const domain = [0, Math.max(0, ...points.map(({ x }) => x)) || 1]
    return { ...axis, domain, nice: true, ticks: Math.floor(width / 90), insetRight: 12 }
  }
  const [first, last] = [ticks[0]!, ticks.at(-1)!]
  const longest = Math.max(...ticks.map((tick) => format(tick).length))
  const stride = isUnordered ? 1 : Math.ceil((ticks.length * (longest * 7 + 8)) / (width - 90))
  return {
    ...axis,
    domain: first < last ? [first, last] : [first - 1, first + 1],
    ticks: ticks.filter((_, i) => i % stride === 0),
    inset: INSET,
    ...(isUnordered && { tickFormat: (x: number) => clipped(format(x), (width - 70) / ticks.length) }),
  }
}

function marksOf(
  { all, axis, measure, isUnordered }: Lines,
  series: Series,
  data: Point[],
  dx: number,
  canvas: Canvas,
): Plot.Markish[] {
  const { colour, dash, symbol } = styleOf(series, all, canvas)
  const { unit = 'share' } = measure ?? {}
  const text = (value: number): string => wordAmount({ unit }, value)
  const describe = ({ facet, x, accuracy, interval, trials, isIncomplete, isUnbeaten }: Point): string =>
    `${listed(wordSeries(series), facet, axis.label && `${axis.label.toLowerCase()} ${axis.format(x)}`)}: ` +
    `${text(accuracy)}${unit === 'share' ? '%' : ''} [${interval.map(text).join(', ')}] of ${word.counted(trials, 'trial')}${isIncomplete ? ', incomplete' : ''}${isUnbeaten ? ', unbeaten' : ''}`
  const at = { x: 'x', dx }
  const breaks = data.flatMap((point, i) => (isAfterBreak(point, i, data) ? i : []))
  const lineThrough = (points: Point[], strokeOpacity?: number): Plot.Markish =>
    Plot.line(points, {
      ...at,
      y: (point: Point) => (point.lacksPosition || isUnordered ? NaN : point.accuracy),
      stroke: colour,
      strokeWidth: 2,
      strokeDasharray: dash,
      strokeOpacity,
    })
  return [
    Plot.ruleX(data, {
      ...at,
      y1: (point: Point) => point.interval[0],
      y2: (point: Point) => point.interval[1],
      stroke: colour,
      strokeOpacity: 0.75,
      strokeWidth: 1.25,
    }),
    ...(breaks.length > 0 ? [lineThrough(data, FAINT)] : []),
    ...[0, ...breaks].map((start, i) => lineThrough(data.slice(start, breaks[i]))),
    Plot.dot(
      data.filter(({ isUnbeaten }) => isUnbeaten),
      { ...at, y: 'accuracy', r: 9, stroke: 'currentColor', ariaHidden: 'true' },
    ),
    ...[false, true].map((isHollow) =>
      Plot.dot(
        data.filter(({ isIncomplete }) => isIncomplete === isHollow),
        {
          ...at,
          y: 'accuracy',
          ...(isHollow ? { stroke: colour } : { fill: colour }),
          r: 4,
          symbol,
          ...described(describe),
          href: ({ marked }: Point) => canvas.linkTo?.(marked),
        },
      ),
    ),
  ]
}
