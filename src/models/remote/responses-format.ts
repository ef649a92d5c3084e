import { z } from 'zod'
import { isRecord } from '../config.ts'
import type { Reply } from '../types.ts'
import { DONE, Pieces, type Assembler } from './assembler.ts'
import { cacheDetails, finishOf, lenient, optionalCount, optionalText, usageOf } from './fields.ts'
import { cacheKey, NotAReply, type Format, type Outgoing } from './wire.ts'

const partsSchema = z.array(z.object({ text: optionalText, refusal: optionalText })).nullish()

const itemSchema = z.object({
  type: z.string(),
  status: optionalText,
  phase: optionalText,
  content: partsSchema,
  summary: partsSchema.catch(undefined),
})
type Item = z.infer<typeof itemSchema>

const responseSchema = z.object({
  status: optionalText,
  error: z.unknown().optional(),
  incomplete_details: lenient(z.object({ reason: optionalText })),
  output: z.array(itemSchema),
  usage: lenient(
    z.object({
      input_tokens: z.number(),
      output_tokens: z.number(),
      total_tokens: optionalCount,
      input_tokens_details: cacheDetails,
      output_tokens_details: lenient(z.object({ reasoning_tokens: optionalCount })),
    }),
  ),
})

function request(outgoing: Outgoing): object {
  const { extraBody, reasoningEffort: effort, phase } = outgoing
  return {
    // Unless told not to, OpenAI keeps each prompt and reply.
    store: false,
    ...cacheKey(outgoing),
    ...extraBody,
    model: outgoing.model,
    input: outgoing.messages.map((message) => ({
      type: 'message',
      ...message,
      ...(message.role === 'assistant' && { phase }),
    })),
    temperature: outgoing.temperature,
    max_output_tokens: outgoing.maxTokens,
    ...(effort && { reasoning: { ...(isRecord(extraBody?.reasoning) && extraBody.reasoning), effort } }),
    ...(outgoing.stream && { stream: true }),
  }
}

function read(body: unknown): Reply {
  const response = responseSchema.safeParse(body).data
  if (!response) throw new NotAReply('sent something that is not a reply', body)
  const { output, usage, error } = response
  const status = response.status ?? 'completed'
  if (error || (status !== 'completed' && status !== 'incomplete'))
    throw Object.assign(new NotAReply('broke off its reply', error || status), { hasRun: output.length > 0 })

  const answers = output.filter(({ type, phase }) => type === 'message' && phase !== 'commentary')
  const thoughts = output.filter(({ type, phase }) => type === 'reasoning' || phase === 'commentary')
  const refusal = answers.flatMap(({ content }) => content?.map((part) => part.refusal ?? '') ?? []).join('')
  const isIncomplete = status === 'incomplete' || answers.some((item) => item.status === 'incomplete')
  const isRefused = refusal || finishOf(response.incomplete_details?.reason ?? '') === 'refused'
  const reply: Reply = {
    text: textOf(answers) || refusal,
    finish: isRefused ? 'refused' : isIncomplete ? 'cut-off' : 'stop',
  }
  const reasoning = textOf(thoughts)
  if (reasoning) reply.reasoning = reasoning
  const phase = answers.at(-1)?.phase
  if (phase) reply.phase = phase
  if (usage) {
    const { input_tokens: input, input_tokens_details: details } = usage
    const written = Math.max(usage.output_tokens, (usage.total_tokens ?? 0) - input)
    const thought = usage.output_tokens_details?.reasoning_tokens
    reply.usage = usageOf(
      input,
      written,
      details?.cached_tokens ?? 0,
      details?.cache_write_tokens ?? 0,
      thought,
    )
  }
  return reply
}

/** Hosted models give only a summary of their reasoning, if that. */
function textOf(items: Item[]): string {
  return items
    .flatMap(
      ({ content, summary }) =>
        content?.map(({ text }) => text ?? '').join('') || (summary?.map(({ text }) => text) ?? []),
    )
    .filter(Boolean)
    .join('\n\n')
}

/** The last event holds the whole response. */
class ResponseAssembler implements Assembler {
  size = 0
  stage: Assembler['stage'] = 'open'
  #response: object | undefined
  #written = ''
  readonly #pieces = new Pieces()
  readonly #items: unknown[] = []

  /** They do not matter where the response has a text of its own. */
  get pieces(): Pieces[] {
    return this.#response && read(this.#response).text !== this.#written ? [] : [this.#pieces]
  }

  take(event: unknown): void {
    if (event === DONE) return
    if (!isRecord(event)) throw new NotAReply('sent a stream that is cut short or cannot be read')
    const { type, delta, response } = event
    if (type === 'error' || event.error) throw new NotAReply('broke off its reply', event.error ?? event)
    if (typeof delta === 'string') this.size += delta.length
    if (type === 'response.output_text.delta' && typeof delta === 'string') {
      this.#written += delta
      this.#pieces.add(delta)
    }
    if (type === 'response.output_item.added') this.size++
    if (type === 'response.output_item.done') this.#items.push(event.item)

    const status = /^response\.(completed|incomplete|failed)$/.exec(String(type))?.[1]
    if (!status || !isRecord(response)) return
    if (status === 'failed') throw new NotAReply('broke off its reply', response.error ?? status)
    // Some gateways do not repeat what they have streamed.
    const written = [{ type: 'message', content: [{ text: this.#written }] }]
    const output = [response.output, this.#items].find((items) => Array.isArray(items) && items.length > 0)
    this.#response = { status, ...response, output: output ?? written }
    this.stage = 'closed'
  }

  body(): unknown {
    return this.#response
  }
}

export const responsesFormat: Format = {
  path: '/responses',
  request,
  assembler: () => new ResponseAssembler(),
  read,
}
