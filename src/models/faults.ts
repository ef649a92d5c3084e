import { Fault, TrialFault } from '../base/errors.ts'
import type { Tokens } from './types.ts'

/** No request gets through until the user acts. `setting`: one of the study's is refused. */
const STOPPING = ['quota', 'auth', 'not-found', 'setting'] as const

export type FaultKind =
  | 'overloaded' // The provider asks for fewer calls.
  | 'transient' // A server error, a broken connection, or a body that is not a reply.
  | 'loading' // The server is up, but its model is not yet.
  | 'crowded' // The calls in flight share one context, and have filled it.
  | 'timeout' // Our deadline passed. The provider may have charged for the call.
  | 'unreachable' // No connection was made, so the request is not at fault.
  | 'rejected' // The provider will never take this request, but may take others.
  | 'adapted' // A batch's request was refused, and will be sent in a form that the provider takes.
  | (typeof STOPPING)[number]

export const stopsModel = (kind: FaultKind): boolean => STOPPING.some((one) => one === kind)

interface FaultDetails extends Partial<
  Pick<ProviderError, 'status' | 'said' | 'retryAfterMs' | 'cure' | 'usage'>
> {
  /** The provider has said that it did not run the request. */
  isFree?: boolean
  /** The model had begun to write. */
  hasRun?: boolean
  /** The model may have written to its token limit. */
  isCostly?: boolean
}

const GATEWAY_TIMEOUTS = [504, 524]

/** One attempt failed. It has no `cause`, since an SDK's error can hold the key. */
export class ProviderError extends Fault {
  override readonly name = 'ProviderError'
  readonly kind: FaultKind
  readonly status?: number
  /** The provider's own words, of those in the message. */
  readonly said: string
  readonly retryAfterMs?: number
  /** What the user can do about it, as a sentence. */
  readonly cure?: string
  /** What the provider counted for it. */
  readonly usage?: Tokens
  /** The request may have run, and only its reply been lost. */
  readonly mayBeCharged: boolean
  /** It may have been charged in full, and another try may well end the same way. */
  readonly isCostly: boolean

  constructor(kind: FaultKind, message: string, details: FaultDetails = {}) {
    super(message)
    const { said = message, isFree, hasRun = false, isCostly = false, ...facts } = details
    const { status } = Object.assign(this, facts)
    this.kind = kind
    this.said = said
    const isLate = kind === 'timeout' || GATEWAY_TIMEOUTS.includes(status ?? 0)
    this.mayBeCharged = !isFree && (hasRun || isLate || (kind === 'transient' && status === undefined))
    this.isCostly = this.mayBeCharged && (isLate || isCostly)
  }
}

/** One call was given up. */
export class CallFailed extends TrialFault {
  override readonly name = 'CallFailed'
}

/** No call to this model can succeed for now. The message has the cure. */
export class ModelStopped extends Fault {
  override readonly name = 'ModelStopped'
}

/** Passes on a model's first notice of each topic. */
export function onceEach(
  model: string,
  notify: (notice: string) => void,
): (topic: string, notice: string) => void {
  const told = new Set<string>()
  return (topic, notice) => {
    if (!told.has(topic)) notify(`${model}: ${notice}`)
    told.add(topic)
  }
}

export const LOADING_NOTICE = 'the server is loading the model. Waiting.'
