import { setTimeout as sleep } from 'node:timers/promises'
import { inspect } from 'node:util'
import { Agent, getGlobalDispatcher, setGlobalDispatcher } from 'undici'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { failure, startModelServer } from '../../support/model-server.ts'
import { ask, configFile, connect, faultOf, isolate, resolve } from '../../support/models.ts'

isolate()

const never = () => new Promise<string>(() => {})

describe.each(['openai', 'responses', 'anthropic'] as const)('%s', (api) => {
  it.each([
    ['overloaded', failure(429, 'You exceeded your current quota', { code: 429 })],
    ['overloaded', failure(529)],
    ['transient', failure(500)],
    ['transient', { status: 502, body: '<html><title>Bad gateway</title></html>' }],
    ['transient', { reset: true }],
    ['transient', failure(200)],
    ['transient', { status: 200, body: '<html>Sign in to the network</html>' }],
    ['transient', { status: 200, body: { choices: [] } }],
    ['transient', { status: 200, body: '' }],
    ['transient', { status: 200, headers: { 'content-type': 'application/json' }, body: '{"choices": [' }],
    [
      'transient',
      { status: 200, body: { choices: [{ message: { content: 'Ha' }, finish_reason: 'error' }] } },
    ],
    ['quota', failure(429, 'No', { type: 'insufficient_quota' })],
    ['quota', failure(429, 'No', { code: 'insufficient_quota' })],
    ['quota', failure(402)],
    ['quota', failure(400, 'No', { type: 'budget_exceeded', code: '400' })],
    ['quota', failure(429, 'No', { type: 'budget_exceeded', code: '429' })],
    [
      'quota',
      failure(429, 'No', {
        type: 'rate_limit_error',
        details: { error_code: 'enforced_spend_limit_reached' },
      }),
    ],
    ['quota', failure(429, 'No', { code: 'project_spend_limit_exceeded' })],
    ['quota', failure(400, 'Your credit balance is too low')],
    ['auth', failure(401)],
    ['auth', failure(403)],
    ['auth', { status: 400, body: [{ error: { code: 400, message: 'API key not valid.' } }] }],
    ['not-found', failure(404)],
    ['not-found', failure(400, 'Model Not Exist')],
    ['not-found', { status: 400, body: { message: 'Invalid model: x' } }],
    ['rejected', failure(400, 'The prompt is too long for this model')],
    ['rejected', failure(429, 'Request too large for this model')],
    ['rejected', { status: 422, body: { detail: [{ msg: 'bad' }] } }],
  ])('finds the fault %s in %j, after one request', async (kind, response) => {
    const { server, provider } = await connect(api, () => response)
    expect(await faultOf(provider.complete(ask()))).toMatchObject({ name: 'ProviderError', kind })
    expect(server.calls).toHaveLength(1)
  })

  it.each([
    [{ 'retry-after': '2' }, 2000],
    [{ 'retry-after': '2', 'retry-after-ms': '1500' }, 1500],
    [{ 'retry-after': 'Wed, 01 Jan 2020 00:00:00 GMT' }, 0],
    [{ 'retry-after': 'soon' }, undefined],
  ])('reads the wait in %j', async (headers, wait) => {
    const { provider } = await connect(api, () => failure(429, 'Slow down', {}, headers))
    expect((await faultOf(provider.complete(ask()))).retryAfterMs).toBe(wait)
  })

  it('tells a server that is down from one that fails', async () => {
    const { server, provider } = await connect(api, () => '')
    await server.close()
    expect(await faultOf(provider.complete(ask()))).toMatchObject({
      kind: 'unreachable',
      message: expect.stringContaining('ECONNREFUSED'),
    })
  })

  it("keeps its own deadline, and rejects with a signal's reason", async () => {
    const { provider } = await connect(api, never, { timeout: 0.05 })
    expect((await faultOf(provider.complete(ask()))).kind).toBe('timeout')

    const controller = new AbortController()
    const cut = await connect(api, () => (controller.abort('enough'), never()))
    expect(await faultOf(cut.provider.complete(ask(), controller.signal))).toBe('enough')
  })

  it('sends a custom server nothing from the environment', async () => {
    for (const name of ['API_KEY', 'ADMIN_KEY', 'AUTH_TOKEN', 'ORG_ID', 'PROJECT_ID', 'BASE_URL']) {
      vi.stubEnv(`${api.toUpperCase()}_${name}`, 'leaked')
    }
    vi.stubEnv(
      `${api.toUpperCase()}_CUSTOM_HEADERS`,
      'X-Team: leaked\nAuthorization: leaked\nUser-Agent: leaked',
    )
    for (const api_key of ['sk-own', '']) {
      const { server, provider } = await connect(api, () => 'ok', { api_key })
      await provider.complete(ask())
      expect(JSON.stringify(server.calls)).not.toContain('leaked')
      expect(server.calls[0].headers.authorization).toBe(api_key ? 'Bearer sk-own' : undefined)
    }
  })

  it('does not follow a redirect', async () => {
    const other = await startModelServer(() => 'ok')
    const { provider } = await connect(api, ({ url }) => ({
      status: 307,
      headers: { location: other.url + url },
    }))
    expect((await faultOf(provider.complete(ask()))).cure).toMatch(/redirects/)
    expect(other.calls).toEqual([])
  })

  it.each([200, 400, 401, 500])('hides the secrets that a server echoes with status %i', async (status) => {
    const server = await startModelServer(({ headers, url }) =>
      failure(status, `${headers.authorization} ${url} hunter2-pass sk-echo/0123456789 sk-ec*****6789`),
    )
    const entry = server.entry(api, { api_key: 'sk-echo/0123456789' })
    entry.base_url = `${entry.base_url.replace('//', '//me:hunter2-pass@')}?token=query-secret`
    const provider = await resolve('m', configFile({ m: entry })).connect(vi.fn())
    const shown = inspect(await faultOf(provider.complete(ask())), { depth: 9, showHidden: true })

    const login = Buffer.from('me:hunter2-pass').toString('base64')
    expect(server.calls[0].headers.authorization).toBe(`Basic ${login}`)
    expect(server.calls[0].url).toContain('?token=query-secret')
    expect(shown).toContain('[hidden]')
    for (const secret of [login, 'hunter2', 'sk-ec', 'query-secret']) expect(shown).not.toContain(secret)
  })
})

it("waits for headers longer than Node's own fetch would", async () => {
  const usual = getGlobalDispatcher()
  setGlobalDispatcher(new Agent({ headersTimeout: 1 }))
  onTestFinished(() => setGlobalDispatcher(usual))
  const { server, provider } = await connect('openai', () => sleep(1600, 'late'))
  const [reply, fault] = await Promise.all([
    provider.complete(ask()),
    faultOf(fetch(`${server.url}/v1/chat/completions`, { method: 'POST', body: JSON.stringify(ask()) })),
  ])
  expect(reply.text).toBe('late')
  expect(fault.cause.code).toBe('UND_ERR_HEADERS_TIMEOUT')
})
