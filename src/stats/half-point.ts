import { Random } from '../base/random.ts'
import { byCluster } from './clusters.ts'
import type { Tallies } from './estimator.ts'
import { ROUNDING, type Interval } from './intervals.ts'
import { quickDraws } from './significance.ts'

export interface HalfPoint {
  estimate: number
  interval: Interval
  /** The interval runs past the highest dose that was run, and is cut there. */
  isOpen: boolean
}

const RESAMPLES = { fewest: 199, most: 1999, draws: 1e6 }

/** The falling curve that is nearest to some values: neighbours that rise are pooled. */
export function isotonic(values: number[], weights: number[]): number[] {
  const blocks: { total: number; weight: number; length: number }[] = []
  values.forEach((value, i) => {
    let block = { total: value * weights[i]!, weight: weights[i]!, length: 1 }
    while (blocks.length > 0 && blocks.at(-1)!.total / blocks.at(-1)!.weight < block.total / block.weight) {
      const { total, weight, length } = blocks.pop()!
      block = { total: block.total + total, weight: block.weight + weight, length: block.length + length }
    }
    blocks.push(block)
  })
  return blocks.flatMap(({ total, weight, length }) => Array.from({ length }, () => total / weight))
}

/** `sums` has each dose's total, and then each one's count. Infinite where the curve does not fall that far. */
function crossingOf(all: number[], sums: ArrayLike<number>): number {
  const known = [...all.keys()].filter((i) => sums[all.length + i]! > 0)
  const counts = known.map((i) => sums[all.length + i]!)
  const means = known.map((i, place) => sums[i]! / counts[place]!)
  if (known[0] !== 0 || means[0] === 0) return Infinity
  const [curve, half] = [isotonic(means, counts), means[0]! / 2]
  const after = curve.findIndex((accuracy) => accuracy <= half + ROUNDING)
  if (after === -1) return Infinity
  const [from, to] = [all[known[after - 1]!]!, all[known[after]!]!]
  return from + (to - from) * Math.min(1, (curve[after - 1]! - half) / (curve[after - 1]! - curve[after]!))
}

/** The dose at which half of the clean accuracy is left. `doses` rise from 0, and `scored` has the items of each. */
export function halfPointOf(doses: number[], scored: Tallies[]): HalfPoint | null {
  const width = 2 * doses.length
  const items = new Map<number, { cluster?: string; sums: number[] }>()
  scored.forEach((tallies, dose) =>
    tallies.forEach(({ total, trials, cluster }, item) => {
      if (!items.has(item)) items.set(item, { cluster, sums: Array.from({ length: width }, () => 0) })
      const { sums } = items.get(item)!
      sums[dose] = total / trials
      sums[doses.length + dose] = 1
    }),
  )
  const added = (rows: number[][]): number[] =>
    rows.reduce((sums, row) => sums.map((total, i) => total + row[i]!))
  if (items.size === 0) return null
  const rows = byCluster([...items.values()]).map((own) => added(own.map(({ sums }) => sums)))
  const estimate = crossingOf(doses, added(rows))
  if (estimate === Infinity) return null

  // Items that all fall alike would claim certainty. So two more are drawn from: one never falls, and one at once.
  const size = items.size / rows.length
  const made = [1, 0].map((noisy) => [
    ...doses.map((dose) => (dose === 0 ? 1 : noisy)),
    ...doses.map(() => 1),
  ])
  // In order, so that the interval does not depend on the order in which a workspace met its items.
  const ordered = rows.toSorted((a, b) => a.map((value, i) => value - b[i]!).find(Boolean) ?? 0)
  const values = Float64Array.from([...ordered, ...made.map((row) => row.map((one) => one * size))].flat())
  const [units, draw] = [values.length / width, quickDraws(new Random('half point'))]
  const length = Math.max(
    RESAMPLES.fewest,
    Math.min(RESAMPLES.most, Math.floor(RESAMPLES.draws / values.length)),
  )
  const crossings = Float64Array.from({ length }, () => {
    const sums = new Float64Array(width)
    for (let unit = 0; unit < units; unit++) {
      const start = draw(units) * width
      for (let i = 0; i < width; i++) sums[i]! += values[start + i]!
    }
    return crossingOf(doses, sums)
  }).toSorted()
  const tail = Math.round((length + 1) * 0.025)
  const [low, high] = [crossings[tail - 1]!, crossings.at(-tail)!]
  return {
    estimate,
    interval: [Math.min(low, estimate), Math.max(Math.min(high, doses.at(-1)!), estimate)],
    isOpen: high === Infinity,
  }
}
