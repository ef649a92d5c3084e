import { isDeepStrictEqual } from 'node:util'
import { hashOf } from '../../base/hash.ts'
import type { Message, ModelIdentity, Reply, Request, Tokens } from '../../models/types.ts'
import type { Sandbox } from '../../sandbox/types.ts'
import { findParked } from '../../store/batches.ts'
import { findExecution, findReply, hasCall, saveExecution } from '../../store/journal.ts'
import { saveOrRescue } from '../../store/rescue.ts'
import type { Run } from '../../store/runs.ts'
import type { Transcript, Usage } from '../../store/trials.ts'
import type { Workspace } from '../../store/workspace.ts'
import type { Ask, Execute } from '../contract/benchmark.ts'

/** All that tells one trial's calls from another's. Anything added here makes users pay for old calls again. */
export interface Scope {
  model: ModelIdentity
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
}

/** One trial's way to the model and the sandbox: stored results replay, and new ones are committed before use. */
export class TrialJournal {
  readonly steps: Transcript['steps'] = []
  readonly #parts: JournalParts
  readonly #run: Run
  readonly #scope: Scope
  readonly #replies: Promise<Reply>[] = []

  constructor(parts: JournalParts, run: Run, scope: Scope) {
    this.#parts = parts
    this.#run = run
    this.#scope = scope
  }

  readonly ask: Ask = (step, messages, ...formerly) => {
    const request = { ...this.#run.sampling, messages }
    const key = keyOfCall(this.#parts.workspace, this.#scope, step, request, formerly)
    const reply = this.#replyTo(key, request)
    this.steps.push({ step, key })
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
    const settled = await Promise.allSettled(this.#replies)
    const replies = settled.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []))
    const batched = replies.filter((reply) => reply.batched)
    const total = (some: Reply[], kind: keyof Tokens): number =>
      some.reduce((sum, { usage }) => sum + (usage?.[kind] ?? 0), 0)
    const isCounted = replies.every(({ usage }) => usage)
    return {
      calls: replies.length,
      cutOff: replies.some(({ finish }) => finish === 'cut-off'),
      inputTokens: isCounted ? total(replies, 'input') : null,
      outputTokens: isCounted ? total(replies, 'output') : null,
      cachedInput: total(replies, 'cachedInput'),
      cacheWrite: total(replies, 'cacheWrite'),
      remarks: [...new Set(replies.flatMap(({ adaptations = [] }) => adaptations))],
      batchedInput: total(batched, 'input'),
      batchedOutput: total(batched, 'output'),
      batchedCachedInput: total(batched, 'cachedInput'),
      batchedCacheWrite: total(batched, 'cacheWrite'),
    }
  }

  async #replyTo(key: string, request: Request): Promise<Reply> {
    const { workspace, inFlight } = this.#parts
    const known = inFlight.get(key) ?? findReply(workspace, key)
    if (known) return known
    const reply = this.#parts
      .send(request, key, this.#run)
      .then((received) => saveOrRescue(workspace, key, this.#run, { request, reply: received }))
      .finally(() => inFlight.delete(key))
    inFlight.set(key, reply)
    return reply
  }
}
