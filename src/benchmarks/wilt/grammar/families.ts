import { steps } from '../numbers.ts'
import {
  all,
  among,
  and,
  any,
  chain,
  compare,
  max,
  min,
  minus,
  mod,
  plus,
  SLOTS,
  times,
  type Predicate,
  type Property,
  type Relation,
  type Term,
} from './expression.ts'

type Three = [Term, Term, Term]

export const [X, Y, Z]: Three = [SLOTS[0]!, SLOTS[1]!, SLOTS[2]!]
export const SUM = plus(plus(X, Y), Z)
export const PRODUCT = times(times(X, Y), Z)
export const SPREAD = minus(max(X, Y, Z), min(X, Y, Z))

/** Two of the numbers, and the third. */
const ROLES: Three[] = [
  [X, Y, Z],
  [X, Z, Y],
  [Y, Z, X],
]
export const ORDERS = ROLES.flatMap(([a, b, c]): Three[] => [
  [a, b, c],
  [b, a, c],
])

const INEQUALITIES: Relation[] = ['>', '<', '>=', '<=']
const RELATIONS: Relation[] = [...INEQUALITIES, '==', '!=']

/** The constants that people reach for. */
export const ROUND_NUMBERS = [0, ...[1, 2, 3, 5, 10, 20, 50, 100].flatMap((size) => [size, -size])]

export const is =
  (relation: Relation, bound: number): Property =>
  (n) =>
    compare(n, relation, bound)

export const leaves =
  (modulus: number, rest: number, relation: Relation = '=='): Property =>
  (n) =>
    compare(mod(n, modulus), relation, rest)

export const within =
  (low: number, high: number): Property =>
  (n) =>
    low === high ? compare(n, '==', low) : chain(low, '<=', n, '<=', high)

/** A property said of all the numbers, of any, of each alone, and of their sum and their product. */
const everyWay = (property: Property): Predicate[] => [
  all(property),
  any(property),
  ...[...SLOTS, SUM, PRODUCT].map(property),
]

const SIGNS = RELATIONS.map((relation) => is(relation, 0))
/** With decimals, "not even" is more than "odd". */
const PARITIES = [leaves(2, 0), leaves(2, 1), leaves(2, 0, '!='), leaves(1, 0), leaves(1, 0, '!=')]

const ordered = (first: Relation, second: Relation): Predicate[] =>
  ORDERS.map(([a, b, c]) => chain(a, first, b, second, c))

const arithmetic = (relation: Relation): Predicate[] =>
  ROLES.flatMap(([a, b, c]) => [
    compare(plus(a, b), relation, c),
    compare(times(a, b), relation, c),
    compare(plus(a, b), relation, times(2, c)),
    compare(times(a, b), relation, times(c, c)),
    compare(plus(times(a, a), times(b, b)), relation, times(c, c)),
  ])

/** Families of rules of any three numbers. */
export const RULES = {
  orderings: () => [...ordered('<', '<'), ...ordered('<=', '<=')],
  mixedOrderings: () => [
    ...ordered('<', '<='),
    ...ordered('<=', '<'),
    ...ROLES.flatMap(([a, b, c]) => [chain(a, '<', c, '>', b), chain(a, '>', c, '<', b)]),
  ],
  comparisons: () => [
    ...ROLES.flatMap(([a, b]) => RELATIONS.map((relation) => compare(a, relation, b))),
    chain(X, '==', Y, '==', Z),
    and(...ROLES.map(([a, b]) => compare(a, '!=', b))),
  ],
  signs: () => SIGNS.flatMap(everyWay),
  parities: () => PARITIES.flatMap(everyWay),
  residues: () =>
    [3, 4, 5].flatMap((modulus) => steps(0, modulus - 1).flatMap((rest) => everyWay(leaves(modulus, rest)))),
  equations: () => arithmetic('=='),
  inequalities: () => INEQUALITIES.flatMap(arithmetic),
  extremes: () => [max, min].flatMap((extreme) => SLOTS.map((slot) => compare(extreme(X, Y, Z), '==', slot))),
  thresholds: () =>
    ROUND_NUMBERS.slice(1).flatMap((bound) =>
      INEQUALITIES.map((relation) => is(relation, bound)).flatMap((property) => [
        ...everyWay(property),
        ...(bound > 0 ? [property(SPREAD)] : []),
      ]),
    ),
  ranges: () =>
    ROUND_NUMBERS.flatMap((low) =>
      ROUND_NUMBERS.filter((high) => low < high).map((high) => all(within(low, high))),
    ),
  conjunctions,
} satisfies Record<string, () => Predicate[]>

export const rulesIn = (...families: (keyof typeof RULES)[]): Predicate[] =>
  families.flatMap((family) => RULES[family]())

/** Two plain clauses of different kinds. */
function conjunctions(): Predicate[] {
  const kinds = [
    rulesIn('orderings', 'comparisons'),
    SIGNS.slice(0, 4).map(all),
    PARITIES.map(all),
    rulesIn('equations').filter((_, i) => i % 5 < 3),
    [1, 2, 5, 10].map((size) => compare(SPREAD, '<=', size)),
  ]
  return kinds.flatMap((kind, i) =>
    kind.flatMap((first) => kinds.slice(i + 1).flatMap((later) => later.map((second) => and(first, second)))),
  )
}

const HUNDRED = steps(1, 100)

function listed(members: number[]): Property {
  const onBoard = members.filter((member) => member <= 100)
  return (n) => among(n, onBoard)
}

/** Families of sets of the numbers from 1 to 100. */
export const SETS = {
  parities: () => PARITIES.slice(0, 2),
  multiples: () => steps(3, 20).map((factor) => leaves(factor, 0)),
  powers: () => steps(2, 10).map((base) => listed(steps(0, 6).map((exponent) => base ** exponent))),
  lastDigits: () => steps(1, 9).map((digit) => leaves(10, digit)),
  kinds: () => [
    ...[2, 3].map((exponent) => listed(HUNDRED.map((n) => n ** exponent))),
    listed(HUNDRED.filter((n) => HUNDRED.filter((divisor) => n % divisor === 0).length === 2)),
  ],
  intervals: () =>
    steps(0, 98).flatMap((width) => steps(1, 100 - width).map((low) => within(low, low + width))),
} satisfies Record<string, () => Property[]>
