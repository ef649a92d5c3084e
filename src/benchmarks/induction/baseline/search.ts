import { sumOf } from '../../../base/lists.ts'
import { bases } from './bases.ts'
import { lists } from './lists/index.ts'
import { BITS_PER_MISS, type ShownExample, type Program, type Proposer, type StatedTypes } from './program.ts'
import { substitutions } from './substitutions.ts'

/** A new proposer changes answers, so it also raises `VERSION` in `models/baselines.ts`. */
const PROPOSERS: readonly Proposer[] = [bases, substitutions, lists]

const BITS_PER_CHARACTER = 5

export const proposals = (
  examples: readonly ShownExample[],
  types: StatedTypes,
  withRivals = false,
): Program[] => PROPOSERS.flatMap((propose) => [...propose(examples, types, withRivals)])

interface Fit {
  program: Program
  /** How many examples it reproduces exactly. */
  fitted: number
}

/**
 * The program with the shortest description: its own bits, plus those of the examples that it misses. Counting
 * fitted examples alone would let a large table beat the true rule by absorbing a noisy example.
 */
export function search(
  examples: readonly ShownExample[],
  { strict, types }: { strict: boolean; types: StatedTypes },
): Fit | undefined {
  let best: Fit | undefined
  let fewestBits = Infinity
  for (const program of proposals(examples, types)) {
    let misses = 0
    const isBeaten = (): boolean =>
      (strict && misses > 0) || program.bits + misses * BITS_PER_MISS >= fewestBits
    const fitted: ShownExample[] = []
    for (const example of examples) {
      if (isBeaten()) break
      if (program.run(example.input) === example.output) fitted.push(example)
      else misses++
    }
    if (!isBeaten() && (misses === 0 || isShorterThan(program, fitted))) {
      best = { program, fitted: fitted.length }
      fewestBits = program.bits + misses * BITS_PER_MISS
    }
  }
  return best
}

/** A program that is longer than the outputs it reproduces has found no rule in them. */
function isShorterThan(program: Program, fitted: ShownExample[]): boolean {
  return program.bits < sumOf(fitted, ({ output }) => output.length * BITS_PER_CHARACTER)
}

/** How many examples the online learner can look back on, the present one included. */
const MEMORY = 3

/**
 * Win-stay, lose-shift. It keeps its program until an example contradicts it, and then takes the simplest that
 * fits the last few, or as many of them as any program does.
 */
export function learnInOrder(examples: readonly ShownExample[], types: StatedTypes): Fit | undefined {
  const fits = (program: Program | undefined, { input, output }: ShownExample): boolean =>
    program?.run(input) === output
  let program: Program | undefined
  for (const [i, example] of examples.entries()) {
    if (fits(program, example)) continue
    program = undefined
    for (let first = Math.max(0, i + 1 - MEMORY); first <= i && !program; first++)
      program = simplestFor(examples.slice(first, i + 1), types)
  }
  return program && { program, fitted: examples.filter((example) => fits(program, example)).length }
}

/** An item's runs mostly differ in a few examples, so they ask for the same searches. */
const searched = new Map<string, Program | undefined>()
const MOST_SEARCHED = 2000

function simplestFor(recent: ShownExample[], types: StatedTypes): Program | undefined {
  const key = JSON.stringify([recent, types])
  if (searched.size > MOST_SEARCHED) searched.clear()
  if (!searched.has(key)) searched.set(key, search(recent, { strict: true, types })?.program)
  return searched.get(key)
}
