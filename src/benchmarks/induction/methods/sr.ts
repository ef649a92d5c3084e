import type { Method } from './method.ts'

const approves = (critique: string): boolean =>
  /NO[ _]FEEDBACK/.test(critique) || /^\W*no feedback\W*$/i.test(critique)

/** Self-refinement: the model reviews its own rule, and revises it on all the reviews so far. Nothing is run. */
export const sr: Method = {
  temperature: 0,
  templates: ['reason', 'critique', 'revise'],
  effort: { rounds: 3 },
  calls: ({ rounds }) => [Math.min(2, rounds), 2 * rounds - 1],
  async solve(examples, { rounds, propose, review }) {
    let rule = await propose(0, 'answer', { template: 'reason', examples })
    const counted = [[rule]]
    const critiques: string[] = []

    for (let round = 1; round < rounds; round++) {
      const critique = await review(`critique-${round}`, { template: 'critique', examples, rule })
      if (approves(critique)) break
      critiques.push(critique)
      rule = await propose(round, `revision-${round}`, { template: 'revise', examples, rule, critiques })
      counted.push([rule])
    }
    return counted
  },
}
