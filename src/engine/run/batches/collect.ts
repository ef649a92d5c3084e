import type { BatchResult, EndedBatch } from '../../../models/batch-api.ts'
import { ProviderError } from '../../../models/faults.ts'
import {
  endBatch,
  findParked,
  isKnownRemote,
  keysIn,
  placeCall,
  saveBatch,
  type ParkedCall,
  type StoredBatch,
} from '../../../store/batches.ts'
import { saveCall } from '../../../store/journal.ts'
import { addTokens } from '../../../store/ledger.ts'
import type { Workspace } from '../../../store/workspace.ts'
import type { Meter } from '../budget.ts'
import { patiently, pause, stopped, type BatchParts } from './parts.ts'

/** A batch that was just made may take a moment to be listed. */
const WAITS_FOR_LISTING_MS = [1000, 3000, 8000]

interface Collected {
  fault?: EndedBatch['fault']
  /** The keys that came back with neither a reply nor an error. */
  missing: string[]
}

type Listener = (result: BatchResult) => void

/** Waits for a batch to end, and stores its results. Undefined if it turns out never to have reached the provider. */
export async function collectBatch(
  parts: BatchParts,
  batch: StoredBatch,
  listen: Listener,
): Promise<Collected | undefined> {
  const { workspace, name } = parts
  try {
    for (const remote of batch.remote ? [batch.remote] : await candidatesFor(parts, batch)) {
      const ended = await endOf(parts, remote, () => {
        if (batch.isMissing && batch.remote) saveBatch(workspace, Object.assign(batch, { isMissing: 0 }))
      })
      const own = { ...batch, remote }
      const isOurs = await storeResults(parts, own, ended, listen)
      if (!isOurs && !batch.remote) continue
      const missing = closeBatch(parts, own, { hasRun: ended.fault === undefined })
      return { fault: ended.fault, missing }
    }
  } catch (error) {
    if (!(error instanceof ProviderError)) throw error
    if (error.kind !== 'not-found') throw stopped(name, error)
    if (!batch.isMissing) {
      saveBatch(workspace, { ...batch, isMissing: 1 })
      throw stopped(name, {
        message: `the batch ${batch.remote ?? 'that was being sent'} cannot be found. ${error.message}`,
        cure: 'Resume with the key that sent it. If it is still not found then, its calls are sent again.',
      })
    }
    return { missing: closeBatch(parts, batch, { hasRun: true }) }
  }
  closeBatch(parts, batch, { hasRun: false })
  return undefined
}

async function candidatesFor(parts: BatchParts, batch: StoredBatch): Promise<string[]> {
  const { workspace, api, stop } = parts
  for (const waitMs of WAITS_FOR_LISTING_MS) {
    await pause(0, stop, waitMs)
    const listed = await patiently(parts, () => api.candidates(batch, stop))
    const unknown = listed.filter((remote) => !isKnownRemote(workspace, remote))
    if (unknown.length > 0) return unknown
  }
  return []
}

async function endOf(parts: BatchParts, remote: string, onRunning: () => void): Promise<EndedBatch> {
  for (let tries = 0; ; tries++) {
    const ended = await patiently(parts, () => parts.api.poll(remote, parts.stop))
    if (ended) return ended
    onRunning()
    await pause(tries, parts.stop)
  }
}

/** Whether any result was for a call of this batch. A download that breaks off starts again, and skips what it has. */
async function storeResults(
  parts: BatchParts,
  batch: StoredBatch,
  ended: EndedBatch,
  listen: Listener,
): Promise<boolean> {
  const { workspace, api, meter } = parts
  let isOurs = false
  await patiently(parts, async () => {
    for await (const { key, outcome: raw } of ended.results()) {
      const call = findParked(workspace, key)
      if (call?.batch !== batch.id) continue
      if (!isOurs) saveBatch(workspace, batch)
      isOurs = true
      const outcome = api.review(call.request, call.sent, raw)
      settleCall(workspace, call, outcome, { study: batch.study, meter })
      listen({ key, outcome })
    }
  })
  return isOurs
}

/** Stores a parked call's reply, or parks it anew, and corrects its study's ledger in the same commit. */
export function settleCall(
  workspace: Workspace,
  { key, payer, request, batch }: ParkedCall,
  outcome: BatchResult['outcome'],
  { study, meter }: { study: string; meter: Meter },
): void {
  const account = { ...meter.account, study }
  workspace.write(() => {
    // Another study that awaits the same batch may have come first.
    if (findParked(workspace, key)?.batch !== batch) return
    if (outcome instanceof ProviderError) {
      placeCall(workspace, key)
      if (outcome.usage) addTokens(workspace, account, 'paid', outcome.usage)
      else if (outcome.mayBeCharged) addTokens(workspace, account, 'reserved', meter.most(request))
    } else {
      saveCall(workspace, key, payer, { request, reply: outcome })
      addTokens(workspace, account, 'paid', meter.used(request, outcome))
    }
  })
}

/** Ends a batch, and returns the keys that it gave no result for. Unless it never ran, they keep their reservations. */
export function closeBatch(
  { workspace, meter }: BatchParts,
  { id, study }: StoredBatch,
  { hasRun }: { hasRun: boolean },
): string[] {
  const account = { ...meter.account, study }
  return workspace.writeDurably(() => {
    const keys = keysIn(workspace, id)
    for (const key of keys) {
      if (hasRun) addTokens(workspace, account, 'reserved', meter.most(findParked(workspace, key)!.request))
      placeCall(workspace, key)
    }
    endBatch(workspace, id)
    return keys
  })
}
