import { setImmediate as nextTurn } from 'node:timers/promises'
import { messageOf, TrialFault } from '../../base/errors.ts'
import { loadMarking } from '../../store/markings.ts'
import type { Marking } from '../../store/records.ts'
import {
  deleteVerdict,
  isOutdated,
  outdatedVerdicts,
  saveVerdict,
  verdictSource,
  type VerdictKey,
} from '../../store/verdicts.ts'
import { benchmarks } from '../contract/registry.ts'
import type { Lab } from '../lab/lab.ts'
import { scoreAnswer, scorerOf } from '../trial/verdict.ts'

/** Enough to keep every sandbox worker busy. */
const LANES = 32

export const presentScorers = (): string[] => benchmarks().map(scorerOf)

/**
 * Scores again, offline, every stored answer whose verdict came from other scoring code or other packages,
 * unless it had a package that is not here.
 * It takes no lease: it calls no model, and a verdict that another process has renewed meanwhile is left alone.
 */
export class Rescoring {
  readonly progress: { done: number; total: number }
  readonly ended: Promise<void>
  /** The fault behind each verdict that was taken back. */
  readonly faults: string[] = []
  readonly #lab: Lab
  readonly #scorers = presentScorers()
  readonly #markings = new Map<string, Marking>()
  #isStopping = false

  constructor(lab: Lab) {
    this.#lab = lab
    const outdated = outdatedVerdicts(lab.workspace, this.#scorers)
    this.progress = { done: 0, total: outdated.length }
    this.ended = this.#work(outdated.values())
  }

  /** What is left stays outdated, and is taken up the next time. */
  stop(): void {
    this.#isStopping = true
  }

  async #work(keys: IteratorObject<VerdictKey>): Promise<void> {
    const lane = async (): Promise<void> => {
      for (const key of keys) {
        if (this.#isStopping) return
        await this.#renew(key)
        this.progress.done++
        await nextTurn()
      }
    }
    const lanes = Array.from({ length: LANES }, lane)
    try {
      await Promise.all(lanes)
    } finally {
      this.stop()
      await Promise.allSettled(lanes)
    }
  }

  async #renew(key: VerdictKey): Promise<void> {
    const { workspace } = this.#lab
    const isDue = (): boolean => isOutdated(workspace, key, this.#scorers)
    const source = workspace.read(() => isDue() && verdictSource(workspace, key.trial))
    if (!source) return
    const name = key.scoring + key.revision
    const marking = this.#markings.get(name) ?? loadMarking(workspace, key)
    this.#markings.set(name, marking)
    try {
      const verdict = await scoreAnswer(this.#lab, source, marking)
      workspace.write(() => isDue() && saveVerdict(workspace, key.trial, marking, verdict))
    } catch (error) {
      if (!(error instanceof TrialFault)) throw error
      // Unscored, the trial is left out of accuracy, and waits for a resume.
      workspace.write(() => {
        if (!isOutdated(workspace, key, presentScorers())) return
        deleteVerdict(workspace, key)
        this.faults.push(messageOf(error))
      })
    }
  }
}
