import { term } from '../../../base/terms.ts'
import { counted } from '../../../figures/format.ts'
import type { BatchResult } from '../../../models/batch-api.ts'
import { CallFailed, ProviderError, type ModelStopped } from '../../../models/faults.ts'
import { batchOf, findBatch, findParked, type StoredBatch } from '../../../store/batches.ts'
import { isBeingSent } from '../../../store/lease.ts'
import { collectBatch } from './collect.ts'
import { isPassing, pause, stopped, type BatchParts } from './parts.ts'
import { isUnsent, mayExist, submitBatch } from './submit.ts'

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

  async #submit(queue: string[]): Promise<StoredBatch | undefined> {
    const { api, name, stop } = this.#parts
    const submitted = await submitBatch(this.#parts, queue, this.#ceiling ?? api.mostCalls)
    if (!submitted) return undefined
    const { batch, fault } = submitted
    if (!fault) {
      this.#tell(
        `sent the batch ${batch.remote}, of ${counted(batch.size, 'call')}. It may take a day; a resume collects it too.`,
      )
      return batch
    }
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
