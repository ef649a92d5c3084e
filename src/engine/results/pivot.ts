import { inputError } from '../../base/errors.ts'
import { term } from '../../base/terms.ts'
import { amount, levelCell } from '../../figures/cell.ts'
import { designAmong, splitsItems } from '../../figures/design.ts'
import { isAlwaysLast } from '../../figures/dose-series.ts'
import { inWords, spanOfItems } from '../../figures/format.ts'
import { judgeNotes, labelOf, unitOf, wordAmount } from '../../figures/measures.ts'
import { caveats, lossNotes } from '../../figures/notes.ts'
import { distinct } from '../../figures/series.ts'
import type { Table } from '../../figures/table.ts'
import { matchCells, type Level } from '../../stats/cells.ts'
import type { Choice } from '../../stats/contrast.ts'
import type { Estimate } from '../../stats/estimator.ts'
import { meanOf } from '../../stats/intervals.ts'
import type { Workspace } from '../../store/workspace.ts'
import { factorNamed, offer, selectAll } from './choices.ts'
import { ACCURACY } from './measures.ts'
import type { Measured } from './run-result.ts'
import { trialTable, type Studies, type TrialTable } from './trial-table.ts'

type Layout = { rows?: string[]; columns?: string[]; where?: Choice[] }
type Heading = Record<string, Level>

/** Those of which it is plain what is best. */
const RANKED: Record<string, [title: string, best: typeof Math.max]> = {
  accuracy: ['Accuracy (%)', Math.max],
  consistency: ['Consistency (%)', Math.max],
  credit: ['Partial credit (%)', Math.max],
  tokens: ['Tokens per trial', Math.min],
  cost: ['Cost per trial', Math.min],
}
const UNMATCHED = '†'
const UNMATCHED_NOTE = `${UNMATCHED} Some row of this column lacks trials, so the rows are not all over the same.${term('advice')} A contrast compares them on those that they share.`
const MOST_CELLS = 20_000

export const pivotOf = (workspace: Workspace, studies: Studies, measure: string, layout: Layout): Table =>
  pivot(trialTable(workspace, studies), measure, layout)

