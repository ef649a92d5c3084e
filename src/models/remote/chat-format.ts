import { z } from 'zod'
import { isRecord } from '../config.ts'
import type { Reply } from '../types.ts'
import { DONE, Pieces, type Assembler } from './assembler.ts'
import { cacheDetails, finishOf, lenient, optionalCount, optionalText, usageOf } from './fields.ts'
import { cacheKey, markedMessages, NotAReply, type Format, type Outgoing } from './wire.ts'

const partSchema = z.object({
  type: optionalText,
  text: optionalText,
  refusal: optionalText,
  thinking: lenient(z.union([z.string(), z.array(z.object({ text: optionalText }))])),
})
type Part = z.infer<typeof partSchema>

const messageSchema = z.object({
  content: z.union([z.string(), z.array(partSchema)]).nullish(),
  refusal: optionalText,
  reasoning_content: optionalText,
  reasoning: optionalText,
})

const usageSchema = z.object({
  prompt_tokens: z.number(),
  completion_tokens: z.number(),
  total_tokens: optionalCount,
  prompt_tokens_details: cacheDetails,
  completion_tokens_details: lenient(z.object({ reasoning_tokens: optionalCount })),
  // DeepSeek's, Moonshot's, and those of gateways to Claude.
  prompt_cache_hit_tokens: optionalCount,
  cached_tokens: optionalCount,
  cache_read_input_tokens: optionalCount,
  cache_creation_input_tokens: optionalCount,
})
type Usage = z.infer<typeof usageSchema>

const choiceSchema = z.object({
  index: optionalCount,
  finish_reason: optionalText,
  error: z.unknown().optional(),
  message: messageSchema.nullish(),
  delta: messageSchema.nullish(),
  text: optionalText,
  usage: lenient(usageSchema),
})

/** A whole completion, or one chunk of a stream. */
const completionSchema = z.object({
  model: optionalText,
  provider: optionalText,
  system_fingerprint: optionalText,
  choices: z.array(choiceSchema).nullish(),
  error: z.unknown().optional(),
  usage: lenient(usageSchema),
  x_groq: lenient(z.object({ usage: lenient(usageSchema) })),
})

function request(outgoing: Outgoing): object {
  return {
    ...cacheKey(outgoing),
    ...outgoing.extraBody,
    model: outgoing.model,
    messages: markedMessages(outgoing),
    temperature: outgoing.temperature,
    [outgoing.limitField]: outgoing.maxTokens,
    ...(outgoing.reasoningEffort && { reasoning_effort: outgoing.reasoningEffort }),
    ...(outgoing.stream && { stream: true }),
    ...(outgoing.stream === 'counted' && { stream_options: { include_usage: true } }),
  }
}

function read(body: unknown): Reply {
  const completion = completionSchema.safeParse(body).data
  const choice = completion?.choices?.[0]
  // A reply that was filtered, or spent on reasoning, may have a finish reason and no message at all.
  const isReadable = choice?.message || (choice?.finish_reason && !choice.text && !choice.delta)
  if (!completion || !choice || !isReadable || completion.error)
    throw new NotAReply('sent something that is not a reply', body)
  if (choice.error) throw new NotAReply('broke off its reply', choice.error)

  const finish = finishOf(choice.finish_reason ?? '')
  const { content, reasoning, refusal } = textsOf(choice.message ?? {})
  return {
    text: content || refusal,
    finish: refusal ? 'refused' : finish,
    ...(reasoning && { reasoning }),
    ...(completion.usage && { usage: readUsage(completion.usage) }),
  }
}

function readUsage(usage: Usage): Reply['usage'] {
  const { prompt_tokens: counted, prompt_tokens_details: details } = usage
  const cached =
    details?.cached_tokens ||
    usage.prompt_cache_hit_tokens ||
    usage.cached_tokens ||
    usage.cache_read_input_tokens ||
    0
  const written = details?.cache_write_tokens || usage.cache_creation_input_tokens || 0
  // Some gateways count as Anthropic does, with the cache's tokens left out of the prompt's.
  const input = counted < cached + written ? counted + cached + written : counted
  // Some providers charge for reasoning, but count it only in the total.
  const output = Math.max(usage.completion_tokens, (usage.total_tokens ?? 0) - input)
  return usageOf(input, output, cached, written, usage.completion_tokens_details?.reasoning_tokens)
}

