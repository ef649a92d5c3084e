import { existsSync } from 'node:fs'
import { costOf, inBatches, rounded } from '../../models/prices.ts'
import { leavesRoom, ROOM, tokenLimit } from '../../models/token-limit.ts'
import { withSandbox } from '../../sandbox/pool.ts'
import type { Span, Amounts, ModelEstimate, Estimate } from '../../stats/estimates.ts'
import { sum } from '../../stats/intervals.ts'
import type { Extent, Run } from '../../store/runs.ts'
import type { Study } from '../../store/studies.ts'
import { Workspace } from '../../store/workspace.ts'
import type { Lab } from '../lab/lab.ts'
import { distinctRuns } from '../results/progress.ts'
import { askedIn, repricedRuns } from './model-of-run.ts'
import { planStudy, type Plan } from './plan.ts'
import { inGeneration, locatePlan, settlePlan } from './save-plan.ts'
import { limitsOf, type Limits } from './spec.ts'
import { Workloads, type Workload } from './workload.ts'

/** A workspace that is not there is not made. */
export async function estimatePlan(
  { path, sandbox }: Pick<Lab, 'path' | 'sandbox'>,
  plan: Plan,
): Promise<Estimate> {
  using workspace = existsSync(path) ? new Workspace(path) : undefined
  const notices = [...plan.notices]
  const placed = workspace && locatePlan(workspace, plan, (notice) => notices.push(notice))
  const { notice, continued } = placed ? settlePlan(workspace, plan, placed) : {}
  if (notice) notices.push(notice)
  const runs = placed?.runs ?? plan.runs.map((run) => inGeneration(run, 0))
  const workloads = new Workloads(workspace, sandbox, plan.datasets)
  return { ...(await estimateRuns(workloads, runs, plan.spec, continued)), notices }
}

/** For the app, which changes no stored study's scores. */
export function estimateSpec(path: string, spec: Record<string, unknown>): Promise<Estimate> {
  return withSandbox(async (sandbox) =>
    estimatePlan({ path, sandbox }, { ...(await planStudy(spec, { path, sandbox })), keepsScoring: true }),
  )
}

export async function estimateResume(
  workspace: Workspace,
  study: Study,
  changes: Limits = {},
): Promise<Estimate> {
  const runs = await repricedRuns(workspace, study, changes)
  const callable = runs.filter(({ source }) => source === null)
  const limits = limitsOf(study, changes)
  return withSandbox((sandbox) => estimateRuns(new Workloads(workspace, sandbox), callable, limits, study))
}

async function estimateRuns(
  workloads: Workloads,
  listed: (Run & Extent)[],
  limits: Limits,
  stored: Study | undefined,
): Promise<Estimate> {
  const runs = distinctRuns(listed).map((run) =>
    limits.batch ? { ...run, price: run.price && inBatches(run.price) } : run,
  )
  const models: ModelEstimate[] = []
  for (const [model, own] of Map.groupBy(runs, (run) => run.modelName)) {
    const parts = []
    const asked = askedIn(own[0]!, limits)
    for (const run of own) parts.push(amountsOf(await workloads.of(run, asked), run))
    const { price, model: identity } = own[0]!
    const measured = parts.every((part) => part.isMeasured)
    models.push({ model, baseline: 'baseline' in identity, price, measured, ...total(parts) })
  }
  return {
    ...total(models),
    models,
    atTemperatureZero: await workloads.identicalIn(runs),
    continues: stored ? { study: stored.id, name: stored.name } : null,
    notices: [],
  }
}

export function amountsOf(
  { replyTokens, ...load }: Workload,
  { model, price, sampling }: Pick<Run & Extent, 'model' | 'price' | 'sampling'>,
): Amounts & { isMeasured: boolean } {
  // A baseline has no tokens.
  const limit = 'endpoint' in model ? tokenLimit(model.model, sampling) : 0
  const inputTokens = spanOf((end) => (limit === 0 ? 0 : Math.round(load.inputTokens[end])))
  const outputTokens = spanOf((end) => Math.round(load.calls[end] * Math.min(limit, replyTokens)))
  const costAt = (input: number, output: number): number | null =>
    load.calls[1] === 0 ? 0 : costOf(price, { input, output })
  // A reply that a default limit cuts off is asked for again, with room.
  const limits = limit > 0 && leavesRoom(sampling, limit) ? [limit, ROOM] : [limit]
  const costAtLimit = costAt(inputTokens[1] * limits.length, load.calls[1] * sum(limits))
  const cost = costAtLimit === null ? null : spanOf((end) => costAt(inputTokens[end], outputTokens[end])!)
  return { ...load, runs: 1, inputTokens, outputTokens, cost, costAtLimit }
}

const spanOf = (at: (end: 0 | 1) => number): Span => [at(0), at(1)]

export function total(parts: Amounts[]): Amounts {
  const add = (of: (part: Amounts) => number): number => rounded(sum(parts.map(of)))
  const isPriced = parts.every(({ cost }) => cost !== null)
  return {
    runs: add(({ runs }) => runs),
    trials: add(({ trials }) => trials),
    storedTrials: add(({ storedTrials }) => storedTrials),
    calls: spanOf((end) => add(({ calls }) => calls[end])),
    inputTokens: spanOf((end) => add(({ inputTokens }) => inputTokens[end])),
    outputTokens: spanOf((end) => add(({ outputTokens }) => outputTokens[end])),
    cost: isPriced ? spanOf((end) => add(({ cost }) => cost![end])) : null,
    costAtLimit: isPriced ? add(({ costAtLimit }) => costAtLimit!) : null,
  }
}
