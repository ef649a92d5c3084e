import { expect, it } from 'vitest'
import { estimateResume } from '../../../src/engine/plan/estimate.ts'
import { transcriptAt } from '../../../src/engine/results/transcript.ts'
import { findStudy } from '../../../src/store/studies.ts'
import { isolate } from '../../support/models.ts'
import { failure, limitOf } from '../../support/model-server.ts'
import { sevens } from '../../support/sevens.ts'

isolate()

const ALL_RIGHT = { status: 'done', runs: [{ trials: 4, correct: 4, cutOff: 0 }] }
/** A model that thinks for so many tokens about the questions that `isHard` picks. */
const thinker =
  (tokens, isHard = ({ prompt }) => prompt.includes('holds 8 ')) =>
  (call) => {
    const needed = isHard(call) ? tokens : 10
    return limitOf(call) < needed
      ? { reasoning: 'Hm', finish: 'cut-off', usage: { input: 100, output: limitOf(call) } }
      : { text: '7', usage: { input: 100, output: needed } }
  }
const limits = ({ calls, batched }) => [...calls, ...batched].map(limitOf).toSorted((a, b) => a - b)
/** A thousandth of a dollar for each token written. */
const PRICED = { price: { input: 0, output: 1000 } }

it.each([
  ['openai', false],
  ['responses', false],
  ['anthropic', false],
  ['openai', true],
  ['anthropic', true],
])(
  'asks once more, with room, for a reply that the default limit cut off: %s, batch %s',
  async (api, batch) => {
    const { server, run } = await sevens(thinker(6000), { api })
    const result = await run({ batch })
    expect(result).toMatchObject(ALL_RIGHT)
    expect(result.runs[0]).toMatchObject({
      outputTokens: 4096 + 6000 + 30,
      remarks: { 'asked again with a higher token limit': 1 },
    })
    expect(limits(server)).toEqual([4096, 4096, 4096, 4096, 32_000])
    expect(await run({ batch })).toMatchObject({ ...ALL_RIGHT, newCalls: 0 })
  },
)

it('shows each try of a step in its transcript, and that only the last counts', async () => {
  const { lab, run } = await sevens(thinker(6000, () => true))
  const { study, runs } = await run()
  const transcript = transcriptAt(lab.workspace, { run: `${study}:${runs[0].id}`, ordinal: 0, repeat: 0 })
  expect(transcript).toMatchObject({
    standing: 'right',
    calls: [
      { step: 'answer', isReplaced: true, reply: { finish: 'cut-off', reasoning: 'Hm' } },
      { step: 'answer', isReplaced: false, reply: { text: '7' } },
    ],
  })
  expect(transcript.calls[1].prompt).toEqual(transcript.calls[0].prompt)
})

it('scores a reply as cut off that uses up the room too', async () => {
  const { server, run } = await sevens(thinker(Infinity))
  const scored = { status: 'done', runs: [{ trials: 4, correct: 3, cutOff: 1 }] }
  expect(await run()).toMatchObject(scored)
  expect(await run()).toMatchObject(scored)
  expect(server.calls).toHaveLength(5)
})

it.each([
  ['a flag', { max_tokens: 4096 }, {}],
  ['the config', {}, { max_tokens: 4096 }],
])('keeps a limit that %s sets', async (_, flags, entry) => {
  const { server, run } = await sevens(thinker(6000), { entry })
  expect(await run(flags)).toMatchObject({ status: 'done', runs: [{ correct: 3, cutOff: 1 }] })
  expect(server.calls).toHaveLength(4)
})

it('starts with room once a model has often needed it', async () => {
  const { server, run } = await sevens(
    thinker(6000, () => true),
    { questions: 40 },
  )
  expect(await run()).toMatchObject({ status: 'done', runs: [{ correct: 40 }] })
  expect(limits(server).filter((limit) => limit === 4096).length).toBeLessThan(15)
})

it('gives the room that the budget leaves, and spends no more', async () => {
  const { server, run } = await sevens(thinker(6000), { entry: PRICED, questions: 1 })
  expect(await run({ budget: 14 })).toMatchObject({ status: 'done', runs: [{ correct: 1 }] })
  expect(limits(server)).toEqual([4096, expect.closeTo(14_000 - 4096, -1)])
})

it('leaves a trial unscored while the budget has too little room for it', async () => {
  const { server, lab, run } = await sevens(thinker(12_000), { entry: PRICED, questions: 1 })
  const result = await run({ budget: 14 })
  expect(result).toMatchObject({ status: 'stopped', scored: 0 })
  expect(result.spent.paid).toBeLessThanOrEqual(14)
  expect((await estimateResume(lab.workspace, findStudy(lab.workspace))).calls).toEqual([1, 1])
  expect(server.calls).toHaveLength(2)
})

it('gives the room that the context leaves', async () => {
  const think = thinker(6000)
  const { server, run } = await sevens((call) =>
    limitOf(call) + 100 > 8192
      ? failure(
          400,
          `This model's maximum context length is 8192 tokens. However, you requested ${limitOf(call)} output tokens and your prompt contains 100 input tokens.`,
        )
      : think(call),
  )
  expect(await run()).toMatchObject(ALL_RIGHT)
  expect(limits(server).slice(4)).toEqual([8092, 32_000])
})

it('counts the second try in the cost at the limit', async () => {
  const { lab, run } = await sevens(() => failure(402), { entry: PRICED })
  await run()
  expect((await estimateResume(lab.workspace, findStudy(lab.workspace))).costAtLimit).toBeCloseTo(
    4 * (4.096 + 32),
    9,
  )
})
