import { sumOf } from '../base/lists.ts'
import type { ItemValues } from './clusters.ts'
import type { Tallies } from './estimator.ts'
import type { Factors } from './results.ts'

/** The one rule for matching cells. A cell is an item under one value of every factor, averaged over its repeats. */

export type Level = NonNullable<Factors[string]>

/** The runs that have one value of every factor, whatever their datasets. A factor that is null or absent matches any. */
export interface Condition {
  factors: Factors
  scored: Tallies
  planned: Set<number>
}

/** Whether a factor may differ just because `lead` does, as the temperature does with the method. */
export type Follows = (lead: string, factor: string) => boolean

export interface Matched<C extends Condition> {
  /** Each item's matched cells, with their conditions and their value at every corner. */
  items: { item: number; cells: { conditions: C[]; values: number[] }[] }[]
  cells: number
  /** The conditions, one at each corner, that have a matched cell. */
  used: C[][]
  /** Cells that were planned at some corner, and not scored at all of them. */
  leftOut: number
  /** Factors that follow from those compared, and so are not matched. */
  alsoDiffer: string[]
}

const isSet = (value: Factors[string]): value is Level => value !== null && value !== undefined

/**
 * The cells that are scored at every corner, such as `model = a` and `model = b`. A cell counts only if each
 * factor in `needed` is set at one of its corners at least: a clean run says nothing of position.
 */
export function matchCells<C extends Condition>(
  conditions: C[],
  corners: Record<string, Level>[],
  follows: Follows,
  needed: string[],
): Matched<C> {
  const compared = Object.keys(corners[0]!)
  const atCorner = corners.map((corner) => conditions.filter((one) => isAt(one, corner)))
  const others = [...new Set(atCorner.flat().flatMap(({ factors }) => Object.keys(factors)))].filter(
    (name) => !compared.includes(name),
  )
  const keyOf = (factors: Factors, names: string[]): string =>
    JSON.stringify(names.map((name) => factors[name]))
  const followers = others.filter((name) => compared.some((lead) => follows(lead, name)))
  const free = others.filter((name) => !followers.includes(name))
  // One that also varies on its own is an axis of the grid, and must match.
  const variesAlone = (name: string): boolean =>
    atCorner.some((some) =>
      Map.groupBy(some, ({ factors }) => keyOf(factors, free))
        .values()
        .some((alike) => new Set(alike.map(({ factors }) => factors[name]).filter(isSet)).size > 1),
    )
  const matching = [...free, ...followers.filter(variesAlone)]
  const alwaysSet = matching.filter((name) =>
    atCorner.every((some) => some.every(({ factors }) => isSet(factors[name]))),
  )
  const optional = matching.filter((name) => !alwaysSet.includes(name))

  const hasNeeded = (some: C[]): boolean =>
    needed.every((name) => some.some(({ factors }) => isSet(factors[name])))
  const fits = (a: C, b: C): boolean =>
    optional.every(
      (name) => !isSet(a.factors[name]) || (b.factors[name] ?? a.factors[name]) === a.factors[name],
    )
  const tuples = atCorner
    .slice(1)
    .reduce(
      (partial, some) => {
        const alike = Map.groupBy(some, ({ factors }) => keyOf(factors, alwaysSet))
        return partial.flatMap((tuple) =>
          (alike.get(keyOf(tuple[0]!.factors, alwaysSet)) ?? [])
            .filter((one) => tuple.every((other) => fits(one, other)))
            .map((one) => [...tuple, one]),
        )
      },
      atCorner[0]!.map((one) => [one]),
    )
    .filter(hasNeeded)

  const matched: Matched<C> = { items: [], cells: 0, used: [], leftOut: 0, alsoDiffer: [] }
  const [{ used }, byItem] = [matched, new Map<number, Matched<C>['items'][number]>()]
  for (const tuple of tuples) {
    const planned = plannedIn(tuple)
    const before = matched.cells
    for (const item of planned) {
      if (!tuple.every(({ scored }) => scored.has(item))) continue
      const values = tuple.map(({ scored }) => scored.get(item)!.total / scored.get(item)!.trials)
      if (!byItem.has(item)) byItem.set(item, { item, cells: [] })
      byItem.get(item)!.cells.push({ conditions: tuple, values })
      matched.cells++
    }
    matched.leftOut += planned.size - (matched.cells - before)
    if (matched.cells > before) used.push(tuple)
  }
  matched.items = [...byItem.values()]
  const joined = new Set(tuples.flat())
  const lone = [...new Set(atCorner.flat())].filter((one) => !joined.has(one) && hasNeeded([one]))
  for (const alike of Map.groupBy(lone, ({ factors }) => keyOf(factors, matching)).values())
    matched.leftOut += plannedIn(alike).size
  matched.alsoDiffer = followers.filter((name) =>
    used.some((tuple) => new Set(tuple.map(({ factors }) => factors[name]).filter(isSet)).size > 1),
  )
  return matched
}

