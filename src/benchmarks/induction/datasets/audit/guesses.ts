import { str, type Example } from '../../../../python/value.ts'
import { BASES, sumIn, isCipher } from '../../task.ts'
import { cleanExamples, flawIn, type AuditedRow, type Guess, type Flaw } from './flaw.ts'

/** The base in which most of a row's clean examples hold, and whether its normal ones leave another open. */
export function auditSums(row: AuditedRow): Guess | undefined {
  const clean = cleanExamples(row)
  const scores = BASES.map(
    (base) => clean.filter(({ input, output }) => sumIn(input, base) === str(output).toLowerCase()).length,
  )
  const best = Math.max(...scores)
  if (best * 2 <= clean.length) return undefined
  const base = BASES[scores.indexOf(best)]!

  const agrees = (other: number, examples: Example[]): boolean =>
    examples.every(({ input }) => sumIn(input, other) === sumIn(input, base))
  const rival = BASES.find((other) => agrees(other, row.train.normal) && !agrees(other, row.test))
  const isUpperCase = clean.some(({ output }) => /[A-Z]/.test(str(output)))
  return {
    name: `addition in base ${base}`,
    isConvincing: !changesAboveABound(clean, base),
    rule: (input) => (isUpperCase ? sumIn(input, base)?.toUpperCase() : sumIn(input, base)),
    findings: rival
      ? [
          flawIn(
            row,
            'undetermined',
            `The normal examples fit base ${rival} as well as base ${base}, and the tests tell them apart.`,
          ),
        ]
      : [],
  }
}

/** Whether the largest sums differ, as under a modulus or a cap. Mistakes would fall anywhere. */
function changesAboveABound(examples: Example[], base: number): boolean {
  const { plain = [], other = [] } = Object.groupBy(
    examples.map(({ input, output }) => ({
      sum: Number.parseInt(sumIn(input, base) ?? '', base),
      given: Number.parseInt(str(output), base),
    })),
    ({ sum, given }) => (sum === given ? 'plain' : 'other'),
  )
  const bound = plain.reduce((most, { sum }) => Math.max(most, sum), 0)
  const above = other.filter(({ sum }) => sum > bound)
  // A lone mistake may fall on the largest sum by chance, so it must also be short by what could be a modulus.
  return above.length > 1 || above.some(({ sum, given }) => sum - given > bound)
}

const LETTERS = 'abcdefghijklmnopqrstuvwxyz'.split('')
/** A key is the row's if it gives this share of the clean letters, which leaves room for a few mistakes. */
const CONVINCING = 0.85
/** By chance, the best of all formulas gives about a fifth of the letters of five random words. */
const TELLTALE = { share: 1 / 3, letters: 10 }

/** From lower-case letters to lower-case letters. */
type Key = Map<string, string>
type Pairs = [from: string, to: string][]

interface Formula {
  name: string
  key: Key
}

/** Every affine map of the alphabet. A few letters fix one of these, and with it the letters never shown. */
const FORMULAS = [1, 25, 3, 5, 7, 9, 11, 15, 17, 19, 21, 23].flatMap((factor) =>
  LETTERS.map((_, shift): Formula => ({
    name: factor === 1 ? `a shift of ${shift}` : `the map ${factor}i + ${shift}`,
    key: new Map(LETTERS.map((letter, i) => [letter, LETTERS[(factor * i + shift) % LETTERS.length]!])),
  })),
)

/** Audits rows as letter-for-letter ciphers. It has nothing to say of a row that is none. */
export function cipherAuditor(rows: AuditedRow[]): (row: AuditedRow) => Guess | undefined {
  const shared = byVote(pairsOf(rows.flatMap(cleanExamples)))

  return (row) => {
    const clean = cleanExamples(row)
    if (!isCipher(clean)) return undefined
    const pairs = pairsOf(clean)
    const letters = clean.reduce((total, { input }) => total + lettersOf(str(input)).length, 0)
    const convinces = (key: Key): boolean => agreement(key, pairs) > CONVINCING * letters
    const nearest = nearestFormula(pairs)
    const voted = byVote(pairs)
    const formula = convinces(nearest.key) ? nearest : undefined
    // Where the rows have one key, the others supply the letters that this one lacks.
    const key = formula?.key ?? [shared, voted].find(convinces)
    if (!key) return undefined
    // A key can give nearly all letters and still few words, as where each word's first letter is kept.
    const following = clean.filter(({ input, output }) => encipher(str(input), key) === output)
    return {
      name: formula?.name ?? 'a table of letters',
      isConvincing: following.length * 2 > clean.length,
      rule: (input) => encipher(str(input), key),
      findings: [...otherKey(row, key, formula?.name), ...unshownLetters(row, formula)],
    }
  }
}

function otherKey(row: AuditedRow, key: Key, name = 'another key'): Flaw[] {
  const pairs = pairsOf(row.train.noise)
  const other = nearestFormula(pairs)
  const [own, others] = [agreement(key, pairs), agreement(other.key, pairs)]
  if (others <= own || others < Math.max(TELLTALE.letters, TELLTALE.share * pairs.length)) return []
  const message = `The noise follows ${other.name} (${others} of ${pairs.length} letters), but the clean examples follow ${name} (${own}).`
  return [flawIn(row, 'other-key', message)]
}

function unshownLetters(row: AuditedRow, formula?: Formula): Flaw[] {
  const { train, test } = row
  const shown = new Set(pairsOf(train.normal).map(([from]) => from))
  const rivals =
    formula &&
    FORMULAS.filter(({ key }) => [...shown].every((from) => key.get(from) === formula.key.get(from)))
  const isOpen = (letter: string): boolean =>
    rivals ? rivals.some(({ key }) => key.get(letter) !== formula.key.get(letter)) : !shown.has(letter)
  const tested = new Set(test.flatMap(({ input }) => lettersOf(str(input))))
  const open = LETTERS.filter((letter) => tested.has(letter) && isOpen(letter))
  if (open.length === 0) return []
  return [
    flawIn(row, 'undetermined', `The tests use letters that no normal example shows: ${open.join(', ')}.`),
  ]
}

function lettersOf(text: string): string[] {
  return text.toLowerCase().match(/[a-z]/g) ?? []
}

function pairsOf(examples: Example[]): Pairs {
  return examples.flatMap(({ input, output }) => {
    const [from, to] = [lettersOf(str(input)), lettersOf(str(output))]
    return from.length === to.length ? from.map((letter, i): Pairs[number] => [letter, to[i]!]) : []
  })
}

function agreement(key: Key, pairs: Pairs): number {
  return pairs.reduce((total, [from, to]) => total + Number(key.get(from) === to), 0)
}

function nearestFormula(pairs: Pairs): Formula {
  const scores = FORMULAS.map(({ key }) => agreement(key, pairs))
  return FORMULAS[scores.indexOf(Math.max(...scores))]!
}

function byVote(pairs: Pairs): Key {
  const votes = [...Map.groupBy(pairs, (pair) => pair.join()).values()]
  return new Map(votes.toSorted((a, b) => a.length - b.length).map(([pair]) => pair!))
}

function encipher(text: string, key: Key): string | undefined {
  if (!lettersOf(text).every((letter) => key.has(letter))) return undefined
  return text.replace(
    /[A-Za-z]/g,
    (letter) => key.get(letter) ?? key.get(letter.toLowerCase())!.toUpperCase(),
  )
}
