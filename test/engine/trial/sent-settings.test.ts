import { expect, it } from 'vitest'
import { isolate } from '../../support/models.ts'
import { failure } from '../../support/model-server.ts'
import { sevens } from '../../support/sevens.ts'

isolate()

const refusing = (field, message) => (call) => (field in call.body ? failure(400, message) : '7')
const NO_TEMPERATURE = refusing(
  'temperature',
  "Unsupported parameter: 'temperature' is not supported with this model.",
)

it('labels a run with no temperature where none could be sent', async () => {
  const { run } = await sevens(NO_TEMPERATURE)
  for (const temperature of [0, 0.7, 0]) {
    const { status, runs } = await run({ temperature })
    expect([status, runs[0].factors.temperature ?? null]).toEqual(['done', null])
  }
})

it('labels a run with the temperature that was sent', async () => {
  const { run } = await sevens(() => '7')
  const { runs } = await run({ temperature: [0, 0.7] })
  expect(runs.map(({ factors }) => factors.temperature)).toEqual([0, 0.7])
})

it.each([false, true])('stops a sweep of a temperature that is refused, with batch: %s', async (batch) => {
  const { server, run } = await sevens(NO_TEMPERATURE)
  const result = await run({ temperature: [0, 0.7], batch })
  expect(result).toMatchObject({ status: 'stopped', scored: 0, newCalls: 0 })
  expect(result.message).toContain('cannot compare temperatures')
  expect([...server.calls, ...server.batched].every(({ body }) => 'temperature' in body)).toBe(true)
})

it('labels no temperature on a sweep of runs that were stored without one', async () => {
  const { run } = await sevens(NO_TEMPERATURE)
  for (const temperature of [0, 0.7]) await run({ temperature })
  const result = await run({ temperature: [0, 0.7] })
  expect(result.runs.map(({ factors }) => factors.temperature ?? null)).toEqual([null, null])
})

it('stops at an effort that is refused', async () => {
  const { server, run } = await sevens(
    refusing('reasoning_effort', 'Unrecognized request argument supplied: reasoning_effort'),
  )
  const result = await run({ reasoning_effort: ['low', 'high'] })
  expect(result).toMatchObject({ status: 'stopped', scored: 0 })
  expect(result.message).toContain('refuses the reasoning effort "low"')
  expect(server.calls).toHaveLength(1)
})

it.each([
  ['openai', 'deepseek-reasoner', { temperature: [0, 0.7] }, 'takes no temperature while it thinks'],
  [
    'openai',
    'deepseek-flash',
    { reasoning_effort: ['medium', 'high'] },
    'takes the efforts medium and high as one',
  ],
  [
    'anthropic',
    'claude-opus-4-6',
    { temperature: [0, 0.7], reasoning_effort: 'low' },
    'takes no temperature',
  ],
  ['anthropic', 'claude-opus-4-6', { temperature: [0, 1], reasoning_effort: 'low' }, 'runs at 0 and 1'],
])(
  'refuses, before any call, a sweep that %s at %s is known to ignore',
  async (api, model, sweep, message) => {
    const { server, run } = await sevens(() => '7', { api, entry: { model } })
    await expect(run(sweep)).rejects.toThrow(message)
    expect(server.calls).toEqual([])
  },
)

it("sweeps DeepSeek's temperature once its thinking is off", async () => {
  const entry = { model: 'deepseek-flash', extra_body: { thinking: { type: 'disabled' } } }
  const { server, run } = await sevens(() => '7', { entry })
  await run({ temperature: [0, 0.7] })
  expect(new Set(server.calls.map(({ body }) => body.temperature))).toEqual(new Set([0, 0.7]))
})
