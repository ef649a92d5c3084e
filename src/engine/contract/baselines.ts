import { BASELINE_LABEL } from '../../models/baselines.ts'
import type { BaselineSearch, Message } from '../../models/types.ts'
import { threadTasks, type Threads } from '../lab/threads.ts'
import { benchmarkNamed, benchmarks } from './registry.ts'

/** A baseline's reply, from the prompt alone. A test call belongs to no study, and goes to the first benchmark. */
export function answerAsBaseline(name: string, messages: Message[], benchmark?: string): string {
  const asked = benchmark === undefined ? benchmarks()[0]! : benchmarkNamed(benchmark)
  return asked.baselines?.(messages, name) ?? BASELINE_LABEL
}

threadTasks({ answerAsBaseline })

export const searchIn =
  (threads: Threads, benchmark?: string): BaselineSearch =>
  (name, messages) =>
    threads.run(answerAsBaseline, name, messages, benchmark)
