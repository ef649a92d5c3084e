import { once } from 'node:events'
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'

/** `openai` is chat completions. */
type Api = 'openai' | 'responses' | 'anthropic'

export interface ServerCall {
  api: Api
  model: string
  /** With the system message first, in every API. */
  messages: { role: string; content: string }[]
  /** The last user message. */
  prompt: string
  body: any
  headers: IncomingHttpHeaders
  /** The path and the query. */
  url: string
  /** Counts every request, retries too, from 0. */
  index: number
}

export interface ScriptedReply {
  text?: string | null
  reasoning?: string
  finish?: 'stop' | 'cut-off' | 'refused'
  /** The name that the server answers under. By default, the one asked for. */
  model?: string
  /** Anthropic's ground for a refusal. */
  category?: string
  /** `input` includes `cachedInput` and `cacheWrite`. */
  usage?: { input: number; output: number; cachedInput?: number; cacheWrite?: number; reasoning?: number }
  /** Answers in one piece even when asked for a stream. */
  ignoresStream?: boolean
  /** Writes the body's bytes itself, so as to cut, stall or limits them. */
  deliver?: (bytes: Buffer, response: ServerResponse) => unknown
}

export interface RawResponse {
  status: number
  headers?: Record<string, string>
  /** Text is sent as it is, anything else as JSON. */
  body?: unknown
  deliver?: ScriptedReply['deliver']
}

export type Scripted = string | ScriptedReply | RawResponse | { reset: true }

/** An error response in the shape that all APIs use. */
export const failure = (status, message = 'Scripted failure', fields = {}, headers = {}): RawResponse => ({
  status,
  headers,
  body: { type: 'error', error: { message, ...fields } },
})

const APIS = { 'chat/completions': 'openai', responses: 'responses', messages: 'anthropic' }

