import { differenceOf } from './effect.ts'
import { estimateOf, tallyItems, type Tallies } from './estimator.ts'
import type { Interval } from './intervals.ts'
import { kappaOf, type Kappa } from './kappa.ts'

export interface Scored {
  item: number
  repeat: number
  correct: 0 | 1
  cluster?: string
}

export interface Paired extends Kappa {
  pairs: number
  items: number
  clusters: number
  bothRight: number
  bothWrong: number
  onlyFirst: number
  onlySecond: number
  consistency: number
  /** The second less the first, as a mean over items, with its interval. */
  change: number
  interval: Interval
  consistencyInterval: Interval
  pValue: number
  test: 'mcnemar' | 'sign-flip'
}

/** The trials that two runs share: the same item, in the same repeat. */
export function pairUp<T extends Scored>(first: T[], second: T[]): [T, T][] {
  const slotOf = ({ item, repeat }: Scored): number => repeat * 2 ** 32 + item
  const partners = new Map(second.map((trial) => [slotOf(trial), trial]))
  return first.flatMap((trial): [T, T][] => {
    const partner = partners.get(slotOf(trial))
    return partner ? [[trial, partner]] : []
  })
}

/** Whether each item's trials agree with their partners. */
export const tallyAgreement = (pairs: [Scored, Scored][]): Tallies =>
  tallyItems(
    pairs.map(([a, b]) => ({ item: a.item, cluster: a.cluster, agrees: a.correct === b.correct })),
    ({ agrees }) => Number(agrees),
  )

/** Null where the runs share no trial. The table counts pairs of trials. The change and its test are a contrast's. */
export function comparePaired(first: Scored[], second: Scored[]): Paired | null {
  const shared = pairUp(first, second)
  if (shared.length === 0) return null
  const table = { bothRight: 0, bothWrong: 0, onlyFirst: 0, onlySecond: 0 }
  for (const [{ correct: a }, { correct: b }] of shared)
    table[a === b ? (a ? 'bothRight' : 'bothWrong') : a ? 'onlyFirst' : 'onlySecond']++

  const [before, after] = [first, second].map((trials) => tallyItems(trials, ({ correct }) => correct))
  const cells = [...before!].flatMap(([item, a]) => (after!.has(item) ? { a, b: after!.get(item)! } : []))
  const changes = cells.map(({ a, b }) => ({
    cluster: a.cluster,
    values: [b.total / b.trials - a.total / a.trials],
  }))
  const { estimate: change, interval, pValue } = differenceOf(changes)
  const agreement = estimateOf([tallyAgreement(shared)])!
  const { estimate: consistency, interval: consistencyInterval, items, clusters } = agreement
  return {
    pairs: shared.length,
    items,
    clusters,
    ...table,
    consistency,
    ...kappaOf(
      shared.map(([a, b]) => [a.correct, b.correct]),
      agreement,
    ),
    change,
    interval,
    consistencyInterval,
    pValue,
    test:
      clusters === items && cells.every(({ a, b }) => a.trials + b.trials === 2) ? 'mcnemar' : 'sign-flip',
  }
}

/** How often two repeats of one item agree within a run: what sampling alone does to consistency. */
export function selfConsistency(items: Tallies): number | null {
  const pairsOf = (count: number): number => (count * (count - 1)) / 2
  let [agreeing, all] = [0, 0]
  for (const { total: correct, trials } of items.values()) {
    agreeing += pairsOf(correct) + pairsOf(trials - correct)
    all += pairsOf(trials)
  }
  return all === 0 ? null : agreeing / all
}
