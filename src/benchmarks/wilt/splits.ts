import type { Entry } from '../../store/records.ts'
import { freshRules } from './fresh.ts'
import { steps } from './numbers.ts'
import { parametersOf, type Board, type Item } from './types.ts'

/** A rule's Python after `lambda …:`, and the same in words. */
export type Definition = [body: string, description: string]

const SLOTS = ['x', 'y', 'z']

const all = (condition: string): string =>
  SLOTS.map((name) => condition.replaceAll(/\bn\b/g, name)).join(' and ')

const plain = (body: string): Definition => [
  body,
  body
    .replaceAll('<=', '≤')
    .replaceAll('>=', '≥')
    .replaceAll('==', '=')
    .replaceAll(' ** 2', '²')
    .replaceAll('*', '×'),
]

const ROLES = [
  ['x', 'y', 'z'],
  ['x', 'z', 'y'],
  ['y', 'z', 'x'],
]

/** The 50 rules of Banatt, Cheng, Vaidyanath and Hwu, in their order. */
const FULL: Definition[] = [
  ...[
    'x > y > z',
    'x < y < z',
    'x >= y >= z',
    'x <= y <= z',
    'x < z < y',
    'x <= z <= y',
    'z < x < y',
    'z <= x <= y',
  ].map(plain),
  ['x == y == z', 'All equal'],
  ['x != y and y != z and x != z', 'All different'],
  [all('n < 0'), 'All negative'],
  [all('n > 0'), 'All positive'],
  [all('n % 2 == 0'), 'All even'],
  [all('n % 2 != 0'), 'None even'],
  ...ROLES.flatMap(([a, b, c]) => [plain(`${a} + ${b} == ${c}`), plain(`${a} * ${b} == ${c}`)]),
  ...SLOTS.map((slot): Definition => [`max(x, y, z) == ${slot}`, `The maximum is ${slot}`]),
  ...SLOTS.map((slot): Definition => [`min(x, y, z) == ${slot}`, `The minimum is ${slot}`]),
  ['x + y + z == 0', 'The sum is 0'],
  ['x * y * z == 0', 'The product is 0'],
  ['(x + y + z) % 2 == 0', 'The sum is even'],
  ['(x + y + z) % 2 == 1', 'The sum is odd'],
  ['x * y * z % 2 == 0', 'The product is even'],
  ['x * y * z % 2 == 1', 'The product is odd'],
  ['x + y == 2 * z', 'z is the mean of x and y'],
  ...[
    [-5, 5],
    [-10, 10],
    [-5, 0],
    [0, 5],
    [-2, 2],
    [-20, 20],
  ].map(([low, high]): Definition => [all(`${low} <= n <= ${high}`), `All from ${low} to ${high}`]),
  ...ROLES.map(([a, b, c]) => plain(`${a} ** 2 + ${b} ** 2 == ${c} ** 2`)),
  ...Object.entries({ AND: '&', OR: '|', XOR: '^' }).map(([name, sign]): Definition => [
    `int(x) ${sign} int(y) == int(z)`,
    `z is x ${name} y, after truncating`,
  ]),
  [
    `${all('n % 1 == 0')} and gcd(int(x), int(y)) == gcd(int(y), int(z)) == gcd(int(x), int(z)) == 1`,
    'All whole and pairwise coprime',
  ],
  ['all(n >= 0 and isqrt(int(n)) ** 2 == n for n in (x, y, z))', 'All perfect squares'],
  [all('n % 1 != 0'), 'None whole'],
  ['0 < x % 1 < y % 1 < z % 1', 'The fractional parts rise, and none is 0'],
  ['x < y < z and z - x <= 1', 'x < y < z, and z − x ≤ 1'],
]

const LITE: Definition[] = [
  ...[1, 2, 3, 4, 9, 10, 11, 15, 16].map((number) => FULL[number - 1]!),
  plain('x < y and y > z'),
]

/** Sets of whole numbers, as conditions on `n`. */
const PARITIES: Definition[] = [
  ['n % 2 == 0', 'Even'],
  ['n % 2 == 1', 'Odd'],
]
const multiples = (factor: number): Definition => [`n % ${factor} == 0`, `Multiples of ${factor}`]
const WINDOWS = [0, 1, 2, 4, 8, 16].flatMap((radius) =>
  [25, 50, 75].map((centre): Definition => [
    `abs(n - ${centre}) <= ${radius}`,
    radius === 0 ? `Only ${centre}` : `From ${centre - radius} to ${centre + radius}`,
  ]),
)

const BAYESIAN = [...PARITIES, ...[3, 4, 5, 15].map(multiples), ...WINDOWS].map(
  ([body, words]): Definition => [all(body), words],
)

const SINGLE: Definition[] = [
  ...PARITIES,
  ['isqrt(n) ** 2 == n', 'Squares'],
  ['round(n ** (1 / 3)) ** 3 == n', 'Cubes'],
  ['n > 1 and all(n % d for d in range(2, n))', 'Primes'],
  ...steps(3, 12).map(multiples),
  ...steps(2, 10).map((base): Definition => [
    `any(${base} ** k == n for k in range(7))`,
    `Powers of ${base}`,
  ]),
  ...steps(1, 9).map((digit): Definition => [`n % 10 == ${digit}`, `Ends in ${digit}`]),
  ...WINDOWS,
]

const ofX = ([body, words]: Definition): Definition => [body.replaceAll(/\bn\b/g, 'x'), words]

/** Rules as a dataset's entries, numbered from 1. */
function entriesOf(
  definitions: Definition[],
  board: Board,
  difficultyOf?: (number: number) => string,
): Entry<Item>[] {
  return definitions.map(([body, description], i) => ({
    item: { rule: `lambda ${parametersOf(board)}: ${body}`, board },
    label: String(i + 1),
    notes: { description, difficulty: difficultyOf?.(i + 1) },
  }))
}

/** The splits by name. Only `fresh` heeds the seed. */
export const SPLITS: Record<string, (seed: number) => Entry<Item>[]> = {
  full: () =>
    entriesOf(FULL, 'numbers', (number) => (number <= 14 ? 'easy' : number <= 39 ? 'medium' : 'very hard')),
  lite: () => entriesOf(LITE, 'numbers'),
  bayesian: () => entriesOf(BAYESIAN, 'hundred'),
  bayesian_single: () => entriesOf(SINGLE.map(ofX), 'hundred-single'),
  fresh: (seed) => entriesOf(freshRules(seed), 'numbers'),
}
