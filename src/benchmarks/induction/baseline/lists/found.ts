import type { List } from './primitive.ts'
import type { Pair, Term } from './term.ts'

/** A term with what it gives for each example. */
export interface Candidate {
  term: Term
  values: (List | undefined)[]
}

export function startsAt(whole: List, part: List, start: number): boolean {
  if (start + part.length > whole.length) return false
  for (let i = 0; i < part.length; i++) if (whole[start + i] !== part[i]) return false
  return true
}

export function occursIn(whole: List, part: List): boolean {
  for (let start = 0; start + part.length <= whole.length; start++) {
    if (startsAt(whole, part, start)) return true
  }
  return false
}

export const maskOf = (members: (boolean | undefined)[]): number =>
  members.reduce((mask, isMember, e) => (isMember ? mask | (1 << e) : mask), 0)

export function countBits(mask: number): number {
  const twos = mask - ((mask >>> 1) & 0x55555555)
  const fours = (twos & 0x33333333) + ((twos >>> 2) & 0x33333333)
  return Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24
}

/** What a search has turned up. A set of examples is a bit mask. */
export class Found {
  readonly pairs: readonly Pair[]
  readonly everyExample: number
  /** The simplest term for each set of examples that some term fits. */
  readonly fits = new Map<number, Term>()
  /** The terms that give a stretch of the output in at least half of the examples. */
  readonly pieces: Candidate[] = []
  /** Where it is kept: every term met that fits most examples, even if a simpler one behaves alike. */
  readonly rivals: Term[] | undefined
  readonly #behaviours = new Map<number, number>()

  constructor(pairs: readonly Pair[], rivals?: Term[]) {
    this.rivals = rivals
    this.pairs = pairs
    this.everyExample = 2 ** pairs.length - 1
  }

  /** A term of this many bits cannot win, as a simpler one fits every example. */
  get bound(): number {
    return this.fits.get(this.everyExample)?.bits ?? Infinity
  }

  /** False when a term that is as simple behaves alike on the examples. */
  add(candidate: Candidate): boolean {
    const { term, values } = candidate
    if (this.rivals) {
      const right = this.pairs.filter(
        ({ output }, e) => values[e]?.length === output.length && startsAt(output, values[e], 0),
      )
      if (2 * right.length > this.pairs.length) this.rivals.push(term)
    }
    const behaviour = hash(values)
    if ((this.#behaviours.get(behaviour) ?? Infinity) <= term.bits) return false
    this.#behaviours.set(behaviour, term.bits)

    let [fitted, inside, isEmpty] = [0, 0, true]
    this.pairs.forEach(({ output }, e) => {
      const value = values[e]
      if (!value || !occursIn(output, value)) return
      inside++
      isEmpty &&= value.length === 0
      if (value.length === output.length) fitted |= 1 << e
    })
    if (!isEmpty && 2 * inside >= this.pairs.length) this.pieces.push(candidate)
    this.addFit(fitted, term)
    return true
  }

  addFit(fitted: number, term: Term): void {
    if (fitted !== 0 && term.bits < (this.fits.get(fitted)?.bits ?? Infinity)) this.fits.set(fitted, term)
  }
}

/** 52 bits, so that two behaviours of one search all but never collide. */
function hash(values: Candidate['values']): number {
  let [low, high] = [0, 0]
  const mix = (v: number): void => {
    low = Math.imul(low ^ v, 0x9e3779b1) ^ (low >>> 15)
    high = Math.imul(high + v + 1, 0x85ebca6b) ^ (high >>> 13)
  }
  for (const value of values) {
    mix(value ? value.length + 1 : -1)
    if (value) for (const v of value) mix(v)
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0)
}
