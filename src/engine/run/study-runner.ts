import { setImmediate as nextTurn } from 'node:timers/promises'
import { messageOf, TrialFault } from '../../base/errors.ts'
import { sumOf } from '../../base/lists.ts'
import { term } from '../../base/terms.ts'
import { counted } from '../../figures/format.ts'
import { earlyWarning } from '../../figures/warnings.ts'
import { ModelStopped } from '../../models/faults.ts'
import type { Reply } from '../../models/types.ts'
import { remembering } from '../../sandbox/remembering.ts'
import { batchOf, countBatched } from '../../store/batches.ts'
import { callNumber } from '../../store/journal.ts'
import type { Lease } from '../../store/lease.ts'
import { runsOfStudy, type StudyRun } from '../../store/runs.ts'
import { setStudyMessage, type Study } from '../../store/studies.ts'
import type { StoredVerdict } from '../../store/verdicts.ts'
import { workspaceFault } from '../../store/workspace.ts'
import type { Lab } from '../lab/lab.ts'
import { askedIn } from '../plan/model-of-run.ts'
import type { Limits } from '../plan/spec.ts'
import { distinctRuns, progressOf, type Notify, type Progress } from '../results/progress.ts'
import { withPackage } from '../results/run-result.ts'
import { ItemSettings } from '../trial/dry-run.ts'
import { runTrial, type TrialTask } from '../trial/trial.ts'
import type { JournalParts } from '../trial/trial-journal.ts'
import { Budget, BudgetSpent } from './budget.ts'
import { Dispatcher, Parked, type Connected } from './dispatcher.ts'
import { backlogOf, type Backlog, type Goal } from './pending.ts'

interface RunnerOptions {
  study: Study
  lease: Lease
  goal: Goal
  /** By name. A model whose trials all have answers need not be here. */
  models: Map<string, Connected>
  limits: Limits
  notify: Notify
  /** Whether a call whose stored reply cannot be scored is asked again. Otherwise its trial fails. */
  asksAgain: boolean
}

export interface Ending extends Progress {
  message: string | null
  /** Calls that were sent this time, not replayed. */
  newCalls: number
  isOutOfBudget: boolean
}

/** One model's trials, and any of its runs. */
type ModelBacklog = Backlog & { run: StudyRun }

/** Trials under way beyond twice the calls in flight, so that scoring never leaves a model or the sandbox idle. */
const SPARE_LANES = 8

/** A study at work in this process. */
export class StudyRunner {
  readonly study: Study
  /** Kept up to date as trials end. `failed` counts this attempt only. */
  readonly progress: Progress
  readonly ended: Promise<Ending>
  readonly #lab: Lab
  readonly #options: RunnerOptions
  readonly #stop = new AbortController()
  readonly #abort = new AbortController()
  readonly #inFlight = new Map<string, Promise<Reply>>()
  readonly #reasons = new Set<string>()
  readonly #warned = new Set<string>()
  readonly #dispatchers = new Map<string, Dispatcher>()
  readonly #budget: Budget
  readonly #lastOldCall: number
  #lastFailure: string | undefined
  #shortfall: BudgetSpent | undefined
  #bug: unknown

  constructor(lab: Lab, options: RunnerOptions) {
    this.#lab = lab
    this.#options = options
    this.study = options.study
    this.#budget = new Budget(lab.workspace, options.study.id, options.limits.budget)
    this.#lastOldCall = options.asksAgain ? callNumber(lab.workspace) : 0
    const runs = distinctRuns(runsOfStudy(lab.workspace, options.study))
    const backlogs = Array.from(Map.groupBy(runs, (run) => run.modelName).values(), (own) => ({
      ...backlogOf(lab.workspace, own, options.goal),
      run: own[0]!,
    }))
    const due = sumOf(backlogs, ({ size }) => size)
    const planned =
      options.goal === 'finish' || options.goal === 'replay'
        ? progressOf(lab.workspace, options.study, runs).planned
        : due
    this.progress = { status: 'running', planned, scored: planned - due, failed: 0 }
    this.ended = this.#work(backlogs).finally(() => options.lease.release())
  }

  get isStopping(): boolean {
    return this.#stop.signal.aborted
  }

