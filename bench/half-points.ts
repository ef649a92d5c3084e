import { Random } from '../src/base/random.ts'
import { amount } from '../src/figures/cell.ts'
import { numberColumn, tabulate, type Table } from '../src/figures/table.ts'
import { tallyItems, type Tallies } from '../src/stats/estimator.ts'
import { halfPointOf } from '../src/stats/half-point.ts'
import { meanOf } from '../src/stats/intervals.ts'
import { chanceOf, meanChance, normal } from './simulation.ts'

const DOSES = [0, 0.1, 0.2, 0.3, 0.5]
/** Made-up series, in log odds: the clean skill, what all the examples being noisy would cost, and how items differ. */
const KINDS = [1, 3].flatMap((skill) =>
  [8, 12, 25].flatMap((cost) => [0.3, 1.65].map((spread) => ({ skill, cost, spread }))),
)

/** For each kind whose curve falls to half, the share of its half points whose interval holds the true one. */
export function halfPointCoverage(items: number, studies: number): number[] {
  const random = new Random('half points', items)
  return KINDS.flatMap(({ skill, cost, spread }) => {
    const curve = DOSES.map((dose) => meanChance(skill - cost * dose, spread))
    const after = curve.findIndex((accuracy) => accuracy <= curve[0]! / 2)
    if (after === -1) return []
    const part = (curve[after - 1]! - curve[0]! / 2) / (curve[after - 1]! - curve[after]!)
    const truth = DOSES[after - 1]! + part * (DOSES[after]! - DOSES[after - 1]!)
    const found = Array.from({ length: studies }, () => {
      const all = Array.from({ length: items }, (_, item) => ({
        item,
        ease: skill + spread * normal(random),
      }))
      const scoredAt = (dose: number): Tallies =>
        tallyItems(all, ({ ease }) => Number(random.fraction() < chanceOf(ease - cost * dose)))
      return halfPointOf(DOSES, DOSES.map(scoredAt))
    }).filter((one) => one !== null)
    return meanOf(found.map(({ interval: [low, high] }) => Number(low <= truth && truth <= high)))
  })
}

export async function measure(): Promise<Table> {
  const rows = [10, 20, 50, 250].map((items) => ({ items, covered: halfPointCoverage(items, 500) }))
  return tabulate('Intervals that hold the true half point (%)', rows, [
    numberColumn('Items', ({ items }) => items),
    numberColumn('Mean', ({ covered }) => amount('percent', meanOf(covered))),
    numberColumn('Worst kind', ({ covered }) => amount('percent', Math.min(...covered))),
  ])
}
