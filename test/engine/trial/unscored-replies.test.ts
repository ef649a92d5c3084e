import { describe, expect, it } from 'vitest'
import { estimateResume } from '../../../src/engine/plan/estimate.ts'
import { findStudy } from '../../../src/store/studies.ts'
import { isolate } from '../../support/models.ts'
import { rulelab } from '../../support/cli.ts'
import { limitOf, stream } from '../../support/model-server.ts'
import { sevens } from '../../support/sevens.ts'

isolate()

const APIS = ['openai', 'responses', 'anthropic']
const NONE_SCORED = { status: 'stopped', runs: [{ trials: 0 }] }
const ALL_RIGHT = { status: 'done', failed: 0, runs: [{ trials: 4, correct: 4 }] }

describe('a reply from another model', () => {
  const MINI = { text: '7', model: 'gpt-4o-mini' }
  const entry = { model: 'gpt-4o' }

  it.each(APIS)('stops the model over %s, and is asked again once the server is mended', async (api) => {
    let reply = MINI
    const { server, run } = await sevens(() => reply, { api, entry })
    const result = await run()
    expect(result).toMatchObject(NONE_SCORED)
    expect(result.message).toMatch(/"gpt-4o" was asked for, but the server answers as "gpt-4o-mini"/)
    expect(server.calls).toHaveLength(1)

    reply = { text: '7', model: 'gpt-4o-2024-08-06' }
    const mended = await run()
    expect(mended).toMatchObject({ ...ALL_RIGHT, newCalls: 4 })
    expect(mended.runs[0].remarks ?? {}).toEqual({})
    expect(await run()).toMatchObject({ ...ALL_RIGHT, newCalls: 0 })
  })

  it('costs one call for each resume while the server is not mended', async () => {
    const { server, run } = await sevens(() => MINI, { entry })
    await run({ concurrency: 4 })
    const paid = server.calls.length
    expect(await run({ concurrency: 4 })).toMatchObject(NONE_SCORED)
    expect(server.calls).toHaveLength(paid + 1)
  })

  it('is scored at no cost once answers_as accepts its name, which the report then gives', async () => {
    const { server, lab, configure, run } = await sevens(() => MINI, { entry })
    await run()
    configure({ answers_as: 'gpt-4o-mini' })
    expect((await estimateResume(lab.workspace, findStudy(lab.workspace))).calls).toEqual([3, 3])
    const result = await run()
    expect(result).toMatchObject(ALL_RIGHT)
    expect(result.runs[0].remarks).toEqual({ 'answered by gpt-4o-mini': 4 })
    expect(server.calls).toHaveLength(4)
  })

  it('is accepted on the command line, for that name alone', async () => {
    const names = ['gpt-4o-mini', 'gpt-4o-mini', 'o3']
    const { server, spec, config } = await sevens(({ index }) => ({ ...MINI, model: names[index] }), {
      entry,
    })
    const flags = ['--model', 'm', '--config_path', config, '--data_path', spec.data_path, '--repeats', 1]
    const run = async () => (await rulelab(['questions', ...flags, '--concurrency', 1, '--json'])).json
    expect(await run()).toMatchObject(NONE_SCORED)
    await rulelab(['models', 'accept', 'm', 'gpt-4o-mini', '--config_path', config])
    expect(await run()).toMatchObject({
      runs: [{ trials: 2 }],
      message: expect.stringContaining('answers as "o3"'),
    })
    expect(server.calls).toHaveLength(3)
  })

  it('is taken from an Azure deployment, whose name is its own', async () => {
    const { server, configure, run } = await sevens(() => MINI, { entry: { model: 'my-deployment' } })
    configure({ base_url: `${server.entry().base_url}?api-version=2025-01-01` })
    expect(await run()).toMatchObject(ALL_RIGHT)
  })

  it.each(['openai', 'anthropic'])('is not scored from a batch of %s', async (api) => {
    const { server, configure, run } = await sevens(() => MINI, { api, entry })
    expect(await run({ batch: true })).toMatchObject(NONE_SCORED)
    expect(await run({ batch: true })).toMatchObject(NONE_SCORED)
    configure({ answers_as: ['gpt-4o-mini'] })
    expect(await run({ batch: true })).toMatchObject(ALL_RIGHT)
    expect(server.batches.map(({ requests }) => requests.length)).toEqual([4, 1])
  })
})

