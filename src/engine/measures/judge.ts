import { existsSync } from 'node:fs'
import { messageOf, TrialFault } from '../../base/errors.ts'
import { hashOf } from '../../base/hash.ts'
import { findConfig } from '../../models/config.ts'
import { ModelStopped } from '../../models/faults.ts'
import type { Asked } from '../../models/flaws.ts'
import { priceOf } from '../../models/prices.ts'
import { resolveModel } from '../../models/resolve.ts'
import type { Model, Price, Request, Sampling } from '../../models/types.ts'
import type { Rater, ScoredSlot } from '../../store/columns.ts'
import { callNumber } from '../../store/journal.ts'
import { judgePayer } from '../../store/judges.ts'
import type { StudyRun } from '../../store/runs.ts'
import { shareableModel, shareableName } from '../../store/shareable.ts'
import type { Study } from '../../store/studies.ts'
import type { Lab } from '../lab/lab.ts'
import { BudgetSpent } from '../run/budget.ts'
import { Parked, type Dispatcher } from '../run/dispatcher.ts'
import { TrialJournal, type JournalParts } from '../trial/trial-journal.ts'

/** What a rater keeps of its judge. It is shareable, and finds the stored replies on a machine that lacks the model. */
export interface StoredJudge {
  /** Stands in its calls' keys for the model and the sampling. */
  key: string
  model: Model['identity']
  /** Where it is not the model's own. */
  maxTokens?: number
}

export const storedJudge = (rater?: Rater): StoredJudge | undefined =>
  rater?.judge ? JSON.parse(rater.judge) : undefined

export interface ChosenJudge {
  model: Model
  sampling: Sampling
  price: Price | null
  stored: StoredJudge
}

/** `earlier` are the raters of the same file. Their limit on replies holds, since another would pay for each again. */
export async function chooseJudge(
  study: Study,
  earlier: Rater[],
  asked: { model: string; config_path?: string; max_tokens?: number },
  temperature = 0,
): Promise<ChosenJudge> {
  const ofStudy = [study.spec.config_path].filter((path) => typeof path === 'string').find(existsSync)
  const model = resolveModel(asked.model, { configPath: findConfig(asked.config_path ?? ofStudy) })
  const before = earlier.find(({ by, name }) => by === 'model' && name === shareableName(model.name))
  const maxTokens = asked.max_tokens ?? storedJudge(before)?.maxTokens ?? model.sampling.maxTokens
  const sampling = { temperature, ...model.sampling, maxTokens }
  const stored = {
    key: hashOf([model.identity, sampling]),
    model: shareableModel(model.identity),
    ...(maxTokens !== model.sampling.maxTokens && { maxTokens }),
  }
  return { model, sampling, price: await priceOf(model), stored }
}

interface JudgeOptions {
  key: string
  model: Asked
  sampling?: Sampling
  /** Without it, only stored replies are to be had. */
  dispatcher?: Dispatcher
  /** For a dry run, which stores nothing: it hears of each call that would be sent. */
  onMissing?: (request: Request, key: string) => void
}

/** A measure's way to its model, through the journal. A trial whose call fails stays without values, and the rest go on. */
export class Judge {
  /** Why some trials have no values. */
  readonly reasons = new Map<string, string>()
  readonly #options: JudgeOptions
  readonly #parts: JournalParts
  #isHalted = false

  constructor({ workspace, sandbox }: Lab, options: JudgeOptions) {
    const { model, sampling, dispatcher, onMissing } = options
    this.#options = options
    const send: JournalParts['send'] = async (request, key, run) => {
      onMissing?.(request, key)
      if (!dispatcher || this.#isHalted) throw new Parked()
      return dispatcher.send({ ...sampling, ...request }, key, run)
    }
    const lastOldCall = callNumber(workspace)
    this.#parts = { workspace, sandbox, send, inFlight: new Map(), model, isSwept: false, lastOldCall }
  }

  get isDry(): boolean {
    return this.#options.onMissing !== undefined
  }

  get newCalls(): number {
    return this.#options.dispatcher?.replies ?? 0
  }

  get concurrency(): number {
    return this.#options.dispatcher?.concurrency ?? 0
  }

  journalOf(run: StudyRun, { hash, repeat }: ScoredSlot): TrialJournal {
    const { key, model } = this.#options
    const payer = { ...run, id: judgePayer(run.id), model: model.identity, sampling: {} }
    const scope = { model: key, condition: run.id, stimulus: hash, seed: 0, repeat, generation: 0 }
    return new TrialJournal(this.#parts, payer, scope)
  }

  /** Takes note of what ended a call. False for what is no fault of the judge's. */
  excuses(error: unknown): boolean {
    const halts = error instanceof ModelStopped || error instanceof BudgetSpent
    if (halts || error instanceof TrialFault) this.reasons.set(error.name, messageOf(error))
    this.#isHalted ||= halts
    const isStop = error instanceof Error && error.name === 'AbortError'
    return halts || isStop || error instanceof TrialFault || error instanceof Parked
  }

  /** Collects the batches that hold a part of the budget. */
  async begin(): Promise<void> {
    await this.#excused(async () => this.#options.dispatcher?.collectHeld())
  }

  /** Sends the parked calls, and says whether to go on once they are back. */
  async awaitBatches(): Promise<boolean> {
    const { dispatcher } = this.#options
    if (!dispatcher || dispatcher.parked.size === 0 || this.#isHalted) return false
    // After a fault too, for the sake of the replies that did come.
    return (await this.#excused(() => dispatcher.awaitParked())) ?? true
  }

  async #excused<T>(work: () => Promise<T>): Promise<T | undefined> {
    try {
      return await work()
    } catch (error) {
      if (!this.excuses(error)) throw error
      this.#isHalted = true
      return undefined
    }
  }
}
