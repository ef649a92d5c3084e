import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, it } from 'vitest'
import { CallScheduler } from '../../../src/models/scheduler.ts'
import { failure, stream } from '../../support/model-server.ts'
import { ask, connect, faultOf, isolate } from '../../support/models.ts'

isolate()

const usage = { input: 50, output: 7, cachedInput: 30, cacheWrite: 10 }
const WHOLE = { text: 'Vier ✓', reasoning: 'Hm', finish: 'stop', usage }
const piece = (delta, finish_reason = null, more = {}) => ({ choices: [{ delta, finish_reason }], ...more })
const counts = (completion_tokens) => ({ usage: { prompt_tokens: 9, completion_tokens } })

/** Where the event that holds the finish reason ends. */
const finishOf = (bytes) =>
  bytes.indexOf(
    '\n',
    bytes.indexOf(/"finish_reason":"stop"|end_turn|"type":"response.completed"/.exec(bytes)[0]),
  )

function flood(response, start, filler) {
  const chunk = filler.repeat(Math.ceil(65_536 / filler.length))
  const write = () => {
    while (!response.destroyed && response.write(chunk));
  }
  response.on('drain', write).write(start)
  write()
}

describe.each(['openai', 'responses', 'anthropic'])('%s', (api) => {
  it.each([
    ['ends', 11, (response, bytes) => response.end(bytes)],
    ['loses its connection', 29, (response, bytes) => response.write(bytes, () => response.socket.end())],
  ])(
    'is a charged fault or the whole reply, wherever the stream %s',

    async (_, step, cut) => {
      let [at, length, finish] = [0, Infinity, 0]
      const deliver = (bytes, response) => {
        ;[length, finish] = [bytes.length, finishOf(bytes)]
        cut(response, bytes.subarray(0, at))
      }
      const { provider } = await connect(api, (call) => ((call.index = 0), { ...WHOLE, deliver }))
      for (; at <= length; at += Math.abs(at - finish) <= step ? 1 : step) {
        const outcome = await provider.complete(ask()).catch((error) => error)
        const { kind, mayBeCharged } = outcome
        expect(kind ? { at, kind, mayBeCharged } : { at, usage, ...outcome }).toEqual(
          at < finish ? { at, kind: 'transient', mayBeCharged: true } : { at, ...WHOLE },
        )
      }
    },
  )

  it('takes plain JSON from a server that ignores the request for a stream', async () => {
    const { provider } = await connect(api, () => ({ ...WHOLE, ignoresStream: true }))
    expect(await provider.complete(ask())).toEqual(WHOLE)
  })

  it('stops streaming where that is refused, or turned off', async () => {
    const refusal = failure(400, 'Your organization must be verified to stream this model.')
    const script = ({ body }) => (body.stream ? refusal : WHOLE)
    const { server, provider } = await connect(api, script)
    expect([await provider.complete(ask()), await provider.complete(ask())]).toEqual([WHOLE, WHOLE])
    expect(server.calls.map(({ body }) => body.stream)).toEqual([true, undefined, undefined])

    const off = await connect(api, script, { stream: false })
    await off.provider.complete(ask())
    expect(off.server.calls).toHaveLength(1)
  })

  it('keeps a whole reply whose stream then hangs, even when the study is stopped', async () => {
    const stop = new AbortController()
    const deliver = (bytes, response) => response.write(`${bytes.subarray(0, finishOf(bytes))}\n\n`)
    const hasty = await connect(api, () => ({ ...WHOLE, deliver }), { timeout: 0.4 })
    expect((await hasty.provider.complete(ask())).text).toBe(WHOLE.text)

    const patient = await connect(api, () => (setTimeout(() => stop.abort(), 400), { ...WHOLE, deliver }))
    expect((await patient.provider.complete(ask(), stop.signal)).text).toBe(WHOLE.text)
  })

  it('times out on a stream that is only kept open', async () => {
    async function deliver(bytes, response) {
      response.write(bytes.subarray(0, bytes.indexOf('\n\n') + 2))
      while (!response.destroyed) response.write(await sleep(10, ': wait\n\nevent: ping\ndata: {}\n\n'))
    }
    const { provider } = await connect(api, () => ({ ...WHOLE, deliver }), { timeout: 0.1 })
    expect(await faultOf(provider.complete(ask()))).toMatchObject({ kind: 'timeout', mayBeCharged: true })
  })

  it.each([
    ['overloaded', { type: 'overloaded_error' }],
    ['rejected', { code: 'context_length_exceeded' }],
    ['transient', { type: 'api_error' }],
  ])(
    'finds the fault %s in a stream, and counts it as charged once the model has written',
    async (kind, fields) => {
      const error = stream({ type: 'error', error: { message: 'No', ...fields } })
      const deliver = (bytes, response) =>
        response.end(bytes.subarray(0, bytes.indexOf('\n\n', bytes.indexOf('"Vi"')) + 2) + error.body)
      const { provider } = await connect(api, ({ index }) => (index ? error : { ...WHOLE, deliver }))
      expect(await faultOf(provider.complete(ask()))).toMatchObject({ kind, mayBeCharged: true })
      expect(await faultOf(provider.complete(ask()))).toMatchObject({
        kind,
        mayBeCharged: kind === 'transient',
      })
    },
  )
})

