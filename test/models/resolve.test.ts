import { describe, expect, it, vi } from 'vitest'
import { checkKeys } from '../../src/engine/lab/doctor.ts'
import { write } from '../support/files.ts'
import { startModelServer } from '../support/model-server.ts'
import { ask, configFile, faultOf, isolate, resolve } from '../support/models.ts'

isolate()

const identityOf = (entry) => resolve('m', configFile({ m: entry })).identity

describe('naming', () => {
  it.each([
    ['gpt-4o-mini', 'https://api.openai.com/v1'],
    ['o3-mini', 'https://api.openai.com/v1'],
    ['claude-3-5-sonnet-20240620', 'https://api.anthropic.com'],
    ['open-mistral-nemo', 'https://api.mistral.ai/v1'],
    ['mixtral-8x7b-32768', 'https://api.groq.com/openai/v1'],
    ['llama3-70b-8192', 'https://api.groq.com/openai/v1'],
    ['deepseek-chat', 'https://api.deepseek.com/v1'],
    ['gemini-2.5-pro', 'https://generativelanguage.googleapis.com/v1beta/openai'],
    ['meta.llama3-1-405b-instruct-v1:0', 'https://bedrock-mantle.us-east-1.api.aws/v1'],
  ])('knows who serves %s', (model, endpoint) => {
    expect(resolve(model).identity).toEqual({ endpoint, model })
  })

  it('splits provider/model at the first slash', () => {
    expect(resolve('openrouter/qwen/qwen3-8b:free').identity).toEqual({
      endpoint: 'https://openrouter.ai/api/v1',
      model: 'qwen/qwen3-8b:free',
    })
  })

  it.each(['deepseek-r1:8b', 'gpt-oss-20b', 'ollama/', 'constructor', ''])(
    'does not guess at "%s"',
    (name) => {
      expect(() => resolve(name, configFile({ mine: {}, yours: {} }))).toThrow(
        /no model called[^]*mine, yours[^]*provider\/model[^]*well-known[^]*baseline/,
      )
    },
  )

  it('resolves a baseline whatever the config file holds', () => {
    expect(resolve('baseline', write('.', 'broken.json', '{')).identity).toMatchObject({
      baseline: 'baseline',
    })
  })
})

describe('the config file', () => {
  it.each(['config/api_key.json', 'api_key.json'])(
    'is found at %s, and comes before a well-known name',
    (path) => {
      write('.', path, '\uFEFF{"gpt-4o": {"model": "inner", "base_url": "https://example.org/v1"},}')
      expect(resolve('gpt-4o').identity).toEqual({ endpoint: 'https://example.org/v1', model: 'inner' })
    },
  )

  it("sends an entry with a blank base URL to the model's own provider", () => {
    expect(identityOf({ model: 'deepseek-chat', base_url: '', api_key: '' })).toEqual(
      resolve('deepseek-chat').identity,
    )
    expect(() => identityOf({ model: 'home-made', api_key: 'k' })).toThrow(/Add base_url, or provider/)
  })

  it('gives one identity, with no secret, to every spelling of an address', () => {
    for (const base_url of [
      'https://Example.ORG:443/v1//',
      'https://me:secret@example.org/v1?key=secret#part',
      ' https://example.org/v1/chat/completions ',
    ]) {
      expect(identityOf({ model: 'x', base_url })).toEqual({ endpoint: 'https://example.org/v1', model: 'x' })
    }
    expect(identityOf({ model: 'claude-x', base_url: 'https://api.anthropic.com/v1/' })).toEqual(
      resolve('claude-x').identity,
    )
  })

  it('reads sampling and price, and leaves out what is not set', () => {
    const entry = {
      model: 'gpt-4o',
      temperature: 0,
      max_tokens: 9,
      extra_body: null,
      price: { input: 1, output: 2 },
    }
    const model = resolve('m', configFile({ m: entry }))
    expect(model.sampling).toStrictEqual({ temperature: 0, maxTokens: 9 })
    expect(model.price).toEqual({ input: 1, output: 2 })
  })

  it.each([
    [{ max_tokens: 'many' }, /"bad": max_tokens must be a/],
    [{ base_url: 'example.org:8000/secret' }, /"bad": base_url is not a web address/],
    [{ api_key_env: 'sk-secret' }, /api_key_env must be the name of a variable/],
    [{ extra_body: { model: 'other' } }, /extra_body cannot set/],
    ['secret', /"bad": the entry must be an object/],
  ])('refuses the entry %j without blocking the others', (bad, message) => {
    const path = configFile({ bad, good: { model: 'gpt-4o' } })
    expect(() => resolve('bad', path)).toThrow(message)
    expect(() => resolve('bad', path)).not.toThrow(/secret/)
    expect(resolve('good', path).name).toBe('good')
  })

  it('points out a misspelt field', async () => {
    const server = await startModelServer(() => '')
    const notify = vi.fn()
    await resolve('m', configFile({ m: server.entry('openai', { max_token: 5 }) })).connect(notify)
    expect(notify).toHaveBeenCalledExactlyOnceWith(expect.stringContaining('max_token is unknown'))
  })
})

