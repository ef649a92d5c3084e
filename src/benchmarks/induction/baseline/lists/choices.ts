import {
  HALF,
  LENGTH,
  MAXIMUM,
  MEAN,
  MINIMUM,
  TOTAL,
  at,
  distinct,
  modulo,
  type List,
  type Slot,
  type Quantity,
} from './primitive.ts'
import type { Pair } from './term.ts'

const MOST_CONSTANTS = 12

const range = (from: number, to: number): number[] =>
  Array.from({ length: to - from + 1 }, (_, i) => from + i)
const sizeBits = (n: number): number => Math.log2(1 + Math.abs(n))

export function constant(n: number, bits = 1 + sizeBits(n)): Quantity {
  return { python: String(n), bits, run: () => n }
}

function element(i: number): Quantity {
  return { python: `x[${i}]`, bits: 2.5 + sizeBits(i), run: (x) => at(x, i) }
}

function summary({ python, bits, run }: Quantity): Quantity {
  return { python: python.replaceAll('$a', 'x'), bits: 2.5 + bits, run }
}

/** The numbers that a program can read off its input. */
export const MEASURES: readonly Quantity[] = [
  ...[0, 1, 2, -1].map(element),
  ...[LENGTH, MAXIMUM, MINIMUM, TOTAL, MEAN].map(summary),
]

/** Those that may say where or how many. */
const POSITIONS: readonly Quantity[] = [
  ...[0, 1, -1].map(element),
  ...[LENGTH, HALF, MINIMUM].map(summary),
  { python: 'x[0] - 1', bits: 5, run: (x) => at(x, 0) - 1 },
  { python: 'x[0] % len(x)', bits: 6, run: (x) => modulo(at(x, 0), x.length) },
]

/** The numbers that may fill each kind of slot. */
export function choices(pairs: readonly Pair[]): Record<Slot, Quantity[]> {
  const longest = Math.min(10, Math.max(...pairs.map(({ input }) => input.length)))
  const constants = (numbers: List): Quantity[] => distinct(numbers).map((n) => constant(n))
  const inserted = recurring(pairs, ({ output }) => output)
  const removed = recurring(pairs, ({ input, output }) => input.filter((v) => !output.includes(v)), 3)
  const offsets = recurring(
    pairs,
    ({ input, output }) =>
      output.flatMap((v, i) => (i < input.length ? [Math.abs(v - input[i]!), v + input[i]!] : [])),
    3,
  )
  return {
    count: [...constants(range(1, 10)), ...POSITIONS],
    size: constants(range(1, Math.min(longest, 5))),
    index: [
      ...constants(range(0, longest)),
      ...range(-4, -1).map((i) => constant(i, 1.5 + sizeBits(i))),
      ...POSITIONS,
    ],
    place: constants(range(-1, Math.min(longest - 1, 5))),
    divisor: constants([2, 3, 4, 5, 10]),
    operand: [...constants([...range(1, 10), 100, ...offsets]), ...MEASURES],
    value: [...constants([0, 1, 5, 10, 50, ...inserted, ...removed]), ...MEASURES],
    constant: constants([0, 1, 2, 3, 10, ...inserted.slice(0, 3)]),
  }
}

/** The numbers that turn up in many of the examples, the commonest first. */
export function recurring(
  pairs: readonly Pair[],
  numbersOf: (pair: Pair) => List,
  most = MOST_CONSTANTS,
): List {
  const counts = new Map<number, number>()
  for (const v of pairs.flatMap((pair) => distinct(numbersOf(pair)))) counts.set(v, (counts.get(v) ?? 0) + 1)
  return [...counts]
    .filter(([, times]) => times >= 0.4 * pairs.length)
    .toSorted(([, a], [, b]) => b - a)
    .slice(0, most)
    .map(([v]) => v)
}
