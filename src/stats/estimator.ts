import { joinClusters, type ItemValues } from './clusters.ts'
import { meanInterval, meanOf, shareInterval, type Interval } from './intervals.ts'

/**
 * The one way from trials to a number. A run, a chart's point, a pivot's cell and a contrast's level all come from here.
 * The item is the unit: its repeats are averaged, then its runs, and then the items.
 * Its interval counts the items of a cluster once.
 */

/** By item: the sum of some value over its trials in one run, and their count. */
export type Tallies = Map<number, { total: number; trials: number; cluster?: string }>

export interface Estimate {
  estimate: number
  interval: Interval
}

function add(tallies: Tallies, item: number, value: number, cluster?: string): void {
  const tally = tallies.get(item)
  if (!tally) return void tallies.set(item, { total: value, trials: 1, cluster })
  tally.total += value
  tally.trials++
}

/** A trial whose value is null is left out. */
export function tallyItems<T extends { item: number; cluster?: string }>(
  trials: T[],
  valueOf: (trial: T) => number | null,
): Tallies {
  const tallies: Tallies = new Map()
  for (const trial of trials) {
    const value = valueOf(trial)
    if (value !== null) add(tallies, trial.item, value, trial.cluster)
  }
  return tallies
}

/** Several runs as one, in which each run's mean for an item counts as a trial. */
export function pool(runs: Tallies[]): Tallies {
  if (runs.length === 1) return runs[0]!
  const pooled: Tallies = new Map()
  for (const run of runs)
    run.forEach(({ total, trials, cluster }, item) => add(pooled, item, total / trials, cluster))
  return pooled
}

export interface Pooled extends Estimate {
  items: number
  clusters: number
  trials: number
}

function pointOf(runs: Tallies[], pooled: Tallies): { estimate: number; trials: number } {
  let [trials, means] = [0, 0]
  for (const run of runs) run.forEach((tally) => (trials += tally.trials))
  pooled.forEach((tally) => (means += tally.total / tally.trials))
  // Sheds the error of adding thirds in binary, so that 3 right of 15 is 0.2.
  return { estimate: Number(((means / pooled.size) * trials).toPrecision(12)) / trials, trials }
}

/** The estimate alone, which takes far less time than its interval. Null with no trial. */
export function meanOver(runs: Tallies[]): number | null {
  const pooled = pool(runs)
  return pooled.size > 0 ? pointOf(runs, pooled).estimate : null
}

/** The mean of a share, or else of an amount such as tokens, with its 95% interval. Undefined with no trial. */
export function estimateOf(runs: Tallies[], isShare = true): Pooled | undefined {
  const pooled = pool(runs)
  if (pooled.size === 0) return undefined
  const items = Array.from(pooled.values(), ({ total, trials, cluster }) => ({
    values: [total / trials],
    cluster,
  }))
  const { estimate, trials } = pointOf(runs, pooled)
  return { ...meanEstimate(items, isShare, estimate), items: items.length, trials }
}

/** Of items that have one value each. */
export function meanEstimate(
  items: ItemValues[],
  isShare: boolean,
  estimate = meanOf(items.map(({ values }) => values[0]!)),
): Estimate & { clusters: number } {
  const values = joinClusters(items).means.map(([mean]) => mean!)
  // An amount has no bound, so the farthest from 0 that was seen stands in for one.
  const interval = isShare
    ? shareInterval(values, estimate)
    : meanInterval(values, [
        values.reduce((a, b) => Math.min(a, b), 0),
        values.reduce((a, b) => Math.max(a, b), 0),
      ])
  return { estimate, interval, clusters: values.length }
}
