import { Random } from '../src/base/random.ts'
import { amount } from '../src/figures/cell.ts'
import { numberColumn, tabulate, type Table } from '../src/figures/table.ts'
import { estimateOf, tallyItems } from '../src/stats/estimator.ts'
import { meanOf } from '../src/stats/intervals.ts'
import { chanceOf, meanChance, MISSING, normal } from './simulation.ts'

/** Made-up runs with a known accuracy: the repeats, then how items differ and how able the model is, in log odds. */
const KINDS = [2, 3, 10].flatMap((repeats) =>
  [0.3, 1.65, 4].flatMap((spread) => [0, 1.5, 3].map((skill) => ({ repeats, spread, skill }))),
)

/** For each kind of run, the share of intervals that hold its true accuracy. */
export function coverageOf(items: number, runs: number): number[] {
  const random = new Random('coverage', items)
  return KINDS.map(({ repeats, spread, skill }) => {
    const truth = meanChance(skill, spread)
    const covered = Array.from({ length: runs }, () => {
      const chances = Array.from({ length: items }, () => chanceOf(skill + spread * normal(random)))
      const trials = Array.from({ length: items * repeats }, (_, i) => ({ item: i % items }))
      const tallies = tallyItems(trials, ({ item }) =>
        random.fraction() < MISSING ? null : Number(random.fraction() < chances[item]!),
      )
      const [low, high] = estimateOf([tallies])!.interval
      return Number(low <= truth && truth <= high)
    })
    return meanOf(covered)
  })
}

export async function measure(): Promise<Table> {
  const rows = [5, 10, 20, 50].map((items) => ({ items, covered: coverageOf(items, 1000) }))
  return tabulate('Intervals that hold the true accuracy (%)', rows, [
    numberColumn('Items', ({ items }) => items),
    numberColumn('Mean', ({ covered }) => amount('percent', meanOf(covered))),
    numberColumn('Worst kind', ({ covered }) => amount('percent', Math.min(...covered))),
  ])
}
