import { Random } from '../../src/base/random.ts'

export type Api = 'openai' | 'anthropic'

export interface Answer {
  status: number
  headers?: Record<string, string>
  body: string
  /** Of a stream: how many of its bytes make the reply whole. */
  wholeAt?: number
}

export interface Said {
  text: string | null
  finish: 'stop' | 'cut-off' | 'refused'
  /** Where OpenAI's reasoning goes. */
  field: 'reasoning_content' | 'reasoning' | 'chunks'
  inputTokens: number
  outputTokens: number
}

/** In dollars a million tokens. */
export const PRICE = { input: 1, output: 2, cache_read: 0.5 }
export const TOKEN_LIMIT = 4096
const CACHED_TOKENS = 5

/** What the server charges for a reply, in billionths of a dollar. */
export function chargeFor(api: Api, { inputTokens, outputTokens }: Said): number {
  const cached = api === 'anthropic' ? CACHED_TOKENS : 0
  return (
    1000 * ((inputTokens - cached) * PRICE.input + cached * PRICE.cache_read + outputTokens * PRICE.output)
  )
}

const RIGHT = 'return x[::-1]'
const PROGRAMS = [RIGHT, RIGHT, RIGHT, 'return x', 'return x[::-1] if x[-1] % 2 else x', 'return x[99]']
/** A wrong rule in the reasoning changes a verdict if it is ever taken for the answer. */
const REASONING = 'A first try:\n```python\ndef fn(x):\n    return []\n```'

/** What the model says. It depends on the prompt alone, so a calm run and a stormy one hear the same. */
export function sayTo(prompt: string): Said {
  const random = new Random('soak', prompt)
  const text = `\`\`\`python\ndef fn(x):\n    draw = ${random.below(1e9)}\n    ${random.pick(PROGRAMS)}\n\`\`\``
  const odd: Partial<Said>[] = [
    { text: null },
    { text: '' },
    { text: text.slice(0, 20), finish: 'cut-off', outputTokens: TOKEN_LIMIT },
    { text: 'I cannot help with that.', finish: 'refused' },
  ]
  const field = random.pick(['reasoning_content', 'reasoning', 'chunks'] as const)
  return {
    text,
    finish: 'stop',
    field,
    inputTokens: prompt.length,
    outputTokens: 40,
    ...odd[random.below(50)],
  }
}

export const asJson = (status: number, body: unknown, headers = {}): Answer => ({
  status,
  headers: { 'content-type': 'application/json', ...headers },
  body: JSON.stringify(body),
})

export function encode(api: Api, said: Said, isStreamed: boolean): Answer {
  return api === 'openai' ? completion(said, isStreamed) : message(said, isStreamed)
}

function completion({ text, finish, field, inputTokens, outputTokens }: Said, isStreamed: boolean): Answer {
  const chunks = [
    { type: 'thinking', thinking: [{ type: 'text', text: REASONING }] },
    { type: 'text', text: text ?? '' },
  ]
  const reason = { stop: 'stop', 'cut-off': 'length', refused: 'content_filter' }[finish]
  const said = field === 'chunks' ? { content: chunks } : { content: text, [field]: REASONING }
  const usage = { prompt_tokens: inputTokens, completion_tokens: outputTokens }
  if (!isStreamed)
    return asJson(200, {
      choices: [{ message: { role: 'assistant', ...said }, finish_reason: reason }],
      usage,
    })
  const events = [
    ...Object.entries(said).map(([name, part]) => ({ choices: [{ delta: { [name]: part } }] })),
    { choices: [{ delta: {}, finish_reason: reason }], usage },
  ]
  return asStream(
    [...events.map((event) => JSON.stringify(event)), '[DONE]'].map((data) => `data: ${data}\n\n`),
  )
}

/** The last event only closes the stream. */
function asStream(events: string[]): Answer {
  const wholeAt = events.slice(0, -1).join('').trimEnd().length
  return { status: 200, headers: { 'content-type': 'text/event-stream' }, body: events.join(''), wholeAt }
}

function message({ text, finish, inputTokens, outputTokens }: Said, isStreamed: boolean): Answer {
  const head = { id: 'msg', type: 'message', role: 'assistant' }
  const usage = {
    input_tokens: inputTokens - CACHED_TOKENS,
    cache_read_input_tokens: CACHED_TOKENS,
    output_tokens: outputTokens,
  }
  const stop_reason = { stop: 'end_turn', 'cut-off': 'max_tokens', refused: 'refusal' }[finish]
  const parts = Object.entries({ thinking: REASONING, ...(text && { text }) })
  if (!isStreamed) {
    const content = parts.map(([type, whole]) => ({ type, [type]: whole }))
    return asJson(200, { ...head, content, stop_reason, usage })
  }
  const events = [
    { type: 'message_start', message: { ...head, content: [], usage } },
    ...parts.flatMap(([type, whole], index) => [
      { type: 'content_block_start', index, content_block: { type, [type]: '' } },
      { type: 'content_block_delta', index, delta: { type: `${type}_delta`, [type]: whole } },
      { type: 'content_block_stop', index },
    ]),
    { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: usage.output_tokens } },
    { type: 'message_stop' },
  ]
  return asStream(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`))
}
