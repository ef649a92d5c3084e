import { term } from '../base/terms.ts'
import { isSameModel, withoutFolders } from './same-model.ts'
import { leavesRoom, ROOM, tokenLimit } from './token-limit.ts'
import type { Flaw, Message, Model, Reply, Request } from './types.ts'

/**
 * A server may answer, with no error, something other than what it was asked. Such a reply is paid for and stored,
 * with what is wrong with it, but says nothing of the model and is never scored.
 */

/** The limits under which a request went out, where its sender knows more than the request says. */
export interface Limits {
  limit?: number
  /** The server refused a higher limit: as more than the model ever writes, or as more than its context leaves. */
  loweredBy?: 'model' | 'context'
  /** The server's context length. */
  context?: number
}

/** The share of our own lowest count that a server must reach. Tokenisers and caches differ by far less. */
const LEAST_SHARE = 0.5
/** Reasoning that is not shown may be counted in whole blocks of so many tokens. */
const HIDDEN_BLOCK = 64

/** A reply as it is stored: with its flaws, and with the server's name for the model only if that is another. */
export function inspected(model: string, request: Request, received: Reply, sent: Limits = {}): Reply {
  const { answeredBy, ...reply } = received
  const limit = sent.limit ?? tokenLimit(model, request)
  const isUnderDefault = leavesRoom(request, limit) && !sent.loweredBy
  const flaws = [
    cutPrompt(request, reply, sent.context),
    fullContext(request, reply, { ...sent, limit }),
    reply.finish === 'cut-off' && isUnderDefault ? ({ kind: 'default-limit', limit } as const) : undefined,
  ].filter((flaw) => flaw !== undefined)
  if (flaws.length > 0) reply.flaws = flaws
  if (!answeredBy || isSameModel(model, answeredBy)) return reply
  // llama.cpp gives the path of the model's file, which may hold the user's name.
  const name = answeredBy.replace(/^(?:[/~.]|[a-z]:\\).*[/\\]/i, '')
  const remark = `answered by ${withoutFolders(name)}`
  return { ...reply, answeredBy: name, adaptations: [...(reply.adaptations ?? []), remark] }
}

/** Ollama drops a conversation's oldest turns. That is too little to see in the whole, but the count stops growing. */
function cutPrompt(
  { messages, hints }: Request,
  { usage, servedBy }: Reply,
  context = Infinity,
): Flaw | undefined {
  if (!usage?.input) return undefined
  // A router's providers have chat templates of their own, so one's count says nothing of another's.
  const before = hints?.before?.servedBy === servedBy ? hints?.before : undefined
  const { input: known = 0, messages: knownMessages = 0, quoted = 0 } = before ?? {}
  const added = fewestTokens(messages.slice(known && knownMessages))
  // Some leave what they have cached out of the count.
  const isLow = usage.input + (usage.cachedInput ?? 0) < Math.floor(0.98 * known + LEAST_SHARE * added)
  if (isLow) return { kind: 'prompt-cut', counted: usage.input, expected: known + added }
  const expected = known + Math.max(added, quoted + fewestTokens(messages.slice(-1)))
  if (Math.max(expected, usage.input) < context) return undefined
  return { kind: 'prompt-cut', counted: usage.input, expected }
}

/** Tokenisers split at least between words, short runs of digits, and runs of punctuation. Some gateways only count characters. */
function fewestTokens(messages: Pick<Message, 'content'>[]): number {
  const text = messages.map(({ content }) => content).join(' ')
  const pieces = text.match(/[\p{L}\p{M}]+|\d{1,3}|[^\s\p{L}\p{M}\d]+/gu)?.length ?? 0
  return Math.min(pieces, Math.floor(text.length / 4))
}

/** Most servers then end the reply as if at its token limit. Ollama writes on, and forgets the prompt's start. */
function fullContext(
  { maxTokens }: Request,
  { finish, usage, text, reasoning = '' }: Reply,
  { limit, loweredBy, context = Infinity }: Limits & { limit: number },
): Flaw | undefined {
  // Some servers leave the reasoning out of the count.
  const written = usage ? Math.max(usage.output, fewestTokens([{ content: reasoning + text }])) : limit
  const uncounted = text || reasoning || written === 0 ? 1 : HIDDEN_BLOCK
  // Some servers lower a limit to the model's own in silence. That is a round number, which what a context leaves is not.
  const isAtCeiling =
    maxTokens === undefined && written >= 4096 && (written % 1024 === 0 || written % 1000 === 0)
  const isEarly = written + uncounted < 0.9 * limit && !isAtCeiling
  const isEnded = finish === 'cut-off' && (isEarly || loweredBy === 'context')
  const isShifted = usage !== undefined && usage.input + usage.output > context
  // A model that writes on and on must not escape its score by filling any context that it is given.
  const hadRoom = maxTokens === undefined && Math.min(written, context) >= ROOM / 2
  return (isEnded || isShifted) && !hadRoom ? { kind: 'context-full', written } : undefined
}

/** Why a reply is not scored. */
export type Objection =
  { kind: 'other-model' | 'context'; message: string } | Extract<Flaw, { kind: 'default-limit' }>

/** What the user has said of a model's server. Since it is read whenever a reply is, saying it later costs no call. */
export type Asked = Pick<Model, 'name' | 'identity' | 'tolerance'>

const RAISE_CONTEXT = 'Raise its context length (for Ollama, OLLAMA_CONTEXT_LENGTH), and resume.'
const DISTRUST = 'set "trust_counts": false in its config entry, and the stored replies are scored.'

export function objectionTo(reply: Reply, { name, identity, tolerance }: Asked): Objection | undefined {
  const { answeredBy, flaws = [] } = reply
  const isAccepted = (other: string): boolean =>
    tolerance?.isDeployment === true ||
    (tolerance?.answersAs ?? []).some((accepted) => isSameModel(accepted, other))
  if (answeredBy && 'model' in identity && !isAccepted(answeredBy)) {
    return {
      kind: 'other-model',
      message:
        `${name}: "${identity.model}" was asked for, but the server answers as "${answeredBy}", so its replies are not scored. ` +
        'Load the right model or correct the id, and resume. ' +
        `If that is the model you meant, accept its name${term('acceptName')}, and the stored replies are scored at no cost.`,
    }
  }
  const flaw = flaws.find(({ kind }) => kind === 'default-limit' || tolerance?.trustsCounts !== false)
  if (!flaw || flaw.kind === 'default-limit') return flaw
  const message =
    flaw.kind === 'context-full'
      ? `the server's context was full before the end of a reply, of ${flaw.written} tokens. ${RAISE_CONTEXT} If the model never writes more, ${DISTRUST}`
      : `the server has cut a prompt: it counted ${flaw.counted} tokens${flaw.expected > flaw.counted ? ` of ${flaw.expected} or more` : ', which fill its context'}. ` +
        `${RAISE_CONTEXT} If it only miscounts, ${DISTRUST}`
  return { kind: 'context', message: `${name}: ${message}` }
}
