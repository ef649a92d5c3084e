import { setTimeout as sleep } from 'node:timers/promises'
import type { BatchApi } from '../../../models/batch-api.ts'
import { ModelStopped, ProviderError, stopsModel } from '../../../models/faults.ts'
import type { Workspace } from '../../../store/workspace.ts'
import type { Notify } from '../../results/progress.ts'
import type { Budget, Meter } from '../budget.ts'

/** What one model's batches are sent and collected with. */
export interface BatchParts {
  workspace: Workspace
  lease: string
  name: string
  api: BatchApi
  meter: Meter
  /** The keys of calls that were last answered under another name. One goes alone, until a reply has come. */
  probes: ReadonlySet<string>
  budget: Budget
  /** Ends the waiting. A batch that has been sent goes on at the provider. */
  stop: AbortSignal
  /** Also cuts a submission short. */
  abort: AbortSignal
  notify: Notify
}

const FIRST_WAIT_MS = 250
const LONGEST_WAIT_MS = 60_000

/** Waits longer with each try. */
export async function pause(tries: number, stop: AbortSignal, atLeastMs = 0): Promise<void> {
  const own = Math.min(LONGEST_WAIT_MS, FIRST_WAIT_MS * 1.5 ** tries)
  const wait = Math.max(own, Math.min(atLeastMs, 10 * LONGEST_WAIT_MS))
  await sleep(wait, undefined, { signal: stop }).catch(() => {})
  stop.throwIfAborted()
}

export const isPassing = ({ kind }: ProviderError): boolean => kind !== 'rejected' && !stopsModel(kind)

/** Repeats a request that costs nothing for as long as its faults may pass: a laptop can be offline all night. */
export async function patiently<T>(
  { name, stop, notify }: BatchParts,
  request: () => Promise<T>,
): Promise<T> {
  for (let tries = 0; ; tries++) {
    try {
      return await request()
    } catch (error) {
      if (!(error instanceof ProviderError && isPassing(error))) throw error
      if (tries === 5)
        notify(
          `${name}: ${error.message.replace(/\.$/, '')}. Its batch is safe, and Rulelab keeps asking.`,
          'passing',
        )
      await pause(tries, stop, error.retryAfterMs)
    }
  }
}

export function stopped(name: string, fault: { message: string; cure?: string }): ModelStopped {
  const message = fault instanceof ProviderError ? fault.withTerms : fault.message
  return new ModelStopped(`${name}: ${message.replace(/\.$/, '')}. ${fault.cure ?? ''}`.trim())
}
