import { describe, expect, it, vi } from 'vitest'
import { sevens } from '../../support/sevens.ts'
import { failure, limitOf, replyBody, startModelServer } from '../../support/model-server.ts'
import { ask, configFile, connect, faultOf, isolate, resolve } from '../../support/models.ts'

isolate()

describe('a default token limit that the context cannot hold', () => {
  const [CONTEXT, PROMPT] = [32_768, 1000]
  const request = ask('word '.repeat(PROMPT - 10))
  const serving = (refuse) => (call) =>
    limitOf(call) + PROMPT > CONTEXT ? failure(400, refuse(limitOf(call))) : 'ok'

  it.each([
    (limit) =>
      `This model's maximum context length is ${CONTEXT} tokens. However, you requested ${limit} output tokens and your prompt contains at least ${CONTEXT - limit + 1} input tokens, for a total of at least ${CONTEXT + 1} tokens.`,
    (limit) =>
      `This endpoint's maximum context length is ${CONTEXT} tokens. However, you requested about ${limit + PROMPT} tokens (${PROMPT} of text input, ${limit} in the output).`,
    (limit) => `input length and \`max_tokens\` exceed context limit: ${PROMPT} + ${limit} > ${CONTEXT}`,
    (limit) => `Window of 32,768 tokens overrun: prompt 1,000, generation ${limit.toLocaleString('en-US')}.`,
  ])('is lowered by the numbers in wording %#, and keeps most of the room', async (refuse) => {
    const { server, provider } = await connect('openai', serving(refuse), { model: 'Qwen/Qwen3-8B' })
    expect((await provider.complete(request)).text).toBe('ok')
    expect(server.calls.map(limitOf)).toEqual([32_000, expect.toSatisfy((limit) => limit > 30_000)])
  })

  it.each([
    'The maximum tokens asked for are over the model limit of 8192.',
    'maxOutputTokens must be from 1 (inclusive) to 8193 (exclusive).',
  ])("is lowered to the model's own by: %s", async (refusal) => {
    const script = (call) => (limitOf(call) > 8192 ? failure(400, refusal) : 'ok')
    const { server, provider } = await connect('openai', script, { model: 'qwen3-8b' })
    await provider.complete(request)
    expect(server.calls.map(limitOf)).toEqual([32_000, 8192])
  })

  it('does not shorten the reply to the next, shorter prompt', async () => {
    const refuse = (limit) => `${limit} output tokens and ${PROMPT} input tokens exceed ${CONTEXT}.`
    const { server, provider } = await connect(
      'openai',
      (call) => (call.prompt === 'Hello' ? 'ok' : serving(refuse)(call)),
      { model: 'qwen3-8b' },
    )
    await provider.complete(request)
    await provider.complete(ask())
    expect(limitOf(server.calls.at(-1))).toBe(32_000)
  })
})

it.each([
  ['JSON', JSON.stringify({ error: { message: "Unsupported parameter: 'temperature'" } })],
  ['text', 'temperature is not supported'],
])('adapts to the cause that OpenRouter passes on as %s', async (_, raw) => {
  const { provider } = await connect('openai', ({ body }) =>
    'temperature' in body ? failure(400, 'Provider returned error', { code: 400, metadata: { raw } }) : 'ok',
  )
  expect((await provider.complete(ask('Hi', { temperature: 0 }))).adaptations).toEqual([
    'temperature dropped',
  ])
})

describe("Anthropic's workspace", () => {
  const HEADER = 'anthropic-workspace-id'
  const script = ({ headers }) =>
    headers[HEADER] ? headers[HEADER] : failure(400, `${HEADER} is required for this API key`)

  it('is named by the config, and asked for where it is missing', async () => {
    const named = await connect('anthropic', script, { workspace_id: 'wrkspc_1' })
    expect((await named.provider.complete(ask())).text).toBe('wrkspc_1')
    const { provider } = await connect('anthropic', script)
    expect(await faultOf(provider.complete(ask()))).toMatchObject({
      kind: 'auth',
      cure: expect.stringContaining('ANTHROPIC_WORKSPACE_ID'),
    })
  })

  it.each([
    ['ANTHROPIC_WORKSPACE_ID', 'wrkspc_2'],
    ['ANTHROPIC_CUSTOM_HEADERS', `${HEADER}: wrkspc_2`],
  ])('is named by %s, which goes to no custom address', async (variable, value) => {
    const server = await startModelServer(script)
    vi.stubEnv(variable, value)
    vi.stubEnv('ANTHROPIC_API_KEY', 'sk-ant-0123456789')
    const custom = await resolve('m', configFile({ m: server.entry('anthropic') })).connect(vi.fn())
    expect((await faultOf(custom.complete(ask()))).kind).toBe('auth')
    vi.stubEnv('ANTHROPIC_BASE_URL', server.url)
    const own = await resolve('claude-sonnet-4-5').connect(vi.fn())
    expect((await own.complete(ask())).text).toBe('wrkspc_2')
  })
})

describe("Claude's thinking", () => {
  const SUMMARISED = { type: 'adaptive', display: 'summarized' }

  it.each([
    ['claude-opus-4-6', 'high', SUMMARISED, { effort: 'high' }],
    ['claude-opus-4-6', undefined, undefined, undefined],
    ['claude-opus-5', undefined, SUMMARISED, undefined],
    ['claude-opus-5', 'none', { type: 'disabled' }, undefined],
  ])('of %s follows the effort %s', async (model, reasoningEffort, thinking, output_config) => {
    const { server, provider } = await connect('anthropic', () => 'ok', { model })
    await provider.complete(ask('Hi', { reasoningEffort }))
    const { body } = server.calls[0]
    expect([body.thinking, body.output_config]).toEqual([thinking, output_config])
  })

  it('gets a budget on a model that is too old for an effort', async () => {
    const { server, provider } = await connect(
      'anthropic',
      ({ body }) =>
        body.thinking.type === 'adaptive'
          ? failure(400, 'adaptive thinking is not supported on this model')
          : { text: 'ok', reasoning: 'Hm' },
      { model: 'claude-haiku-4-5' },
    )
    expect(await provider.complete(ask('Hi', { reasoningEffort: 'medium' }))).toMatchObject({
      reasoning: 'Hm',
      adaptations: ['effort sent as a thinking budget of 8000'],
    })
    expect(server.calls[1].body.thinking).toEqual({ type: 'enabled', budget_tokens: 8000 })
    expect(server.calls[1].body).not.toHaveProperty('output_config')
  })
})

it("sends an answer's phase back in the Responses API, also after a resume", async () => {
  let isDown = true
  const { server, play } = await sevens(
    (call) => {
      const isFirst = !call.messages.some(({ role }) => role === 'assistant')
      if (!isFirst && isDown) return failure(402)
      const body = replyBody(call, {
        text: isFirst ? 'Test Case: (3, 2, 1)' : 'Final Guess: lambda x, y, z: True',
      })
      body.output[0].phase = 'final_answer'
      return { status: 200, body }
    },
    { api: 'responses' },
  )
  await play()
  isDown = false
  expect((await play()).status).toBe('done')
  expect(server.calls.at(-1).body.input.filter(({ phase }) => phase)).toMatchObject([
    { role: 'assistant', phase: 'final_answer' },
  ])
})
