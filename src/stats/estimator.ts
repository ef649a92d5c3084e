import { meanInterval, meanOf, shareInterval, sum, type Interval } from './intervals.ts'

/**
 * The one way from trials to a number. A run, a chart's point, a pivot's cell and a contrast's level all come from here.
 * The item is the unit: its repeats are averaged, then its runs, and then the items.
 */

/** By item: the sum of some value over its trials in one run, and their count. */
export type Tallies = Map<number, { total: number; trials: number }>

export interface Estimate {
  estimate: number
  interval: Interval
}

/** A trial whose value is null is left out. */
export function tallyItems<T extends { item: number }>(
  trials: T[],
  valueOf: (trial: T) => number | null,
): Tallies {
  const tallies: Tallies = new Map()
  for (const trial of trials) {
    const [value, tally] = [valueOf(trial), tallies.get(trial.item)]
    if (value === null) continue
    if (!tally) tallies.set(trial.item, { total: value, trials: 1 })
    else [tally.total, tally.trials] = [tally.total + value, tally.trials + 1]
  }
  return tallies
}

/** Each item's mean over the runs that have it. */
export function meansByItem(runs: Tallies[]): Map<number, number> {
  const [means, counts] = [new Map<number, number>(), new Map<number, number>()]
  for (const run of runs) {
    run.forEach(({ total, trials }, item) => {
      if (means.has(item)) counts.set(item, (counts.get(item) ?? 1) + 1)
      means.set(item, (means.get(item) ?? 0) + total / trials)
    })
  }
  counts.forEach((count, item) => means.set(item, means.get(item)! / count))
  return means
}

export interface Pooled extends Estimate {
  items: number
  trials: number
}

/** The mean of a share, or else of an amount such as tokens, with its 95% interval. Undefined with no trial. */
export function estimateOf(runs: Tallies[], isShare = true): Pooled | undefined {
  // Sorted, so that no digit depends on the order in which trials were run or imported.
  const values = [...Float64Array.from(meansByItem(runs).values()).sort()]
  if (values.length === 0) return undefined
  const trials = sum(runs.map((run) => sum(run.values().map((tally) => tally.trials))))
  // Sheds the error of adding thirds in binary, so that 3 right of 15 is 0.2.
  const total = Number((meanOf(values) * trials).toPrecision(12))
  const estimate = total / trials
  // An amount has no upper bound, so the largest that was seen stands in for one.
  const interval = isShare ? shareInterval(values, estimate) : meanInterval(values, [0, values.at(-1)!])
  return { estimate, interval, items: values.length, trials }
}