describe('keys', () => {
  it('names the variable or the field that is missing', async () => {
    expect(await faultOf(resolve('claude-x').connect(vi.fn()))).toMatchObject({
      code: 'input',
      message: expect.stringContaining('ANTHROPIC_API_KEY'),
    })
    vi.stubEnv('OPENAI_API_KEY', 'sk-for-openai-only')
    const path = configFile({ m: { model: 'gpt-4o', base_url: 'https://example.org/v1' } })
    await expect(resolve('m', path).connect(vi.fn())).rejects.toThrow(`api_key_env of "m" in ${path}`)
  })

  it('refuses a key that a header cannot carry, without quoting it', async () => {
    const fault = await faultOf(
      resolve('m', configFile({ m: { model: 'o3', api_key: 'sk-a\nb' } })).connect(vi.fn()),
    )
    expect(fault.message).toMatch(/line break/)
    expect(fault.message).not.toContain('sk-a')
  })

  it.each([
    ['gpt-4o', 'OPENAI', '/v1'],
    ['claude-x', 'ANTHROPIC', ''],
  ])("sends %s where its SDK's variable points, and says so", async (name, prefix, path) => {
    const server = await startModelServer(() => 'hi')
    vi.stubEnv(`${prefix}_BASE_URL`, server.url + path)
    vi.stubEnv(`${prefix}_API_KEY`, 'sk-from-env')
    const notify = vi.fn()
    const model = resolve(name)
    expect(model.identity).toEqual({ endpoint: server.url + path, model: name })
    await (await model.connect(notify)).complete(ask())
    expect(server.calls[0].headers.authorization).toBe('Bearer sk-from-env')
    expect(notify).toHaveBeenCalledExactlyOnceWith(expect.stringContaining(`${prefix}_BASE_URL`))
  })

  it('describes where keys are, never what they are', async () => {
    vi.stubEnv('GROQ_API_KEY', 'secret-1')
    vi.stubEnv('LAB_KEY', 'secret-2')
    const reports = await checkKeys(
      configFile({
        inline: { model: 'gpt-4o', api_key: 'secret-3' },
        named: { base_url: 'https://example.org/v1', api_key_env: 'LAB_KEY' },
        official: { base_url: 'https://api.groq.com/openai/v1' },
        blank: { model: 'gpt-4o', api_key: '' },
        local: { provider: 'ollama' },
        bad: 3,
      }),
    )
    expect(Object.fromEntries(reports.map(({ name, status }) => [name, status]))).toMatchObject({
      groq: 'ok',
      openai: 'note',
      inline: 'ok',
      named: 'ok',
      official: 'ok',
      blank: 'note',
      local: 'ok',
      bad: 'fault',
    })
    expect(reports).toContainEqual({ name: 'named', status: 'ok', detail: 'LAB_KEY' })
    expect(JSON.stringify(reports)).not.toContain('secret')
    expect((await checkKeys('absent.json')).at(-1)).toMatchObject({
      detail: expect.stringContaining('absent.json'),
      status: 'fault',
    })
  })
})
