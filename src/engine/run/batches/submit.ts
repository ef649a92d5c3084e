import { randomUUID } from 'node:crypto'
import { ProviderError } from '../../../models/faults.ts'
import { awaitsBatch, findParked, placeCall, saveBatch, type StoredBatch } from '../../../store/batches.ts'
import { isBeingSent } from '../../../store/lease.ts'
import type { BatchParts } from './parts.ts'
import { closeBatch } from './settle.ts'

/** Half of what either provider allows, since the whole file is in memory and goes in one upload. */
const MOST_BYTES = 100e6
const BYTES_AROUND_A_CALL = 200

export interface Submitted {
  batch: StoredBatch
  /** Why the provider's id did not come. Unless it `mayExist`, the batch is closed again. */
  fault?: ProviderError
}

/** Whether a call is still to be sent. Another study may have stored it since, or be sending it. */
export function isUnsent({ workspace, lease }: BatchParts, key: string): boolean {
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

/** Sends the next batch of the queue, unless none of its calls can be sent now. */
export async function submitBatch(
  parts: BatchParts,
  queue: string[],
  mostCalls: number,
): Promise<Submitted | undefined> {
  const { workspace, api, budget } = parts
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
    const taken = takeCalls(parts, queue, mostCalls)
    batch.size = taken.length
    if (taken.length > 0) saveBatch(workspace, batch)
    for (const call of taken) placeCall(workspace, call.key, { ...call, batch: batch.id })
    return taken
  })
  if (calls.length === 0) return undefined
  try {
    batch.remote = await api.submit(batch, calls, parts.abort)
  } catch (fault) {
    if (!(fault instanceof ProviderError)) throw fault
    if (!mayExist(fault)) closeBatch(parts, batch, { hasRun: false })
    return { batch, fault }
  }
  saveBatch(workspace, batch)
  return { batch }
}

/** A server may fail after it has made the batch. */
export const mayExist = ({ kind, status = 0 }: ProviderError): boolean =>
  kind === 'timeout' || (kind === 'transient' && status !== 501)
