import { Random } from '../src/base/random.ts'
import { amount } from '../src/figures/cell.ts'
import { numberColumn, tabulate, type Table } from '../src/figures/table.ts'
import { SIGNIFICANT, type Effect } from '../src/stats/contrast.ts'
import { effectOf } from '../src/stats/effect.ts'
import { meanEstimate } from '../src/stats/estimator.ts'
import { meanOf, type Interval } from '../src/stats/intervals.ts'
import { kappaOf } from '../src/stats/kappa.ts'
import { itemsAt } from '../src/stats/unpaired.ts'

/** Error rates of the unpaired test, the slopes and kappa, on made-up verdicts and labels. */

/** One level for each chance of being right. Unpaired, each level has items of its own. */
function drawEffect(chances: number[], items: number, isPaired: boolean, random: Random): Effect {
  const rows = Array.from({ length: items * (isPaired ? 1 : chances.length) }, (_, item) => ({
    values: chances.map((chance, level) =>
      isPaired || item % chances.length === level ? Number(random.fraction() < chance) : NaN,
    ),
  }))
  const levels = [...chances.keys()]
  const whole = levels.map((level) => meanEstimate(itemsAt(rows, level), true))
  return effectOf(rows, { levels, isShare: true, isScale: true, whole })
}

/** A second rater repeats the first's label with the chance `kappa`, and otherwise draws one as the first did. */
function drawKappa(kappa: number, trials: number, random: Random): Interval | null {
  const label = (): string => random.pick('aaaaabbbcc')
  const pairs = Array.from({ length: trials }, label).map((first): [string, string] => [
    first,
    random.fraction() < kappa ? first : label(),
  ])
  return kappaOf(pairs).kappaInterval
}

const holds = (interval: Interval | null, truth: number): boolean =>
  interval !== null && interval[0] <= truth && truth <= interval[1]

const CHECKS: Record<string, (items: number, random: Random) => boolean> = {
  'False: unpaired': (items, random) => drawEffect([0.6, 0.6], items, false, random).pValue < SIGNIFICANT,
  'False: slope': (items, random) =>
    drawEffect([0.6, 0.6, 0.6], items, false, random).slope!.pValue < SIGNIFICANT,
  'Covered: unpaired': (items, random) => holds(drawEffect([0.8, 0.5], items, false, random).interval, -0.3),
  'Covered: slope': (items, random) =>
    holds(drawEffect([0.8, 0.6, 0.4], items, false, random).slope!.interval, -0.2),
  'Covered: paired slope': (items, random) =>
    holds(drawEffect([0.8, 0.6, 0.4], items, true, random).slope!.interval, -0.2),
  'Covered: kappa': (items, random) => holds(drawKappa(0.7, items, random), 0.7),
}

export const errorRates = (items: number, studies: number): number[] =>
  Object.entries(CHECKS).map(([name, check]) => {
    const random = new Random(name, items)
    return meanOf(Array.from({ length: studies }, () => Number(check(items, random))))
  })

export async function measure(): Promise<Table> {
  const rows = [10, 20, 50].map((items) => ({ items, rates: errorRates(items, 1000) }))
  return tabulate('Per cent of 1,000 studies', rows, [
    numberColumn('Items', ({ items }) => items),
    ...Object.keys(CHECKS).map((name, i) =>
      numberColumn(name, ({ rates }: (typeof rows)[0]) => amount('percent', rates[i])),
    ),
  ])
}
