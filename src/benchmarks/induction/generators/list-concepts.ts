import { readFileSync } from 'node:fs'
import { packagePath } from '../../../base/paths.ts'
import type { Random } from '../../../base/random.ts'

/** The files of `resources/list-concepts`. */
const TOPICS = [
  'picks',
  'insertions',
  'repeats',
  'maps',
  'filters',
  'aggregates',
  'frequencies',
  'reorderings',
  'indices',
  'digits',
  'conditionals',
  'sorting',
  'constants',
]

const CONCEPT = /^@concept\("(\w+)"(?:, "([\w-]+)")?\)\ndef (\w+)(\(.*:\n) {4}"""(.*)"""\n((?: {4}.*\n)+)/gm

export interface Concept {
  /** Its topic and name, such as `picks/last_two`. */
  id: string
  topic: string
  difficulty: string
  description: string
  shape: string
  /** The rule, as `def fn`. */
  code: string
  /** Of a conditional: a function that tells which branch an input takes. */
  branchCode?: string
}

/** Every concept, in an order in which any first few are a fair mix of difficulties and topics. */
export function loadConcepts(): Concept[] {
  const byDifficulty = groups(TOPICS.flatMap(readTopic), 'difficulty')
  return interleave(byDifficulty.map((concepts) => interleave(groups(concepts, 'topic'))))
}

let ids: Set<string> | undefined

export const isConcept = (id: string): boolean =>
  id.includes('/') && (ids ??= new Set(loadConcepts().map((concept) => concept.id))).has(id)

function readTopic(topic: string): Concept[] {
  const source = readFileSync(packagePath('resources', 'list-concepts', `${topic}.py`), 'utf8')
  return Array.from(
    source.matchAll(CONCEPT),
    ([, difficulty, shape = 'plain', name, signature, description, body]) => {
      const condition = /^ {4}if (.+):\n/.exec(body!)?.[1]
      return {
        id: `${topic}/${name}`,
        topic,
        difficulty: difficulty!,
        description: description!,
        shape,
        code: `def fn${signature}${body}`,
        branchCode: condition && `def fn(x): return bool(${condition})`,
      }
    },
  )
}

function groups(concepts: Concept[], key: 'difficulty' | 'topic'): Concept[][] {
  return [...Map.groupBy(concepts, (concept) => concept[key]).values()]
}

/** Spreads each group evenly over the whole. Each has its own phase, or the small ones would all meet. */
function interleave<T>(lists: T[][]): T[] {
  return lists
    .flatMap((list, n) =>
      list.map((member, i) => ({ member, at: (i + (n + 0.5) / lists.length) / list.length })),
    )
    .toSorted((a, b) => a.at - b.at)
    .map(({ member }) => member)
}

type Shape = (random: Random) => number[]

const numbers = (low: number, high: number): number[] =>
  Array.from({ length: high - low + 1 }, (_, i) => low + i)
const copies = (value: number, count: number): number[] => Array.from({ length: count }, () => value)

const ANY = numbers(0, 99)
const POSITIVE = numbers(1, 99)

/** Without repeats, so that no rule about the largest or the smallest element meets a tie. */
function distinct(values: number[], shortest: number, longest: number): Shape {
  return (random) => random.sample(values, random.between(shortest, longest))
}

function drawn(values: number[], shortest: number, longest: number): Shape {
  return (random) => Array.from({ length: random.between(shortest, longest) }, () => random.pick(values))
}

/** A zero stands only between two other values, so that no edge case is left to guess. */
function zeros(random: Random): number[] {
  const values = distinct(numbers(1, 40), 5, 8)(random)
  const afterZero = random.sample(values.slice(1), random.between(1, 3))
  return values.flatMap((value) => (afterZero.includes(value) ? [0, value] : [value]))
}

const plain = distinct(ANY, 4, 9)
const repeats: Shape = (random) => drawn(distinct(ANY, 3, 6)(random), 6, 9)(random)
const headed: Shape = (random) => [random.between(1, 5), ...distinct(POSITIVE.slice(5), 6, 9)(random)]

/** The kinds of input that a list concept can ask for. */
export const SHAPES: Record<string, Shape> = {
  plain,
  long: distinct(ANY, 7, 11),
  short: distinct(ANY, 2, 5),
  low: distinct(numbers(1, 15), 3, 6),
  small: drawn(numbers(0, 9), 4, 8),
  tiny: drawn(numbers(1, 5), 2, 5),
  zeros,
  repeats,
  'sometimes-repeats': (random) => random.pick([plain, repeats])(random),
  runs: (random) =>
    drawn(distinct(ANY, 4, 5)(random), 3, 5)(random).flatMap((value) => copies(value, random.between(1, 3))),
  /** No two values are equally frequent. */
  tallies(random) {
    const counts = random.sample([1, 2, 3, 4], random.between(3, 4))
    return random.shuffle(random.sample(ANY, counts.length).flatMap((value, i) => copies(value, counts[i]!)))
  },
  headed,
  tailed: (random) => headed(random).toReversed(),
  /** Every value is a place in the list. */
  places: (random) => random.shuffle(numbers(0, random.between(4, 7))),
}
