import { ALPHABET, type LetterPairs } from '../task.ts'
import type { Program, ShownExample } from './program.ts'

const LETTERS = ALPHABET.split('')
const SIZE = LETTERS.length
/** The multipliers that send no two letters to one. 1 makes a shift, and -1 a reflection. */
const MULTIPLIERS = Array.from({ length: SIZE }, (_, m) => m).filter((m) => m % 2 !== 0 && m % 13 !== 0)
const VOTING_ROUNDS = 3

/** From lower-case letters to lower-case letters. */
type Table = Map<string, string>
/** What one example says that its letters become. */
type Ballot = LetterPairs

let affineMaps: Program[] | undefined

/** Letter-for-letter ciphers that keep case: every affine map of the alphabet, then tables learned by vote. */
export function* substitutions(examples: readonly ShownExample[]): Iterable<Program> {
  const ballots = examples.map(ballotOf).filter((ballot) => ballot.length > 0)
  if (ballots.length === 0) return
  yield* (affineMaps ??= MULTIPLIERS.flatMap((multiplier) =>
    LETTERS.map((_, offset) => affine(multiplier, offset)),
  ))
  const pairs = pairsBySupport(ballots)
  yield lookUp(oneToOne(pairs), (taken) => SIZE - taken)
  yield lookUp(new Map(pairs.toReversed()), () => SIZE)
}

function affine(multiplier: number, offset: number): Program {
  const table = new Map(LETTERS.map((letter, i) => [letter, LETTERS[(multiplier * i + offset) % SIZE]!]))
  const program = (summary: string, formula: string, multiplierBits: number): Program => ({
    summary,
    bits: multiplierBits + Math.log2(SIZE),
    run: (input) => translate(table, input),
    code: () => python(ALPHABET, `''.join(plain[(${formula}) % ${SIZE}] for i in range(${SIZE}))`),
  })
  if (multiplier === 1) return program(`a shift of the alphabet by ${offset}`, `i + ${offset}`, 1)
  if (multiplier === SIZE - 1)
    return program(`a reflection of the alphabet that turns a into ${LETTERS[offset]}`, `${offset} - i`, 2)
  const bits = 2 + Math.log2(MULTIPLIERS.length)
  return program('an affine map of the alphabet', `${multiplier} * i + ${offset}`, bits)
}

/** A table pays for each entry, by the number of letters that the entry was chosen from. */
function lookUp(table: Table, choices: (taken: number) => number): Program {
  const known = LETTERS.filter((letter) => table.has(letter))
  return {
    summary: `a substitution table for ${known.length} letters`,
    bits: known.reduce((bits, _, taken) => bits + Math.log2(choices(taken)), SIZE),
    run: (input) => translate(table, input),
    code: () => python(known.join(''), `'${translate(table, known.join(''))}'`),
  }
}

function translate(table: Table, text: string): string {
  return text.replace(
    /[A-Za-z]/g,
    (letter) => table.get(letter) ?? table.get(letter.toLowerCase())?.toUpperCase() ?? letter,
  )
}

function python(plain: string, cipher: string): string {
  return [
    'def fn(x):',
    `    plain = '${plain}'`,
    `    cipher = ${cipher}`,
    '    return x.translate(str.maketrans(plain + plain.upper(), cipher + cipher.upper()))',
  ].join('\n')
}

function ballotOf({ input, output }: ShownExample): Ballot {
  if (input.length !== output.length) return []
  return [...input.matchAll(/[A-Za-z]/g)]
    .filter(({ index }) => /[A-Za-z]/.test(output[index]!))
    .map(({ 0: from, index }) => [from.toLowerCase(), output[index]!.toLowerCase()])
}

/**
 * Every pair of letters that got a vote, the best supported first. An example that the others contradict
 * loses weight, so that it also loses the ties on rare letters.
 */
function pairsBySupport(ballots: Ballot[]): Ballot {
  let votes = tally(ballots, () => 1)
  for (let round = 0; round < VOTING_ROUNDS; round++) {
    const earlier = votes
    votes = tally(ballots, (ballot) => {
      const doubt = ballot.reduce(
        (sum, [from, to]) => sum + 1 - earlier.get(from + to)! / earlier.get(from)!,
        0,
      )
      return 1 / (1 + doubt) ** 2
    })
  }
  return [...votes]
    .filter(([key]) => key.length === 2)
    .toSorted(([, a], [, b]) => b - a)
    .map(([key]) => [key[0]!, key[1]!])
}

/** The votes for each pair under its two letters, and all the votes on a letter under that letter. */
function tally(ballots: Ballot[], weigh: (ballot: Ballot) => number): Map<string, number> {
  const votes = new Map<string, number>()
  for (const ballot of ballots) {
    const weight = weigh(ballot)
    for (const key of ballot.flatMap(([from, to]) => [from, from + to])) {
      votes.set(key, (votes.get(key) ?? 0) + weight)
    }
  }
  return votes
}

function oneToOne(pairs: Ballot): Table {
  const table: Table = new Map()
  const unused = new Set(LETTERS)
  for (const [from, to] of pairs) {
    if (!table.has(from) && unused.delete(to)) table.set(from, to)
  }
  // With one letter left on each side, the last entry follows from the others.
  const left = LETTERS.find((letter) => !table.has(letter))
  if (unused.size === 1) table.set(left!, [...unused][0]!)
  return table
}
