import type { Solved } from '../../engine/contract/benchmark.ts'
import type { Sandbox } from '../../sandbox/types.ts'
import type { Marking, Verdict } from '../../store/records.ts'
import { asJudged, endingOf } from './ending.ts'
import { judge } from './judge/index.ts'
import { evidenceOf, type Answer, type Detail, type Settings, type WiltShapes } from './types.ts'

type WiltDiagnosis = 'cut-off' | 'refused' | 'no-guess' | 'invalid' | 'approximate' | 'wrong-rule'

export async function score(
  { item, settings, answer: stored }: Solved<WiltShapes>,
  { scoring }: Marking,
  sandbox: Sandbox,
): Promise<Verdict<Detail>> {
  const ending = endingOf(stored, item.board, scoring)
  const answer = asJudged(stored, { ending })
  const { guess, turns } = answer
  const judgement = guess === null ? null : await judge(item, guess, scoring, sandbox)
  const correct = judgement?.verdict === 'correct'
  return {
    correct,
    credit: Number(correct),
    diagnosis: correct ? null : diagnose(judgement?.verdict, turns.at(-1)?.finish),
    isUnanswered: guess === null,
    measures: {
      ...measuresOf(answer, settings, correct),
      approximate: Number(judgement?.verdict === 'approximate'),
    },
    detail: { judgement, ending },
  }
}

export function measuresOf(
  answer: Answer,
  { budget }: Settings,
  correct: boolean,
): Record<'tests' | 'repeatedTests' | 'points', number> {
  const inputs = evidenceOf(answer).map(({ input }) => input.join())
  return {
    tests: answer.testsUsed,
    repeatedTests: inputs.length - new Set(inputs).size,
    points: correct ? 1000 + 100 * (1 - answer.testsUsed / budget) : 0,
  }
}

function diagnose(verdict?: string, finish = 'stop'): WiltDiagnosis {
  if (verdict === 'approximate') return verdict
  if (verdict === 'wrong') return 'wrong-rule'
  if (finish === 'cut-off' || finish === 'refused') return finish
  return verdict ? 'invalid' : 'no-guess'
}
