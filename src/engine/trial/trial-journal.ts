import { isDeepStrictEqual } from 'node:util'
import { hashOf } from '../../base/hash.ts'
import { CallFailed, ModelStopped } from '../../models/faults.ts'
import { objectionTo, type Asked, type Objection } from '../../models/flaws.ts'
import { withRoom } from '../../models/token-limit.ts'
import type { Hints, Message, ModelIdentity, Reply, Request, Tokens } from '../../models/types.ts'
import type { Sandbox } from '../../sandbox/types.ts'
import { findParked } from '../../store/batches.ts'
import { callNumber, findExecution, findReply, hasCall, saveExecution } from '../../store/journal.ts'
import { saveOrRescue } from '../../store/rescue.ts'
import type { Run } from '../../store/runs.ts'
import type { Transcript, Usage } from '../../store/trials.ts'
import type { Workspace } from '../../store/workspace.ts'
import type { Ask, Execute } from '../contract/benchmark.ts'

/** One stored reply to a call. */
interface Try {
  key: string
  reply: Reply
  objection: Objection | undefined
}

/** A stored reply is never replaced. Where it cannot be scored, the next try has a key that follows from its own. */
export const keyAfter = (key: string): string => hashOf([key, 'again'])

export function storedTries(workspace: Workspace, firstKey: string, model: Asked): Try[] {
  const tries: Try[] = []
  for (let key = firstKey, reply; (reply = findReply(workspace, key)); key = keyAfter(key)) {
    tries.push({ key, reply, objection: objectionTo(reply, model) })
    if (!reply.flaws && !reply.answeredBy) break
  }
  return tries
}

/** Accepting a name can make an earlier try good too. The conversation went on from the later one. */
export const tryThatCounts = (tries: Try[]): Try | undefined => tries.findLast(({ objection }) => !objection)

/** All that tells one trial's calls from another's. Anything added here makes users pay for old calls again. */
export interface Scope {
  /** A judge's is a hash. */
  model: ModelIdentity | string
  condition: unknown
  /** The hash of what the model can see of the item. */
  stimulus: string
  seed: number
  repeat: number
  generation: number
}

export function callKey(scope: Scope, step: string, request: Request): string {
  return hashOf({ ...scope, step, request })
}

/** The key of a call as it is stored, under its present wording or a former one. */
export function keyOfCall(
  workspace: Workspace | undefined,
  scope: Scope,
  step: string,
  request: Request,
  formerly: Message[][],
): string {
  const key = callKey(scope, step, request)
  const others = formerly.filter((messages) => !isDeepStrictEqual(messages, request.messages))
  if (!workspace || others.length === 0) return key
  const keys = [key, ...others.map((messages) => callKey(scope, step, { ...request, messages }))]
  return keys.find((one) => hasCall(workspace, one)) ?? keys.find((one) => findParked(workspace, one)) ?? key
}

export function executionKey(scope: Scope, code: string, inputs: unknown[]): string {
  return hashOf({ ...scope, code, inputs })
}

export interface JournalParts {
  workspace: Workspace
  sandbox: Sandbox
  /** Sends a request that the journal does not hold. */
  send(request: Request, key: string, run: Run): Promise<Reply>
  /** The study's calls in flight by key, so that two trials that need one call pay for it once. */
  inFlight: Map<string, Promise<Reply>>
  model: Asked
  /** Whether the study compares temperatures. */
  isSwept: boolean
  /** A flawed reply up to this number is from an earlier start, so its cause may be mended. A later one fails its trial. */
  lastOldCall: number
}

/** One step of a trial. */
interface Asking {
  step: string
  messages: Message[]
  /** Of every try, stored or not, up to the one that counts. */
  keys: string[]
  /** What the trial has cost: the reply that counts or that it failed on, after any that a default limit cut off. */
  replies: Reply[]
}

/** A second try needs so much more room to be worth its cost. */
const MORE_ROOM = 1.25
const ASKED_AGAIN = 'asked again with a higher token limit'

/** One trial's way to the model and the sandbox: stored results replay, and new ones are committed before use. */
export class TrialJournal {
  readonly #parts: JournalParts
  readonly #run: Run
  readonly #scope: Scope
  readonly #askings: Asking[] = []
  readonly #replies: Promise<Reply>[] = []

  constructor(parts: JournalParts, run: Run, scope: Scope) {
    this.#parts = parts
    this.#run = run
    this.#scope = scope
  }

  /** A step that took several tries stands once for each, and the last counts. */
  get steps(): Transcript['steps'] {
    return this.#askings.flatMap(({ step, keys }) => keys.map((key) => ({ step, key })))
  }