describe('a prompt that the server has cut', () => {
  const CUT = { text: '7', usage: { input: 12, output: 1 } }

  it.each(APIS)('fails its trial over %s, and is asked again once the server is mended', async (api) => {
    let reply = CUT
    const { server, run } = await sevens(() => reply, { api })
    const result = await run()
    expect(result).toMatchObject({ ...NONE_SCORED, failed: 4 })
    expect(result.message).toMatch(/counted 12 tokens of \d+ or more.*context length/)
    expect(server.calls).toHaveLength(4)

    reply = { text: '7' }
    expect(await run()).toMatchObject({ ...ALL_RIGHT, newCalls: 4 })
    expect(await run()).toMatchObject({ ...ALL_RIGHT, newCalls: 0 })
  })

  it('stops the model after ten in a row', async () => {
    const { server, run } = await sevens(() => CUT, { questions: 30 })
    expect((await run()).message).toContain('10 replies in a row could not be scored')
    expect(server.calls).toHaveLength(10)
  })

  it('is scored at no cost once the counts are said to be wrong', async () => {
    const { configure, run } = await sevens(() => CUT)
    await run()
    configure({ trust_counts: false })
    expect(await run()).toMatchObject({ ...ALL_RIGHT, newCalls: 0 })
  })

  it.each([
    ['a token for each word', (text) => ({ input: text.split(/\s+/).length, output: 1 })],
    ['a token for six characters', (text) => ({ input: Math.floor(text.length / 6), output: 1 })],
    ['only what it had not cached', (text) => ({ input: 3, cachedInput: text.length >> 2, output: 1 })],
    ['nothing', () => ({ input: 0, output: 0 })],
  ])('is not suspected where the server counts %s', async (_, count) => {
    const usageOf = ({ messages }) => count(messages.map(({ content }) => content).join(' '))
    const { run } = await sevens((call) => ({ text: '7', usage: usageOf(call) }))
    expect(await run()).toMatchObject(ALL_RIGHT)
  })

  // Ollama 0.24.0 drops the first messages of a conversation that outgrows its context, and counts the rest.
  it('fails a game at the turn that loses its start, and goes on from that turn', async () => {
    let counts = [250, 290, 330, 160]
    const { server, play } = await sevens(({ messages }) => {
      const turn = (messages.length - 1) / 2
      const text = turn < 4 ? `Test Case: (${turn}, 2, 1)` : 'Final Guess: lambda x, y, z: x > y > z'
      return { text, usage: { input: counts[Math.floor(turn)], output: 12 } }
    })
    expect(await play()).toMatchObject({ ...NONE_SCORED, newCalls: 4 })
    expect(await play()).toMatchObject({ ...NONE_SCORED, newCalls: 1 })
    counts = [250, 290, 330, 370, 410]
    expect(await play()).toMatchObject({ status: 'done', newCalls: 2 })
    expect(server.calls).toHaveLength(7)
  })
})

it.each([
  [['A', 'B', 'A'], 'done'],
  [['A', 'A', 'A'], 'stopped'],
])(
  'leaves a game whose count falls, with the providers %j behind a router, %s',
  async (providers, status) => {
    const { play } = await sevens(({ messages }) => {
      const turn = (messages.length - 1) / 2
      const content = turn < 2 ? `Test Case: (${turn}, 2, 1)` : 'Final Guess: lambda x, y, z: x > y > z'
      const usage = { prompt_tokens: [310, 280, 390][turn], completion_tokens: 12 }
      const choices = [{ delta: { content }, finish_reason: 'stop' }]
      return stream({ provider: providers[turn], choices, usage }, '[DONE]')
    })
    expect((await play()).status).toBe(status)
  },
)

describe('a full context', () => {
  it.each([
    ['counts nothing', 8, { text: 'Let us count the', usage: { input: 0, output: 0 } }],
    ['counts one token less', 8, { text: 'Let us count the', usage: { input: 217, output: 7 } }],
    ['counts hidden reasoning in blocks', 100, { text: '', usage: { input: 217, output: 64 } }],
  ])("is not suspected at the user's limit, where the server %s", async (_, max_tokens, reply) => {
    const { run } = await sevens(() => ({ ...reply, finish: 'cut-off', ignoresStream: true }))
    expect(await run({ max_tokens })).toMatchObject({ status: 'done', runs: [{ trials: 4, correct: 0 }] })
  })

  it.each([
    [8192, 'done'],
    [8192 - 217, 'stopped'],
  ])('leaves a study %i tokens into a reply with room: %s', async (most, status) => {
    const usageOf = (call) => ({ input: 217, output: Math.min(most, limitOf(call)) })
    const { run } = await sevens((call) => ({ text: 'On and on', finish: 'cut-off', usage: usageOf(call) }))
    expect((await run()).status).toBe(status)
  })

  it.each([{}, { max_tokens: 200 }])('fails the trial whose reply it ends, with %j', async (limit) => {
    let reply = { text: 'Let us count', finish: 'cut-off', usage: { input: 217, output: 39 } }
    const { run } = await sevens(() => reply)
    const result = await run(limit)
    expect(result).toMatchObject({ ...NONE_SCORED, newCalls: 4 })
    expect(result.message).toContain("the server's context was full")
    reply = { text: '7' }
    expect(await run(limit)).toMatchObject(ALL_RIGHT)
  })

  it("fails a reply that Ollama wrote on past its context's end", async () => {
    let context_length = 512
    const { run } = await sevens(() => ({ text: '7', usage: { input: 300, output: 300 } }), {
      entry: { provider: 'ollama' },
      route: (_, path) =>
        path === '/api/ps' && {
          status: 200,
          body: { models: [{ name: 'test-model:latest', context_length }] },
        },
    })
    expect(await run()).toMatchObject(NONE_SCORED)
    context_length = 4096
    expect(await run()).toMatchObject(ALL_RIGHT)
  })
})

describe('an empty reply', () => {
  it.each(APIS)('with no tokens written is tried again over %s, and its prompt is charged', async (api) => {
    const { server, run } = await sevens(
      ({ index }) => ({ text: index === 1 ? '' : '7', usage: { input: 100, output: index === 1 ? 0 : 1 } }),
      { api, entry: { price: { input: 1000, output: 0 } } },
    )
    expect(await run()).toMatchObject({ ...ALL_RIGHT, spent: { paid: 0.5, reserved: 0 } })
    expect(server.calls).toHaveLength(5)
  })

  it("that the model wrote is the model's own, and wrong", async () => {
    const { run } = await sevens(() => ({ text: '', usage: { input: 100, output: 1 } }))
    expect(await run()).toMatchObject({ status: 'done', newCalls: 4, runs: [{ trials: 4, correct: 0 }] })
  })
})
