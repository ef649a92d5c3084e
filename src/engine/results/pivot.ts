import { inputError } from '../../base/errors.ts'
import { wordAmount } from '../../figures/findings.ts'
import { counted, NONE } from '../../figures/format.ts'
import { caveats } from '../../figures/notes.ts'
import { ascending, distinct } from '../../figures/series.ts'
import type { Table } from '../../figures/table.ts'
import { matchCells, type Level } from '../../stats/cells.ts'
import { isShare, type Choice, type Measure } from '../../stats/contrast.ts'
import { meanOf } from '../../stats/intervals.ts'
import type { Study } from '../../store/studies.ts'
import type { Workspace } from '../../store/workspace.ts'
import type { Conditions, Selection } from './conditions.ts'
import { conditionsOf } from './contrast.ts'

type Heading = Record<string, Level>

const TITLES = {
  accuracy: 'Accuracy (%)',
  consistency: 'Consistency (%)',
  tokens: 'Tokens per trial',
  cost: 'Cost per trial',
}
const UNMATCHED = '†'
const MOST_CELLS = 20_000

/** A measure by some factors in the rows and some in the columns. Each number is that of all its own trials. */
export function pivot(
  conditions: Conditions,
  measure: Measure,
  layout: { rows?: string[]; columns?: string[] },
  where: Selection[],
): Table {
  const { design } = conditions
  const levels = conditions.levels(where)
  const varies = (factor: string): boolean => (levels.get(factor)?.length ?? 0) > 1
  const named = (factors?: string[]): string[] | undefined =>
    factors?.map((factor) => conditions.select({ factor }).factor)
  const given = named(layout.rows)
  const across = named(layout.columns) ?? [
    [design.dose ?? '', 'dataset'].find((one) => varies(one) && !given?.includes(one)) ?? 'dataset',
  ]
  const down =
    given ??
    ['model', ...[design.method ?? '', design.kind ?? ''].filter(varies)].filter(
      (factor) => !across.includes(factor),
    )
  const shared = down.find((factor) => across.includes(factor))
  if (shared) throw inputError(`${shared} is in both the rows and the columns. Leave it out of one.`)

  const headings = (factors: string[]): Heading[] =>
    factors.reduce<Heading[]>(
      (some, factor) =>
        some
          .flatMap((one) => (levels.get(factor) ?? []).map((level) => ({ ...one, [factor]: level })))
          .filter((one) => conditions.runsAt(measure, one, where).length > 0),
      [{}],
    )
  const [rows, columns] = [headings(down), headings(across)]
  if (rows.length * columns.length > MOST_CELLS)
    throw inputError(`That table has ${rows.length} rows and ${columns.length} columns. Use fewer factors.`)
  const computed = columns.map((column) => {
    const runs = rows.map((row) => conditions.runsAt(measure, { ...row, ...column }, where))
    const cells = runs.map((own) => conditions.estimate(measure, own))
    const present = rows.filter((_, i) => cells[i])
    const all = conditions.of(measure, distinct(runs.flat()), down.includes('dataset'))
    // Datasets share no item, so each of their rows is only held against its own plan.
    const groups = down.includes('dataset') ? present.map((row) => [row]) : [present]
    const isMatched = groups.every(
      (group) => group.length === 0 || matchCells(all, group, conditions.design.follows, []).leftOut === 0,
    )
    return { cells, values: cells.map((cell) => cell?.estimate), isMatched }
  })
  const sizes = ascending(computed.flatMap(({ cells }) => cells.flatMap((cell) => cell?.items ?? [])))
  if (sizes.length === 0) throw inputError(`No trial here has a value for ${measure}. ${conditions.offer()}`)
  const meanColumn = {
    values: rows.map((_, i) =>
      computed.every(({ values }) => values[i] !== undefined)
        ? meanOf(computed.map(({ values }) => values[i]!))
        : undefined,
    ),
    isMatched: computed.every(({ isMatched }) => isMatched),
  }
  const shown = columns.length > 1 ? [...computed, meanColumn] : computed
  const words = shown.map(({ values }) =>
    values.map((value) => (value === undefined ? NONE : wordAmount(measure, value))),
  )
  const bold = shown.flatMap(({ values }, column) => {
    const known = values.filter((value) => value !== undefined)
    const best = known.length > 1 && wordAmount(measure, (isShare(measure) ? Math.max : Math.min)(...known))
    return words[column]!.flatMap((text, row): [number, number][] =>
      text === best ? [[row, down.length + column]] : [],
    )
  })

  const pooled = [...levels.keys()].filter(
    (factor) =>
      varies(factor) &&
      ![...down, ...across].some(
        (lead) => lead === factor || (design.follows(lead, factor) && factor !== design.place),
      ),
  )
  const wordHeading = (heading: Heading): string[] =>
    Object.entries(heading).map(([factor, level]) => design.wordLevel(factor, level))
  return {
    title: `${TITLES[measure]} by ${new Intl.ListFormat('en-GB').format([...down, ...across].map((factor) => design.nameOf(factor)))}`,
    columns: [
      ...down.map((factor) => ({
        label: design.factor(factor).label,
      })),
      ...[...columns.map((column) => wordHeading(column).join(', ')), 'Mean']
        .slice(0, shown.length)
        .map((label) => ({ label, numeric: true })),
    ],
    rows: rows.map((row, i) => [
      ...wordHeading(row),
      ...words.map((own, column) => own[i]! + (shown[column]!.isMatched || own[i] === NONE ? '' : UNMATCHED)),
    ]),
    bold,
    notes: [
      `Means over ${sizes.length > 1 ? `${sizes[0]} to ` : ''}${counted(sizes.at(-1)!, 'item')}${pooled.length > 0 ? `, pooled over ${pooled.map((factor) => design.nameOf(factor)).join(', ')}` : ''}. The best of each column is in bold.`,
      ...where.map(
        ({ factor, levels: chosen }) =>
          `Only ${design.nameOf(factor)} ${chosen.map((level) => design.wordLevel(factor, level)).join(', ')}.`,
      ),
      ...(meanColumn.isMatched
        ? []
        : [
            `${UNMATCHED} Some row of this column lacks trials that another has, or was to have. Each is over its own: a contrast compares them on those that they share.`,
          ]),
      ...caveats(conditions.runsWhere(where).map(({ result }) => result)),
    ],
  }
}

/** A pivot of some studies, by factors as they were typed. */
export function pivotOf(
  workspace: Workspace,
  studies: (string | Study)[],
  measure: Measure,
  { where = [], ...layout }: { rows?: string[]; columns?: string[]; where?: Choice[] },
): Table {
  const conditions = conditionsOf(workspace, studies)
  return pivot(
    conditions,
    measure,
    layout,
    where.map((choice) => conditions.select(choice)),
  )
}
