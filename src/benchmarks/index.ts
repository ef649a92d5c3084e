import type { AnyTRPCRouter } from '@trpc/server'
import type { Command } from 'commander'
import type { Benchmark } from '../engine/contract/benchmark.ts'
import { register } from '../engine/contract/registry.ts'
import type { ScreenPlace } from '../workbench/bridge.ts'
import induction from './induction/index.ts'
import questions from './questions/index.ts'
import wilt from './wilt/index.ts'

/** What a benchmark may add to the command line and the app, beyond what every benchmark gets. */
interface Extension {
  /** `own` is the command that runs its studies. */
  commands?(program: Command, own: Command): void
  routes?: AnyTRPCRouter
  screens?: Record<string, ScreenPlace>
}

/** The first is the default. The window finds a benchmark's own screens in `ui/index.ts` of its folder. */
export const BENCHMARKS: (Benchmark & Extension)[] = [induction, wilt, questions]

register(BENCHMARKS)