it('waits for a stream that keeps writing for longer than the timeout', async () => {
  async function deliver(bytes, response) {
    for (let i = 0; i < 30; i++) response.write(await sleep(30, stream(piece({ content: 'a' })).body))
    response.end(bytes)
  }
  const { provider } = await connect('openai', () => ({ usage: { input: 9, output: 30 }, deliver }), {
    timeout: 0.5,
  })
  expect((await provider.complete(ask())).text).toBe('a'.repeat(30))
})

it.each([
  ['a body', 200, '{"choices": [{"message": {"content": "', 'a'],
  ['a stream', 200, '', stream(piece({ content: 'a'.repeat(9000) })).body],
  ["an error's body", 500, '', 'a '],
])('stops reading %s that has no end', async (_, status, start, filler) => {
  const { provider } = await connect('openai', () => ({
    status,
    deliver: (_bytes, response) => flood(response, start, filler),
  }))
  const fault = await faultOf(provider.complete(ask()))
  expect(fault).toMatchObject({ kind: 'transient', isCostly: status === 200 })
  expect(fault.message.length).toBeLessThan(600)
})

it.each([504, 524])('tries a call only twice when a gateway answers %i', async (status) => {
  const { server, provider } = await connect('openai', () => failure(status))
  const { signal } = new AbortController()
  const options = {
    name: 'm',
    concurrency: 1,
    stop: signal,
    abort: signal,
    notify() {},
    delays: { firstRetry: 1 },
  }
  expect((await faultOf(new CallScheduler(provider, options).call(ask()))).message).toMatch(/after 2 tries/)
  expect(server.calls).toHaveLength(2)
})

describe('chat completions', () => {
  const A = piece({ content: 'A' })
  it.each([
    [
      'counts in the choice',
      [A, { choices: [{ delta: {}, finish_reason: 'stop', ...counts(2) }] }],
      { output: 2 },
    ],
    ["Groq's counts", [A, piece({}, 'stop', { x_groq: counts(2) })], { output: 2 }],
    ['running counts, and no last one', [{ ...A, ...counts(1) }, piece({}, 'stop')], {}],
    ['a later stop', [A, piece({}, 'length'), piece({}, 'stop'), '[DONE]'], { finish: 'cut-off' }],
    ['a second choice', [{ choices: [{ index: 1, delta: { content: 'B' } }] }, A, piece({}, 'stop')], {}],
    ['an empty opening', [{ model: '', choices: [] }, piece({ content: 'A' }, ''), piece({}, 'stop')], {}],
    ['a whole message', [{ choices: [{ message: { content: 'A' }, finish_reason: 'stop' }] }], {}],
    ['an error after the end', [A, piece({}, 'stop'), { error: { message: 'No log' } }], {}],
    ['a refusal', [piece({ refusal: 'A' }), piece({}, 'stop')], { finish: 'refused' }],
  ])('reads a stream with %s', async (_, events, { output, finish = 'stop' }) => {
    const { provider } = await connect('openai', () => stream(...events))
    expect(await provider.complete(ask('Hi', { maxTokens: 1 }))).toEqual({
      text: 'A',
      finish,
      usage: output && { input: 9, output },
    })
  })

  it.each([
    ['a garbled chunk', [A, '{"choi', A, piece({}, 'stop'), '[DONE]']],
    [
      'a finish reason in every chunk, and no end',
      [piece({ content: 'A' }, 'stop'), piece({ content: 'B' }, 'stop')],
    ],
    ['network_error', [A, piece({}, 'network_error'), '[DONE]']],
  ])('scores nothing from a stream with %s', async (_, events) => {
    const { provider } = await connect('openai', () => stream(...events))
    expect(await faultOf(provider.complete(ask()))).toMatchObject({ kind: 'transient', mayBeCharged: true })
  })

  it('goes on streaming where only stream_options is refused', async () => {
    const detail = [{ type: 'extra_forbidden', loc: ['body', 'stream_options', 'include_usage'] }]
    const { server, provider } = await connect('openai', ({ body }) =>
      body.stream_options
        ? { status: 422, body: { message: { detail } } }
        : stream(A, piece({}, 'stop', counts(2)), '[DONE]'),
    )
    await provider.complete(ask())
    expect((await provider.complete(ask())).usage).toEqual({ input: 9, output: 2 })
    expect(server.calls.map(({ body }) => body.stream)).toEqual([true, true, true])
  })

  it.each([
    ['token counts', [A, piece({}, 'stop'), '[DONE]'], 'A'],
    ['finish reason', [A, '[DONE]'], undefined],
  ])('asks for plain replies where streams have no %s', async (_, events, first) => {
    const { provider } = await connect('openai', ({ body }) => (body.stream ? stream(...events) : WHOLE))
    expect((await provider.complete(ask()).catch((error) => error)).text).toBe(first)
    expect(await provider.complete(ask())).toEqual(WHOLE)
  })

  it('returns to streams that have no token counts, if the model answers in no other way', async () => {
    const { server, provider } = await connect('openai', ({ body }) =>
      body.stream
        ? stream(A, piece({}, 'stop'), '[DONE]')
        : failure(400, 'This model only supports stream mode'),
    )
    for (let i = 0; i < 3; i++) expect((await provider.complete(ask())).text).toBe('A')
    expect(server.calls.map(({ body }) => body.stream)).toEqual([true, undefined, true, true])
  })
})
