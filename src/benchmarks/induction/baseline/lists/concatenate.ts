import { BITS_PER_MISS } from '../program.ts'
import { recurring } from './choices.ts'
import { startsAt, maskOf, type Candidate, type Found } from './found.ts'
import { distinct, type List } from './primitive.ts'
import { literal, type Pair, type Term } from './term.ts'

const MOST_PIECES = 250
const MOST_PARTS = 12
const BEAM = 16
const BITS_PER_JOIN = 1
const BITS_PER_ELEMENT_LEFT = 1.5

/** The first parts of a concatenation. */
interface Opening {
  parts: Term[]
  bits: number
  /** How much of each output they give; -1 once they have gone wrong. */
  reached: number[]
  promise: number
}

/** The constants that the outputs suggest: common elements, and what two outputs start or end with. */
export function literals(pairs: readonly Pair[]): Term[] {
  const sharedBy = (a: List, b: List): List[] => [
    commonStart(a, b),
    commonStart(a.toReversed(), b.toReversed()).toReversed(),
  ]
  const shared = pairs.flatMap((a, i) => pairs.slice(0, i).flatMap((b) => sharedBy(a.output, b.output)))
  const elements = distinct([0, 1, ...recurring(pairs, ({ output }) => output)])
  return [[], ...elements.map((v) => [v]), ...shared].map(literal)
}

function commonStart(a: List, b: List): List {
  const end = a.findIndex((v, i) => v !== b[i])
  return end < 0 ? a : a.slice(0, end)
}

/** A beam search that spells the outputs from left to right with the pieces that have been found. */
export function concatenate(found: Found): void {
  const { pairs } = found
  const pieces = found.pieces.toSorted((a, b) => a.term.bits - b.term.bits).slice(0, MOST_PIECES)
  let beam: Opening[] = [{ parts: [], bits: -BITS_PER_JOIN, reached: pairs.map(() => 0), promise: 0 }]
  const cheapest = new Map([[beam[0]!.reached.join(), -Infinity]])
  for (let size = 1; size <= MOST_PARTS; size++) {
    const longer: Opening[] = []
    for (const opening of beam) {
      for (const piece of pieces) {
        if (opening.bits + piece.term.bits >= found.bound) break
        const next = append(opening, piece, pairs)
        if (!next || (cheapest.get(next.reached.join()) ?? Infinity) <= next.bits) continue
        cheapest.set(next.reached.join(), next.bits)
        longer.push(next)
        const fitted = maskOf(pairs.map(({ output }, e) => next.reached[e] === output.length))
        found.addFit(fitted, concatenation(next.parts, next.bits))
      }
    }
    beam = longer.toSorted((a, b) => a.promise - b.promise).slice(0, BEAM)
  }
}

/** Undefined when more than half of the examples go wrong. */
function append(opening: Opening, { term, values }: Candidate, pairs: readonly Pair[]): Opening | undefined {
  const bits = opening.bits + BITS_PER_JOIN + term.bits
  const reached: number[] = []
  let [misses, left] = [0, 0]
  for (let e = 0; e < pairs.length; e++) {
    const start = opening.reached[e]!
    const value = values[e]
    const { output } = pairs[e]!
    const end = start >= 0 && value && startsAt(output, value, start) ? start + value.length : -1
    if (end < 0 && 2 * ++misses > pairs.length) return undefined
    reached.push(end)
    left += output.length - Math.max(end, 0)
  }
  const promise = bits + misses * BITS_PER_MISS + left * BITS_PER_ELEMENT_LEFT
  return { parts: [...opening.parts, term], bits, reached, promise }
}

export function concatenation(parts: Term[], bits: number): Term {
  return {
    bits,
    run(x) {
      const values = parts.map((part) => part.run(x))
      return values.every((value) => value !== undefined) ? values.flat() : undefined
    },
    write: (body) => parts.map((part) => part.write(body)).join(' + '),
  }
}
