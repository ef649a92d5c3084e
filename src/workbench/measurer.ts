import { inputError, messageOf } from '../base/errors.ts'
import type { Lab } from '../engine/lab/lab.ts'
import { dueRaters, Measuring } from '../engine/measures/measuring.ts'

export interface MeasurerState {
  /** Set while it is at work. */
  progress?: Measuring['progress']
  notices: string[]
  fault?: string
}

/** Runs the app's measures in the background, one at a time, and keeps the stored ones up to date. */
export class Measurer {
  readonly #lab: Lab
  #running: { measuring: Measuring; settled: Promise<void> } | undefined
  #state: MeasurerState = { notices: [] }
  #followedAt: string | undefined
  #isClosed = false

  constructor(lab: Lab) {
    this.#lab = lab
  }

  get state(): MeasurerState {
    return { ...this.#state, progress: this.#running?.measuring.progress }
  }

  /** `work` gives what is to be said of its end. */
  start(work: (measuring: Measuring) => Promise<string | null | void>): void {
    if (this.#running) throw inputError('Another measure is at work. Wait for it, or stop it.')
    const state: MeasurerState = (this.#state = { notices: [] })
    const measuring = new Measuring(this.#lab, (notice) => state.notices.push(notice))
    const settled = work(measuring)
      .then((message) => void state.notices.push(...(message ? [message] : [])))
      .catch((error: unknown) => void (state.fault = messageOf(error)))
      .finally(() => (this.#running = undefined))
    this.#running = { measuring, settled }
  }

  /** Measures the trials that are new or were scored again, if the workspace has changed. */
  follow(): void {
    const version = this.#lab.workspace.version()
    if (this.#running || this.#isClosed || version === this.#followedAt) return
    this.#followedAt = version
    if (dueRaters(this.#lab).length === 0) return
    const { fault } = this.#state
    this.start((measuring) => measuring.follow())
    this.#state.fault = fault
  }

  stop(): void {
    const { measuring } = this.#running ?? {}
    measuring?.stop({ now: measuring.isStopping })
  }

  async close(now: boolean): Promise<void> {
    this.#isClosed = true
    this.#running?.measuring.stop({ now })
    await this.#running?.settled
  }
}
