import type { BatchResult } from '../../../models/batch-api.ts'
import { ProviderError } from '../../../models/faults.ts'
import {
  endBatch,
  findParked,
  keysIn,
  placeCall,
  type ParkedCall,
  type StoredBatch,
} from '../../../store/batches.ts'
import { saveCall } from '../../../store/journal.ts'
import { addTokens } from '../../../store/ledger.ts'
import type { Workspace } from '../../../store/workspace.ts'
import type { Meter } from '../budget.ts'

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
  { workspace, meter }: { workspace: Workspace; meter: Meter },
  { id, study }: StoredBatch,
  { hasRun }: { hasRun: boolean },
): string[] {
  return workspace.writeDurably(() => {
    const keys = keysIn(workspace, id)
    for (const key of keys) {
      if (hasRun)
        addTokens(
          workspace,
          { ...meter.account, study },
          'reserved',
          meter.most(findParked(workspace, key)!.request),
        )
      placeCall(workspace, key)
    }
    endBatch(workspace, id)
    return keys
  })
}
