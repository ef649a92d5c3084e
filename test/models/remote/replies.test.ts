import { describe, expect, it, vi } from 'vitest'
import { failure, startModelServer } from '../../support/model-server.ts'
import { ask, connect, faultOf, isolate, resolve } from '../../support/models.ts'

isolate()

const conversation = [
  { role: 'system', content: 'Be brief.' },
  { role: 'user', content: 'One' },
  { role: 'assistant', content: 'Two' },
  { role: 'user', content: 'Three' },
] as const

describe.each([
  ['openai', 100],
  ['responses', 100],
  ['anthropic', 64_000],
])('%s with a limit of %i', (api, maxTokens) => {
  it('sends the request as it is, and keeps reasoning and cached tokens apart', async () => {
    const usage = { input: 50, output: 7, cachedInput: 30, cacheWrite: 15, reasoning: 4 }
    const { server, provider } = await connect(api, () => ({ text: 'Vier ✓', reasoning: 'Counting', usage }))
    const request = { messages: [...conversation], temperature: 0, maxTokens, extraBody: { top_k: 3 } }
    expect(await provider.complete(request)).toEqual({
      text: 'Vier ✓',
      reasoning: 'Counting',
      finish: 'stop',
      usage,
    })
    const [{ messages, body }] = server.calls
    expect(messages).toEqual(conversation)
    expect(body).toMatchObject({ model: 'test-model', temperature: 0, top_k: 3, stream: true })
    expect(body.max_tokens ?? body.max_output_tokens).toBe(maxTokens)
  })

  it.each([
    [{ text: 'Four' }, 0],
    [{ text: 'Four', reasoning: 'Counting' }, undefined],
    [{ text: '<think>Counting</think>Four' }, undefined],
  ])('takes 0 reasoning tokens beside %j as %s', async (reply, reasoning) => {
    const { provider } = await connect(api, () => ({
      ...reply,
      usage: { input: 5, output: 7, reasoning: 0 },
    }))
    const { usage } = await provider.complete({ messages: [...conversation], maxTokens })
    expect(usage).toEqual({ input: 5, output: 7, reasoning })
  })

  it.each(['stop', 'cut-off', 'refused'])('takes no content, ending in %s, as a reply', async (finish) => {
    const { provider } = await connect(api, () => ({ text: null, finish }))
    expect(await provider.complete(ask('Hi', { maxTokens }))).toMatchObject({ text: '', finish })
  })

  it('drops a refused temperature, records that, and says so once', async () => {
    const { server, provider, notices } = await connect(api, ({ body }) =>
      'temperature' in body ? failure(400, '`temperature` is deprecated for this model.') : 'ok',
    )
    const request = ask('Hi', { temperature: 0, maxTokens })
    const replies = await Promise.all([provider.complete(request), provider.complete(request)])
    replies.push(await provider.complete(request))
    expect(replies.map((reply) => reply.adaptations)).toEqual(replies.map(() => ['temperature dropped']))
    expect(server.calls).toHaveLength(5)
    expect(notices).toEqual([expect.stringContaining('temperature')])
    expect((await provider.complete(ask('Hi', { maxTokens }))).adaptations).toBeUndefined()
  })
})

it.each([
  [
    { content: 'A', reasoning: 'R' },
    { text: 'A', reasoning: 'R', finish: 'stop' },
  ],
  [
    {
      content: [
        { type: 'thinking', thinking: [{ type: 'text', text: 'R' }] },
        { type: 'text', text: 'A' },
      ],
    },
    { text: 'A', reasoning: 'R', finish: 'stop' },
  ],
  [
    { content: null, refusal: 'No.' },
    { text: 'No.', finish: 'refused' },
  ],
  [
    { content: 'A', reasoning: { odd: true } },
    { text: 'A', finish: 'stop' },
  ],
])('reads the message %j, whatever the content type', async (message, reply) => {
  const body = JSON.stringify({ choices: [{ message }], usage: {} })
  const { provider } = await connect('openai', () => ({ status: 200, body }))
  expect(await provider.complete(ask())).toEqual(reply)
})

