import { sumOf } from '../../../../base/lists.ts'
import { repr, str, type Example } from '../../../../python/value.ts'
import {
  BASES,
  sumIn,
  isCipher,
  ALPHABET,
  commonestKey,
  lettersOf,
  CIPHER_SHARE,
  letterPairsOf,
  agreement,
  type LetterPairs,
} from '../../task.ts'
import type { Task } from '../../types.ts'
import { cleanExamples, flawIn, type AuditedRow, type Guess, type Flaw } from './flaw.ts'

/** Undefined for a task whose rules cannot be guessed. */
export const guesserFor = (
  task: Task,
  rows: AuditedRow[],
): ((row: AuditedRow) => Guess | undefined) | undefined =>
  task === 'arithmetic' ? auditSums : task === 'crypto' ? cipherAuditor(rows) : undefined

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
  const doubt = `The normal examples fit base ${rival} as well as base ${base}, and the tests tell them apart.`
  const isUpperCase = clean.some(({ output }) => /[A-Z]/.test(str(output)))
  return {
    name: `addition in base ${base}`,
    isConvincing: !changesAboveABound(clean, base),
    rule: (input) => (isUpperCase ? sumIn(input, base)?.toUpperCase() : sumIn(input, base)),
    code: `def fn(x):
    a, b = (int(number, ${base}) for number in x.split('+'))
    assert min(a, b) >= 0
    digit = lambda n: '0123456789${isUpperCase ? ALPHABET.toUpperCase() : ALPHABET}'[n]
    written = lambda n: (written(n // ${base}) if n >= ${base} else '') + digit(n % ${base})
    return written(a + b)`,
    findings: rival ? [flawIn(row, 'undetermined', doubt)] : [],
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

const LETTERS = ALPHABET.split('')
/** By chance, the best of all formulas gives about a fifth of the letters of five random words. */
const TELLTALE = { share: 1 / 3, letters: 10 }

/** From lower-case letters to lower-case letters. */
type Key = Map<string, string>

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
function cipherAuditor(rows: AuditedRow[]): (row: AuditedRow) => Guess | undefined {
  const shared = commonestKey(letterPairsOf(rows.flatMap(cleanExamples)))

  return (row) => {
    const clean = cleanExamples(row)
    if (!isCipher(clean)) return undefined
    const pairs = letterPairsOf(clean)
    const letters = sumOf(clean, ({ input }) => lettersOf(input).length)
    const convinces = (key: Key): boolean => agreement(key, pairs) > CIPHER_SHARE * letters
    const nearest = nearestFormula(pairs)
    const formula = convinces(nearest.key) ? nearest : undefined
    // Where the rows have one key, the others supply the letters that this one lacks.
    const key = formula?.key ?? [shared, commonestKey(pairs)].find(convinces)
    if (!key) return undefined
    // A key can give nearly all letters and still few words, as where each word's first letter is kept.
    const following = clean.filter(({ input, output }) => encipher(str(input), key) === output)
    return {
      name: formula?.name ?? 'a table of letters',
      isConvincing: following.length * 2 > clean.length,
      rule: (input) => encipher(str(input), key),
      code: `def fn(x):
    key = ${repr({ dict: [...key] })}
    cased = lambda c: key[c] if c.islower() else key[c.lower()].upper()
    return ''.join(cased(c) if c.isascii() and c.isalpha() else c for c in x)`,
      findings: [...otherKey(row, key, formula?.name), ...unshownLetters(row, formula)],
    }
  }
}

function otherKey(row: AuditedRow, key: Key, name = 'another key'): Flaw[] {
  const pairs = letterPairsOf(row.train.noise)
  const other = nearestFormula(pairs)
  const [own, others] = [agreement(key, pairs), agreement(other.key, pairs)]
  if (others <= own || others < Math.max(TELLTALE.letters, TELLTALE.share * pairs.length)) return []
  const message = `The noise follows ${other.name} (${others} of ${pairs.length} letters), but the clean examples follow ${name} (${own}).`
  return [flawIn(row, 'other-key', message)]
}

function unshownLetters(row: AuditedRow, formula?: Formula): Flaw[] {
  const { train, test } = row
  const shown = new Set(letterPairsOf(train.normal).map(([from]) => from))
  const rivals =
    formula &&
    FORMULAS.filter(({ key }) => [...shown].every((from) => key.get(from) === formula.key.get(from)))
  const isOpen = (letter: string): boolean =>
    rivals ? rivals.some(({ key }) => key.get(letter) !== formula.key.get(letter)) : !shown.has(letter)
  const tested = new Set(test.flatMap(({ input }) => lettersOf(input)))
  const open = LETTERS.filter((letter) => tested.has(letter) && isOpen(letter))
  const message = `The tests use letters that no normal example shows: ${open.join(', ')}.`
  return open.length > 0 ? [flawIn(row, 'undetermined', message)] : []
}

function nearestFormula(pairs: LetterPairs): Formula {
  const scores = FORMULAS.map(({ key }) => agreement(key, pairs))
  return FORMULAS[scores.indexOf(Math.max(...scores))]!
}

function encipher(text: string, key: Key): string | undefined {
  if (!lettersOf(text).every((letter) => key.has(letter))) return undefined
  return text.replace(
    /[A-Za-z]/g,
    (letter) => key.get(letter) ?? key.get(letter.toLowerCase())!.toUpperCase(),
  )
}
