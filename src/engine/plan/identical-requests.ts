import { hashOf } from '../../base/hash.ts'
import type { Sandbox } from '../../sandbox/types.ts'
import type { IdenticalRequests } from '../../stats/estimates.ts'
import type { Extent, Run } from '../../store/runs.ts'
import { isInShare } from '../../store/shards.ts'
import { benchmarkNamed } from '../contract/registry.ts'
import { dryRun } from '../trial/dry-run.ts'
import { narrowed } from '../trial/item-settings.ts'

/** So that an estimate takes seconds. A job in the sandbox takes as long as many trials without one. */
const MOST_TRIALS = 10_000
const TRIALS_IN_A_JOB = 25

/** Compares, item by item, the requests that trials at temperature 0 open with. Later ones depend on replies. */
export async function identicalRequests(
  runs: (Run & Extent)[],
  itemAt: (dataset: string, ordinal: number) => unknown,
  sandbox: Pick<Sandbox, 'run'>,
): Promise<IdenticalRequests> {
  let left = MOST_TRIALS
  const counting: typeof sandbox = {
    run(job) {
      left -= TRIALS_IN_A_JOB
      return sandbox.run(job)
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
      const item = itemAt(whole.dataset, ordinal)
      const run = narrowed(whole, item)
      const benchmark = benchmarkNamed(run.benchmark)
      const asked = hashOf([run.model, run.sampling, benchmark.key.stimulus(item)])
      for (let repeat = 0; repeat < run.repeats; repeat++) {
        if (left-- <= 0) return found(true)
        const { next } = await dryRun(run, item, repeat, counting)
        for (const [i, messages] of next.entries()) {
          const request = hashOf([asked, messages])
          requests.add(request)
          // Runs that differ in nothing that this call sees share it, and pay once.
          calls.add(
            hashOf([request, i, benchmark.key.condition(run.settings), run.seed, run.generation, repeat]),
          )
        }
      }
    }
  }
  return found(false)
}
