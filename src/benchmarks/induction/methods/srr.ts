import type { Example } from '../../../python/value.ts'
import { fittest, type Method } from './method.ts'

/** What each first guess is shown: the first half, the second half, and all. */
export function views(examples: Example[]): Example[][] {
  const half = Math.floor(examples.length / 2)
  return [examples.slice(0, Math.max(1, half)), examples.slice(half), examples]
}

/** Sample-steered rule refinement: diverse first guesses, then repairs guided by execution. */
export const srr: Method = {
  temperature: 0.7,
  templates: ['reason', 'repair'],
  effort: { rounds: 3, goodEnough: 0.9 },
  calls: ({ rounds }) => [3, 2 + rounds],
  async solve(examples, { rounds, goodEnough, hypothesise, random }) {
    const firstGuesses = views(examples).map((seen, i) =>
      hypothesise(0, `first-${i}`, { template: 'reason', examples: seen }),
    )
    let best = fittest(await Promise.all(firstGuesses))
    const counted = [[best.candidate]]

    for (let round = 1; round < rounds && best.fit < goodEnough; round++) {
      const feedback = { right: random.sample(best.right, 5), wrong: random.sample(best.wrong, 3) }
      const repair = await hypothesise(round, `repair-${round}`, {
        template: 'repair',
        rule: best.candidate,
        ...feedback,
      })
      best = fittest([best, repair])
      counted.push([best.candidate])
    }
    return counted
  },
}
