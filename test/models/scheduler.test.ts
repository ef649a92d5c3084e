import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { CallFailed, ModelStopped, ProviderError } from '../../src/models/faults.ts'
import { CallScheduler } from '../../src/models/scheduler.ts'
import { failure } from '../support/model-server.ts'
import { ask, connect, faultOf, isolate } from '../support/models.ts'

isolate()

function schedule(provider, options = {}) {
  const stop = new AbortController()
  const abort = new AbortController()
  const notify = vi.fn()
  const scheduler = new CallScheduler(provider, {
    name: 'm',
    concurrency: 4,
    stop: stop.signal,
    abort: abort.signal,
    notify,
    ...options,
  })
  return { stop, abort, notify, call: (prompt) => scheduler.call(ask(String(prompt))) }
}

const range = (length) => Array.from({ length }, (_, i) => i)

describe('over HTTP', () => {
  async function start(script, options = {}) {
    const { server, provider } = await connect('openai', script)
    const delays = { firstRetry: 1, longestRetry: 4, probe: 5, unreachablePatience: 50 }
    return { server, ...schedule(provider, { delays, ...options }) }
  }

  it('fills its slots and no more', async () => {
    const full = Promise.withResolvers<void>()
    const { server, call } = await start(async ({ prompt, index }) => {
      if (index === 3) full.resolve()
      await full.promise
      return sleep(5, prompt)
    })
    const replies = await Promise.all(range(20).map(call))
    expect(replies.map(({ text }) => Number(text))).toEqual(range(20))
    expect(server.peakInFlight).toBe(4)
  })

  it('gets through rate limits, server errors, resets and bad bodies', async () => {
    const faults = [failure(429), failure(500), { reset: true }, failure(200), failure(529)]
    const { server, call } = await start(({ index }) => faults[index] ?? 'ok')
    expect((await call(0)).text).toBe('ok')
    expect(server.calls).toHaveLength(6)
  })

  it.each([
    [{ 'retry-after': '1' }, 1000],
    [{ 'retry-after-ms': '200' }, 200],
  ])('sends nothing before the wait in %j is over', async (headers, wait) => {
    const times = []
    const { call } = await start(() =>
      times.push(performance.now()) === 1 ? failure(429, 'Wait', {}, headers) : 'ok',
    )
    await call(0)
    expect(times[1] - times[0]).toBeGreaterThanOrEqual(wait)
  })

  it('sends fewer calls at once after an overload, and as many as before once replies come', async () => {
    const held = []
    const { call, server } = await start(() => new Promise((resolve) => held.push(resolve)))
    const replies = Promise.all(range(12).map(call))
    for (const [inFlight, response] of [
      [4, failure(529)],
      [2, 'ok'],
      [3, 'ok'],
      [4, 'ok'],
      [3, 'ok'],
    ]) {
      await expect.poll(() => held.length).toBeGreaterThanOrEqual(inFlight)
      await sleep(30)
      expect(held).toHaveLength(inFlight)
      for (const answer of held.splice(0)) answer(response)
    }
    await replies
    expect(server.calls).toHaveLength(16)
  })

  it('gives up a call that always fails, and stops the model when all do', async () => {
    const delays = { firstRetry: 1, longestRetry: 1, probe: 1, failingPatience: 0 }
    const { call, server } = await start(() => failure(500), { delays })
    expect(await faultOf(call(0))).toBeInstanceOf(CallFailed)
    expect(server.calls).toHaveLength(10)
    const faults = await Promise.all(range(30).map((i) => faultOf(call(i))))
    expect(faults.at(-1)).toBeInstanceOf(ModelStopped)
    expect(faults.at(-1).message).toContain('Nothing gets through')
  })

  it('fails a call with a 400 of its own at once, and goes on', async () => {
    const { server, call } = await start(({ prompt }) => (prompt === '0' ? failure(400, 'Too long') : 'ok'))
    const fault = await faultOf(call(0))
    expect(fault).toBeInstanceOf(CallFailed)
    expect(fault.message).toContain('Too long')
    expect((await call(1)).text).toBe('ok')
    expect(server.calls).toHaveLength(2)
  })

  it.each([
    [failure(429, 'No', { code: 'insufficient_quota' }), /Add credit/],
    [failure(401), /Check the key from api_key of "m"/],
    [failure(404), /Check the model's id, "test-model"/],
    [failure(429, 'Daily limit', {}, { 'retry-after': '7200' }), /120 minutes/],
  ])('stops the model at %j, with the cure', async (response, cure) => {
    const { server, call } = await start(() => response, { concurrency: 1 })
    const faults = [...(await Promise.all(range(3).map((i) => faultOf(call(i))))), await faultOf(call(3))]
    expect(faults).toEqual(Array(4).fill(expect.any(ModelStopped)))
    expect(faults[3].message).toMatch(cure)
    expect(server.calls).toHaveLength(1)
  })

  it('stops the model when its server is down', async () => {
    const { server, call } = await start(() => 'ok')
    await server.close()
    await expect(call(0)).rejects.toThrow(/cannot be reached.*Start the server/)
  })

  it('on stop, finishes the calls in flight and rejects those that wait', async () => {
    const { server, call, stop } = await start(() => (stop.abort('stopped'), sleep(20, 'paid')), {
      concurrency: 1,
    })
    const [first, second] = await Promise.all([call(0), faultOf(call(1))])
    expect([first.text, second, await faultOf(call(2))]).toEqual(['paid', 'stopped', 'stopped'])
    expect(server.calls).toHaveLength(1)
  })

  it('on abort, cuts the calls in flight too', async () => {
    const { call, abort } = await start(() => (abort.abort('cut'), new Promise(() => {})), { concurrency: 1 })
    expect(await Promise.all([faultOf(call(0)), faultOf(call(1))])).toEqual(['cut', 'cut'])
  })
})

describe('with the real delays on a simulated clock', () => {
  /** Runs calls through a window, as a study does. `faultAt` gives the fault of an attempt, if any. */
  async function simulate(count, faultAt, { window = count, ...options }: any = {}) {
    vi.useFakeTimers()
    onTestFinished(() => void vi.useRealTimers())
    const origin = performance.now()
    const attempts: { id: number; at: number; inFlight: number; uncommitted: number }[] = []
    const outcomes: unknown[] = []
    let inFlight = 0
    let uncommitted = 0
    const complete = async ({ messages }) => {
      const attempt = {
        id: Number(messages[0].content),
        at: performance.now() - origin,
        inFlight: ++inFlight,
        uncommitted,
      }
      const fault = faultAt({ ...attempt, index: attempts.push(attempt) - 1 })
      await new Promise((resolve) => setTimeout(resolve, 100))
      inFlight--
      if (fault) throw fault
      uncommitted++
      return { text: 'ok', finish: 'stop' }
    }
    const { call } = schedule({ complete }, options)
    const ids = range(count).values()
    const workers = range(window).map(async () => {
      for (const id of ids) {
        outcomes[id] = await call(id).then(
          () => (uncommitted--, 'ok'),
          (error) => error.name,
        )
      }
    })
    await vi.runAllTimersAsync()
    await Promise.all(workers)
    return { attempts, outcomes, seconds: attempts.at(-1)!.at / 1000 }
  }

  const transient = new ProviderError('transient', 'answered 500')
  const overloaded = (retryAfterMs?) => new ProviderError('overloaded', 'answered 429', { retryAfterMs })

  it('serves calls in order, each after the last reply is committed', async () => {
    const { attempts } = await simulate(6, () => undefined, { concurrency: 1 })
    expect(attempts.map(({ id, uncommitted }) => [id, uncommitted])).toEqual(range(6).map((id) => [id, 0]))
  })

  it('holds every call for as long as the provider asks, and the first keeps its place', async () => {
    const { attempts } = await simulate(3, ({ index }) => index === 0 && overloaded(30_000), {
      concurrency: 1,
    })
    expect(attempts.map(({ id }) => id)).toEqual([0, 0, 1, 2])
    expect(attempts[1].at).toBeGreaterThanOrEqual(30_100)
  })

  it('spaces attempts by rpm', async () => {
    const { attempts } = await simulate(4, () => undefined, { rpm: 30 })
    expect(attempts.map(({ at }) => Math.round(at / 100))).toEqual([0, 20, 40, 60])
  })

  it('halves the concurrency once for a burst of overload, and raises it again', async () => {
    const { attempts } = await simulate(100, ({ index }) => index < 8 && overloaded(), { concurrency: 8 })
    const peak = (from, to?) => Math.max(...attempts.slice(from, to).map(({ inFlight }) => inFlight))
    expect([peak(8, 14), peak(14)]).toEqual([4, 8])
  })

  it('outlasts a per-minute limit that names no wait', async () => {
    const { outcomes } = await simulate(30, ({ at }) => at < 60_000 && overloaded())
    expect(new Set(outcomes)).toEqual(new Set(['ok']))
  })

  it('loses no call to a server that fails a fifth of them', async () => {
    const { outcomes } = await simulate(500, ({ index }) => index % 5 === 0 && transient)
    expect(new Set(outcomes)).toEqual(new Set(['ok']))
  })

  it.each([
    ['the first five', { concurrency: 1, window: 1 }, (id) => id < 5],
    ['the first twenty', { window: 16 }, (id) => id < 20],
    ['every tenth', { window: 16 }, (id) => id % 10 === 0],
  ])('fails only %s, when those always get a 500', async (_, options, isBad) => {
    const { outcomes } = await simulate(300, ({ id }) => isBad(id) && transient, options)
    expect(outcomes).toEqual(range(300).map((id) => (isBad(id) ? 'CallFailed' : 'ok')))
  })

  it.each([
    ['unreachable', new ProviderError('unreachable', 'refused'), 12],
    ['always failing', transient, 40],
    ['always overloaded', overloaded(1000), 180],
  ])('stops a model that is %s', async (_, fault, within) => {
    const { outcomes, seconds } = await simulate(500, () => fault)
    expect(outcomes.at(-1)).toBe('ModelStopped')
    expect(seconds).toBeLessThan(within)
  })

  it('sits out a server that restarts', async () => {
    const { outcomes } = await simulate(
      20,
      ({ at }) => at < 8000 && new ProviderError('unreachable', 'refused'),
    )
    expect(new Set(outcomes)).toEqual(new Set(['ok']))
  })

  it('pays for at most two timeouts of a call', async () => {
    const { attempts, outcomes } = await simulate(1, () => new ProviderError('timeout', 'too slow'))
    expect([attempts.length, outcomes]).toEqual([2, ['CallFailed']])
  })

  it('passes on a bug without trying again', async () => {
    const { attempts, outcomes } = await simulate(1, () => new TypeError('bug'))
    expect([attempts.length, outcomes]).toEqual([1, ['TypeError']])
  })
})
