import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, it, vi } from 'vitest'
import { lossNotes } from '../../src/figures/notes.ts'
import { ProviderError } from '../../src/models/faults.ts'
import { startBatchServer } from '../support/batch-server.ts'
import { spawnRulelab } from '../support/cli.ts'
import { openLab, runSpec } from '../support/lab.ts'
import { failure, startModelServer } from '../support/model-server.ts'
import { ask, configFile, isolate, resolve } from '../support/models.ts'

isolate()

const questions = (entry, more = {}) => ({
  benchmark: 'questions',
  model: 'm',
  config_path: configFile({ m: entry }),
  limit: 2,
  repeats: 1,
  ...more,
})
const sizes = (server) => server.batches.map(({ requests }) => requests.length)
const NO_TEMPERATURE = failure(400, 'temperature: Extra inputs are not permitted')

it.skipIf(process.platform === 'win32')(
  'takes the replies that came while the process was paused for longer than the timeout',
  async () => {
    const apis = ['openai', 'responses', 'anthropic']
    const paused = Promise.withResolvers()
    const server = await startModelServer(({ index }) => {
      if (index === 5) paused.resolve(child.kill('SIGSTOP'))
      return paused.promise.then(() => '7')
    })
    const entries = apis.map((api) => [api, server.entry(api, { model: api, timeout: 3 })])
    const flags = ['--model', apis.join(), '--limit', 2, '--trials', 1, '--json']
    const { child, done } = spawnRulelab([
      'questions',
      '--config_path',
      configFile(Object.fromEntries(entries)),
      ...flags,
    ])
    await paused.promise
    await sleep(3500)
    child.kill('SIGCONT')
    expect((await done).json).toMatchObject({ status: 'done', newCalls: 6 })
    expect(server.calls).toHaveLength(6)
  },
)

it.each([false, true])(
  "gives Claude its temperature, and shows a refusal's category, with batch: %s",
  async (batch) => {
    const server = await startBatchServer(({ headers, index }) => {
      if (headers['anthropic-version'] !== '2023-06-01') return NO_TEMPERATURE
      return index === 0 ? { finish: 'refused', category: 'cryptanalysis' } : '7'
    })
    const { runs } = await runSpec(openLab(), questions(server.entry('anthropic'), { batch, temperature: 0 }))
    expect([...server.calls, ...server.batched].map(({ body }) => body.temperature)).toEqual([0, 0])
    expect(lossNotes(runs)).toEqual(['m: refused as cryptanalysis, in 1 trial.'])
  },
)

describe('batches', () => {
  it.each(['each request', 'the submission'])(
    'learn from a refusal of %s, and know it after a restart',
    async (what) => {
      const server = await startBatchServer(({ body }) => ('temperature' in body ? NO_TEMPERATURE : '7'), {
        intercept: (step, _, batch) =>
          what === 'the submission' && step === 'create' && 'temperature' in batch.requests[0].params
            ? NO_TEMPERATURE
            : undefined,
      })
      for (const limit of [2, 3]) {
        const { runs } = await runSpec(
          openLab(),
          questions(server.entry('anthropic'), { batch: true, limit }),
        )
        expect(runs[0].remarks).toEqual({ 'temperature dropped': limit })
      }
      expect(sizes(server)).toEqual([2, 2, 3])
    },
  )

  it('keep the temperature that only the API version of a released batch refused', async () => {
    const server = await startBatchServer(() => '7')
    const api = await (
      await resolve('m', configFile({ m: server.entry('anthropic') })).connect(vi.fn())
    ).batches()
    const request = ask('Hi', { temperature: 0 })
    const sent = { ...request, model: 'test-model', maxTokens: 4096, limitField: 'max_tokens' }
    const refusal = new ProviderError('rejected', NO_TEMPERATURE.body.error.message)
    expect(api.review(request, sent, refusal).kind).toBe('adapted')
    expect(api.adapt(request).temperature).toBe(0)
  })

  it.each(['each request', 'the file'])('move to the Responses API at a refusal of %s', async (what) => {
    const message = 'This model is only supported in v1/responses and not in v1/chat/completions.'
    const usage = { input: 50, output: 7, cachedInput: 30, cacheWrite: 10 }
    const server = await startBatchServer(
      ({ api }) => (api === 'openai' ? failure(404, message) : { text: '7', usage }),
      {
        intercept(step, _, batch) {
          if (what === 'the file' && step === 'create' && batch.api === 'openai')
            batch.errors = { data: [{ message }] }
        },
      },
    )
    const result = await runSpec(
      openLab(),
      questions(server.entry('openai', { price: { input: 1, output: 1 } }), { batch: true }),
    )
    expect(server.batches.map(({ endpoint }) => endpoint)).toEqual(['/v1/chat/completions', '/v1/responses'])
    expect(result).toMatchObject({
      status: 'done',
      runs: [{ inputTokens: 100, outputTokens: 14 }],
      spent: { reserved: 0 },
    })
    expect(server.batched.at(-1).body).not.toHaveProperty('stream')
  })
})

it('plays a game on after an empty reply that the server will not take back', async () => {
  const server = await startModelServer(({ messages }) => {
    if (messages.some(({ content }) => !content))
      return failure(400, 'Assistant message must have either content or tool_calls')
    return messages.length === 1 ? '' : 'Final Guess: lambda x, y, z: True'
  })
  const result = await runSpec(openLab(), {
    ...questions(server.entry(), { limit: 1 }),
    benchmark: 'wilt',
    split: 'lite',
  })
  expect(result).toMatchObject({ status: 'done', runs: [{ remarks: { 'empty turn replaced': 1 } }] })
})
