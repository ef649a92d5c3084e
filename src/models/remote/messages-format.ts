import { z } from 'zod'
import { isRecord } from '../config.ts'
import type { Reply } from '../types.ts'
import { DONE, Pieces, type Assembler } from './assembler.ts'
import { finishOf, lenient, optionalCount, optionalText, usageOf } from './fields.ts'
import { thinkingBudget, thinkingOf } from './thinking.ts'
import { markedMessages, NotAReply, type Format, type Outgoing } from './wire.ts'

const textsSchema = z.object({ text: z.string().nullish(), thinking: z.string().nullish() })
const stopSchema = z.object({
  stop_reason: z.string().nullish(),
  stop_details: lenient(z.object({ category: z.string().regex(/^[\w-]{1,60}$/) })),
})

const messageSchema = stopSchema.extend({
  content: z.array(textsSchema.extend({ type: z.string() })),
  usage: lenient(
    z.object({
      input_tokens: z.number(),
      output_tokens: z.number(),
      cache_read_input_tokens: optionalCount,
      cache_creation_input_tokens: optionalCount,
      output_tokens_details: lenient(z.object({ thinking_tokens: optionalCount })),
    }),
  ),
})

const countsSchema = lenient(z.record(z.string(), z.unknown()))
const eventSchema = z.object({
  type: optionalText,
  error: z.unknown().optional(),
  message: lenient(z.object({ model: optionalText, usage: countsSchema })),
  content_block: textsSchema.nullish(),
  delta: textsSchema.extend(stopSchema.shape).nullish(),
  usage: countsSchema,
})

function request(outgoing: Outgoing): object {
  const { model, messages, reasoningEffort, extraBody, maxTokens, isThinkingFixed } = outgoing
  const budget = isThinkingFixed ? thinkingBudget(reasoningEffort, maxTokens) : undefined
  const thinking = isThinkingFixed && !budget ? extraBody?.thinking : thinkingOf(model, outgoing, budget)
  const effort = budget || reasoningEffort === 'none' ? undefined : reasoningEffort
  const system = messages
    .filter(({ role }) => role === 'system')
    .map(({ content }) => content)
    .join('\n\n')
  const outputConfig = isRecord(extraBody?.output_config) ? extraBody.output_config : {}
  return {
    ...extraBody,
    model,
    max_tokens: maxTokens,
    thinking,
    temperature: outgoing.temperature,
    ...(system.trim() && { system }),
    ...(effort && { output_config: { ...outputConfig, effort } }),
    messages: markedMessages({ ...outgoing, messages: messages.filter(({ role }) => role !== 'system') }),
    ...(outgoing.stream && { stream: true }),
  }
}

function read(body: unknown): Reply {
  const message = messageSchema.safeParse(body).data
  if (!message) throw new NotAReply('sent something that is not a reply', body)
  const { content, stop_details: details, usage } = message
  const joined = (type: 'text' | 'thinking'): string =>
    content.map((block) => (block.type === type ? (block[type] ?? '') : '')).join('')
  const reply: Reply = { text: joined('text'), finish: finishOf(message.stop_reason ?? '') }
  const reasoning = joined('thinking')
  if (reasoning) reply.reasoning = reasoning
  if (details && reply.finish === 'refused') reply.adaptations = [`refused as ${details.category}`]
  if (usage) {
    const cached = usage.cache_read_input_tokens ?? 0
    const written = usage.cache_creation_input_tokens ?? 0
    const thought = usage.output_tokens_details?.thinking_tokens
    reply.usage = usageOf(
      usage.input_tokens + cached + written,
      usage.output_tokens,
      cached,
      written,
      thought,
    )
  }
  return reply
}

class MessageAssembler implements Assembler {
  readonly pieces = [new Pieces(), new Pieces()] as const
  size = 0
  stage: Assembler['stage'] = 'open'
  #text = ''
  #thinking = ''
  #model: string | null | undefined
  #stop: z.infer<typeof stopSchema> | undefined
  #usage: Record<string, unknown> = {}

  take(data: unknown): void {
    if (data === DONE) return
    const event = eventSchema.safeParse(data).data
    if (!event) throw new NotAReply('sent a stream that is cut short or cannot be read')
    const { type, message, delta } = event
    if (type === 'error' || event.error) throw new NotAReply('broke off its reply', data)

    if (type === 'message_start') {
      this.#model = message?.model
      // Its counts of the output are placeholders.
      this.#usage = { ...message?.usage, output_tokens: undefined, output_tokens_details: undefined }
    } else if (type === 'content_block_start' || type === 'content_block_delta') {
      const { text, thinking } = event.content_block ?? delta ?? {}
      this.#text += text ?? ''
      this.#thinking += thinking ?? ''
      this.pieces[0].add(text)
      this.pieces[1].add(thinking)
      this.size += (text?.length ?? 0) + (thinking?.length ?? 0) + (event.content_block ? 1 : 0)
    } else if (type === 'message_delta') {
      // The counts are cumulative. Gateways send 0 or null for those that they do not repeat.
      for (const [name, count] of Object.entries(event.usage ?? {}))
        this.#usage[name] = count || (this.#usage[name] ?? count)
      if (!delta?.stop_reason) return
      this.#stop = delta
      this.stage = 'finished'
    } else if (type === 'message_stop') this.stage = 'closed'
  }

  body(): unknown {
    const content = [
      { type: 'text', text: this.#text },
      { type: 'thinking', thinking: this.#thinking },
    ]
    return this.#stop && { ...this.#stop, content, model: this.#model, usage: this.#usage }
  }
}

export const messagesFormat: Format = {
  path: '/v1/messages',
  request,
  assembler: () => new MessageAssembler(),
  read,
}
