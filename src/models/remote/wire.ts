import { z } from 'zod'
import { hashOf } from '../../base/hash.ts'
import type { BatchApi, EndedBatch } from '../batch-api.ts'
import type { Limits } from '../flaws.ts'
import { readReply } from '../reply.ts'
import type { Reply, Request, Tokens } from '../types.ts'
import type { Assembler } from './assembler.ts'

/** OpenAI's chat completions, OpenAI's Responses API, or Anthropic's messages. */
export type Protocol = 'chat' | 'responses' | 'messages'

/** A request after adaptation, ready to be spelled in one protocol. */
export interface Outgoing extends Request, Pick<Limits, 'loweredBy'> {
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

export const WORKSPACE_HEADER = 'anthropic-workspace-id'

/** How one protocol spells requests and replies. */
export interface Format {
  path: string
  request(outgoing: Outgoing): object
  assembler(): Assembler
  read(body: unknown): Reply
}

const NAME = /^\P{Cc}{1,500}$/u
const optionalName = z.string().regex(NAME).optional().catch(undefined)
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
  if (usage?.reasoning === 0 && (reasoning || readReply(text).reasoning).trim()) delete usage.reasoning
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
export interface BatchWire extends Pick<BatchApi<Outgoing>, 'mostCalls' | 'submit' | 'candidates'> {
  /** Once the batch has ended, the ways to fetch its files of results. */
  poll(id: string, signal: AbortSignal): Promise<EndedFiles | undefined>
}

type EndedFiles = Pick<EndedBatch, 'fault'> & { files: Download[] }
export type Download = (signal: AbortSignal) => Promise<Response>

/** The SDKs return whatever body a server sends. */
export function withId<Body extends { id: string }>(body: Body | undefined): Body {
  if (typeof body?.id === 'string') return body
  throw new NotAReply('sent something that is not a batch', body)
}
