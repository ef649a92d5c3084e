import { ARRANGEMENTS } from './arrangements.ts'
import { choices } from './choices.ts'
import { ELEMENTWISE } from './elementwise.ts'
import { countBits, occursIn, type Candidate, type Found } from './found.ts'
import { apply, type List, type Primitive, type Quantity, type Slot } from './primitive.ts'
import { followedBy, INPUT, type Pair, type Step } from './term.ts'

export const PRIMITIVES: readonly Primitive[] = [...ARRANGEMENTS, ...ELEMENTWISE]

/** How many compositions of two, three and four steps are tried, when lists are of the usual length. */
const TRIES = [50_000, 16_000, 6000]
const USUAL_LENGTH = 10
/** How many compositions of two or more steps go on to the next depth. */
const BEAM = 60
/** A composition is first run on this many examples, which is one more than 30% of ten. */
const PROBES = 4
const BITS_PER_DIFFERENCE = 1.5

/** A step with its numbers worked out for each example. */
interface ReadyStep extends Step {
  n: number[]
  m: number[]
}

interface Prospect {
  parent: Candidate
  step: ReadyStep
  /** Its bits, plus a guess at those that it still needs. */
  promise: number
}

/** A beam search over chains of steps. The more promising a chain, the more steps are tried after it. */
export function compose(found: Found): void {
  const { pairs } = found
  const steps = stepsFor(pairs)
  const targets = pairs.map(({ output }) => sketch(output))
  const probes = Math.min(PROBES, pairs.length)
  const length = Math.max(...pairs.map(({ input }) => input.length))
  const effort = Math.min(1, USUAL_LENGTH / length) ** 2

  const valueOf = ({ values }: Candidate, step: ReadyStep, e: number): List | undefined =>
    values[e] && apply(step.primitive, values[e], step.n[e]!, step.m[e]!, pairs[e]!.input)
  const evaluate = (parent: Candidate, step: ReadyStep): Candidate => ({
    term: followedBy(parent.term, step),
    values: pairs.map((_, e) => valueOf(parent, step, e)),
  })
  const promiseOf = (bits: number, total: number, examples: number): number =>
    bits + (BITS_PER_DIFFERENCE * total) / examples
  const ranked = (candidates: Candidate[]): Candidate[] =>
    candidates
      .map((candidate) => {
        const total = candidate.values.reduce((sum, value, e) => sum + distance(value, targets[e]!), 0)
        return { candidate, promise: promiseOf(candidate.term.bits, total, pairs.length) }
      })
      .toSorted((a, b) => a.promise - b.promise)
      .map(({ candidate }) => candidate)

  /** Records the extensions that give part of an output, and returns the most promising of all. */
  function extend(parents: Candidate[], tries: number): Candidate[] {
    const kept: Candidate[] = []
    let prospects: Prospect[] = []
    let worst = Infinity
    const shares = parents.map((_, rank) => 1 / (rank + 20))
    let [triesLeft, sharesLeft] = [tries, shares.reduce((total, share) => total + share, 0)]
    parents.forEach((parent, rank) => {
      const allowed = Math.min(steps.length, Math.ceil((triesLeft * shares[rank]!) / sharesLeft))
      triesLeft -= allowed
      sharesLeft -= shares[rank]!
      for (let s = 0; s < allowed; s++) {
        const step = steps[s]!
        const bits = parent.term.bits + step.bits
        if (bits >= found.bound) break
        let [total, hits] = [0, 0]
        for (let e = 0; e < probes; e++) {
          const value = valueOf(parent, step, e)
          const { output } = pairs[e]!
          total += distance(value, targets[e]!)
          if (value && (value.length > 0 || output.length === 0) && occursIn(output, value)) hits++
        }
        const promise = promiseOf(bits, total, probes)
        if (hits > 0) {
          const candidate = evaluate(parent, step)
          if (found.add(candidate) && promise < worst) kept.push(candidate)
        } else if (promise < worst && prospects.push({ parent, step, promise }) >= 8 * BEAM) {
          prospects = prospects.toSorted((a, b) => a.promise - b.promise).slice(0, 4 * BEAM)
          worst = prospects.at(-1)!.promise
        }
      }
    })
    const others = prospects
      .map(({ parent, step }) => evaluate(parent, step))
      .filter((each) => found.add(each))
    return ranked([...kept, ...others]).slice(0, BEAM)
  }

  const input = { term: INPUT, values: pairs.map((pair) => pair.input) }
  found.add(input)
  let layer = ranked(steps.map((step) => evaluate(input, step)).filter((each) => found.add(each)))
  for (const tries of TRIES) layer = extend(layer, tries * effort)
}

/** Every primitive with every choice of numbers, the simplest first. */
function stepsFor(pairs: readonly Pair[]): ReadyStep[] {
  const numbersFor = choices(pairs)
  const valuesOf = (number?: Quantity): number[] => pairs.map(({ input }) => number?.run(input) ?? 0)
  const fillings = (slots: Slot[]): Quantity[][] =>
    slots.reduce<Quantity[][]>(
      (all, slot) => all.flatMap((some) => numbersFor[slot].map((next) => [...some, next])),
      [[]],
    )
  return PRIMITIVES.flatMap((primitive) =>
    fillings(primitive.slots).map((numbers) => {
      const bits = numbers.reduce((total, number) => total + number.bits, primitive.bits)
      return { primitive, numbers, bits, n: valuesOf(numbers[0]), m: valuesOf(numbers[1]) }
    }),
  ).toSorted((a, b) => a.bits - b.bits)
}

/** A list's elements and its pairs of neighbours, each as a set of 32 buckets. */
interface Sketch {
  length: number
  elements: number
  neighbours: number
}

function sketch(list: List): Sketch {
  let [elements, neighbours, previous] = [0, 0, -1]
  for (const v of list) {
    elements |= 1 << (Math.imul(v, 0x9e3779b1) >>> 27)
    neighbours |= 1 << (Math.imul(v + previous * 131, 0x85ebca6b) >>> 27)
    previous = v
  }
  return { length: list.length, elements, neighbours }
}

/** Roughly how many edits lie between a value and the output. A lost element is the hardest to make good. */
function distance(value: List | undefined, target: Sketch): number {
  if (!value) return 4 * target.length + 8
  const { length, elements, neighbours } = sketch(value)
  return (
    1.5 * countBits(target.elements & ~elements) +
    countBits(target.neighbours & ~neighbours) +
    Math.abs(length - target.length)
  )
}
