import { canonicalJson, hashOf } from '../../base/hash.ts'
import { sumOf } from '../../base/lists.ts'
import { methodOf } from '../../figures/design.ts'
import type { Asked } from '../../models/flaws.ts'
import type { Message } from '../../models/types.ts'
import type { Sandbox } from '../../sandbox/types.ts'
import type { Amounts, IdenticalRequests, Span } from '../../stats/estimates.ts'
import { loadEntry } from '../../store/datasets.ts'
import { answeredSlots, hasLooseCalls, relatedRuns, replyLengths } from '../../store/payers.ts'
import type { Dataset } from '../../store/records.ts'
import type { Extent, Run } from '../../store/runs.ts'
import { isInShare, itemsInShare } from '../../store/shards.ts'
import type { Workspace } from '../../store/workspace.ts'
import type { Forecast } from '../contract/benchmark.ts'
import { benchmarkNamed } from '../contract/registry.ts'
import { dryRun, ItemSettings, narrowed } from '../trial/dry-run.ts'

/** What is left to send for one run. */
export interface Workload extends Pick<Amounts, 'trials' | 'storedTrials' | 'calls' | 'inputTokens'> {
  /** For each call. */
  replyTokens: number
  /** Whether `replyTokens` is the mean of stored replies, and not the benchmark's guess. */
  isMeasured: boolean
}

/** The first calls of a trial, which are asked together. */
interface Opening {
  calls: number
  tokensEach: number
}

/** So that an estimate takes seconds. A job in the sandbox takes as long as many trials without one. */
const MOST_TRIALS = 10_000
const TRIALS_IN_A_JOB = 25
const SAMPLED_ITEMS = 8
const TOKENS_AROUND_A_MESSAGE = 4
const TOKEN_LIKE = /[a-z]{1,7}|\d{1,3}|\n+| (?=\d)|[^\sa-z\d]/gi

/** A count that belongs to no provider's tokenizer, and is near most of them. */
export function roughTokens(messages: Message[]): number {
  return sumOf(messages, ({ content }) => TOKENS_AROUND_A_MESSAGE + (content.match(TOKEN_LIKE)?.length ?? 0))
}

function remembered<T>(memory: Map<string, T>, about: unknown, find: () => T): T {
  const key = hashOf(about)
  if (!memory.has(key)) memory.set(key, find())
  return memory.get(key)!
}

/** Measures runs one by one, and looks up only once what they have in common. */
export class Workloads {
  readonly #workspace: Workspace | undefined
  readonly #sandbox: Sandbox
  readonly #planned: Map<string, Dataset> | undefined
  readonly #settings: ItemSettings | undefined
  readonly #openings = new Map<string, Promise<Opening>>()
  readonly #forecasts = new Map<string, Forecast | Promise<Forecast>>()
  readonly #related = new Map<string, Map<string, { id: string }[]>>()
  readonly #replies = new Map<string, ReturnType<typeof replyLengths>>()

  /** Without `planned`, the datasets are the workspace's. */
  constructor(workspace: Workspace | undefined, sandbox: Sandbox, planned?: Map<string, Dataset>) {
    this.#sandbox = sandbox
    this.#workspace = workspace
    this.#planned = planned
    this.#settings = workspace && new ItemSettings(workspace, sandbox, planned)
  }

  #itemAt(dataset: string, ordinal: number): unknown {
    return (this.#planned?.get(dataset)!.entries[ordinal] ?? loadEntry(this.#workspace!, dataset, ordinal))
      .item
  }

