import { meanOf, sum } from './intervals.ts'

/** An item's values at the levels that are compared. Items of one cluster are draws of one rule. */
export interface ItemValues {
  values: number[]
  cluster?: string
}

/** An item with no cluster stands alone. */
export const byCluster = <Item extends { cluster?: string }>(items: Item[]): Item[][] => [
  ...Map.groupBy(items, (item) => item.cluster ?? item).values(),
]

/**
 * A row for each cluster. A test takes its `totals`. An interval takes its `means`, whose own mean is that of the
 * items, and whose variance is the clustered one. Where clusters are of one size, those are their plain means.
 */
export function joinClusters(items: ItemValues[]): Record<'totals' | 'means', number[][]> {
  const rows = items.map(({ values }) => values)
  if (items.every(({ cluster }) => cluster === undefined)) return { totals: rows, means: rows }
  const clusters = byCluster(items)
  const usual = items.length / clusters.length
  const overall = rows[0]!.map((_, level) => meanOf(rows.map((row) => row[level]!)))
  const totals = clusters.map((own) =>
    overall.map((_, level) => sum(own.map(({ values }) => values[level]!))),
  )
  const means = totals.map((row, i) =>
    row.map((total, level) => total / usual + overall[level]! * (1 - clusters[i]!.length / usual)),
  )
  return { totals, means }
}
