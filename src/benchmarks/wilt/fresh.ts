import { memo } from '../../base/memo.ts'
import { Random } from '../../base/random.ts'
import {
  abs,
  all,
  and,
  chain,
  compare,
  count,
  max,
  min,
  minus,
  or,
  plus,
  pointOf,
  SLOTS,
  times,
  type Predicate,
  type Point,
  type Property,
  type Relation,
  type Term,
} from './grammar/expression.ts'
import { is, leaves, ORDERS, PRODUCT, rulesIn, SPREAD, SUM, within } from './grammar/families.ts'
import { drawNumber } from './numbers.ts'
import type { Definition } from './splits.ts'

/** A seed names its rules in published results, so any change to the draws here renames them all. */

const RULES = 50
const SAMPLE = 600
/** A rule is true on at least this share of the sample, and false on as much. */
const RAREST = 0.1
/** Two rules differ on at least this share of the sample. */
const APART = 0.05

type Worded<T> = [T, words: string]
type Draw<T> = (random: Random) => Worded<T>

const RELATIONS: Worded<Relation>[] = [
  ['<', 'is less than'],
  ['>', 'is greater than'],
  ['<=', 'is at most'],
  ['>=', 'is at least'],
]

const spelt = (term: Term): Worded<Term> => [term, term.code.replaceAll('*', '×').replaceAll('-', '−')]

const ofTwo = (random: Random, a: Term, b: Term): Worded<Term> =>
  random.pick<Worded<Term>>([
    spelt(plus(a, b)),
    spelt(minus(a, b)),
    spelt(times(a, b)),
    spelt(plus(a, times(random.between(2, 3), b))),
    [abs(minus(a, b)), `the distance from ${a.code} to ${b.code}`],
    [max(a, b), `the larger of ${a.code} and ${b.code}`],
    [min(a, b), `the smaller of ${a.code} and ${b.code}`],
  ])

const ofOne = (random: Random, n: Term): Worded<Term> =>
  random.pick<Worded<Term>>([
    spelt(n),
    spelt(n),
    spelt(times(random.between(2, 3), n)),
    spelt(plus(n, random.between(1, 5))),
    [abs(n), `|${n.code}|`],
    [times(n, n), `${n.code}²`],
  ])

const quantity: Draw<Term> = (random) => {
  const [a, b] = random.pick(ORDERS)
  return random.pick<Worded<Term>>([
    spelt(a),
    ofTwo(random, a, b),
    ofTwo(random, a, b),
    [SUM, 'the sum'],
    [PRODUCT, 'the product'],
    [SPREAD, 'the largest minus the smallest'],
  ])
}

const plainProperty: Draw<Property> = (random) =>
  random.pick<Worded<Property>>([
    [is('>', 0), 'is positive'],
    [is('<', 0), 'is negative'],
    [leaves(2, 0), 'is even'],
    [leaves(2, 1), 'is odd'],
  ])

const property: Draw<Property> = (random) => {
  const [relation, words] = random.pick(RELATIONS)
  const [bound, factor] = [random.between(-9, 9), random.between(3, 5)]
  const high = bound + random.between(3, 12)
  return random.pick<Worded<Property>>([
    plainProperty(random),
    [is(relation, bound), `${words} ${bound}`],
    [leaves(factor, 0), `is a multiple of ${factor}`],
    [within(bound, high), `is from ${bound} to ${high}`],
  ])
}

function related(random: Random, left: Worded<Term>, right: Worded<Term>): Worded<Predicate> {
  const [relation, words] = random.pick(RELATIONS)
  return [compare(left[0], relation, right[0]), `${left[1]} ${words} ${right[1]}`]
}

const said = ([term, subject]: Worded<Term>, [test, words]: Worded<Property>): Worded<Predicate> => [
  test(term),
  `${subject} ${words}`,
]