type Texts = Record<'content' | 'reasoning' | 'refusal', string>

function textsOf({ content, refusal, reasoning_content, reasoning }: z.infer<typeof messageSchema>): Texts {
  const parts: Part[] = typeof content === 'string' ? [{ text: content }] : (content ?? [])
  return {
    content: parts.map((part) => (isThought(part) ? '' : (part.text ?? ''))).join(''),
    reasoning: reasoning_content || reasoning || parts.filter(isThought).map(thoughtOf).join(''),
    refusal: refusal || parts.map((part) => part.refusal ?? '').join(''),
  }
}

function isThought({ type }: Part): boolean {
  return type === 'thinking' || type === 'reasoning'
}

function thoughtOf({ thinking, text }: Part): string {
  return Array.isArray(thinking) ? thinking.map((part) => part.text ?? '').join('') : (thinking ?? text ?? '')
}

class ChatAssembler implements Assembler {
  readonly pieces = [new Pieces(), new Pieces()] as const
  #message: Texts = { content: '', reasoning: '', refusal: '' }
  /** As the first chunk that has each gives it. */
  readonly #names: Record<string, string | undefined> = {}
  #reason = ''
  #usage: Usage | undefined
  /** Counts that came before the finish reason are running ones. */
  #isUsageFinal = false
  /** A server that writes on after a finish reason does not mean it, so only `[DONE]` ends its reply. */
  #writesOn = false
  #isDone = false

  get size(): number {
    const { content, reasoning, refusal } = this.#message
    return content.length + reasoning.length + refusal.length
  }

  get stage(): Assembler['stage'] {
    return this.#isDone ? 'closed' : this.#reason && !this.#writesOn ? 'finished' : 'open'
  }

  take(event: unknown): void {
    if (event === DONE) return void (this.#isDone = true)
    const chunk = completionSchema.safeParse(event).data
    if (!chunk) throw new NotAReply('sent a stream that is cut short or cannot be read')
    const choice = chunk.choices?.find(({ index }) => !index)
    const isBareError = !chunk.choices && isRecord(event) && (event.message || event.detail)
    if (chunk.error || choice?.error || isBareError)
      throw new NotAReply('broke off its reply', chunk.error || choice?.error || event)

    const before = this.size
    if (choice?.delta) {
      const added = textsOf(choice.delta)
      for (const field of ['content', 'reasoning', 'refusal'] as const) this.#message[field] += added[field]
      this.pieces[0].add(added.content)
      this.pieces[1].add(added.reasoning)
    } else if (choice?.message && before === 0) this.#message = textsOf(choice.message)
    if (this.#reason && this.size > before) this.#writesOn = true
    // A gateway may follow `length` with a `stop` of its own.
    if (choice?.finish_reason && (!this.#reason || this.#reason === 'stop'))
      this.#reason = choice.finish_reason
    for (const name of ['model', 'provider', 'system_fingerprint'] as const)
      this.#names[name] ||= chunk[name] ?? undefined

    const usage = chunk.usage ?? choice?.usage ?? chunk.x_groq?.usage
    if (usage && usage.prompt_tokens + usage.completion_tokens > 0) {
      this.#usage = usage
      this.#isUsageFinal = this.#reason !== ''
    }
  }

  body(): unknown {
    if (!this.#reason || this.stage === 'open') return undefined
    return {
      ...this.#names,
      choices: [{ message: this.#message, finish_reason: this.#reason }],
      usage: this.#isUsageFinal || this.#isDone ? this.#usage : undefined,
    }
  }
}

export const chatFormat: Format = {
  path: '/chat/completions',
  request,
  assembler: () => new ChatAssembler(),
  read,
}
