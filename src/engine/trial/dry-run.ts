import { setImmediate as nextTurn } from 'node:timers/promises'
import { hashOf } from '../../base/hash.ts'
import type { Asked } from '../../models/flaws.ts'
import type { Message } from '../../models/types.ts'
import type { Sandbox } from '../../sandbox/types.ts'
import { findParked } from '../../store/batches.ts'
import { loadEntry } from '../../store/datasets.ts'
import { findExecution } from '../../store/journal.ts'
import { paidBy, runsOnOtherFiles } from '../../store/payers.ts'
import type { Dataset } from '../../store/records.ts'
import type { Run } from '../../store/runs.ts'
import { findAnswered } from '../../store/trials.ts'
import type { Workspace } from '../../store/workspace.ts'
import type { SolveContext } from '../contract/benchmark.ts'
import { benchmarkNamed } from '../contract/registry.ts'
import { executionKey, keyOfCall, storedTries, tryThatCounts } from './trial-journal.ts'
import { poseTrial, type TrialTask } from './trial.ts'

interface DryRun {
  drawn: unknown
  /** Calls that the journal answered. */
  stored: number
  /** Those of the next calls that are parked for a batch, and so may be paid for. */
  batched: number
  /** Of the calls that it asked for. */
  keys: string[]
  /** The calls that would be sent next. */
  next: Message[][]
  /** Whether the journal held all that the trial needs. */
  isComplete: boolean
}

const never = <T>(): Promise<T> => new Promise(() => {})

/** Plays a trial through its real solver for as far as the journal goes, if one is given. It sends and stores nothing. */
export async function dryRun(
  run: Pick<Run, 'benchmark' | 'model' | 'sampling' | 'settings' | 'seed' | 'generation'>,
  item: unknown,
  repeat: number,
  sandbox: Pick<Sandbox, 'run'>,
  workspace?: Workspace,
  model: Asked = { name: '', identity: run.model },
): Promise<DryRun> {
  const benchmark = benchmarkNamed(run.benchmark)
  const { puzzle, drawn, scope, random } = poseTrial(benchmark, run, item, repeat)
  const played: Omit<DryRun, 'isComplete'> = { drawn, stored: 0, batched: 0, keys: [], next: [] }
  const jobs: Promise<unknown>[] = []
  const context: SolveContext = {
    random,
    sandbox: {
      run(job) {
        const outcomes = sandbox.run(job)
        jobs.push(outcomes)
        return outcomes
      },
    },
    async ask(step, messages, ...formerly) {
      const key = keyOfCall(workspace, scope, step, { ...run.sampling, messages }, formerly)
      const reply = workspace && tryThatCounts(storedTries(workspace, key, model))?.reply
      played.keys.push(key)
      if (reply) played.stored++
      else played.next.push(messages)
      if (!reply && workspace && findParked(workspace, key)) played.batched++
      return reply ?? never()
    },
    // A trial may run code before its first call, as a method that opens with queries does.
    execute: async (code, inputs) =>
      (workspace && findExecution(workspace, executionKey(scope, code, inputs))) ??
      (played.stored === 0 ? context.sandbox.run({ code, inputs, scoring: 'standard' }) : never()),
  }
  const solved = benchmark.solve(puzzle, run.settings, context).then(() => true)
  // A solver waits for nothing but its context, so by the turn after its last job it has ended or is stuck.
  let isComplete = await Promise.race([solved, nextTurn(false)])
  while (!isComplete && jobs.length > 0)
    isComplete = await Promise.race([solved, Promise.allSettled(jobs.splice(0)).then(() => nextTurn(false))])
  return { ...played, isComplete }
}

/** A run with the settings of one of its items, for a trial that has no stored call. */
export function narrowed<R extends Pick<Run, 'benchmark' | 'settings'>>(run: R, item: unknown): R {
  const [settings] = benchmarkNamed(run.benchmark).key.ofItem(run.settings, item, [])
  return { ...run, settings }
}

/** Gives each trial its item's own settings, unless calls were paid for it under a former wording. Then that goes on. */
export class ItemSettings {
  readonly #workspace: Workspace
  readonly #sandbox: Pick<Sandbox, 'run'>
  readonly #others = new Map<string, Map<number, ReturnType<typeof runsOnOtherFiles>>>()
  readonly #planned: Map<string, Dataset> | undefined

  /** `planned` are the datasets that may not be stored yet. */
  constructor(workspace: Workspace, sandbox: Pick<Sandbox, 'run'>, planned?: Map<string, Dataset>) {
    this.#planned = planned
    this.#workspace = workspace
    this.#sandbox = sandbox
  }

  /** Those that may have paid for calls about this run's items. */
  othersOf({ dataset, seed, generation }: Run): ReturnType<typeof runsOnOtherFiles> {
    if (!this.#others.has(dataset)) {
      const items = this.#planned?.get(dataset)?.entries.map(({ item }) => hashOf(item))
      const bySeed = Map.groupBy(runsOnOtherFiles(this.#workspace, dataset, items), (run) => run.seed)
      this.#others.set(dataset, bySeed)
    }
    return (this.#others.get(dataset)!.get(seed) ?? []).filter((other) => other.generation === generation)
  }

  async narrow<R extends Run>(run: R, item: unknown, repeat: number): Promise<R> {
    const others = this.othersOf(run).map(({ settings }) => settings)
    const { key } = benchmarkNamed(run.benchmark)
    const ways = key.ofItem(run.settings, item, others).map((settings) => ({ ...run, settings }))
    for (const way of ways) {
      const former = { ...way, settings: key.formerDraws?.(way.settings) }
      const paid = former.settings ? await this.#paidFor(former, item, repeat) : 0
      if (paid > 0 && paid > (await this.#paidFor(way, item, repeat))) return former
    }
    let faulty: R | undefined
    for (const way of ways.length > 1 ? ways : []) {
      try {
        const { stored, batched } = await dryRun(way, item, repeat, this.#sandbox, this.#workspace)
        if (stored + batched > 0) return way
      } catch {
        // A user's method may fail on a stored reply. The trial itself then meets that fault, and records it.
        faulty ??= way
      }
    }
    return faulty ?? ways[0]!
  }

  /** Only the run's own calls count, so that no new run takes up former draws because another paid for them. */
  async #paidFor(run: Run, item: unknown, repeat: number): Promise<number> {
    const played = await dryRun(run, item, repeat, this.#sandbox, this.#workspace).catch(() => undefined)
    return paidBy(this.#workspace, run.id, played?.keys ?? [])
  }

  /** An answer is scored under its run's settings. */
  async ofTask(task: TrialTask): Promise<TrialTask> {
    const { run, ordinal, repeat } = task
    if (findAnswered(this.#workspace, { run: run.id, ordinal, repeat })) return task
    const { item } = loadEntry(this.#workspace, run.dataset, ordinal)
    return { ...task, run: await this.narrow(run, item, repeat) }
  }
}