/** Short enough that two of them can be found in one game. */
const plainClause: Draw<Predicate> = (random) => {
  const [a, b] = random.pick(ORDERS)
  const [test, words] = plainProperty(random)
  return random.pick<Worded<Predicate>>([
    related(random, spelt(a), spelt(b)),
    said(spelt(a), [test, words]),
    [all(test), `every number ${words}`],
  ])
}

/** A rule, and the clauses that it must differ from, so that none of them is idle. */
type Form = (random: Random) => [...Worded<Predicate>, clauses?: Predicate[]]

function joined(
  join: (a: Predicate, b: Predicate) => Predicate,
  say: (a: string, b: string) => string,
): Form {
  return (random) => {
    const [[a, first], [b, second]] = [plainClause(random), plainClause(random)]
    return [join(a, b), say(first, second), [a, b]]
  }
}

const FORMS: Form[] = [
  (random) => said(quantity(random), property(random)),
  (random) => {
    const [a, b, c] = random.pick(ORDERS)
    return related(random, ofTwo(random, a, b), ofOne(random, c))
  },
  (random) => {
    const [a, b, c] = random.pick(ORDERS)
    return related(random, ofTwo(random, a, b), ofTwo(random, b, c))
  },
  (random) => {
    const [a, b, c] = random.pick(ORDERS)
    const [middle, words] = ofOne(random, b)
    return [chain(a, '<', middle, '<', c), `${words} is above ${a.code} and below ${c.code}`]
  },
  (random) => {
    const [test, words] = property(random)
    const [relation, number, howMany] = random.pick<[Relation, number, string]>([
      ['==', 0, 'no number'],
      ['==', 1, 'exactly one number'],
      ['>=', 1, 'at least one number'],
      ['==', 2, 'every number but exactly one'],
      ['>=', 2, 'more than one number'],
    ])
    return [compare(count(SLOTS.map(test)), relation, number), `${howMany} ${words}`]
  },
  joined(and, (a, b) => `${a}, and ${b}`),
  joined(or, (a, b) => `${a}, or ${b}, or both`),
  joined(
    (a, b) => compare(count([a, b]), '==', 1),
    (a, b) => `either ${a} or ${b}, but not both`,
  ),
]

/** Numbers such as players test: mostly small and whole, some in quarters, some larger. */
function samplePoints(): Point[] {
  const random = new Random('wilt', 'fresh', 'sample')
  return Array.from({ length: SAMPLE }, (_, i) =>
    pointOf(SLOTS.map(() => String(drawNumber(random, i % 5 === 0 ? 100 : 10, i % 5 === 1 ? 0.25 : 1)))),
  )
}

/** The kinds of public rule that these forms could land on. The others are too rare, or cannot be said here. */
const publicKinds = (): Predicate[] => [
  ...rulesIn('orderings', 'comparisons', 'extremes', 'signs', 'parities'),
  ...[5, 10, 20].map((size) => all(within(-size, size))),
]

/** Fifty rules that are not among the public ones. The forms take turns, so every seed has the same mix. */
export const freshRules = memo((seed: number): Definition[] => {
  const points = samplePoints()
  const marksOf = ({ holds }: Predicate): boolean[] => points.map(holds)
  const taken = publicKinds().map(marksOf)
  const random = new Random('wilt', 'fresh', seed)
  const rules: Definition[] = []
  while (rules.length < RULES) {
    const [rule, words, clauses = []] = FORMS[rules.length % FORMS.length]!(random)
    const marks = marksOf(rule)
    const share = marks.filter(Boolean).length / SAMPLE
    const isApart = (other: boolean[]): boolean =>
      marks.reduce((sum, mark, i) => sum + Number(mark !== other[i]), 0) >= APART * SAMPLE
    if (Math.min(share, 1 - share) < RAREST || ![...clauses.map(marksOf), ...taken].every(isApart)) continue
    taken.push(marks)
    rules.push([rule.code, words.replace(/^[a-z](?=[a-z])/, (letter) => letter.toUpperCase())])
  }
  return rules
})
