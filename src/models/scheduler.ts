import { CallFailed, LOADING_NOTICE, ModelStopped, onceEach, ProviderError } from './faults.ts'
import type { Objection } from './flaws.ts'
import { DEFAULT_DELAYS, RetryPolicy, type Delays, type History } from './retry-policy.ts'
import type { Provider, Reply, Request } from './types.ts'

interface SchedulerOptions {
  name: string
  /** Calls in flight: the start and the ceiling. */
  concurrency: number
  /** Attempts a minute, evenly spaced. */
  rpm?: number
  /** Starts no new attempt, but lets those in flight finish, since they are paid for. */
  stop: AbortSignal
  /** Also cuts the attempts in flight. */
  abort: AbortSignal
  notify: (notice: string) => void
  objectionTo?: (reply: Reply) => Objection | undefined
  delays?: Partial<Delays>
}

interface Call extends History {
  ticket: number
  request: Request
  resolve(reply: Reply): void
  reject(reason: unknown): void
}

const LONG_WAIT_MS = 10_000
const REJECTIONS_TO_TELL = 10
/** Replies in a row that a small context has spoilt. Each is paid for, and none is scored. */
const SPOILT_TO_STOP = 10

/** Sends one model's calls: in order, within its limits, and again when they fail. */
export class CallScheduler {
  readonly #provider: Provider
  readonly #options: SchedulerOptions
  readonly #policy: RetryPolicy
  /** Aborts, with the reason that calls are rejected with, once no attempt may start. */
  readonly #closed: AbortSignal
  readonly #modelStop = new AbortController()
  /** In order of ticket. */
  readonly #queue: Call[] = []
  /** Calls between two tries. They hold no slot, so that they hold up no other call. */
  readonly #resting = new Map<Call, NodeJS.Timeout>()
  readonly #tellOnce: ReturnType<typeof onceEach>
  #tickets = 0
  #rejections = 0
  #spoilt = 0
  #probe: 'none' | 'out' | 'back' = 'none'
  #inFlight = 0
  #limit: number
  #ceiling: number
  #loweredAt = -Infinity
  #nextStartAt = -Infinity
  #wakeUp: NodeJS.Timeout | undefined

  constructor(provider: Provider, options: SchedulerOptions) {
    this.#provider = provider
    this.#options = options
    this.#tellOnce = onceEach(options.name, options.notify)
    this.#policy = new RetryPolicy({ ...DEFAULT_DELAYS, ...options.delays })
    this.#limit = this.#ceiling = options.concurrency
    this.#closed = AbortSignal.any([options.stop, options.abort, this.#modelStop.signal])
    this.#closed.addEventListener('abort', () => this.#rejectWaiting(), { once: true })
  }

