import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Asked } from '../../models/flaws.ts'
import type { Message } from '../../models/types.ts'
import type { Sandbox } from '../../sandbox/types.ts'
import { findParked } from '../../store/batches.ts'
import { findExecution } from '../../store/journal.ts'
import type { Run } from '../../store/runs.ts'
import type { Workspace } from '../../store/workspace.ts'
import type { SolveContext } from '../contract/benchmark.ts'
import { benchmarkNamed } from '../contract/registry.ts'
import { poseTrial } from './trial.ts'
import { storedTries, tryThatCounts } from './tries.ts'
import { executionKey, keyOfCall } from './trial-journal.ts'

export interface DryRun {
  drawn: unknown
  /** Calls that the journal answered. */
  stored: number
  /** Those of the next calls that are parked for a batch, and so may be paid for. */
  batched: number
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
  const played: Omit<DryRun, 'isComplete'> = { drawn, stored: 0, batched: 0, next: [] }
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
      if (reply) played.stored++
      else played.next.push(messages)
      if (!reply && workspace && findParked(workspace, key)) played.batched++
      return reply ?? never()
    },
    execute: async (code, inputs) =>
      (workspace && findExecution(workspace, executionKey(scope, code, inputs))) ?? never(),
  }
  const solved = benchmark.solve(puzzle, run.settings, context).then(() => true)
  // A solver waits for nothing but its context, so by the turn after its last job it has ended or is stuck.
  let isComplete = await Promise.race([solved, nextTurn(false)])
  while (!isComplete && jobs.length > 0)
    isComplete = await Promise.race([solved, Promise.allSettled(jobs.splice(0)).then(() => nextTurn(false))])
  return { ...played, isComplete }
}
