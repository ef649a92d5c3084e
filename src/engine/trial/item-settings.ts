import { hashOf } from '../../base/hash.ts'
import type { Sandbox } from '../../sandbox/types.ts'
import { loadEntry } from '../../store/datasets.ts'
import { runsOnOtherFiles } from '../../store/payers.ts'
import type { Dataset } from '../../store/records.ts'
import type { Run } from '../../store/runs.ts'
import { findAnswered } from '../../store/trials.ts'
import type { Workspace } from '../../store/workspace.ts'
import { benchmarkNamed } from '../contract/registry.ts'
import { dryRun } from './dry-run.ts'
import type { TrialTask } from './trial.ts'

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
      const runs = runsOnOtherFiles(this.#workspace, dataset, items)
      this.#others.set(
        dataset,
        Map.groupBy(runs, (run) => run.seed),
      )
    }
    return (this.#others.get(dataset)!.get(seed) ?? []).filter((other) => other.generation === generation)
  }

  async narrow<R extends Run>(run: R, item: unknown, repeat: number): Promise<R> {
    const others = this.othersOf(run).map(({ settings }) => settings)
    const ways = benchmarkNamed(run.benchmark)
      .key.ofItem(run.settings, item, others)
      .map((settings) => ({ ...run, settings }))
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

  /** An answer is scored under its run's settings. */
  async ofTask(task: TrialTask): Promise<TrialTask> {
    const { run, ordinal, repeat } = task
    if (findAnswered(this.#workspace, { run: run.id, ordinal, repeat })) return task
    const { item } = loadEntry(this.#workspace, run.dataset, ordinal)
    return { ...task, run: await this.narrow(run, item, repeat) }
  }
}