/**
 * The same where the levels of the corners' first factor have different items. Their runs are matched in all else.
 * An item then has values at the corners of its own level, and NaN at the others.
 */
export function matchApart<C extends Condition>(
  conditions: C[],
  corners: Record<string, Level>[],
  follows: Follows,
  needed: string[],
): Matched<C> {
  const [any, planned] = [new Map([[0, { total: 0, trials: 1 }]]), new Set([0])]
  const standIns = conditions.map((real) => ({
    factors: real.factors,
    real,
    planned,
    scored: real.scored.size > 0 ? any : new Map(),
  }))
  const { used: tuples, alsoDiffer } = matchCells(standIns, corners, follows, needed)
  const used = tuples.map((tuple) => tuple.map(({ real }) => real))
  const [factor = ''] = Object.keys(corners[0]!)
  const levels = [...Map.groupBy([...corners.keys()], (i) => corners[i]![factor]).values()].map((own) => {
    const alike = [...new Set(used.flatMap((tuple) => own.map((i) => tuple[i]!)))]
    const { items, cells, leftOut } = matchCells(
      alike,
      own.map((i) => corners[i]!),
      follows,
      [],
    )
    const spread = (values: number[]): number[] => corners.map((_, i) => values[own.indexOf(i)] ?? NaN)
    const placed = items.map(({ item, cells: all }) => ({
      item,
      cells: all.map((cell) => ({ ...cell, values: spread(cell.values) })),
    }))
    return { items: placed, cells, leftOut }
  })
  const [joined, isWhole] = [new Set(used.flat()), levels.every(({ cells }) => cells > 0)]
  const lone = conditions.filter((one) => !joined.has(one) && corners.some((corner) => isAt(one, corner)))
  return {
    items: levels.flatMap(({ items }) => items),
    cells: isWhole ? sumOf(levels, ({ cells }) => cells) : 0,
    leftOut: sumOf(levels, ({ leftOut }) => leftOut) + sumOf(lone, (one) => one.planned.size),
    used,
    alsoDiffer,
  }
}

export const isAt = ({ factors }: Condition, corner: Record<string, Level>): boolean =>
  Object.entries(corner).every(([name, level]) => (factors[name] ?? level) === level)

const plannedIn = (conditions: Condition[]): Set<number> =>
  [...new Set(conditions.map(({ planned }) => planned))].reduce((all, planned) => all.union(planned))

/** Each item's mean at every corner, over its matched cells. */
export const itemMeans = ({ items }: Matched<Condition>): ItemValues[] =>
  items.map(({ item, cells }) => ({
    values: cells[0]!.values.map(
      (_, corner) => cells.reduce((total, { values }) => total + values[corner]!, 0) / cells.length,
    ),
    cluster: cells[0]!.conditions[0]!.scored.get(item)!.cluster,
  }))
