import * as Plot from '@observablehq/plot'
import { isShare, type Contrast, type Finding } from '../../stats/contrast.ts'
import type { Estimate } from '../../stats/estimator.ts'
import { designOf } from '../design.ts'
import { FINDINGS_NOTE, titleOf, wordAmount, wordRange } from '../findings.ts'
import * as word from '../format.ts'
import type { Figure } from './figure.ts'
import { CENTRED, described } from './axes.ts'
import { CHARACTER_WIDTH, clipped, sheetFigure } from './sheet.ts'

const ROW = 22
const COLOUR = '#0072b2'

type Shown = Contrast & Partial<Pick<Finding, 'adjustedPValue'>>

interface Row extends Partial<Estimate> {
  label: string
  /** On a contrast's first row. */
  p?: number
  isFound: boolean
}

/** A difference has one row. Three or more levels have a heading, and each its distance from their mean. */
function rowsOf(contrast: Shown): Row[] {
  const { estimate, interval, levels, between, pValue, adjustedPValue: p = pValue } = contrast
  const head = { label: titleOf(contrast), p, isFound: p < word.SIGNIFICANT }
  if (interval) return [{ ...head, estimate: estimate!, interval }]
  return [
    head,
    ...levels.map(({ level, fromMean }) => ({
      label: `${designOf(contrast.benchmark).phrase(between, level)} − mean`,
      isFound: head.isFound,
      ...fromMean,
    })),
  ]
}

/** Contrasts of one measure, or of shares. */
export function forestPlot(contrasts: Shown[]): Figure {
  const rows = contrasts
    .flatMap((contrast) => rowsOf(contrast).map((row) => ({ ...row, contrast })))
    .map((row, place) => ({ ...row, place }))
  const marked = rows.filter(({ interval }) => interval)
  const { benchmark, measure, adjustedPValue } = contrasts[0]!
  const isAdjusted = adjustedPValue !== undefined
  const title = isAdjusted ? 'What the study found' : titleOf(contrasts[0]!)
  const scope = contrasts[0]!.where.map(
    ({ factor, levels }) =>
      ` Only ${levels.map((level) => designOf(benchmark).phrase(factor, level)).join(' or ')}.`,
  )
  const describe = (row: Row): string =>
    `${row.label}: ${wordAmount(measure, row.estimate!)} (${wordRange(measure, row.interval!)})`
  return sheetFigure({
    name: isAdjusted ? 'findings' : 'contrast',
    title,
    caption:
      `Differences with 95% intervals, n = ${word.spanOfItems(contrasts.map(({ items }) => items))}. A filled dot has p < ${word.SIGNIFICANT}. ` +
      (isAdjusted ? FINDINGS_NOTE : `Paired over items, and not adjusted.${scope.join('')}`),
    sheet: (canvas) => ({
      minPanelWidth: 300,
      panels: [
        {
          title: '',
          plot(width) {
            const labels = rows.map(({ label }) => clipped(label, width * 0.46))
            const labelling = (isHead: boolean): Plot.Markish =>
              Plot.text(
                rows.filter(({ p }) => (p !== undefined) === isHead),
                {
                  y: 'place',
                  text: ({ place }: { place: number }) => labels[place],
                  frameAnchor: 'left',
                  dx: -marginLeft + (isHead ? 0 : 12),
                  fontWeight: isHead ? 600 : 400,
                },
              )
            const marginLeft = 16 + Math.max(...labels.map(({ length }) => length)) * CHARACTER_WIDTH
            const reach = Math.max(...marked.flatMap(({ interval }) => interval!.map(Math.abs))) || 1
            const at = {
              x: 'estimate',
              y: 'place',
              r: 4,
              stroke: COLOUR,
              ...described(describe),
              // The items of a single contrast stand below it.
              href: ({ contrast }: { contrast: Contrast }) =>
                isAdjusted ? canvas.linkTo?.(contrast) : undefined,
            }
            return {
              marginLeft,
              marginRight: 72,
              marginTop: 0,
              marginBottom: 42,
              height: rows.length * ROW + 42,
              x: {
                ...CENTRED,
                domain: [-reach, reach],
                inset: 8,
                grid: true,
                ticks: Math.max(3, Math.floor((width - marginLeft) / 110)),
                tickFormat: (x: number) => wordAmount(measure, x).replace(/\.0$/, ''),
                label: isShare(measure) ? 'Difference (points)' : `Difference in ${measure} per trial`,
              },
              y: { type: 'band', domain: rows.map(({ place }) => place), axis: null },
              marks: [
                Plot.ruleX([0], { strokeOpacity: 0.6 }),
                labelling(true),
                labelling(false),
                Plot.ruleY(marked, {
                  y: 'place',
                  x1: (row: Row) => row.interval![0],
                  x2: (row: Row) => row.interval![1],
                  stroke: COLOUR,
                  strokeWidth: 1.5,
                }),
                Plot.dot(
                  marked.filter(({ isFound }) => isFound),
                  { ...at, fill: COLOUR },
                ),
                Plot.dot(
                  marked.filter(({ isFound }) => !isFound),
                  at,
                ),
                Plot.text(
                  rows.filter(({ p }) => p !== undefined),
                  {
                    y: 'place',
                    text: ({ p }: Row) => (p! < 0.001 ? 'p < 0.001' : `p = ${word.pValue(p!)}`),
                    frameAnchor: 'right',
                    dx: 70,
                  },
                ),
              ],
            }
          },
        },
      ],
    }),
    rows: () =>
      rows.map(({ label, estimate, interval, p }) => ({
        contrast: label,
        estimate,
        intervalLow: interval?.[0],
        intervalHigh: interval?.[1],
        p,
      })),
  })
}