  /** The keys of the calls that a model's trials wait for. */
  parkedFor(model: string): string[] {
    return [...(this.#dispatchers.get(model)?.parked ?? [])]
  }

  /** Starts no new call. Those in flight are paid for, so they land first unless `now` is set. */
  stop(reason: string, { now = false } = {}): void {
    if (!this.isStopping) this.#reasons.add(reason)
    this.#stop.abort()
    if (now) this.#abort.abort()
  }

  async #work(backlogs: ModelBacklog[]): Promise<Ending> {
    const { workspace } = this.#lab
    await Promise.all(backlogs.map((backlog) => this.#workModel(backlog)))
    if (this.#bug !== undefined) throw this.#bug

    const progress = progressOf(workspace, this.study)
    if (this.#shortfall) this.#reasons.add(messageOf(this.#shortfall))
    if (this.#lastFailure) {
      const count = counted(Math.max(progress.failed, this.progress.failed), 'trial')
      this.#reasons.add(
        `${count} failed, not counted as wrong.${term('failedTrials')} The last fault: ${this.#lastFailure}`,
      )
    }
    const batched = countBatched(workspace, this.study.id)
    if (batched > 0)
      this.#reasons.add(
        `${counted(batched, 'call is', 'calls are')} in a batch, which the provider goes on with. A resume collects them.`,
      )
    const dispatchers = [...this.#dispatchers.values()]
    const unsent = dispatchers
      .flatMap(({ parked }) => [...parked])
      .filter((key) => !batchOf(workspace, key)).length
    if (this.#options.goal === 'replay' && unsent > 0)
      this.#reasons.add(
        `Waiting to be sent: ${counted(unsent, 'request')}. The --do_batch command writes its file.`,
      )
    const status = progress.status === 'done' ? 'done' : 'stopped'
    const message = status === 'done' ? null : [...this.#reasons].join('\n') || this.study.message
    try {
      setStudyMessage(workspace, this.study.id, message)
    } catch (error) {
      // The study may have stopped because nothing can be written, which the message already says.
      if (!workspaceFault(error, workspace.path)) throw error
    }
    const newCalls = sumOf(dispatchers, ({ replies }) => replies)
    return { ...progress, status, message, newCalls, isOutOfBudget: Boolean(this.#shortfall) }
  }

  /** Round by round: all trials go as far as they can, and those whose calls were parked go on once a batch is back. */
  async #workModel({ tasks, run }: ModelBacklog): Promise<void> {
    const { modelName: name, price } = run
    const { workspace } = this.#lab
    const sandbox = remembering(this.#lab.sandbox)
    const { models, limits } = this.#options
    const model = models.get(name)?.model ?? askedIn(run, this.study.spec)
    const dispatcher = new Dispatcher({
      workspace,
      lease: this.#options.lease.token,
      name,
      model,
      connected: models.get(name),
      price,
      limits,
      budget: this.#budget,
      stop: this.#stop.signal,
      abort: this.#abort.signal,
      notify: this.#options.notify,
    })
    this.#dispatchers.set(name, dispatcher)
    const parts: JournalParts = {
      workspace,
      sandbox,
      inFlight: this.#inFlight,
      send: dispatcher.send,
      model,
      isSwept: new Set([this.study.spec.temperature].flat()).size > 1,
      lastOldCall: this.#lastOldCall,
    }

    try {
      await dispatcher.collectHeld()
      let waiting = await this.#pass(tasks, parts, dispatcher.concurrency)
      while (waiting.length > 0 && (await dispatcher.awaitParked()))
        waiting = await this.#pass(waiting.values(), parts, dispatcher.concurrency)
    } catch (error) {
      this.#survives(error)
    }
  }

  /** Returns the trials that wait for a parked call, or none if the model cannot go on. */
  async #pass(
    tasks: IteratorObject<TrialTask>,
    parts: JournalParts,
    concurrency: number,
  ): Promise<TrialTask[]> {
    const waiting: TrialTask[] = []
    const settings = new ItemSettings(parts.workspace, parts.sandbox)
    let isHalted = false
    const lane = async (): Promise<void> => {
      for (const task of tasks) {
        // Replayed trials need not wait for anything, and would keep out signals and the window.
        await nextTurn()
        if (this.isStopping || isHalted) return
        try {
          this.#warn(task.run, await runTrial(await settings.ofTask(task), parts))
          this.progress.scored++
        } catch (error) {
          if (error instanceof Parked) waiting.push(task)
          else if (!this.#survives(error)) isHalted = true
        }
      }
    }
    await Promise.all(Array.from({ length: concurrency * 2 + SPARE_LANES }, lane))
    return this.isStopping || isHalted ? [] : waiting
  }

  /** Tells of the first trial of each kind that lowers a model's score, while money can still be saved. */
  #warn({ modelName, model, sampling }: StudyRun, { warning, missingModule: module }: StoredVerdict): void {
    const missing = module === undefined ? undefined : withPackage(module)
    const kind = [modelName, warning, missing?.package].join()
    if (!warning || 'baseline' in model || this.#warned.has(kind)) return
    this.#warned.add(kind)
    const hasLimit = sampling.maxTokens !== undefined
    this.#options.notify(earlyWarning(modelName, warning, hasLimit, missing), 'early')
  }

  /** Takes note of what ended a trial, and says whether its model's other trials can go on. */
  #survives(error: unknown): boolean {
    if (error instanceof ModelStopped) {
      this.progress.failed++
      const message = messageOf(error)
      if (!this.#reasons.has(message) && this.#options.models.size > 1) this.#options.notify(message)
      this.#reasons.add(message)
      return false
    }
    if (error instanceof BudgetSpent) {
      this.#shortfall = error
      return false
    }
    if (error instanceof TrialFault) {
      this.progress.failed++
      this.#lastFailure = messageOf(error)
      return true
    }
    if (error === this.#stop.signal.reason || error === this.#abort.signal.reason) return false
    const fault = workspaceFault(error, this.#lab.path)
    if (fault) for (const line of messageOf(fault).split('\n')) this.#reasons.add(line)
    else this.#bug ??= error
    this.#stop.abort()
    return false
  }
}
