import type { ProviderError } from '../faults.ts'
import { REFUSED } from './classify.ts'
import type { Outgoing } from './wire.ts'

const STREAM = /\bstream(ing|ed)?\b/i

/** Whether to ask a server for streams. None of this alters a reply. */
export class Streaming {
  /** What the config file says, which is obeyed unless the streams cannot be read. */
  readonly #chosen: boolean | undefined
  #refusesOptions = false
  #isCumulative = false
  /** `poor` streams lack a finish reason or token counts, which the same server's plain replies may have. */
  #streams: 'untried' | 'good' | 'poor' | 'refused' = 'untried'

  constructor(chosen: boolean | undefined) {
    this.#chosen = chosen
  }

  get mode(): Outgoing['stream'] {
    const isOn = this.#chosen ?? (this.#streams === 'untried' || this.#streams === 'good')
    return isOn && !this.#isCumulative ? (this.#refusesOptions ? 'bare' : 'counted') : undefined
  }

  /** Takes note of a stream that reached its last event. */
  saw(quality: 'good' | 'poor'): void {
    if (this.#streams === 'untried' || (this.#streams === 'poor' && quality === 'good'))
      this.#streams = quality
  }

  sawCumulative(): void {
    this.#isCumulative = true
  }

  /** The request to send instead of one that was refused for how it asks to be answered. */
  learn(sent: Outgoing, { kind, status, message }: ProviderError): Outgoing | undefined {
    if (kind !== 'rejected' && status !== 403 && status !== 501) return undefined
    if (sent.stream && /stream_options|include_usage/i.test(message)) this.#refusesOptions = true
    if (sent.stream === 'counted' && this.#refusesOptions) return { ...sent, stream: 'bare' }
    if (this.#chosen !== undefined || !STREAM.test(message)) return undefined

    if (!sent.stream) {
      if (this.#streams === 'refused' || this.#isCumulative) return undefined
      // Some thinking models answer in no other way.
      this.#streams = 'good'
      return { ...sent, stream: this.mode }
    }
    if (!REFUSED.test(message) && !/verif|false|disabled|not implemented/i.test(message)) return undefined
    this.#streams = 'refused'
    return { ...sent, stream: undefined }
  }
}
