import { flag, term } from '../base/terms.ts'
import { stopsModel, type ProviderError } from './faults.ts'

/** In milliseconds. */
export const DEFAULT_DELAYS = {
  /** The wait before a call's second try. Each later wait is twice as long, up to a ceiling. */
  firstRetry: 250,
  longestRetry: 4000,
  /** Long enough for a call's tries to outlast a per-minute limit. */
  longestOverloadRetry: 60_000,
  /** A `retry-after` above this is a daily limit, and stops the model. */
  longestRetryAfter: 300_000,
  /** The gap between rounds of attempts while the server seems to be down. */
  probe: 1000,
  /** How long each kind of fault may last, with no reply in between, before the model is stopped. */
  unreachablePatience: 10_000,
  loadingPatience: 900_000,
  failingPatience: 15_000,
  overloadPatience: 120_000,
}
export type Delays = typeof DEFAULT_DELAYS

/** A server that fails a fifth of its calls then loses one call in ten million. */
const MAX_TRIES = 10
/** Of tries that may have been charged in full. */
const MAX_COSTLY_TRIES = 2
/** A reply that breaks off this late has cost about as much as a whole one. */
const COSTLY_MS = 60_000

/** So many different calls must fail in a row before the server, and not their prompts, is suspected. */
const CALLS_TO_SUSPECT = 10
/** So many more must fail, after the patience has run out, before the model is stopped. */
const CALLS_TO_CONFIRM = 5

export interface History {
  tries: number
  costlyTries: number
}

type Decision =
  { action: 'retry' | 'give-up'; waitMs: number; pauseAllMs: number } | { action: 'stop'; cure: string }

/** The faults since the last sign that the server works. */
interface Streak {
  unreachableSince?: number
  loadingSince?: number
  overloadedSince?: number
  overloads: number
  failingSince?: number
  failedCalls: number
  lateFailedCalls: number
}

const noStreak = (): Streak => ({ overloads: 0, failedCalls: 0, lateFailedCalls: 0 })

/** Decides, fault by fault, whether to try again, to give up the call, or to stop the model. */
export class RetryPolicy {
  readonly #delays: Delays
  #streak = noStreak()

  constructor(delays: Delays) {
    this.#delays = delays
  }

  succeeded(): void {
    this.#streak = noStreak()
  }

  /** Also counts the fault in the call's history. */
  failed(fault: ProviderError, history: History, startedAt: number): Decision {
    const { kind, retryAfterMs = 0 } = fault
    const delays = this.#delays
    const streak = this.#streak
    const now = performance.now()
    const stop = (cure: string): Decision => ({ action: 'stop', cure: fault.cure ?? cure })

    if (stopsModel(kind)) return stop("Check the model's settings.")
    if (kind === 'unreachable') {
      streak.unreachableSince ??= startedAt
      if (now - streak.unreachableSince >= delays.unreachablePatience) return stop('Check the network.')
      return { action: 'retry', waitMs: 0, pauseAllMs: delays.probe }
    }
    streak.unreachableSince = undefined
    if (kind === 'loading') {
      streak.loadingSince ??= startedAt
      if (now - streak.loadingSince >= delays.loadingPatience) return stop("Check the server's log.")
      return { action: 'retry', waitMs: 0, pauseAllMs: delays.probe }
    }
    if (kind === 'rejected') return { action: 'give-up', waitMs: 0, pauseAllMs: 0 }
    if (retryAfterMs > delays.longestRetryAfter) {
      return stop(
        `The provider asks for a wait of ${Math.ceil(retryAfterMs / 60_000)} minutes. Resume after that.`,
      )
    }

    history.tries++
    if (fault.isCostly || (fault.mayBeCharged && now - startedAt >= COSTLY_MS)) history.costlyTries++
    if (kind === 'overloaded') {
      streak.overloadedSince ??= now
      if (++streak.overloads >= 3 && now - streak.overloadedSince >= delays.overloadPatience) {
        return stop(
          `Nothing gets through. Resume later, perhaps with a lower ${flag('concurrency')} or ${flag('rpm')}.`,
        )
      }
    }

    // Only first tries count, so that a few prompts that always fail say little about the server.
    let pauseAllMs = retryAfterMs
    if (history.tries === 1) {
      streak.failingSince ??= now
      if (++streak.failedCalls >= CALLS_TO_SUSPECT) {
        pauseAllMs = Math.max(pauseAllMs, delays.probe)
        const isLate = kind !== 'overloaded' && now - streak.failingSince >= delays.failingPatience
        if (isLate && ++streak.lateFailedCalls >= CALLS_TO_CONFIRM) {
          return stop(`Nothing gets through. Check the base URL and the server's status.${term('editModel')}`)
        }
      }
    }

    const ceiling = kind === 'overloaded' ? delays.longestOverloadRetry : delays.longestRetry
    const backoff = Math.min(ceiling, delays.firstRetry * 2 ** (history.tries - 1))
    const isSpent = history.tries >= MAX_TRIES || history.costlyTries >= MAX_COSTLY_TRIES
    // The jitter shapes no result, so it need not come from the study's seed.
    return { action: isSpent ? 'give-up' : 'retry', waitMs: backoff * (0.5 + Math.random() / 2), pauseAllMs }
  }
}
