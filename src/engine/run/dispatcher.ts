import { setTimeout as sleep } from 'node:timers/promises'
import { objectionTo, type Asked } from '../../models/flaws.ts'
import { CallScheduler } from '../../models/scheduler.ts'
import { leavesRoom, ROOM, tokenLimit, withRoom } from '../../models/token-limit.ts'
import type { Model, Price, Provider, Reply, Request } from '../../models/types.ts'
import { batchOf, keysOfBatchesOut, parkCall } from '../../store/batches.ts'
import { findReply, type Payer } from '../../store/journal.ts'
import { claim, isBeingSent, releaseClaim } from '../../store/lease.ts'
import type { Limits } from '../plan/spec.ts'
import type { JournalParts } from '../trial/trial-journal.ts'
import { Batcher } from './batches/batcher.ts'
import type { BatchParts } from './batches/parts.ts'
import { Meter } from './budget.ts'

export interface Connected {
  model: Model
  provider: Provider
}

/** A trial's call waits for a batch. The trial ends here, and is replayed from the journal once the reply is in. */
export class Parked extends Error {
  override readonly name = 'Parked'
}

/** How often to look whether another study has stored a call that it is sending. */
const LOOK_AGAIN_MS = 100
/** Once a default limit has cut off so many of a model's replies, and such a share, its calls start with room. */
const OFTEN_CUT_OFF = { replies: 3, share: 0.1 }

interface DispatchOptions extends Omit<BatchParts, 'api' | 'meter' | 'probes'> {
  model: Asked
  /** Without it, every call is parked. */
  connected: Connected | undefined
  /** The one that the study has stored. */
  price: Price | null
  limits: Limits
}

/** Takes the calls to one model that the journal does not hold, and sends each at once or parks it for a batch. */
export class Dispatcher {
  readonly concurrency: number
  /** The keys that were asked for since the last batches, and have no reply. */
  readonly parked = new Set<string>()
  readonly #probes = new Set<string>()
  readonly #options: DispatchOptions
  readonly #scheduler: CallScheduler | undefined
  #batcher: Batcher | undefined
  #liveReplies = 0
  #cutOff = 0
  #startsWithRoom = false

  constructor(options: DispatchOptions) {
    const { connected, limits, budget, stop } = options
    this.#options = options
    this.concurrency = limits.concurrency ?? connected?.model.defaultConcurrency ?? 1
    if (!connected || (limits.batch && connected.provider.batches)) return
    const meter = new Meter(connected.model.identity, options.price, { isBatched: false })
    const provider =
      'baseline' in connected.model.identity
        ? connected.provider
        : budget.guard(connected.provider, meter, stop)
    this.#scheduler = new CallScheduler(provider, {
      ...options,
      concurrency: this.concurrency,
      rpm: limits.rpm,
      objectionTo: (reply) => objectionTo(reply, options.model),
    })
  }

  /** Those that came this time, and were not replayed. */
  get replies(): number {
    return this.#liveReplies + (this.#batcher?.replies ?? 0)
  }

  readonly send: JournalParts['send'] = async (request, key, run) => {
    const { workspace, limits, stop } = this.#options
    const failure = this.#batcher?.failureOf(key)
    if (failure) throw failure
    if (limits.sleep && this.#scheduler && request.messages.some(({ role }) => role === 'assistant')) {
      // A stop cuts the pause short, and the scheduler then refuses the call.
      await sleep(limits.sleep * 1000, undefined, { signal: stop }).catch(() => {})
    }
    let turn = this.#take(request, key, run)
    while (turn === 'wait') {
      await sleep(LOOK_AGAIN_MS)
      stop.throwIfAborted()
      turn = this.#take(request, key, run)
    }
    if (turn === 'parked') {
      this.parked.add(key)
      if (request.hints?.isProbe) this.#probes.add(key)
      throw new Parked()
    }
    if (turn !== 'send') return turn
    try {
      return await this.#callLive(request)
    } catch (error) {
      releaseClaim(workspace, key)
      throw error
    }
  }

  async #callLive(request: Request): Promise<Reply> {
    const { identity } = this.#options.model
    const limit = 'model' in identity ? tokenLimit(identity.model, request) : ROOM
    const isRaised = this.#startsWithRoom && leavesRoom(request, limit)
    const reply = await this.#scheduler!.call(isRaised ? withRoom(request, limit) : request)
    this.#liveReplies++
    if (reply.flaws?.[0]?.kind === 'default-limit') this.#cutOff++
    this.#startsWithRoom ||=
      this.#cutOff >= Math.max(OFTEN_CUT_OFF.replies, OFTEN_CUT_OFF.share * this.#liveReplies)
    return reply
  }

  /** Decides in one commit what becomes of a call that another study may need too. It may have the reply by now. */
  #take(request: Request, key: string, payer: Payer): Reply | 'wait' | 'parked' | 'send' {
    const { workspace, lease } = this.#options
    return workspace.write(() => {
      const stored = findReply(workspace, key)
      if (stored) return stored
      if (isBeingSent(workspace, key, lease)) return 'wait'
      // A call in a batch is paid for, so it is awaited even by a study that sends no batches.
      if (!this.#scheduler || batchOf(workspace, key)) {
        parkCall(workspace, key, payer, request)
        return 'parked'
      }
      claim(workspace, key, lease)
      return 'send'
    })
  }

  /** Batches that are out hold part of a budget, and most of that comes back. Any model's calls may wait for it. */
  async collectHeld(): Promise<void> {
    const { workspace, name, connected, limits, budget, stop } = this.#options
    if (limits.budget === undefined || !connected) return
    const keys = keysOfBatchesOut(workspace, budget.study, name)
    const collect = (): Promise<void> => this.#round(keys, { maySend: false })
    if (keys.length > 0) await budget.spend(() => 0, stop, collect)
  }

  /** Sends the parked calls, and stores what comes back. False if there is nobody to send them to. */
  async awaitParked(): Promise<boolean> {
    if (!this.#options.connected?.provider.batches) return false
    const keys = [...this.parked]
    this.parked.clear()
    await this.#round(keys, { maySend: !this.#scheduler })
    return true
  }

  async #round(keys: string[], options: { maySend: boolean }): Promise<void> {
    const { connected, price } = this.#options
    if (!connected?.provider.batches) return
    this.#batcher ??= new Batcher({
      ...this.#options,
      probes: this.#probes,
      api: await connected.provider.batches(),
      meter: new Meter(connected.model.identity, price, { isBatched: true }),
    })
    await this.#batcher.round(keys, options)
  }
}
