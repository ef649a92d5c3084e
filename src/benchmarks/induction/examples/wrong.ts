import type { Random } from '../../../base/random.ts'
import {
  equal,
  typeName,
  equalityKey,
  floatValue,
  intValue,
  repr,
  type Example,
  type Value,
} from '../../../python/value.ts'
import type { Item } from '../types.ts'

const MOST_DRAWS = 50

/**
 * Makes an item's clean examples wrong, from its training examples alone. `labels` stand in where it has too few
 * outputs to tell its own. Where a kind has nothing wrong to offer, as `swap` for a constant rule, it is `near`.
 */
export function spoilerFor(
  { normal, ood }: Pick<Item['train'], 'normal' | 'ood'>,
  labels: Value[] = [],
): (kind: 'near' | 'random' | 'swap', example: Example, random: Random) => Example {
  const outputs = normal.map(({ output }) => output)
  const known = labelsAmong(outputs) ?? labels
  const edits = new Edits(outputs)
  return (kind, { input, output }, random) => {
    const rights = [...normal, ...ood].filter((example) => equal(example.input, input))
    const isWrong = (value: Value): boolean =>
      !equal(value, output) && !rights.some((right) => equal(value, right.output))
    for (const values of [kind === 'swap' ? outputs : [], known]) {
      const choices = values.filter((value) => typeName(value) === typeName(output) && isWrong(value))
      if (choices.length > 0) return { input, output: random.pick(choices) }
    }
    for (let draw = 0; draw < MOST_DRAWS; draw++) {
      const drawn = edits[kind === 'random' && draw < MOST_DRAWS / 2 ? 'random' : 'near'](output, random)
      if (isWrong(drawn)) return { input, output: drawn }
    }
    // The row itself gives every value for this input, so the most that can be had is another than this example's.
    return { input, output: edits.near(output, random) }
  }
}

/** Changes values with parts of others like them, so that a change does not give itself away by its looks. */
export class Edits {
  readonly #leaves: Value[]
  readonly #characters: string[]
  /** Set where texts are built from a few words, which then count as their elements. */
  readonly #words: string[] | undefined

  constructor(values: Value[]) {
    this.#leaves = distinctValues(values.flatMap(leavesOf))
    const texts = values.flatMap(leavesOf).filter((leaf) => typeof leaf === 'string')
    this.#characters = [...new Set(texts.join(''))]
    const words = texts.flatMap((text) => text.match(WORD) ?? [])
    const known = [...new Set(words)]
    this.#words =
      words.length > texts.length && known.length > 1 && known.length * 2 <= words.length ? known : undefined
  }

  /** With one element, letter, digit or cell changed. What is empty gains one. */
  near(value: Value, random: Random): Value {
    const members = membersOf(value)
    if (!members) return this.#scalar(value, random, false)
    if (members.length === 0) {
      const added = random.pick(this.#leaves.length > 0 ? this.#leaves : [0])
      return Array.isArray(value) ? [added] : { dict: [['a', added]] }
    }
    const at = random.below(members.length)
    const member = members[at]!
    const others = this.#like(member).filter((other) => !equal(other, member))
    const changed = others.length > 0 ? random.pick(others) : this.near(member, random)
    return withMembers(value, members.with(at, changed))
  }

  /** Of the same type and size, with every part drawn at random. It may happen to be the same. */
  random(value: Value, random: Random): Value {
    const members = membersOf(value)
    if (!members) return this.#scalar(value, random, true)
    const drawn = members.map((member) => {
      const like = this.#like(member)
      return like.length > 1 ? random.pick(like) : this.random(member, random)
    })
    return withMembers(value, drawn)
  }

  #like(member: Value): Value[] {
    return this.#leaves.filter((leaf) => typeName(leaf) === typeName(member))
  }

