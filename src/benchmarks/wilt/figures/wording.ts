import { designOf } from '../../../figures/design.ts'
import * as word from '../../../figures/format.ts'
import type { Judgement } from '../types.ts'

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
  `${designOf('wilt').wordOutcome(judgement.verdict)}. ${explainJudgement(judgement)}`