/** A measure by some factors in the rows and some in the columns. Each number is that of all its own trials. */
export function pivot(whole: TrialTable, name: string, layout: Layout): Table {
  const measure = whole.column(name)
  const [title = labelOf(measure), bestOf] = RANKED[measure.measure] ?? []
  const asked = selectAll(whole, layout.where ?? [])
  const table = whole.ofItems(
    asked,
    [layout.rows ?? [], layout.columns ?? []].flat().map((one) => factorNamed(whole, one)),
  )
  const offered = table.only(table.runsShown(asked))
  const design = designAmong(offered.runs.map(({ result }) => result))
  const varies = (factor: string): boolean => offered.varied().has(factor)
  const named = (factors?: string[]): string[] | undefined =>
    factors?.map((factor) => factorNamed(whole, factor))
  const given = named(layout.rows)
  const across = named(layout.columns) ?? [
    [design.dose ?? '', 'dataset'].find((one) => varies(one) && !given?.includes(one)) ?? 'dataset',
  ]
  const usual = ['model', ...[design.method ?? '', design.kind ?? ''].filter(varies)]
  // A mean over models or methods, or over a dose and its control, would describe none of them.
  const controlled = asked.filter(({ levels }) =>
    levels.some((level) => design.controls.includes(String(level))),
  )
  const apart = [
    ...design.ofSeries,
    ...controlled.flatMap(({ factor }) => (factor === design.kind ? factor : [])),
  ]
  const unnamed = given ? apart.filter((one) => varies(one) && !given.includes(one)) : usual
  const down = [...unnamed.filter((factor) => !across.includes(factor)), ...(given ?? [])]
  const shared = down.find((factor) => across.includes(factor))
  if (shared) throw inputError(`${shared} is in both the rows and the columns. Leave it out of one.`)
  const where = table.withoutControls(asked, [...down, ...across])
  const levels = table.levels(where)

  const headings = (factors: string[]): Heading[] =>
    factors.reduce<Heading[]>(
      (some, factor) =>
        some
          .flatMap((one) => (levels.get(factor) ?? []).map((level) => ({ ...one, [factor]: level })))
          .filter((one) => table.runsAt(measure, one, where).length > 0),
      [{}],
    )
  const [rows, columns] = [headings(down), headings(across)]
  if (rows.length * columns.length > MOST_CELLS)
    throw inputError(`That table has ${rows.length} rows and ${columns.length} columns. Use fewer factors.`)
  const wordHeading = (heading: Heading): string[] =>
    Object.entries(heading).map(([factor, level]) => design.wordLevel(factor, level))
  const computed = columns.map((column) => {
    const runs = rows.map((row) => table.runsAt(measure, { ...row, ...column }, where))
    const cells = runs.map((own) => table.estimate(measure, own))
    const present = rows.filter((_, i) => cells[i])
    const all = table.conditions(bestOf ? measure : ACCURACY, distinct(runs.flat()), {
      byDataset: down.includes('dataset'),
    })
    // Rows that share no item are each held only against their own plan.
    const groups = down.some(splitsItems) ? present.map((row) => [row]) : [present]
    const isMatched = groups.every(
      (group) => group.length === 0 || matchCells(all, group, design.follows, []).leftOut === 0,
    )
    return { label: wordHeading(column).join(', '), cells, runs, isMatched }
  })
  const sizes = computed.flatMap(({ cells }) => cells.flatMap((cell) => cell?.items ?? []))
  if (sizes.length === 0)
    throw inputError(`No trial here has a value for ${measure.measure}. ${offer(table)}`)
  const { pooled, lacksOf } = coverOf(
    table,
    computed.flatMap(({ runs }) => runs),
    [...down, ...across],
  )
  const lacking = computed.map(({ runs }) => runs.map(lacksOf))
  const mean = {
    label: 'Mean',
    cells: rows.map((_, y): Partial<Estimate> | undefined => {
      const values = computed.flatMap(({ cells }) => cells[y]?.estimate ?? [])
      return values.length === columns.length ? { estimate: meanOf(values) } : undefined
    }),
    lacks: rows.map((_, y) => lacking.flatMap((column) => column[y]!)),
    isMatched: computed.every(({ isMatched }) => isMatched),
  }
  const hasMean =
    columns.length > 1 &&
    !across.some((one) => [...design.ofSeries, design.kind].includes(one) && varies(one))
  const shown = [
    ...computed.map((column, x) => ({ ...column, lacks: lacking[x]! })),
    ...(hasMean ? [mean] : []),
  ]
  const amounts = shown.map(({ cells, lacks, isMatched }) => {
    const known = cells.flatMap((cell) => cell?.estimate ?? [])
    const best = known.length > 1 && bestOf && wordAmount(measure, bestOf(...known))
    return cells.map(({ estimate, interval } = {}, y) =>
      amount(unitOf(measure), estimate, {
        interval,
        mark: isMatched && lacks[y]!.length === 0 ? undefined : UNMATCHED,
        isBold: wordAmount(measure, estimate ?? NaN) === best,
      }),
    )
  })

  const lacked = distinct(lacking.flat(2))
  return {
    title: `${title} by ${inWords([...down, ...across].map((factor) => design.nameOf(factor)))}`,
    columns: [
      ...down.map((factor) => ({ label: design.factor(factor).label })),
      ...shown.map(({ label }) => ({ label, numeric: true })),
    ],
    rows: rows.map((row, y) => [
      ...Object.entries(row).map(([factor, level]) => levelCell(design, factor, level)),
      ...amounts.map((column) => column[y]!),
    ]),
    isTerse: true,
    notes: [
      `Means over ${spanOfItems(sizes)}${pooled.length > 0 ? `, pooled over ${pooled.map((factor) => design.nameOf(factor)).join(', ')}` : ''}.${bestOf ? ` The best of each column ${term('bold')}.` : ''}`,
      ...judgeNotes([measure]),
      ...table.wordWhere(where),
      ...(hasMean ? ["Mean: that of the row's cells."] : []),
      ...(lacked.length > 0
        ? [
            `${UNMATCHED} The cells cover different ${lacked.map((factor) => design.pluralOf(factor)).join(' and ')}: this one lacks some that others have.`,
          ]
        : []),
      ...(mean.isMatched ? [] : [UNMATCHED_NOTE]),
      ...[lossNotes, caveats].flatMap((notes) => notes(table.runsWhere(where).map(({ result }) => result))),
    ],
  }
}

/** The factors that some cell is a mean over. And for a cell's runs, those of which it lacks levels that others have. */
function coverOf(
  table: TrialTable,
  cells: Measured[][],
  shown: string[],
): { pooled: string[]; lacksOf: (runs: Measured[]) => string[] } {
  const { place = '' } = table.design
  const scoredOf = (runs: Measured[]): TrialTable =>
    table.only(runs.filter(({ result }) => result.trials > 0))
  const all = scoredOf(distinct(cells.flat()))
  const isOpen = (factor: string): boolean =>
    !shown.includes(factor) && (factor !== place || !isAlwaysLast(all.runs.map(({ result }) => result)))
  const pooled = distinct(cells.flatMap((runs) => [...scoredOf(runs).varied().keys()])).filter(isOpen)
  const covered = distinct(['dataset', place, ...pooled]).filter(isOpen)
  return {
    pooled,
    lacksOf(runs) {
      const own = scoredOf(runs).levels()
      return covered.filter(
        (factor) => own.has(factor) && own.get(factor)!.length < all.levels().get(factor)!.length,
      )
    },
  }
}