  #scalar(value: Value, random: Random, isWhole: boolean): Value {
    if (typeof value === 'boolean') return !value
    // None is the only value of its type.
    if (value === null) return this.#leaves.find((leaf) => leaf !== null) ?? 0
    if (typeof value === 'string') return this.#text(value, random, isWhole)
    const [, sign = '', digits, exponent = ''] = /^(-?)([\d.]+)(e.*)?$/.exec(repr(value)) ?? []
    if (digits === undefined) return floatValue(random.below(10))
    const changed = sign + replaceParts(digits, /\d/g, () => DIGITS, random, isWhole) + exponent
    return typeName(value) === 'int' ? intValue(changed) : floatValue(Number(changed))
  }

  #text(text: string, random: Random, isWhole: boolean): string {
    const words = this.#words
    if (words && text.match(WORD)) return replaceParts(text, WORD, () => words, random, isWhole)
    if (text === '') return random.pick(this.#characters.length > 0 ? this.#characters : LOWER_CASE)
    const alphabetOf = (character: string): string[] => {
      const alphabet = ALPHABETS.find((one) => one.includes(character))
      const isAlike = (other: string): boolean =>
        alphabet?.includes(other) ?? (other > '\x7f' && LETTER.test(other))
      const seen = this.#characters.filter(isAlike)
      return seen.length > 1 ? seen : (alphabet ?? LOWER_CASE)
    }
    return replaceParts(text, LETTER.test(text) ? /[\p{L}\p{N}]/gu : /./gsu, alphabetOf, random, isWhole)
  }
}

const WORD = /[\p{L}\p{N}_]+/gu
const LETTER = /[\p{L}\p{N}]/u
const DIGITS = '0123456789'.split('')
const LOWER_CASE = 'abcdefghijklmnopqrstuvwxyz'.split('')
const ALPHABETS = [DIGITS, LOWER_CASE, LOWER_CASE.map((letter) => letter.toUpperCase())]

/** Draws every part anew, or changes one. A number gains no leading zero. */
function replaceParts(
  text: string,
  pattern: RegExp,
  choicesFor: (part: string) => string[],
  random: Random,
  isWhole: boolean,
): string {
  const chosen = random.pick([...text.matchAll(pattern)]).index
  return text.replace(pattern, (part, index: number) => {
    if (!isWhole && index !== chosen) return part
    const others = choicesFor(part).filter((other) => isWhole || other !== part)
    const isLeading = part !== '0' && !/[\w.]/.test(text.charAt(index - 1)) && /^\w\w/.test(text.slice(index))
    const allowed = others.filter((other) => !isLeading || other !== '0')
    return random.pick(allowed.length > 0 ? allowed : others)
  })
}

const entriesOf = (value: Value): [Value, Value][] | undefined =>
  value !== null && typeof value === 'object' && 'dict' in value ? value.dict : undefined

/** A dataset is JSON, so its only collections are lists and dicts. */
const membersOf = (value: Value): Value[] | undefined =>
  Array.isArray(value) ? value : entriesOf(value)?.map(([, member]) => member)

function withMembers(value: Value, members: Value[]): Value {
  const entries = entriesOf(value)
  return entries ? { dict: entries.map(([key], i) => [key, members[i]!]) } : members
}

const leavesOf = (value: Value): Value[] => membersOf(value)?.flatMap(leavesOf) ?? [value]

const distinctValues = (values: Value[]): Value[] => [
  ...new Map(values.map((value) => [equalityKey(value), value])).values(),
]

const MOST_LABELS = 12

/** Words that look like labels, where there are too few outputs to be sure: one of them comes up twice. */
export function repeatedWords(outputs: Value[]): Value[] | undefined {
  if (!outputs.every((output) => typeof output === 'string' && /^\D+$/.test(output))) return undefined
  const words = distinctValues(outputs)
  return words.length > 1 && words.length <= MOST_LABELS && words.length < outputs.length ? words : undefined
}

/** The values that these outputs take, if they are a few that each come up again and again. */
export function labelsAmong(outputs: Value[]): Value[] | undefined {
  if (outputs.some(membersOf)) return undefined
  const labels = distinctValues(outputs)
  return labels.length > 1 && labels.length <= Math.min(MOST_LABELS, outputs.length / 2) ? labels : undefined
}
