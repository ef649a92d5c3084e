import { randomUUID } from 'node:crypto'
import { term } from '../../../base/terms.ts'
import { counted } from '../../../figures/format.ts'
import type { BatchResult } from '../../../models/batch-api.ts'
import { CallFailed, ProviderError, type ModelStopped } from '../../../models/faults.ts'
import {
  awaitsBatch,
  batchOf,
  findBatch,
  findParked,
  placeCall,
  saveBatch,
  type StoredBatch,
} from '../../../store/batches.ts'
import { isBeingSent } from '../../../store/lease.ts'
import { closeBatch, collectBatch } from './collect.ts'
import { isPassing, pause, stopped, type BatchParts } from './parts.ts'

/** Half of what either provider allows, since the whole file is in memory and goes in one upload. */
const MOST_BYTES = 100e6
const BYTES_AROUND_A_CALL = 200

/** A try can take a day. */
const MOST_TRIES = 4
/** Submissions in a row that come to nothing. */
const MOST_SETBACKS = 8

/** Takes one model's parked calls through the provider's batches, and decides what follows from each fault. */
export class Batcher {
  replies = 0
  readonly #parts: BatchParts
  readonly #tries = new Map<string, number>()
  readonly #failures = new Map<string, CallFailed>()
  /** Once the provider's queue has been full, batches go one at a time, with at most so many calls. */
  #ceiling: number | undefined
  #setbacks = 0
  #halt: ModelStopped | undefined

  constructor(parts: BatchParts) {
    this.#parts = parts
  }

  /** Why a call is given up, if it is. */
  failureOf(key: string): CallFailed | undefined {
    return this.#failures.get(key)
  }