  /** Rejects with `CallFailed`, `ModelStopped`, or the reason of `stop` or `abort`. */
  call(request: Request): Promise<Reply> {
    return new Promise((resolve, reject) => {
      this.#closed.throwIfAborted()
      if (request.hints?.isProbe && this.#probe === 'none') this.#probe = 'out'
      this.#queue.push({ ticket: this.#tickets++, request, tries: 0, costlyTries: 0, resolve, reject })
      this.#startCalls()
    })
  }

  #startCalls(): void {
    clearTimeout(this.#wakeUp)
    const most = this.#probe === 'out' ? 1 : Math.floor(this.#limit)
    while (this.#queue.length > 0 && this.#inFlight < most && !this.#closed.aborted) {
      const now = performance.now()
      if (now < this.#nextStartAt) {
        this.#wakeUp = setTimeout(() => this.#startCalls(), Math.ceil(this.#nextStartAt - now))
        return
      }
      if (this.#options.rpm) this.#nextStartAt = now + 60_000 / this.#options.rpm
      void this.#attempt(this.#queue.shift()!, now)
    }
  }

  async #attempt(call: Call, startedAt: number): Promise<void> {
    this.#inFlight++
    try {
      const reply = await this.#provider.complete(call.request, this.#options.abort)
      call.resolve(reply)
      this.#heed(this.#options.objectionTo?.(reply))
      this.#policy.succeeded()
      this.#rejections = 0
      this.#limit = Math.min(this.#ceiling, this.#limit + 1 / Math.floor(this.#limit))
    } catch (error) {
      if (!(error instanceof ProviderError)) call.reject(error)
      else if (this.#closed.aborted) call.reject(this.#closed.reason)
      else this.#handle(error, call, startedAt)
    }
    // Every promise callback runs first, so the caller has committed this reply before the slot is reused.
    setImmediate(() => {
      this.#inFlight--
      this.#startCalls()
    })
  }

  #heed(objection: Objection | undefined): void {
    this.#probe = 'back'
    this.#spoilt = objection?.kind === 'context' ? this.#spoilt + 1 : 0
    if (objection?.kind === 'other-model') this.#modelStop.abort(new ModelStopped(objection.message))
    if (objection?.kind === 'context' && this.#spoilt === SPOILT_TO_STOP) {
      const reason = `${SPOILT_TO_STOP} replies in a row could not be scored, so no more are paid for.`
      this.#modelStop.abort(new ModelStopped(`${objection.message} ${reason}`))
    }
  }

  #handle(fault: ProviderError, call: Call, startedAt: number): void {
    const { name } = this.#options
    const what = `${fault.withTerms.replace(/\.$/, '')}.`
    const decision = this.#policy.failed(fault, call, startedAt)
    if (decision.action === 'stop') {
      this.#modelStop.abort(new ModelStopped(`${name}: ${what} ${decision.cure}`, { cause: fault }))
      call.reject(this.#closed.reason)
      return
    }

    this.#nextStartAt = Math.max(this.#nextStartAt, performance.now() + decision.pauseAllMs)
    if (decision.action === 'retry') {
      this.#resting.set(
        call,
        setTimeout(() => this.#requeue(call), decision.waitMs),
      )
    } else {
      const tries = fault.kind === 'rejected' ? '' : `gave up after ${call.tries} tries. `
      call.reject(new CallFailed(`${name}: ${tries}${what} ${fault.cure ?? ''}`.trim(), { cause: fault }))
    }

    if (fault.kind === 'loading') return this.#tellOnce('loading', LOADING_NOTICE)
    if (fault.kind === 'overloaded' || fault.kind === 'crowded' || fault.status === 503)
      this.#lowerLimit(fault, startedAt)
    if (decision.pauseAllMs >= LONG_WAIT_MS) {
      this.#tellOnce('wait', `the provider asks for a wait of ${Math.ceil(decision.pauseAllMs / 1000)} s.`)
    } else if (decision.action === 'retry' && call.tries === 4) {
      this.#tellOnce('retry', `${what} Trying again.`)
    } else if (fault.kind === 'rejected' && ++this.#rejections === REJECTIONS_TO_TELL) {
      // They cost nothing, and stopping would strand the trials behind them on every resume.
      this.#tellOnce('rejected', `${REJECTIONS_TO_TELL} requests in a row were refused. ${what}`)
    }
  }

  #lowerLimit({ kind }: ProviderError, startedAt: number): void {
    // Attempts that left before the last lowering say nothing about the new limit.
    if (startedAt <= this.#loweredAt || this.#limit === 1) return
    this.#loweredAt = performance.now()
    this.#limit = Math.max(1, Math.floor(this.#limit / 2))
    // A context does not grow, and each overflow throws away the work on all calls in flight.
    if (kind === 'crowded') this.#ceiling = this.#limit
    const notice =
      kind === 'crowded'
        ? "the server's context is too small for this many calls at once, so fewer are sent."
        : 'the provider is limiting calls, so fewer are sent at once until it recovers.'
    this.#tellOnce(notice, notice)
  }

  #requeue(call: Call): void {
    this.#resting.delete(call)
    const later = this.#queue.findIndex(({ ticket }) => ticket > call.ticket)
    this.#queue.splice(later === -1 ? this.#queue.length : later, 0, call)
    this.#startCalls()
  }

  #rejectWaiting(): void {
    clearTimeout(this.#wakeUp)
    for (const timer of this.#resting.values()) clearTimeout(timer)
    for (const call of [...this.#resting.keys(), ...this.#queue.splice(0)]) call.reject(this.#closed.reason)
    this.#resting.clear()
  }
}
