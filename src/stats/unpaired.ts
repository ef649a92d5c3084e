import { Random } from '../base/random.ts'
import { byCluster, type ItemValues } from './clusters.ts'
import type { Estimate } from './estimator.ts'
import { meanOf, sum } from './intervals.ts'
import { chiSquareTail, quickDraws, shareAsLarge } from './significance.ts'

/** Levels that have different items. Each item has a value at its own level, and NaN at the others. */

/** From so many clusters on, the shuffles follow the chi-square curve. */
const MANY = 2000

export const isUnpaired = (items: ItemValues[]): boolean => items[0]!.values.some(Number.isNaN)

/** The items that have a value at this level, with that alone. */
export const itemsAt = (items: ItemValues[], level: number): ItemValues[] =>
  items.flatMap(({ values, cluster }) =>
    Number.isNaN(values[level]) ? [] : { values: [values[level]!], cluster },
  )

export const meanAt = (items: ItemValues[], level: number): number =>
  meanOf(itemsAt(items, level).map(({ values }) => values[0]!))

/** A weighted sum of independent means. Their intervals are squared and added, which for two shares is Newcombe's. */
export function combined(means: Estimate[], weights: number[]): Estimate {
  const estimate = sum(means.map((mean, i) => weights[i]! * mean.estimate))
  const reach = (isUp: boolean): number =>
    Math.hypot(
      ...means.map(
        (mean, i) => weights[i]! * (mean.interval[Number(isUp === weights[i]! > 0)]! - mean.estimate),
      ),
    )
  return { estimate, interval: [estimate - reach(false), estimate + reach(true)] }
}

/**
 * Shuffles the items, cluster by cluster, between the levels. It tests whether the levels' means differ, or with `xs`
 * whether they rise or fall with those. On right and wrong, `statistic` is (n − 1) / n times Pearson's chi-square.
 */
export function permuteItems(items: ItemValues[], xs?: number[]): { statistic: number; pValue: number } {
  const levels = items[0]!.values.map((_, level) => itemsAt(items, level))
  const mean = meanOf(levels.flat().map(({ values }) => values[0]!))
  const groups = levels.map((own) =>
    byCluster(own)
      .map((cluster) => sum(cluster.map(({ values }) => values[0]! - mean)))
      // So that the p-value does not depend on the order in which a workspace met its items.
      .toSorted((a, b) => a - b),
  )
  const totals = Float64Array.from(groups.flat())
  const squares = sum(totals.map((total) => total ** 2))
  if (squares < 1e-18) return { statistic: 0, pValue: 1 }
  const centre = xs ? sum(groups.map(({ length }, level) => length * xs[level]!)) / totals.length : 0
  const spread = xs && sum(groups.map(({ length }, level) => length * (xs[level]! - centre) ** 2))
  const statisticOf = (): number => {
    let [start, between] = [0, 0]
    groups.forEach(({ length }, level) => {
      let total = 0
      for (const end = start + length; start < end; start++) total += totals[start]!
      between += xs ? total * (xs[level]! - centre) : total ** 2 / length
    })
    return ((totals.length - 1) * (spread ? between ** 2 / spread : between)) / squares
  }
  const statistic = statisticOf()
  if (totals.length >= MANY)
    return { statistic, pValue: chiSquareTail(statistic, xs ? 1 : levels.length - 1) }

  const draw = quickDraws(new Random('items'))
  const pValue = shareAsLarge(statistic, () => {
    for (let i = totals.length - 1; i > 0; i--) {
      const [other, total] = [draw(i + 1), totals[i]!]
      totals[i] = totals[other]!
      totals[other] = total
    }
    return statisticOf()
  })
  return { statistic, pValue }
}
