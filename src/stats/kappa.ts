import type { Estimate } from './estimator.ts'
import { sum, wilson, type Interval } from './intervals.ts'

export interface Kappa {
  /** Null where both sides always say the same one thing, since chance then explains any agreement. */
  kappa: number | null
  kappaInterval: Interval | null
}

/**
 * Cohen's kappa of some pairs of ratings. Its interval is his own: that of the agreement, with the agreement by chance
 * held fixed. By default the pairs are taken to be independent.
 */
export function kappaOf(pairs: [unknown, unknown][], agreement?: Estimate): Kappa {
  const [first, second] = [0, 1].map((side) => Map.groupBy(pairs, (pair) => pair[side]))
  const alike = sum(Array.from(first!, ([value, own]) => own.length * (second!.get(value)?.length ?? 0)))
  const room = 1 - alike / pairs.length ** 2
  if (room === 0) return { kappa: null, kappaInterval: null }
  const agreed = pairs.filter(([a, b]) => a === b).length
  const { estimate, interval } = agreement ?? {
    estimate: agreed / pairs.length,
    interval: wilson(agreed, pairs.length),
  }
  const at = (share: number): number =>
    Number(
      Math.max(-1, Math.min(1, 1 - (1 - agreed / pairs.length + estimate - share) / room)).toFixed(12),
    ) || 0
  return { kappa: at(estimate), kappaInterval: [at(interval[0]), at(interval[1])] }
}