/** A loopback server that speaks OpenAI's and Anthropic's APIs. It closes when the test ends. */
export async function startModelServer(
  script: (call: ServerCall) => Scripted | Promise<Scripted>,
  { models = ['test-model'], route } = {},
) {
  /** The headers of each request for the list of models. */
  const listings: IncomingHttpHeaders[] = []
  const calls: ServerCall[] = []
  const scriptErrors: unknown[] = []
  let inFlight = 0
  let peakInFlight = 0

  async function serve(request, response: ServerResponse) {
    const { url = '', headers } = request
    const path = url.split('?')[0]
    const routed = await route?.(request, path)
    if (routed) return respond(response, undefined, routed)
    if (path === '/v1/models') {
      listings.push(headers)
      return sendRaw(response, { status: 200, body: { data: models.map((id) => ({ id })) } })
    }
    const api = APIS[/\/v1\/(messages|responses|chat\/completions)$/.exec(path)?.[1] ?? '']
    const body: any = await json(request).catch(() => undefined)
    if (!api || !body) return sendRaw(response, failure(404, 'No such route'))

    const call = callOf(api, body, { headers, url, index: calls.length })
    calls.push(call)
    peakInFlight = Math.max(peakInFlight, ++inFlight)
    try {
      // A client that has hung up no longer has this call in flight.
      const scripted = await Promise.race([
        script(call),
        once(response, 'close').then(() => ({ reset: true })),
      ])
      respond(response, call, typeof scripted === 'string' ? { text: scripted } : scripted)
    } catch (error) {
      scriptErrors.push(error)
      sendRaw(response, failure(400, `The script threw: ${String(error)}`))
    } finally {
      inFlight--
    }
  }
  const server = createServer((request, response) => void serve(request, response))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`

  async function close() {
    const closed = new Promise((resolve) => server.close(resolve))
    server.closeAllConnections()
    await closed
  }
  onTestFinished(async () => {
    await close()
    if (scriptErrors.length > 0) throw scriptErrors[0]
  })

  return {
    url,
    calls,
    listings,
    close,
    get peakInFlight() {
      return peakInFlight
    },
    /** An entry for a config file. */
    entry: (api: Api = 'openai', overrides = {}) => ({
      model: 'test-model',
      api_key: 'sk-test-0123456789',
      ...(api === 'anthropic' ? { base_url: url, provider: 'anthropic' } : { base_url: `${url}/v1` }),
      ...(api === 'responses' && { protocol: 'responses' }),
      ...overrides,
    }),
  }
}

export function callOf(api: Api, body, { headers = {}, url = '', index }): ServerCall {
  const messages = [
    ...(body.system ? [{ role: 'system', content: body.system }] : []),
    ...(body.messages ?? body.input),
  ].map(({ role, content }) => ({ role, content: textOf(content) }))
  const prompt = messages.findLast(({ role }) => role === 'user')?.content ?? ''
  return { api, model: body.model, messages, prompt, body, headers, url, index }
}

const textOf = (content) => (Array.isArray(content) ? content.map((part) => part.text).join('') : content)

function respond(response: ServerResponse, call: ServerCall, scripted) {
  if (scripted.reset) return response.destroyed || response.socket?.resetAndDestroy()
  if (scripted.status) return sendRaw(response, scripted)

  const { deliver } = scripted
  const body = replyBody(call, scripted)
  if (!call.body.stream || scripted.ignoresStream) return sendRaw(response, { status: 200, body, deliver })
  const eventsOf = { openai: completionEvents, responses: responseEvents, anthropic: messageEvents }[call.api]
  sendRaw(response, { ...stream(...eventsOf(body, call.body)), deliver })
}

/** A stream of these events. Text is sent as the data itself, and an event with a `type` is named by it. */
export const stream = (...events): RawResponse => ({
  status: 200,
  headers: { 'content-type': 'text/event-stream' },
  body: events
    .map((event) => {
      const data = typeof event === 'string' ? event : JSON.stringify(event)
      return `${event.type ? `event: ${event.type}\n` : ''}data: ${data}\n\n`
    })
    .join(''),
})

const halves = (text) => (text ? [text.slice(0, 2), text.slice(2)] : [])

export function replyBody(call: ServerCall, scripted) {
  const reply = {
    text: '',
    finish: 'stop',
    usage: {
      input: Math.ceil(call.messages.reduce((sum, { content }) => sum + content.length, 0) / 2),
      output: scripted.finish === 'cut-off' ? limitOf(call) : Math.ceil((scripted.text || ' ').length / 2),
    },
    ...scripted,
  }
  return { openai: completion, responses: openaiResponse, anthropic: anthropicMessage }[call.api](
    { ...call, model: scripted.model ?? call.model },
    reply,
  )
}

export const limitOf = ({ body }: ServerCall): number =>
  body.max_tokens ?? body.max_completion_tokens ?? body.max_output_tokens

function sendRaw(response: ServerResponse, { status, headers, body = '', deliver }: RawResponse) {
  const isText = typeof body === 'string'
  response.writeHead(status, { 'content-type': isText ? 'text/html' : 'application/json', ...headers })
  const bytes = Buffer.from(isText ? body : JSON.stringify(body))
  if (deliver) deliver(bytes, response)
  else response.end(bytes)
}

function completion({ model, index }, { text, reasoning, finish, usage }) {
  return {
    id: `chatcmpl-${index}`,
    object: 'chat.completion',
    created: 0,
    model,
    choices: [
      {
        index: 0,
        message: { role: 'assistant', content: text, reasoning_content: reasoning },
        finish_reason: { stop: 'stop', 'cut-off': 'length', refused: 'content_filter' }[finish],
      },
    ],
    usage: {
      prompt_tokens: usage.input,
      completion_tokens: usage.output,
      total_tokens: usage.input + usage.output,
      prompt_tokens_details: { cached_tokens: usage.cachedInput ?? 0, cache_write_tokens: usage.cacheWrite },
      completion_tokens_details: { reasoning_tokens: usage.reasoning },
    },
  }
}

function completionEvents({ choices: [{ message, finish_reason }], usage, ...head }, { stream_options }) {
  const chunk = (fields) => ({ ...head, object: 'chat.completion.chunk', ...fields })
  const piece = (delta, reason = null) => chunk({ choices: [{ index: 0, delta, finish_reason: reason }] })
  return [
    ...['reasoning_content', 'content'].flatMap((field) =>
      halves(message[field]).map((part) => piece({ [field]: part })),
    ),
    piece({}, finish_reason),
    ...(stream_options?.include_usage ? [chunk({ choices: [], usage })] : []),
    '[DONE]',
  ]
}

function openaiResponse({ model, index }, { text, reasoning, finish, usage }) {
  const reason = { 'cut-off': 'max_output_tokens', refused: 'content_filter' }[finish]
  return {
    id: `resp_${index}`,
    object: 'response',
    model,
    status: reason ? 'incomplete' : 'completed',
    error: null,
    incomplete_details: reason ? { reason } : null,
    output: [
      ...(reasoning ? [{ type: 'reasoning', summary: [{ type: 'summary_text', text: reasoning }] }] : []),
      ...(text ? [{ type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] }] : []),
    ],
    usage: {
      input_tokens: usage.input,
      input_tokens_details: {
        cached_tokens: usage.cachedInput ?? 0,
        cache_write_tokens: usage.cacheWrite ?? 0,
      },
      output_tokens: usage.output,
      output_tokens_details: { reasoning_tokens: usage.reasoning },
      total_tokens: usage.input + usage.output,
    },
  }
}

function responseEvents(response) {
  return [
    { type: 'response.created', response: { id: response.id, status: 'in_progress', output: [] } },
    ...response.output.flatMap((item) => [
      { type: 'response.output_item.added', item: { type: item.type } },
      ...halves(item.content?.[0].text).map((delta) => ({ type: 'response.output_text.delta', delta })),
      { type: 'response.output_item.done', item },
    ]),
    { type: `response.${response.status}`, response },
  ]
}

function anthropicMessage({ model, index }, { text, reasoning, finish, category, usage }) {
  return {
    id: `msg_${index}`,
    type: 'message',
    role: 'assistant',
    model,
    content: [
      ...(reasoning ? [{ type: 'thinking', thinking: reasoning, signature: '' }] : []),
      ...(text ? [{ type: 'text', text }] : []),
    ],
    stop_reason: { stop: 'end_turn', 'cut-off': 'max_tokens', refused: 'refusal' }[finish],
    stop_details: category ? { type: 'refusal', category, explanation: null } : null,
    usage: {
      input_tokens: usage.input - (usage.cachedInput ?? 0) - (usage.cacheWrite ?? 0),
      cache_creation_input_tokens: usage.cacheWrite ?? 0,
      cache_read_input_tokens: usage.cachedInput ?? 0,
      output_tokens: usage.output,
      output_tokens_details: usage.reasoning === undefined ? null : { thinking_tokens: usage.reasoning },
    },
  }
}

function messageEvents({ content, stop_reason, stop_details, usage, ...head }) {
  return [
    { type: 'message_start', message: { ...head, content: [], usage: { ...usage, output_tokens: 1 } } },
    ...content.flatMap(({ type, [type]: whole }, index) => [
      { type: 'content_block_start', index, content_block: { type, [type]: '' } },
      ...halves(whole).map((part) => ({
        type: 'content_block_delta',
        index,
        delta: { type: `${type}_delta`, [type]: part },
      })),
      { type: 'content_block_stop', index },
    ]),
    {
      type: 'message_delta',
      delta: { stop_reason, stop_details },
      usage: {
        input_tokens: null,
        output_tokens: usage.output_tokens,
        output_tokens_details: usage.output_tokens_details,
      },
    },
    { type: 'message_stop' },
  ]
}
