import { z } from 'zod'
import { hashOf } from '../../base/hash.ts'
import type { EndedBatch, Intent } from '../batch-api.ts'
import type { Conditions } from '../flaws.ts'
import type { Reply, Request, Tokens } from '../types.ts'
import type { Pieces } from './pieces.ts'

/** OpenAI's chat completions, OpenAI's Responses API, or Anthropic's messages. */
export type Protocol = 'chat' | 'responses' | 'messages'

/** A request after adaptation, ready to be spelled in one protocol. */
export interface Outgoing extends Request, Pick<Conditions, 'loweredBy'> {
  model: string
  maxTokens: number
  limitField: 'max_tokens' | 'max_completion_tokens'
  /** The batches of a format 1 workspace name none. */
  protocol?: Protocol
  /** Chat completions count a stream's tokens only when asked to, and `bare` does not ask. */
  stream?: 'counted' | 'bare'
  /** How the provider is asked to cache the conversation: by a mark on its last message, or by a key. */
  cache?: 'mark' | 'key'
  /** The label on the assistant's turns, in the Responses API. */
  phase?: string
  /** The model is too old for Anthropic's adaptive thinking. */
  isThinkingFixed?: boolean
}

/** Builds, from a stream's events, the body that the server would have sent in one piece. */
export interface Assembler {
  /** Throws `NotAReply` at an event that reports a fault, or that cannot be read. */
  take(event: unknown): void
  /** Grows as the model writes. Events that only keep the connection open add nothing. */
  readonly size: number
  /** Of the answer, and of the reasoning. */
  readonly pieces: readonly Pieces[]
  /** Once `finished`, the reply is whole, and at most its token counts are to come. */
  readonly stage: 'open' | 'finished' | 'closed'
  /** Undefined unless the reply is whole. */
  body(): unknown
}

export const WORKSPACE_HEADER = 'anthropic-workspace-id'

/** The data of the event that closes a stream of chat completions. */
export const DONE = '[DONE]'

/** How one protocol spells requests and replies. */
export interface Format {
  path: string
  request(outgoing: Outgoing): object
  assembler(): Assembler
  read(body: unknown): Reply
}

const optionalName = z
  .string()
  .regex(/^\P{Cc}{1,500}$/u)
  .optional()
  .catch(undefined)
const namedSchema = z.object({ model: optionalName, provider: optionalName })

/** The reply in a body, with the model that the server names, which all protocols do in one field. */
export function replyIn(body: unknown, format: Format): Reply {
  const reply = format.read(body)
  const { text, reasoning, finish, usage } = reply
  // Even a model that says nothing writes the token that ends its turn.
  if (finish === 'stop' && !text.trim() && !reasoning && !usage?.output)
    throw Object.assign(new NotAReply('sent an empty reply, with no tokens written'), { usage })
  // Zeros beside a text are no count.
  if ((text || reasoning) && !usage?.input && !usage?.output) delete reply.usage
  const { model, provider } = namedSchema.safeParse(body).data ?? {}
  return { ...reply, answeredBy: model, ...(provider && { servedBy: provider }) }
}

/** Whatever the content type says: small servers often get it wrong. */
export function parseBody(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return text
  }
}

/** The status was 200, but there is nothing to score. */
export class NotAReply extends Error {
  /** The body, or the part of it that explains. */
  readonly error: unknown
  /** The model had begun to write, so the call may be charged whatever the fault is. */
  hasRun = false
  /** What the server counted, where it did. */
  usage: Tokens | undefined

  constructor(message: string, error?: unknown) {
    super(message)
    this.error = error
  }
}

/** The server sent more than any model writes. */
export class Oversized extends NotAReply {}

/** The server closed its stream in good order, but never said that the reply was complete. */
export class NoFinishReason extends NotAReply {}

// Compatible servers differ in all that is optional, and a paid reply must not be lost over it.
export const optionalText = z.string().nullish().catch(undefined)
export const optionalCount = z.number().nullish().catch(undefined)

// Gateways pass on the words of whoever is behind them, so any reason can come in any protocol.
const CUT_OFF = /^(length|max_(output_)?tokens|model_length|model_context_window_exceeded|pause_turn)$/i
const REFUSED =
  /^(content_filter|refusal|safety|sensitive|recitation|prohibited_content|blocklist|spii|guardrail_intervened)/i
const BROKEN_OFF = /^(error|network_error|abort|insufficient_system_resource|schema_enforcement_failed)$/i

/** Throws `NotAReply` where the reason is a fault of the server's. */
export function finishOf(reason: string): Reply['finish'] {
  if (BROKEN_OFF.test(reason)) throw new NotAReply('broke off its reply', reason)
  return REFUSED.test(reason) ? 'refused' : CUT_OFF.test(reason) ? 'cut-off' : 'stop'
}

export function usageOf(
  input: number,
  output: number,
  cachedInput: number,
  cacheWrite: number,
): NonNullable<Reply['usage']> {
  return { input, output, ...(cachedInput > 0 && { cachedInput }), ...(cacheWrite > 0 && { cacheWrite }) }
}

/** Claude caches only up to a mark. The next turn reads that far, at a fraction of the price. */
export function markedMessages({ messages, cache }: Pick<Outgoing, 'messages' | 'cache'>): object[] {
  if (cache !== 'mark') return messages
  const { role, content: text } = messages.at(-1)!
  return [
    ...messages.slice(0, -1),
    { role, content: [{ type: 'text', text, cache_control: { type: 'ephemeral' } }] },
  ]
}

/** OpenAI picks a cache by a prompt's start, which all games share. The first reply tells them apart. */
export function cacheKey({ messages, cache }: Outgoing): { prompt_cache_key?: string } {
  if (cache !== 'key') return {}
  const opening = messages.slice(0, messages.findIndex(({ role }) => role === 'assistant') + 1)
  return { prompt_cache_key: hashOf(opening).slice(0, 32) }
}

/** This machine's clock may be ahead of the provider's by a wrong time zone. */
export const CLOCK_SLACK_MS = 26 * 3_600_000

/** One API's spelling of batches. It rejects with the SDK's errors. */
export interface BatchWire {
  mostCalls: number
  submit(intent: Intent, calls: { key: string; sent: Outgoing }[], signal: AbortSignal): Promise<string>
  candidates(intent: Intent, signal: AbortSignal): Promise<string[]>
  /** Once the batch has ended, the ways to fetch its files of results. */
  poll(
    id: string,
    signal: AbortSignal,
  ): Promise<{ fault?: EndedBatch['fault']; files: Download[] } | undefined>
}

export type Download = (signal: AbortSignal) => Promise<Response>

/** The SDKs return whatever body a server sends. */
export function withId<Body extends { id: string }>(body: Body | undefined): Body {
  if (typeof body?.id === 'string') return body
  throw new NotAReply('sent something that is not a batch', body)
}
