import { setTimeout as sleep } from 'node:timers/promises'
import { expect, it, vi } from 'vitest'
import { findLocalServers } from '../../src/models/discover.ts'
import { ModelStopped } from '../../src/models/faults.ts'
import { CallScheduler } from '../../src/models/scheduler.ts'
import { failure, startModelServer } from '../support/model-server.ts'
import { ask, connect, faultOf, isolate } from '../support/models.ts'

// The errors are those of llama.cpp b9222 and Ollama 0.24.0.
const LOADING = failure(503, 'Loading model', { type: 'unavailable_error', code: 503 })
const CROWDED = failure(500, 'Context size has been exceeded.', { type: 'server_error', code: 500 })
const TOO_LONG = failure(
  400,
  'request (332 tokens) exceeds the available context size (256 tokens), try increasing it',
  { type: 'exceed_context_size_error', code: 400 },
)

isolate()

async function schedule(script, delays = {}) {
  const { server, provider, notices } = await connect('openai', script)
  const { signal } = new AbortController()
  const scheduler = new CallScheduler(provider, {
    name: 'm',
    concurrency: 4,
    stop: signal,
    abort: signal,
    notify: (notice) => notices.push(notice),
    delays: { firstRetry: 1, longestRetry: 2, probe: 1, ...delays },
  })
  return { server, notices, call: (prompt = 'Hi') => scheduler.call(ask(prompt)) }
}

it('waits for a model that loads for longer than a call has tries', async () => {
  const { call, notices } = await schedule(({ index }) => (index < 25 ? LOADING : 'ok'))
  expect((await call()).text).toBe('ok')
  expect(notices).toEqual(['m: the server is loading the model. Waiting.'])
})

it('stops a model that never finishes loading', async () => {
  const { call } = await schedule(() => LOADING, { loadingPatience: 20 })
  const fault = await faultOf(call())
  expect(fault).toBeInstanceOf(ModelStopped)
  expect(fault.message).toMatch(/Loading model.*once the model is loaded/)
})

it('finds a local server that is still loading', async () => {
  const server = await startModelServer(() => '', { route: () => LOADING })
  vi.stubEnv('RULELAB_LOCAL_SERVERS', `${server.url}/loading`)
  expect(await findLocalServers()).toMatchObject([{ models: [], fault: 'loading' }])
})

it('sends fewer calls, for good, once they have overflowed a shared context', async () => {
  const full = Promise.withResolvers<void>()
  let [inFlight, laterPeak] = [0, 0]
  const { call, notices } = await schedule(async ({ index }) => {
    if (index === 3) full.resolve()
    if (index < 4) return full.promise.then(() => CROWDED)
    laterPeak = Math.max(laterPeak, ++inFlight)
    await sleep(3)
    inFlight--
    return 'ok'
  })
  const replies = await Promise.all(Array.from({ length: 20 }, (_, i) => call(String(i))))
  expect(replies.map(({ text }) => text)).toEqual(Array(20).fill('ok'))
  expect(laterPeak).toBeLessThanOrEqual(2)
  expect(notices).toEqual([expect.stringContaining('context is too small')])
})

it('fails a prompt that outgrows the context at once, with the cure', async () => {
  const { call, server } = await schedule(() => TOO_LONG)
  expect((await faultOf(call())).message).toMatch(/332 tokens.*raise its context length/)
  expect(server.calls).toHaveLength(1)
})
