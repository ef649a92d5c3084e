import type { Prompt } from '../prompts.ts'
import { fittest, together, type Method } from './method.ts'

/** Hypothesis refinement: each round samples rules and runs them, and its best seeds the next. */
export const hr: Method = {
  temperature: 0.7,
  templates: ['reason', 'refine'],
  effort: { rounds: 3, samples: 3, goodEnough: 0.9 },
  calls: ({ rounds, samples }) => [samples, rounds * samples],
  async solve(examples, { rounds, samples, goodEnough, hypothesise }) {
    let prompt: Prompt = { template: 'reason', examples }
    const counted = []

    for (let round = 0; round < rounds; round++) {
      const best = fittest(await together(samples, (i) => hypothesise(round, `sample-${round}-${i}`, prompt)))
      counted.push([best.candidate])
      if (best.fit >= goodEnough) break
      prompt = { template: 'refine', examples, rule: best.candidate, wrong: best.wrong }
    }
    return counted
  },
}