  async of(run: Run & Extent, model: Asked): Promise<Workload> {
    const { preview } = benchmarkNamed(run.benchmark)
    const forecast = await remembered(this.#forecasts, [run.dataset, run.settings], () =>
      preview.forecast(run.settings, this.#itemAt(run.dataset, 0), this.#sandbox),
    )
    const opening = await this.#openingOf(run)
    const calls: Span = [0, 0]
    const inputTokens: Span = [0, 0]
    const trials = itemsInShare(run) * run.repeats
    let storedTrials = trials
    const add = (times: number, stored: number, next: number): void => {
      storedTrials -= times
      for (const end of [0, 1] as const) {
        const left = Math.max(next, forecast.calls[end] - stored)
        const later = Math.max(0, left - Math.max(0, opening.calls - stored))
        calls[end] += times * left
        inputTokens[end] += times * (left * opening.tokensEach + later * forecast.addedTokens)
      }
    }

    const answered = (this.#workspace ? answeredSlots(this.#workspace, run.id) : []).filter(
      ({ ordinal, repeat }) => ordinal < run.items && repeat < run.repeats && isInShare(run, ordinal),
    )
    if (answered.length < trials && this.#mayFindCalls(run)) {
      const done = new Set(answered.map(({ ordinal, repeat }) => repeat * run.items + ordinal))
      for (let slot = 0; slot < run.items * run.repeats; slot++) {
        if (done.has(slot) || !isInShare(run, slot % run.items)) continue
        const item = this.#itemAt(run.dataset, slot % run.items)
        const repeat = Math.floor(slot / run.items)
        const own = await this.#settings!.narrow(run, item, repeat)
        const played = await dryRun(own, item, repeat, this.#sandbox, this.#workspace, model)
        if (!played.isComplete) add(1, played.stored, played.next.length)
      }
    } else {
      add(trials - answered.length, 0, 0)
    }
    const measured = this.#meanReply(run)
    const replyTokens = measured ?? forecast.replyTokens
    return { trials, storedTrials, calls, inputTokens, replyTokens, isMeasured: measured !== undefined }
  }

  /** Compares, item by item, the requests that trials at temperature 0 open with. Later ones depend on replies. */
  async identicalIn(runs: (Run & Extent)[]): Promise<IdenticalRequests> {
    let left = MOST_TRIALS
    const counting: Pick<Sandbox, 'run'> = {
      run: (job) => {
        left -= TRIALS_IN_A_JOB
        return this.#sandbox.run(job)
      },
    }
    const [calls, requests] = [new Set<string>(), new Set<string>()]
    const found = (isSample: boolean): IdenticalRequests => ({
      requests: calls.size,
      different: requests.size,
      isSample,
    })
    const greedy = runs.filter(({ model, sampling }) => 'endpoint' in model && sampling.temperature === 0)
    const items = Math.max(0, ...greedy.map((run) => run.items))
    for (let ordinal = 0; ordinal < items; ordinal++) {
      for (const whole of greedy.filter((run) => ordinal < run.items && isInShare(run, ordinal))) {
        const item = this.#itemAt(whole.dataset, ordinal)
        const run = narrowed(whole, item)
        const { key } = benchmarkNamed(run.benchmark)
        const asked = hashOf([run.model, run.sampling, key.stimulus(item)])
        for (let repeat = 0; repeat < run.repeats; repeat++) {
          if (left-- <= 0) return found(true)
          const { next } = await dryRun(run, item, repeat, counting)
          for (const [i, messages] of next.entries()) {
            const request = hashOf([asked, messages])
            requests.add(request)
            // Runs that differ in nothing that this call sees share it, and pay once.
            calls.add(hashOf([request, i, key.condition(run.settings), run.seed, run.generation, repeat]))
          }
        }
      }
    }
    return found(false)
  }

  #openingOf(run: Run & Extent): Promise<Opening> {
    return remembered(this.#openings, [run.dataset, run.settings], async () => {
      const size = Math.min(SAMPLED_ITEMS, run.items)
      const items = Array.from({ length: size }, (_, i) =>
        this.#itemAt(run.dataset, Math.floor((i * run.items) / size)),
      )
      const played = await Promise.all(
        items.map((item) => dryRun(narrowed(run, item), item, 0, this.#sandbox)),
      )
      const requests = played.flatMap(({ next }) => next)
      const tokens = sumOf(requests, roughTokens)
      return { calls: requests.length / size, tokensEach: tokens / Math.max(1, requests.length) }
    })
  }

  /** A dry run of every trial is slow, so it is kept for runs whose unanswered trials may have stored calls. */
  #mayFindCalls(run: Run): boolean {
    const workspace = this.#workspace
    if (!workspace) return false
    const conditionOf = ({ settings }: { settings: unknown }): string =>
      canonicalJson(benchmarkNamed(run.benchmark).key.condition(settings))
    const related = remembered(this.#related, [run.model, run.seed, run.generation], () =>
      Map.groupBy(relatedRuns(workspace, run), conditionOf),
    )
    const ids = new Set([...related.values()].flat().map(({ id }) => id))
    return (
      (related.get(conditionOf(run)) ?? []).some(({ id }) => id !== run.id || hasLooseCalls(workspace, id)) ||
      // Another file may have put the same items under another condition.
      this.#settings!.othersOf(run).some(({ id }) => ids.has(id))
    )
  }

  #meanReply(run: Run): number | undefined {
    const workspace = this.#workspace
    if (!workspace || !('endpoint' in run.model)) return undefined
    const { levels } = benchmarkNamed(run.benchmark).settings
    const wayOf = ({ settings }: { settings: unknown }): unknown =>
      methodOf({ benchmark: run.benchmark, factors: levels(settings) })
    const alike = remembered(this.#replies, [run.model, run.sampling], () =>
      replyLengths(workspace, run),
    ).filter((other) => wayOf(other) === wayOf(run))
    if (alike.length === 0) return undefined
    return sumOf(alike, ({ tokens }) => tokens) / sumOf(alike, ({ calls }) => calls)
  }
}
