import { describe, expect, it, vi } from 'vitest'
import { failure, startModelServer } from '../../support/model-server.ts'
import { ask, configFile, connect, faultOf, isolate, resolve } from '../../support/models.ts'

isolate()

const game = (...replies) => ({
  messages: [
    { role: 'user', content: 'Rules' },
    ...replies.flatMap((content) => [
      { role: 'assistant', content },
      { role: 'user', content: 'Go on' },
    ]),
  ],
})
const completion = (choice, usage?) => ({ status: 200, body: { choices: [choice], usage } })

it.each([
  [{ finish_reason: 'length' }, 'cut-off'],
  [{ finish_reason: 'content_filter', message: null }, 'refused'],
  [{ finish_reason: 'sensitive', message: { content: '' } }, 'refused'],
  [{ finish_reason: 'model_context_window_exceeded', message: { content: '' } }, 'cut-off'],
])('takes the choice %j as %s', async (choice, finish) => {
  const { provider } = await connect('openai', () => completion(choice))
  expect(await provider.complete(ask('Hi', { maxTokens: 9 }))).toEqual({ text: '', finish })
})

it.each([
  { finish_reason: 'network_error', message: { content: 'Ha' } },
  { finish_reason: 'stop', text: 'Elsewhere' },
  {},
])('scores nothing from the choice %j', async (choice) => {
  const { provider } = await connect('openai', () => completion(choice))
  expect(await faultOf(provider.complete(ask()))).toMatchObject({ kind: 'transient', mayBeCharged: true })
})

it.each([100, 10])(
  "counts a gateway's cache tokens as input, with prompt_tokens at %i",
  async (prompt_tokens) => {
    const usage = {
      prompt_tokens,
      completion_tokens: 2,
      total_tokens: 102,
      cache_read_input_tokens: 60,
      cache_creation_input_tokens: 30,
    }
    const { provider } = await connect('openai', () => completion({ message: { content: 'A' } }, usage))
    expect((await provider.complete(ask())).usage).toEqual({
      input: 100,
      output: 2,
      cachedInput: 60,
      cacheWrite: 30,
    })
  },
)

it.each([
  ['Assistant message must have either content or tool_calls, but not none.', 3],
  ["the message at position 1 with role 'assistant' must not be empty", 3],
  ['Invalid argument', 4],
])('replaces an empty turn that is refused with "%s"', async (refusal, requests) => {
  const { server, provider } = await connect('openai', ({ messages }) =>
    messages[1].content ? 'ok' : failure(400, refusal),
  )
  for (let i = 0; i < 2; i++)
    expect((await provider.complete(game(''))).adaptations).toEqual(['empty turn replaced'])
  expect(server.calls).toHaveLength(requests)
})

it('leaves an empty turn as it is where the server takes it', async () => {
  const { server, provider } = await connect('openai', () => 'ok')
  expect((await provider.complete(game(''))).adaptations).toBeUndefined()
  expect(server.calls[0].messages[1].content).toBe('')
})

it.each([
  ['?api-version=2024-10-21', 'abc123', 'abc123'],
  ['?api-version=2024-10-21', 'eyJhbGci.token', undefined],
  ['', 'abc123', undefined],
])("with the query '%s' and the key %s, sends Azure's header as %s", async (query, api_key, header) => {
  const server = await startModelServer(() => 'ok')
  const entry = server.entry('openai', { api_key, base_url: `${server.url}/v1${query}` })
  await (await resolve('m', configFile({ m: entry })).connect(vi.fn())).complete(ask())
  expect(server.calls[0].headers['api-key']).toBe(header)
})

describe("Anthropic's API version", () => {
  it('is the one that has a temperature, only where sampling is set', async () => {
    const { server, provider } = await connect('anthropic', () => 'ok')
    for (const sampling of [{ temperature: 0 }, { extraBody: { top_k: 5 } }, {}])
      await provider.complete(ask('Hi', sampling))
    expect(server.calls.map(({ headers }) => headers['anthropic-version'] === '2023-06-01')).toEqual([
      true,
      true,
      false,
    ])
  })

  it('is given up, with the temperature, by an account that may not use it', async () => {
    const { provider } = await connect('anthropic', ({ headers }) =>
      headers['anthropic-version'] === '2023-06-01'
        ? failure(400, 'anthropic-version: not a valid version')
        : 'ok',
    )
    expect((await provider.complete(ask('Hi', { temperature: 0 }))).adaptations).toEqual([
      'temperature dropped',
    ])
  })
})

describe.each([
  ['anthropic', 'test-model'],
  ['openai', 'anthropic/claude-haiku-4.5'],
])('prompt caching over %s for %s', (api, model) => {
  const marks = ({ body }) => body.messages.map(({ content }) => Boolean(content[0].cache_control))

  it("marks a conversation's last message, and no lone prompt", async () => {
    const { server, provider } = await connect(api, () => 'ok', { model })
    await provider.complete(game())
    await provider.complete(game('A', 'B'))
    expect(server.calls.map(marks)).toEqual([[false], [false, false, false, false, true]])
    expect(server.calls[1].messages).toEqual(game('A', 'B').messages)
  })

  it('is left out once it is refused, or turned off', async () => {
    const script = (call) =>
      marks(call).includes(true) ? failure(400, 'Unknown field: cache_control') : 'ok'
    const { server, provider } = await connect(api, script, { model })
    for (let i = 0; i < 2; i++) expect((await provider.complete(game('A'))).adaptations).toBeUndefined()
    const off = await connect(api, script, { model, prompt_cache: false })
    await off.provider.complete(game('A'))
    expect([server.calls.length, off.server.calls.length]).toEqual([3, 1])
  })
})

it('gives OpenAI one cache key for each game, and other servers nothing', async () => {
  const { server, provider: other } = await connect('openai', () => 'ok')
  vi.stubEnv('OPENAI_BASE_URL', `${server.url}/v1`)
  const provider = await resolve('gpt-4o-mini').connect(vi.fn())
  for (const request of [game('A'), game('A', 'B'), game('C')]) await provider.complete(request)
  await other.complete(game('A'))
  const [first, later, second, none] = server.calls.map(({ body }) => body.prompt_cache_key)
  expect([later === first, second === first, none]).toEqual([true, false, undefined])
  expect(server.calls[3].body.messages).toEqual(game('A').messages)
})
