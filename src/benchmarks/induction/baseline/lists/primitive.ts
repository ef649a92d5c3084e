export type List = readonly number[]

/** Where a primitive's number comes from. `choices.ts` lists the numbers of each kind. */
export type Slot = 'count' | 'size' | 'index' | 'place' | 'divisor' | 'operand' | 'value' | 'constant'

/** One operation on a list, in Python and in TypeScript. */
export interface Primitive {
  /** An expression in the list `$a`, the numbers `$n` and `$m`, and the function's input `x`. */
  python: string
  bits: number
  slots: Slot[]
  /** Where Python raises, the result is undefined or holds NaN. */
  run(a: List, n: number, m: number, x: List): List | undefined
}

/** Up to here, sums and quotients of doubles are as exact as Python's. */
const LARGEST = 1e12
/** The most elements that a repeat or a range may make. */
export const LONGEST = 120

export function primitive(python: string, bits: number, slots: Slot[], run: Primitive['run']): Primitive {
  return { python, bits, slots, run }
}

/** Undefined where Python raises, and where the result is too large to follow. */
export function apply({ run }: Primitive, a: List, n: number, m: number, x: List): List | undefined {
  if (!isExact(n) || !isExact(m)) return undefined
  const result = run(a, n, m, x)
  return result?.every(isExact) ? result : undefined
}

export const isExact = (v: number): boolean => v <= LARGEST && v >= -LARGEST
export const at = (a: List, i: number): number => a.at(i) ?? NaN
export const modulo = (v: number, n: number): number => ((v % n) + n) % n
export const sum = (a: List): number => a.reduce((total, v) => total + v, 0)
export const count = (a: List, v: number): number => a.reduce((total, w) => (w === v ? total + 1 : total), 0)
export const distinct = (a: List): List => a.filter((v, i) => a.indexOf(v) === i)

export function build(length: number, element: (i: number) => number): List | undefined {
  if (length > LONGEST) return undefined
  const result: number[] = []
  for (let i = 0; i < length; i++) result.push(element(i))
  return result
}

/** `flatMap`, which is several times slower. */
export function expand(a: List, part: (v: number, i: number) => List | undefined): List | undefined {
  const result: number[] = []
  for (let i = 0; i < a.length; i++) {
    const elements = part(a[i]!, i)
    if (!elements || result.length > LONGEST) return undefined
    for (const v of elements) result.push(v)
  }
  return result
}

/** A stable insertion sort, which on short lists is several times quicker than `toSorted`. */
export function sortBy(a: List, key: (v: number) => number): List {
  const result = a.slice()
  const keys = a.map(key)
  for (let i = 1; i < a.length; i++) {
    const own = keys[i]!
    let j = i
    for (; j > 0 && keys[j - 1]! > own; j--) {
      keys[j] = keys[j - 1]!
      result[j] = result[j - 1]!
    }
    keys[j] = own
    result[j] = a[i]!
  }
  return result
}

/** A number: a constant, or an expression in the list `$a` or the input `x`. NaN where Python raises. */
export interface Quantity {
  python: string
  bits: number
  run(list: List): number
}

const largest = (a: List): number => a.reduce((best, v) => Math.max(best, v), at(a, 0))
const smallest = (a: List): number => a.reduce((best, v) => Math.min(best, v), at(a, 0))
const product = (a: List): number => a.reduce((total, v) => total * v, 1)
const indexIn = (a: List, v: number): number => (a.length > 0 ? a.indexOf(v) : NaN)

const aggregate = (python: string, bits: number, run: Quantity['run']): Quantity => ({ python, bits, run })

export const LENGTH = aggregate('len($a)', 1, (a) => a.length)
export const MAXIMUM = aggregate('max($a)', 1, largest)
export const MINIMUM = aggregate('min($a)', 1, smallest)
export const TOTAL = aggregate('sum($a)', 1, sum)
export const HALF = aggregate('len($a) // 2', 4, (a) => a.length >> 1)
export const MEAN = aggregate('sum($a) // len($a)', 4, (a) => Math.floor(sum(a) / a.length))

export const AGGREGATES: readonly Quantity[] = [
  LENGTH,
  MAXIMUM,
  MINIMUM,
  TOTAL,
  aggregate('prod($a)', 3, product),
  aggregate('len(set($a))', 4, (a) => distinct(a).length),
  HALF,
  MEAN,
  aggregate('max($a) - min($a)', 4, (a) => largest(a) - smallest(a)),
  aggregate('$a[len($a) // 2]', 4, (a) => at(a, a.length >> 1)),
  aggregate('$a.index(max($a))', 4, (a) => indexIn(a, largest(a))),
  aggregate('$a.index(min($a))', 4, (a) => indexIn(a, smallest(a))),
  aggregate('max($a, key=$a.count)', 4, (a) => sortBy(a, (v) => -count(a, v))[0] ?? NaN),
]