  /** Sends those of the calls that are in no batch, and waits for the batches of all. Some may be left for the next round. */
  async round(keys: string[], { maySend }: { maySend: boolean }): Promise<void> {
    const { workspace, lease, budget, meter, probes, stop } = this.#parts
    if (this.#halt) throw this.#halt
    // A batch that another study is still uploading would look like one whose id was lost.
    const batches = workspace.read(() =>
      keys.flatMap((key) => (!isBeingSent(workspace, key, lease) && batchOf(workspace, key)) || []),
    )
    const open = [...new Set(batches)].map((id) => findBatch(workspace, id))
    const unsent = maySend ? keys.filter((key) => isUnsent(this.#parts, key)) : []
    const probe = this.replies === 0 && unsent.find((key) => probes.has(key))
    const queue = probe ? [probe] : unsent
    const next = (): number => {
      const call = findParked(workspace, queue[0]!)
      return call ? meter.mostCost(call.request) : 0
    }
    for (const { remote, size } of open)
      this.#tell(`waiting for the batch ${remote ?? 'that was being sent'}, of ${counted(size, 'call')}.`)

    await budget.spend(
      () => (open.length === 0 && queue.length > 0 ? next() : 0),
      stop,
      async () => {
        const hasRoom = (): boolean => !this.#halt && (this.#ceiling === undefined || open.length === 0)
        while (queue.length > 0 && next() <= budget.left && hasRoom()) {
          stop.throwIfAborted()
          const batch = await this.#submit(queue)
          if (!batch) break
          open.push(batch)
        }
        const endings = await Promise.allSettled(open.map((batch) => this.#collect(batch)))
        const failed = endings.find((ending) => ending.status === 'rejected')
        if (failed) throw failed.reason
      },
    )
  }

  /** Sends the next batch of the queue, unless none of its calls can be sent now. */
  async #submit(queue: string[]): Promise<StoredBatch | undefined> {
    const { workspace, api, budget, abort } = this.#parts
    const batch: StoredBatch = {
      id: randomUUID(),
      study: budget.study,
      remote: null,
      size: 0,
      isMissing: 0,
      createdAt: Date.now(),
    }
    // The intent is committed first, so that a restart looks for the batch and does not send another.
    const calls = workspace.writeDurably(() => {
      const taken = takeCalls(this.#parts, queue, this.#ceiling ?? api.mostCalls)
      batch.size = taken.length
      if (taken.length > 0) saveBatch(workspace, batch)
      for (const call of taken) placeCall(workspace, call.key, { ...call, batch: batch.id })
      return taken
    })
    if (calls.length === 0) return undefined
    try {
      batch.remote = await api.submit(batch, calls, abort)
    } catch (fault) {
      if (!(fault instanceof ProviderError)) throw fault
      return this.#afterFault(batch, fault)
    }
    saveBatch(workspace, batch)
    this.#tell(
      `sent the batch ${batch.remote}, of ${counted(batch.size, 'call')}. It may take a day; a resume collects it too.`,
    )
    return batch
  }

  /** The provider's id did not come. The batch stays open only if it may exist all the same. */
  async #afterFault(batch: StoredBatch, fault: ProviderError): Promise<StoredBatch | undefined> {
    const { name, stop } = this.#parts
    if (!mayExist(fault)) closeBatch(this.#parts, batch, { hasRun: false })
    if (fault.kind === 'not-found' || fault.status === 501)
      this.#halt = stopped(name, {
        message: fault.withTerms,
        cure: `If the server has no batch API, resume ${term('noBatches')}.`,
      })
    else if (fault.status === 413 && batch.size > 1) this.#ceiling = Math.ceil(batch.size / 2)
    else if (!isPassing(fault) || ++this.#setbacks >= MOST_SETBACKS) this.#halt = stopped(name, fault)
    else await pause(2 * this.#setbacks, stop, fault.retryAfterMs)
    return mayExist(fault) ? batch : undefined
  }

  async #collect(batch: StoredBatch): Promise<void> {
    const { name } = this.#parts
    const collected = await collectBatch(this.#parts, batch, (result) => this.#note(result))
    if (!collected) return
    const { fault, missing } = collected
    if (fault?.kind === 'queue-full' && batch.size > 1) {
      this.#ceiling = Math.min(this.#ceiling ?? Infinity, Math.ceil(batch.size / 2))
      this.#tell(
        `the provider's queue is full, so batches now go one at a time, with ${counted(this.#ceiling, 'call')} at most.`,
      )
    } else if (fault) {
      this.#halt = stopped(name, {
        message: `the provider did not finish the batch: ${fault.message}`,
        cure: 'A resume sends the rest again.',
      })
    } else {
      const outcome = new ProviderError('transient', 'the batch held no result for the call')
      for (const key of missing) this.#note({ key, outcome })
    }
  }

  #note({ key, outcome }: BatchResult): void {
    const { name } = this.#parts
    if (!(outcome instanceof ProviderError)) {
      this.replies++
      this.#setbacks = 0
    } else if (outcome.kind !== 'rejected' && !isPassing(outcome)) {
      this.#halt = stopped(name, outcome)
    } else {
      const tries = (this.#tries.get(key) ?? 0) + 1
      this.#tries.set(key, tries)
      if (outcome.kind === 'rejected')
        this.#failures.set(key, new CallFailed(`${name}: ${outcome.withTerms}`))
      else if (tries >= MOST_TRIES)
        this.#failures.set(
          key,
          new CallFailed(`${name}: gave up after ${tries} batches. ${outcome.withTerms}`),
        )
    }
  }

  #tell(notice: string): void {
    this.#parts.notify(`${this.#parts.name}: ${notice}`, 'passing')
  }
}

/** Whether a call is still to be sent. Another study may have stored it since, or be sending it. */
function isUnsent({ workspace, lease }: BatchParts, key: string): boolean {
  return awaitsBatch(workspace, key) && !isBeingSent(workspace, key, lease)
}

type Placed = { key: string; sent: unknown; reserved: number }

/** Takes the first calls off the queue, as many as the limits and the budget allow. */
function takeCalls(parts: BatchParts, queue: string[], mostCalls: number): Placed[] {
  const { workspace, api, meter, budget } = parts
  const calls: Placed[] = []
  let [left, bytes, taken] = [budget.left, MOST_BYTES, 0]
  for (; taken < queue.length && calls.length < mostCalls; taken++) {
    const key = queue[taken]!
    if (!isUnsent(parts, key)) continue
    const { request } = findParked(workspace, key)!
    const call = { key, sent: api.adapt(request), reserved: meter.mostCost(request) }
    left -= call.reserved
    bytes -= Buffer.byteLength(JSON.stringify(call.sent)) + BYTES_AROUND_A_CALL
    if (left < 0 || (bytes < 0 && calls.length > 0)) break
    calls.push(call)
  }
  queue.splice(0, taken)
  return calls
}

/** A server may fail after it has made the batch. */
const mayExist = ({ kind, status = 0 }: ProviderError): boolean =>
  kind === 'timeout' || (kind === 'transient' && status !== 501)
