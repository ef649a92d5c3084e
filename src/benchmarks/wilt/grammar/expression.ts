/** Expressions that are built once, and then are both Python and an exact computation. */

/** A test's numbers, as multiples of 1 / `one`. The unit is fine enough for a product of three to be exact. */
export interface Point {
  numbers: bigint[]
  one: bigint
}

/** From exact decimals, such as `-0.5`. */
export function pointOf(input: string[]): Point {
  const parts = input.map((number) => number.split('.'))
  const places = 3 * Math.max(...parts.map(([, fraction = '']) => fraction.length))
  return {
    numbers: parts.map(([whole, fraction = '']) => BigInt(whole! + fraction.padEnd(places, '0'))),
    one: 10n ** BigInt(places),
  }
}

/** Python's precedence, loosest first. */
const [OR, AND, COMPARISON, SUM, PRODUCT, ATOM] = [0, 1, 2, 3, 4, 5]

interface Source {
  code: string
  binding: number
}

export interface Term extends Source {
  at: (point: Point) => bigint
}

export interface Predicate extends Source {
  holds: (point: Point) => boolean
}

/** What can be said of one number. */
export type Property = (n: Term) => Predicate

const operand = ({ code, binding }: Source, least: number): string => (binding < least ? `(${code})` : code)

export const SLOTS = ['x', 'y', 'z'].map((code, i): Term => ({
  code,
  binding: ATOM,
  at: ({ numbers }) => numbers[i]!,
}))

/** A number in a rule is whole. */
type Operand = Term | number

function termOf(value: Operand): Term {
  if (typeof value !== 'number') return value
  const whole = BigInt(value)
  return { code: String(value), binding: ATOM, at: ({ one }) => whole * one }
}

function operator(
  sign: string,
  binding: number,
  apply: (a: bigint, b: bigint, one: bigint) => bigint,
): (left: Operand, right: Operand) => Term {
  return (left, right) => {
    const [a, b] = [termOf(left), termOf(right)]
    return {
      code: `${operand(a, binding)} ${sign} ${operand(b, binding + 1)}`,
      binding,
      at: (point) => apply(a.at(point), b.at(point), point.one),
    }
  }
}

export const plus = operator('+', SUM, (a, b) => a + b)
export const minus = operator('-', SUM, (a, b) => a - b)
export const times = operator('*', PRODUCT, (a, b, one) => (a * b) / one)
/** Floored, as in Python. */
export const mod = operator('%', PRODUCT, (a, b) => ((a % b) + b) % b)

function call(name: string, apply: (values: bigint[]) => bigint): (...terms: Term[]) => Term {
  return (...terms) => ({
    code: `${name}(${terms.map(({ code }) => code).join(', ')})`,
    binding: ATOM,
    at: (point) => apply(terms.map((term) => term.at(point))),
  })
}

export const abs = call('abs', ([a]) => (a! < 0n ? -a! : a!))
export const max = call('max', (values) => values.reduce((a, b) => (a < b ? b : a)))
export const min = call('min', (values) => values.reduce((a, b) => (a < b ? a : b)))

/** How many of the predicates hold. */
export const count = (predicates: Predicate[]): Term => ({
  code: predicates.map((predicate) => operand(predicate, SUM)).join(' + '),
  binding: SUM,
  at: (point) => BigInt(predicates.filter(({ holds }) => holds(point)).length) * point.one,
})

const RELATIONS = {
  '<': (a, b) => a < b,
  '>': (a, b) => a > b,
  '<=': (a, b) => a <= b,
  '>=': (a, b) => a >= b,
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
} satisfies Record<string, (a: bigint, b: bigint) => boolean>

export type Relation = keyof typeof RELATIONS

export function compare(left: Operand, relation: Relation, right: Operand): Predicate {
  const [a, b, test] = [termOf(left), termOf(right), RELATIONS[relation]]
  return {
    code: `${a.code} ${relation} ${b.code}`,
    binding: COMPARISON,
    holds: (point) => test(a.at(point), b.at(point)),
  }
}

/** Such as `x < y <= z`. */
export function chain(a: Operand, first: Relation, b: Operand, second: Relation, c: Operand): Predicate {
  const [left, right] = [compare(a, first, b), compare(b, second, c)]
  return {
    code: `${left.code} ${second} ${termOf(c).code}`,
    binding: COMPARISON,
    holds: (point) => left.holds(point) && right.holds(point),
  }
}

export function among(n: Term, members: number[]): Predicate {
  const set = new Set(members.map(BigInt))
  return {
    code: `${n.code} in {${members.join(', ')}}`,
    binding: COMPARISON,
    holds: (point) => n.at(point) % point.one === 0n && set.has(n.at(point) / point.one),
  }
}

export const and = (...predicates: Predicate[]): Predicate => ({
  code: predicates.map((predicate) => operand(predicate, AND)).join(' and '),
  binding: AND,
  holds: (point) => predicates.every(({ holds }) => holds(point)),
})

export const or = (...predicates: Predicate[]): Predicate => ({
  code: predicates.map((predicate) => operand(predicate, COMPARISON)).join(' or '),
  binding: OR,
  holds: (point) => predicates.some(({ holds }) => holds(point)),
})

export const all = (property: Property): Predicate => and(...SLOTS.map(property))
export const any = (property: Property): Predicate => or(...SLOTS.map(property))
