import type { StepNote } from '../../engine/contract/stored.ts'
import type { Answer } from './types.ts'

const FIRST_GUESSES = ['Guess from the first half', 'Guess from the second half', 'Guess from all examples']
const TITLES: Record<string, string> = {
  answer: 'Answer',
  critique: 'Critique',
  revision: 'Revision',
  repair: 'Repair',
  sample: 'Sample',
  reply: 'Reply',
  result: 'Returned by the method',
}

/** Reads the names that the methods give their steps: `answer`, `first-I`, `sample-I`, `sample-ROUND-I`, `KIND-ROUND`. A user's method has `call-…` and `result-…`. */
function readStep(step: string, place: number): { round: number; title: string } {
  const [kind = '', ...rest] = step.split('-')
  const numbers = rest.map(Number)
  const title = TITLES[kind] ?? step
  if (kind === 'call' || kind === 'result')
    return { round: 0, title: kind === 'call' ? `Call ${place + 1}` : title }
  if (kind === 'first') return { round: 0, title: FIRST_GUESSES[numbers[0]!] ?? step }
  if (kind !== 'sample' && kind !== 'reply') return { round: numbers[0] ?? 0, title }
  return { round: numbers.at(-2) ?? 0, title: `${title} ${numbers.at(-1)! + 1}` }
}

/** A trial's steps in order. One that failed has no answer, and shows the steps that it asked for. */
export function notesOn(steps: string[], answer: Answer | null, evalRound = Infinity): StepNote[] {
  const named = (step: string): StepNote => ({ step, ...readStep(step, steps.indexOf(step)) })
  if (!answer) return steps.map(named)

  const scored = answer.selected.slice(0, evalRound + 1).at(-1)!
  return answer.candidates.flatMap(({ step, round, reply: text, finish, seen = [] }, i): StepNote[] => {
    const critique = answer.critiques?.[i]
    const right = seen.filter(({ passed }) => passed).length
    const note = seen.length > 0 ? `fits ${right} of ${seen.length} examples` : undefined
    const candidate = { ...named(step), round, reply: { text, finish }, note, isScored: scored.includes(i) }
    if (critique === undefined) return [candidate]
    return [candidate, { ...named(`critique-${i + 1}`), reply: { text: critique, finish: 'stop' } }]
  })
}
