import { type WithFactors, doseOf } from '../../../figures/design.ts'
import { differencesAmong } from '../../../figures/factors.ts'
import * as word from '../../../figures/format.ts'
import type { WiltResult, Judgement } from '../types.ts'

const OUTCOMES: Record<string, string> = { approximate: 'Approximately correct', 'wrong-rule': 'Wrong' }

export const wordOutcome = (diagnosis: string | null): string =>
  OUTCOMES[diagnosis ?? ''] ?? word.verdict(diagnosis)

export const wordLies = (rate: number): string => (rate === 0 ? 'no lies' : `lie rate ${word.ratio(rate)}`)

/** How a game departs from the plain one. */
export const termsOf = (run: WithFactors): string[] => [
  ...(run.factors.swap ? [`tests of ${run.factors.swap}`] : []),
  ...(doseOf(run) > 0 ? [wordLies(doseOf(run))] : []),
]

/** What tells a run from the other runs of its model on its split. */
export function variantOf(run: WiltResult, runs: WiltResult[]): string[] {
  const peers = runs.filter(({ dataset }) => dataset === run.dataset)
  return [...termsOf(run), ...differencesAmong(peers, ['lie_rate', 'swap'])(run)]
}

export const playerName = (run: WiltResult, runs: WiltResult[]): string =>
  [run.model, ...variantOf(run, runs)].join(', ')

const truth = (value: boolean): string => (value ? 'True' : 'False')

/** Why a guess got its verdict. */
export function explainJudgement({
  verdict,
  counterexample,
  expected,
  got,
  overlap,
  error,
}: Judgement): string {
  if (verdict === 'correct') return 'The guess agrees with the rule on every probe.'
  if (!counterexample) return error ?? ''
  const guess = typeof got === 'boolean' ? `gives ${truth(got)}` : error ? 'raises an error' : 'gives neither'
  return `On (${counterexample.join(', ')}) the rule gives ${truth(expected!)}, and the guess ${guess}. They overlap by ${word.percent(Math.floor(overlap! * 1000) / 1000)}%.`
}

export const wordJudgement = (judgement: Judgement): string =>
  `${wordOutcome(judgement.verdict)}. ${explainJudgement(judgement)}`
