import { tokensIn } from '../../models/prices.ts'
import { isShare, type Measure } from '../../stats/contrast.ts'
import { estimateOf, tallyItems, type Pooled, type Tallies } from '../../stats/estimator.ts'
import { pairUp, tallyAgreement } from '../../stats/paired.ts'
import type { StudyRun } from '../../store/runs.ts'
import type { TrialRow } from '../../store/trials.ts'

export type Trial = TrialRow & { cluster?: string }
export type ScoredTrial = Trial & { correct: 0 | 1; credit: number; scorer: string }

/** One run's rows in the table of trials. */
export interface Rows {
  run: StudyRun
  scored: ScoredTrial[]
  /** Those of the clean run that it is paired with. */
  clean?: ScoredTrial[]
}

export const TALLIES: Record<Measure, (rows: Rows) => Tallies> = {
  accuracy: ({ scored }) => tallyItems(scored, ({ correct }) => correct),
  consistency: ({ scored, clean = [] }) => tallyAgreement(pairUp(scored, clean)),
  tokens: ({ scored }) => tallyItems(scored, tokensIn),
  cost: ({ scored }) => tallyItems(scored, ({ cost }) => cost),
}

/** A share's tallies, had all the failed trials had this value. */
export function withFailed(tallies: Tallies, failed: Trial[], value: number): Tallies {
  const filled = new Map(tallies)
  for (const { item, cluster } of failed) {
    const { total = 0, trials = 0 } = filled.get(item) ?? {}
    filled.set(item, { total: total + value, trials: trials + 1, cluster })
  }
  return filled
}

export const estimate = (measure: Measure, runs: Rows[]): Pooled | undefined =>
  estimateOf(runs.map(TALLIES[measure]), isShare(measure))

/** The accuracy had every trial ended after each round. A trial that ended earlier keeps its last rule. */
export function estimateRounds(runs: Rows[]): Pooled[] {
  const longest = ({ scored }: Rows): number =>
    scored.reduce((most, { byRound }) => Math.max(most, byRound?.length ?? 0), 0)
  return Array.from({ length: Math.max(...runs.map(longest)) }, (_, round) => {
    const correctThen = ({ byRound }: ScoredTrial): number | null =>
      byRound ? Number(byRound[round] ?? byRound.at(-1)) : null
    return estimateOf(runs.map(({ scored }) => tallyItems(scored, correctThen)))!
  })
}

export const usagePerTrial = (runs: Rows[]): Record<'tokensPerTrial' | 'costPerTrial', number | null> => ({
  tokensPerTrial: estimate('tokens', runs)?.estimate ?? null,
  costPerTrial: estimate('cost', runs)?.estimate ?? null,
})
