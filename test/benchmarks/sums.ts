import { z } from 'zod'
import { Random } from '../../src/base/random.ts'
import { defineBenchmark } from '../../src/engine/contract/define.ts'
import { listOf, numeric, option } from '../../src/files/options.ts'
import { answerOf } from '../../src/models/reply.ts'

/** Does the way in which a sum is written change whether a model gets it right? */
export default defineBenchmark({
  name: 'sums',
  version: 1,
  about: { label: 'Sums' },

  options: {
    digits: option(numeric(z.int().min(1).max(12)).default(3), {
      label: 'Digits',
      help: 'the length of each number',
      argument: 'n',
    }),
    operator: option(listOf(z.string()).default(['+']), {
      label: 'Operators',
      help: 'how the sum is written, such as + or plus',
      argument: 'words',
      isAxis: true,
    }),
  },

  load({ digits }, { seed }) {
    const random = new Random('sums', seed)
    const number = () => random.below(10 ** digits)
    return Array.from({ length: 20 }, () => ({ a: number(), b: number() }))
  },

  solve({ a, b }, { operator }, { ask }) {
    const content = `What is ${a} ${operator} ${b}? Reply with the number alone.`
    return ask('answer', [{ role: 'user', content }])
  },

  scorer: {
    runsNoCode: true,
    score: ({ item: { a, b }, answer }) => answerOf(answer.text).trim() === String(a + b),
  },
})