it('counts reasoning tokens that appear only in the total', async () => {
  const usage = { prompt_tokens: 10, completion_tokens: 2, total_tokens: 112 }
  const body = { choices: [{ message: { content: 'A' } }], usage }
  const { provider } = await connect('openai', () => ({ status: 200, body }))
  expect((await provider.complete(ask())).usage).toEqual({ input: 10, output: 102 })
})

it('sends Anthropic a placeholder for an empty turn, and leaves the request alone', async () => {
  const { server, provider } = await connect('anthropic', () => 'ok')
  const messages = conversation.map((turn) => ({
    ...turn,
    content: turn.role === 'assistant' ? ' ' : turn.content,
  }))
  expect((await provider.complete({ messages })).adaptations).toEqual(['empty turn replaced'])
  expect(server.calls[0].messages[2].content).toBe('(no reply)')
  expect(messages[2].content).toBe(' ')
})

it('does not drop a temperature that is only out of range', async () => {
  const { provider } = await connect('anthropic', () => failure(400, 'temperature: range: 0..1'))
  expect((await faultOf(provider.complete(ask('Hi', { temperature: 1.5 })))).kind).toBe('rejected')
})

it('merges a refused system message into the first turn', async () => {
  const { server, provider } = await connect('openai', ({ messages }) =>
    messages[0].role === 'system' ? failure(400, 'System role not supported') : 'ok',
  )
  expect((await provider.complete({ messages: [...conversation] })).adaptations).toEqual([
    'system message merged',
  ])
  expect(server.calls[1].messages).toEqual([
    { role: 'user', content: 'Be brief.\n\nOne' },
    ...conversation.slice(2),
  ])
})

describe('the token limit', () => {
  const useOther = failure(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")

  it("is max_completion_tokens from the start for OpenAI's own models", async () => {
    const server = await startModelServer(() => 'ok')
    vi.stubEnv('OPENAI_BASE_URL', `${server.url}/v1`)
    vi.stubEnv('OPENAI_API_KEY', 'sk-test-0123456789')
    await (await resolve('gpt-4o-mini').connect(() => {})).complete(ask('Hi', { maxTokens: 9 }))
    expect(server.calls.map(({ body }) => [body.max_completion_tokens, body.max_tokens])).toEqual([
      [9, undefined],
    ])
  })

  it('moves to the field that the server asks for, and stays there', async () => {
    const { server, provider } = await connect('openai', ({ body }) => (body.max_tokens ? useOther : 'ok'))
    await provider.complete(ask())
    await provider.complete(ask())
    expect(server.calls.map(({ body }) => body.max_completion_tokens)).toEqual([undefined, 4096, 4096])
  })

  it('gives up when the server takes neither field', async () => {
    const { provider } = await connect('openai', () => useOther)
    expect((await faultOf(provider.complete(ask('Hi', { maxTokens: 9 })))).kind).toBe('rejected')
  })

  it.each(['o3-mini', 'gpt-5', 'deepseek-r1:8b', 'qwen3:8b'])('is high by default for %s', async (model) => {
    const { server, provider } = await connect('openai', () => 'ok', { model })
    await provider.complete(ask())
    expect(server.calls[0].body.max_tokens).toBe(32_000)
  })

  it("is lowered when the server refuses the default, but not the user's own", async () => {
    const { provider } = await connect('openai', ({ body }) =>
      body.max_tokens > 2048 ? failure(400, 'max_tokens is too large') : 'ok',
    )
    expect((await provider.complete(ask())).adaptations).toEqual(['token limit lowered to 2048'])
    expect((await faultOf(provider.complete(ask('Hi', { maxTokens: 4096 })))).kind).toBe('rejected')
  })
})
