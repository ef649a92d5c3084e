import { expect, it } from 'vitest'
import { draftTarget, saveDraft } from '../../../src/models/draft.ts'
import { listModels } from '../../../src/models/inventory.ts'
import { testTarget } from '../../../src/models/test-call.ts'
import { failure, startModelServer, stream } from '../../support/model-server.ts'
import { ask, configFile, connect, faultOf, isolate, resolve } from '../../support/models.ts'

isolate()

const said = (text, more = {}) => ({ type: 'message', content: [{ type: 'output_text', text }], ...more })
const onlyResponses = (refusal) => (call) => (call.api === 'responses' ? 'ready' : refusal)

it.each([
  failure(404, 'This model is only supported in v1/responses and not in v1/chat/completions.'),
  failure(404, 'This is not a chat model and thus not supported in the v1/chat/completions endpoint.'),
  failure(400, "The model 'x' does not support the '/v1/chat/completions' API"),
])('moves to the Responses API for good at %j', async (refusal) => {
  const { server, provider, notices } = await connect('openai', onlyResponses(refusal))
  for (let i = 0; i < 2; i++) expect((await provider.complete(ask())).text).toBe('ready')
  expect(server.calls.map(({ api }) => api)).toEqual(['openai', 'responses', 'responses'])
  expect(notices).toEqual([expect.stringContaining('Responses API')])

  const pinned = await connect('openai', onlyResponses(refusal), { protocol: 'chat' })
  expect((await faultOf(pinned.provider.complete(ask()))).cure).toContain('"protocol": "responses"')
})

it("tests a form's model through either protocol, and keeps the choice", async () => {
  const server = await startModelServer(onlyResponses(failure(404, 'Use v1/responses')))
  const settings = { base_url: `${server.url}/v1`, model: 'x' }
  expect(await testTarget(draftTarget({ name: 'x', settings }))).toMatchObject({ ok: true, reply: 'ready' })
  await saveDraft({ name: 'x', settings: { ...settings, protocol: 'responses' } })
  expect((await listModels()).models.at(-1).settings.protocol).toBe('responses')
})

it('has nothing stored, and spells the effort as this API does', async () => {
  const { server, provider } = await connect('responses', () => 'ok')
  await provider.complete(
    ask('Hi', { reasoningEffort: 'low', extraBody: { reasoning: { summary: 'auto' } } }),
  )
  expect(server.calls[0].body).toEqual({
    model: 'test-model',
    input: [{ type: 'message', role: 'user', content: 'Hi' }],
    max_output_tokens: 32_000,
    reasoning: { effort: 'low', summary: 'auto' },
    store: false,
    stream: true,
  })
})

it.each([
  [
    { output: [said('B?', { phase: 'commentary' }), said('A')] },
    { text: 'A', reasoning: 'B?', finish: 'stop' },
  ],
  [
    { output: [{ type: 'reasoning', summary: [], content: [{ text: 'R' }] }, said('A')] },
    { text: 'A', reasoning: 'R', finish: 'stop' },
  ],
  [
    { output: [{ type: 'message', content: [{ type: 'refusal', refusal: 'No.' }] }] },
    { text: 'No.', finish: 'refused' },
  ],
  [
    { status: 'incomplete', incomplete_details: { reason: 'reasoning_deadline_exceeded' }, output: [] },
    { text: '', finish: 'cut-off' },
  ],
  [
    { output: [said('A')], usage: { input_tokens: 5, output_tokens: 16 } },
    { text: 'A', finish: 'cut-off', usage: { input: 5, output: 16 } },
  ],
])('reads the response %j, streamed or not', async (fields, reply) => {
  const response = { status: 'completed', ...fields }
  const answers = [{ status: 200, body: response }, stream({ type: `response.${response.status}`, response })]
  const { provider } = await connect('responses', ({ index }) => answers[index])
  for (const _ of answers) expect(await provider.complete(ask('Hi', { maxTokens: 16 }))).toEqual(reply)
})

it('takes the streamed text where the last event does not repeat it', async () => {
  const { provider } = await connect('responses', () =>
    stream(
      { type: 'response.output_text.delta', delta: 'A' },
      { type: 'response.completed', response: { output: [] } },
    ),
  )
  expect((await provider.complete(ask())).text).toBe('A')
})

it.each([
  ['transient', { status: 'failed', error: { code: 'server_error', message: 'Oops' } }],
  ['overloaded', { status: 'failed', error: { code: 'rate_limit_exceeded', message: 'Slow' } }],
  ['rejected', { status: 'failed', error: { code: 'invalid_prompt', message: 'No' } }],
  ['transient', { status: 'cancelled' }],
  ['transient', { status: 'queued' }],
])('finds the fault %s in the response %j', async (kind, fields) => {
  const response = { ...fields, output: [said('Half')] }
  const answers = [{ status: 200, body: response }, stream({ type: `response.${response.status}`, response })]
  const { provider } = await connect('responses', ({ index }) => answers[index])
  for (const _ of answers) expect((await faultOf(provider.complete(ask()))).kind).toBe(kind)
})

it.each([
  ['gpt-5-pro', '/v1/responses'],
  ['gpt-5.1-codex-max', '/v1/responses'],
  ['gpt-4o-mini', '/v1/chat/completions'],
])("writes %s's batch file for %s", (name, url) => {
  expect(JSON.parse(resolve(name).requestLine('key', ask())).url).toBe(url)
})

it('keeps the means of delivery out of what a stored call is known by', () => {
  const entry = { model: 'x', base_url: 'http://localhost:1/v1' }
  const config = configFile({
    a: entry,
    b: { ...entry, protocol: 'responses', stream: false, prompt_cache: false },
  })
  const { identity, sampling } = resolve('a', config)
  expect(resolve('b', config)).toEqual(expect.objectContaining({ identity, sampling }))
})

it("refuses a protocol for a model on Anthropic's API", () => {
  const config = configFile({ m: { model: 'claude-haiku-4-5', protocol: 'responses' } })
  expect(() => resolve('m', config)).toThrow(/protocol chooses one of OpenAI's/)
})
