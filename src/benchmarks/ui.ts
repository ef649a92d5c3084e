import type { BenchmarkUi } from '../ui/benchmarks.ts'

/** The window's side of each benchmark that has one. Only those that index.ts lists are used. */
export const BENCHMARK_UIS = Object.values(
  import.meta.glob<BenchmarkUi>('./*/ui/index.ts', { eager: true, import: 'default' }),
)
