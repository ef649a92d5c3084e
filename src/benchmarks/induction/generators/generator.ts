import { Random } from '../../../base/random.ts'
import type { Sandbox } from '../../../sandbox/types.ts'
import type { DatasetRow } from '../datasets/read.ts'

export type GeneratedRow = DatasetRow & { description?: string }

export const MOST_ROWS = 100_000

export interface Draw {
  seed: number
  /** Of rows, for each combination of the options' values. */
  size?: number
  examples?: number
  option?: Map<string, string[]>
}

export interface Generator {
  /** Where each row is a rule of its own, how many rules there are. It then draws them all, unless told. */
  mostRows?: number
  /** The fewest and the most that a row can have, where not 10 and 100. */
  examples?: [number, number]
  hasOptions?: boolean
  generate(options: Draw & { size: number; counts: Counts; sandbox: Sandbox }): Promise<GeneratedRow[]>
}

/** How many examples of each kind a row holds. */
export type Counts = Record<'normal' | 'ood' | 'noise' | 'test', number>

export const countsFor = (normal = 10): Counts => ({
  normal,
  ood: Math.ceil(normal / 2),
  noise: Math.ceil(normal / 2),
  test: 10,
})

/** The normal examples that stay in a prompt of ten when half of it is noise. They determine the tests. */
export const ALWAYS_SHOWN = 5

/** Each row has a stream of its own, so a larger dataset starts with the rows of a smaller one. */
export function drawRows(
  name: string,
  { seed, size }: { seed: number; size: number },
  drawRow: (random: Random) => GeneratedRow,
): GeneratedRow[] {
  return Array.from({ length: size }, (_, index) => ({
    index,
    ...drawRow(new Random('dataset', name, seed, index)),
  }))
}

/** Draws until `count` draws have been kept. A draw turns itself down by giving undefined. */
export function collect<T>(count: number, draw: () => T | undefined): T[] {
  const kept: T[] = []
  while (kept.length < count) {
    const drawn = draw()
    if (drawn !== undefined) kept.push(drawn)
  }
  return kept
}
