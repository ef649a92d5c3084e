import { BITS_PER_MISS } from '../program.ts'
import { constant, MEASURES, recurring } from './choices.ts'
import { countBits, maskOf, type Found } from './found.ts'
import { distinct, isExact, type List, type Quantity } from './primitive.ts'
import type { Pair, Term } from './term.ts'

const BITS_PER_BRANCH = 8
/** A branch for one example would only memorise it. */
const FEWEST_EXAMPLES = 2

interface Test {
  python: string
  bits: number
  /** Undefined where Python raises. */
  holds(x: List): boolean | undefined
}

/** Splits the examples by each test, and takes the best term that has been found for each side. */
export function branch(found: Found): void {
  const { pairs, everyExample } = found
  const fits = [...found.fits].filter(([fitted]) => countBits(fitted) >= FEWEST_EXAMPLES)
  const bestFor = (side: number): [fitted: number, term: Term] | undefined => {
    let [best, fewestBits]: [[number, Term] | undefined, number] = [undefined, Infinity]
    for (const [fitted, term] of fits) {
      const bits = term.bits + countBits(side & ~fitted) * BITS_PER_MISS
      if (bits < fewestBits && countBits(side & fitted) >= FEWEST_EXAMPLES)
        [best, fewestBits] = [[side & fitted, term], bits]
    }
    return best
  }
  for (const test of conditions(pairs)) {
    const verdicts = pairs.map(({ input }) => test.holds(input))
    if (verdicts.includes(undefined)) continue
    const side = maskOf(verdicts)
    const [yes, no] = [bestFor(side), bestFor(everyExample & ~side)]
    if (yes && no) found.addFit(yes[0] | no[0], conditional(test, yes[1], no[1]))
  }
}

export function conditions(pairs: readonly Pair[]): Test[] {
  const two = constant(2, 0)
  return [
    { python: 'x == sorted(x)', bits: 6, holds: (x) => x.every((v, i) => i === 0 || x[i - 1]! <= v) },
    { python: 'len(set(x)) < len(x)', bits: 6, holds: (x) => distinct(x).length < x.length },
    ...distinct([0, ...recurring(pairs, ({ input }) => input)]).map((v) => ({
      python: `${v} in x`,
      bits: 4 + constant(v).bits,
      holds: (x: List) => x.includes(v),
    })),
    ...MEASURES.flatMap((a) => [
      comparison(`${a.python} % 2 == 0`, a, two, (u, v) => u % v === 0),
      ...[...MEASURES.filter((b) => b !== a), ...thresholds(pairs, a)].flatMap((b) => [
        comparison(`${a.python} > ${b.python}`, a, b, (u, v) => u > v),
        comparison(`${a.python} == ${b.python}`, a, b, (u, v) => u === v),
      ]),
    ]),
  ]
}

function thresholds(pairs: readonly Pair[], measure: Quantity): Quantity[] {
  const seen = pairs.map(({ input }) => measure.run(input)).filter(isExact)
  return [...[0, 5, 10, 50].map((v) => constant(v, 3)), ...distinct(seen).map((v) => constant(v))]
}

function comparison(
  python: string,
  a: Quantity,
  b: Quantity,
  compare: (u: number, v: number) => boolean,
): Test {
  return {
    python,
    bits: a.bits + b.bits,
    holds(x) {
      const [u, v] = [a.run(x), b.run(x)]
      return isExact(u) && isExact(v) ? compare(u, v) : undefined
    },
  }
}

export function conditional(test: Test, yes: Term, no: Term): Term {
  return {
    bits: BITS_PER_BRANCH + test.bits + yes.bits + no.bits,
    run(x) {
      const holds = test.holds(x)
      return holds === undefined ? undefined : (holds ? yes : no).run(x)
    },
    write(body) {
      body.block(`if ${test.python}:`, () => body.add(`result = ${yes.write(body)}`))
      body.block('else:', () => body.add(`result = ${no.write(body)}`))
      return 'result'
    },
  }
}