  readonly ask: Ask = (step, messages, ...formerly) => {
    const request = { ...this.#run.sampling, messages }
    const key = keyOfCall(this.#parts.workspace, this.#scope, step, request, formerly)
    const hints = { before: this.#turnBefore(messages), isSwept: this.#parts.isSwept }
    const asking = { step, messages, keys: [], replies: [] }
    this.#askings.push(asking)
    const reply = this.#soundReply(asking, key, { ...request, hints })
    this.#replies.push(reply)
    return reply
  }

  readonly execute: Execute = async (code, inputs, isFault = () => false) => {
    const { workspace, sandbox } = this.#parts
    const key = executionKey(this.#scope, code, inputs)
    const stored = findExecution(workspace, key)
    if (stored) return stored
    const outcomes = await sandbox.run({ code, inputs, scoring: 'standard' })
    return outcomes.some(isFault) ? outcomes : saveExecution(workspace, key, this.#run, outcomes)
  }

  /** Waits for every call, also those whose sibling has failed: they are paid for, and must be stored. */
  async settle(): Promise<Usage> {
    await Promise.allSettled(this.#replies)
    const replies = this.#askings.flatMap((asking) => asking.replies)
    const last = this.#askings.flatMap((asking) => asking.replies.slice(-1))
    const remarks = last.flatMap(({ adaptations = [] }) => adaptations)
    const batched = replies.filter((reply) => reply.batched)
    const total = (some: Reply[], kind: keyof Tokens): number =>
      some.reduce((sum, { usage }) => sum + (usage?.[kind] ?? 0), 0)
    const isCounted = replies.every(({ usage }) => usage)
    const isReasoningCounted =
      replies.length > 0 && replies.every(({ usage }) => usage?.reasoning !== undefined)
    return {
      calls: replies.length,
      cutOff: last.some(({ finish }) => finish === 'cut-off'),
      inputTokens: isCounted ? total(replies, 'input') : null,
      outputTokens: isCounted ? total(replies, 'output') : null,
      reasoningTokens: isReasoningCounted ? total(replies, 'reasoning') : null,
      cachedInput: total(replies, 'cachedInput'),
      cacheWrite: total(replies, 'cacheWrite'),
      remarks: [...new Set(replies.length > last.length ? [...remarks, ASKED_AGAIN] : remarks)],
      batchedInput: total(batched, 'input'),
      batchedOutput: total(batched, 'output'),
      batchedCachedInput: total(batched, 'cachedInput'),
      batchedCacheWrite: total(batched, 'cacheWrite'),
    }
  }

  /** What the server said of the conversation that these messages go on with. */
  #turnBefore(messages: Message[]): Hints['before'] {
    const start = messages.slice(0, -2)
    const reply = this.#askings.findLast((one) => isDeepStrictEqual(one.messages, start))?.replies.at(-1)
    if (!reply) return undefined
    const { text, reasoning, usage, servedBy, phase } = reply
    const isQuotedWhole = !reasoning && messages.at(-2)!.content === text.trim()
    const quoted = isQuotedWhole ? usage?.output : 0
    return { messages: start.length, input: usage?.input, quoted, servedBy, phase }
  }

  /** The reply that may be scored, stored or new. Where there is none to be had for now, the trial fails. */
  async #soundReply(asking: Asking, firstKey: string, request: Request): Promise<Reply> {
    const { workspace, model, lastOldCall } = this.#parts
    const tries = storedTries(workspace, firstKey, model)
    const note = (upTo: Try | undefined): void => {
      const made = upTo ? tries.slice(0, tries.indexOf(upTo) + 1) : []
      asking.keys = made.map(({ key }) => key)
      asking.replies = made
        .filter((one) => one === upTo || one.objection?.kind === 'default-limit')
        .map(({ reply }) => reply)
    }
    for (;;) {
      const [counting, last] = [tryThatCounts(tries), tries.at(-1)]
      note(counting ?? last)
      if (counting) return counting.reply
      const objection = last?.objection
      if (objection && 'message' in objection && callNumber(workspace, last.key) > lastOldCall)
        throw new (objection.kind === 'other-model' ? ModelStopped : CallFailed)(objection.message)

      const key = last ? keyAfter(last.key) : firstKey
      asking.keys.push(key)
      const reply = await this.#send(key, nextTry(request, tries))
      tries.push({ key, reply, objection: objectionTo(reply, model) })
    }
  }

  #send(key: string, request: Request): Promise<Reply> {
    const { workspace, inFlight } = this.#parts
    const known = inFlight.get(key)
    if (known) return known
    const reply = this.#parts
      .send(request, key, this.#run)
      .then((received) => saveOrRescue(workspace, key, this.#run, { request, reply: received }))
      .finally(() => inFlight.delete(key))
    inFlight.set(key, reply)
    return reply
  }
}

function nextTry(request: Request, tries: Try[]): Request {
  const isProbe = tries.at(-1)?.objection?.kind === 'other-model'
  const next = { ...request, hints: { ...request.hints, isProbe } }
  const limits = tries.flatMap(({ objection }) =>
    objection?.kind === 'default-limit' ? objection.limit : [],
  )
  return limits.length > 0 ? withRoom(next, MORE_ROOM * Math.max(...limits)) : next
}
