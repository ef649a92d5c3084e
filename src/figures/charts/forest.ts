import * as Plot from '@observablehq/plot'
import { SIGNIFICANT, type Contrast, type Finding } from '../../stats/contrast.ts'
import type { Estimate } from '../../stats/estimator.ts'
import { listed } from '../dose-series.ts'
import { FINDINGS_NOTE, scopeOf, titleOf, wordLevelOf, wordP, wordRange } from '../findings.ts'
import { judgeNotes, wordAmount } from '../measures.ts'
import * as word from '../format.ts'
import type { Figure } from './figure.ts'
import { CENTRED, described } from './axes.ts'
import { CHARACTER_WIDTH, clipped, sheetFigure } from './sheet.ts'

const ROW = 20
const INDENT = 10
const COLOUR = '#0072b2'

type Shown = Contrast & Partial<Pick<Finding, 'adjustedPValue'>>

interface Row extends Partial<Estimate> {
  label: string
  /** What it is confined to. */
  scope: string
  depth: 0 | 1 | 2
  /** On a contrast's first row. */
  p?: number
  isFound?: boolean
  contrast: Shown
}

/** A difference has one row. Three or more levels have a heading, and each its distance from their mean. */
function rowsOf(contrast: Shown): Row[] {
  const { estimate, interval, levels, pValue, adjustedPValue: p = pValue, isUndecided } = contrast
  const isFound = p < SIGNIFICANT && !isUndecided
  const head = { label: titleOf(contrast), scope: scopeOf(contrast), depth: 1 as const, p, isFound, contrast }
  if (interval) return [{ ...head, estimate: estimate!, interval }]
  const parts = levels.map(({ level, fromMean }) => ({
    ...head,
    label: `${wordLevelOf(contrast, level)} − mean`,
    depth: 2 as const,
    p: undefined,
    isFound: isFound && (fromMean.interval[0] > 0 || fromMean.interval[1] < 0),
    ...fromMean,
  }))
  return [head, ...parts]
}

/** The rows of some contrasts, with a heading wherever their scope changes. */
function headed(contrasts: Shown[]): Row[] {
  const scopes = contrasts.map(scopeOf)
  return contrasts.flatMap((contrast, i) => {
    const label = scopes[i] || 'Compared'
    const isNew = scopes.some(Boolean) && scopes[i] !== scopes[i - 1]
    return [...(isNew ? [{ label, scope: label, depth: 0 as const, contrast }] : []), ...rowsOf(contrast)]
  })
}

/** Contrasts of one measure, or of shares. */
export function forestPlot(contrasts: Shown[]): Figure {
  const rows = headed(contrasts).map((row, place) => ({ ...row, place }))
  const marked = rows.filter(({ interval }) => interval)
  const measure = contrasts[0]!
  const { adjustedPValue } = measure
  const isAdjusted = adjustedPValue !== undefined
  const title = isAdjusted ? 'What the study found' : titleOf(contrasts[0]!)
  const describe = (row: Row): string =>
    `${listed(row.scope, row.label)}: ${wordAmount(measure, row.estimate!)} (${wordRange(measure, row.interval!)})`
  return sheetFigure({
    name: isAdjusted ? 'findings' : 'contrast',
    title,
    caption:
      `Differences with 95% intervals, n = ${word.spanOfItems(contrasts.map(({ items }) => items))}. A filled dot is a finding at p < ${SIGNIFICANT}, and its interval excludes 0. ` +
      (isAdjusted
        ? FINDINGS_NOTE
        : [
            `${measure.paired ? 'Paired over items' : 'Unpaired'}, and not adjusted.`,
            ...judgeNotes([measure]),
          ].join(' ')),
    sheet: (canvas) => ({
      minPanelWidth: 300,
      panels: [
        {
          title: '',
          plot(width) {
            const labels = rows.map(({ label }) => clipped(label, width * 0.46))
            const labelling = (depth: number): Plot.Markish =>
              Plot.text(
                rows.filter((row) => row.depth === depth),
                {
                  y: 'place',
                  text: ({ place }: { place: number }) => labels[place],
                  frameAnchor: 'left',
                  dx: -marginLeft + depth * INDENT,
                  fontWeight: depth === 0 ? 600 : 400,
                },
              )
            const marginLeft = 3 * INDENT + Math.max(...labels.map(({ length }) => length)) * CHARACTER_WIDTH
            const reach = Math.max(...marked.flatMap(({ interval }) => interval!.map(Math.abs))) || 1
            const at = {
              x: 'estimate',
              y: 'place',
              r: 4,
              stroke: COLOUR,
              ...described(describe),
              // The items of a single contrast stand below it.
              href: ({ contrast }: Row) =>
                isAdjusted || contrasts.length > 1 ? canvas.linkTo?.(contrast) : undefined,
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
                label:
                  measure.unit === 'share'
                    ? 'Difference (points)'
                    : `Difference in ${measure.measure} per trial`,
              },
              y: { type: 'band', domain: rows.map(({ place }) => place), axis: null },
              marks: [
                Plot.ruleX([0], { strokeOpacity: 0.6 }),
                [0, 1, 2].map(labelling),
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
                    text: ({ p, contrast }: Row) => (contrast.isUndecided ? 'undecided' : wordP(p!)),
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
      rows
        .filter(({ depth }) => depth > 0)
        .map(({ scope, label, estimate, interval, p }) => ({
          of: scope,
          contrast: label,
          estimate,
          intervalLow: interval?.[0],
          intervalHigh: interval?.[1],
          p,
        })),
  })
}
