import { memo } from '../../../base/memo.ts'
import { Random } from '../../../base/random.ts'
import type { Scoring } from '../../../sandbox/types.ts'
import { drawNumber, grid, steps, times } from '../numbers.ts'
import { pack, type Probe, type ProbeSet } from './evaluate.ts'

/**
 * The probes that every rule of three numbers meets. All are multiples of 1/8, on which binary floats add and
 * multiply exactly, so that `z - y == x` and `x + y == z` agree.
 */

export const LIMIT = 999

export const isExact = (number: number): boolean => Number.isInteger(number * 8)

const ORDERS = [
  [0, 1, 2],
  [0, 2, 1],
  [1, 0, 2],
  [1, 2, 0],
  [2, 0, 1],
  [2, 1, 0],
]

/** Ways in which a third number can follow from two, since chance never lands on an equation. */
const THIRDS: ((a: number, b: number) => number)[] = [
  (a) => a,
  (a) => -a,
  () => 0,
  (a, b) => a + b,
  (a, b) => -a - b,
  (a, b) => a * b,
  (a, b) => (a + b) / 2,
  (a, b) => a & b,
  (a, b) => a | b,
  (a, b) => a ^ b,
]

function related(random: Random): Probe[] {
  const scales = [
    [5, 5],
    [30, 30],
    [5, 200],
    [200, 200],
    [LIMIT, 2],
    [LIMIT, LIMIT],
  ]
  return scales.flatMap(([first, second]) =>
    times(48, (i) => [
      drawNumber(random, first!, [1, 1, 0.5, 0.125][i % 4]!),
      drawNumber(random, second!, [1, 1, 0.25][i % 3]!),
    ]).flatMap(([a, b]) =>
      THIRDS.flatMap((third) => {
        const triple = [a!, b!, third(a!, b!)]
        return random.sample(ORDERS, 3).map((order) => order.map((place) => triple[place]!))
      }),
    ),
  )
}

function rightTriangles(random: Random): Probe[] {
  const sides = steps(2, 14).flatMap((m) =>
    steps(1, m - 1).map((n) => [m * m - n * n, 2 * m * n, m * m + n * n]),
  )
  return [...sides, [0, 7, 7], [0, 333, 333]].flatMap((triangle) =>
    [0.125, 0.5, 1, 3].flatMap((scale) =>
      random
        .sample(ORDERS, 3)
        .map((order) => order.map((place) => triangle[place]! * scale * random.pick([1, 1, 1, -1]))),
    ),
  )
}

/** Three squares, cubes, powers of two or multiples of one number. */
function threeOfAKind(random: Random): Probe[] {
  const kinds = [
    steps(0, 31).map((n) => n ** 2),
    steps(-9, 9).map((n) => n ** 3),
    steps(0, 9).map((n) => 2 ** n),
    ...[2, 3, 5, 7, 10].map((factor) => steps(-99, 99).map((n) => n * factor)),
  ]
  return kinds.flatMap((members) => times(200, () => times(3, () => random.pick(members))))
}

function clusters(random: Random): Probe[] {
  return times(240, (i) => drawNumber(random, i % 2 ? 100 : LIMIT, i % 3 ? 1 : 0.125)).flatMap(
    (centre, i) => [
      [centre, centre, centre],
      ...times(14, () =>
        times(3, () => centre + (i % 4 ? drawNumber(random, 0.75, 0.125) : drawNumber(random, 3, 1))),
      ),
    ],
  )
}

/** Every whole number stands in every slot: among any others, and among others of its own sign. */
function spread(random: Random): Probe[] {
  const shuffled = (values: number[]): Probe[] => {
    const columns = times(3, () => random.shuffle(values))
    return values.map((_, i) => columns.map((column) => column[i]!))
  }
  return [
    ...[steps(-LIMIT, LIMIT), steps(1, LIMIT), steps(-LIMIT, -1)].flatMap(shuffled),
    ...[5, 25, 100, LIMIT].flatMap((size) =>
      times(500, () => times(3, () => drawNumber(random, size, random.pick([1, 0.125, 0.125])))),
    ),
  ]
}

function standardProbes(): Probe[] {
  const random = new Random('wilt', 'probes')
  const drawn = [related, rightTriangles, threeOfAKind, clusters, spread].flatMap((draw) => draw(random))
  return [
    ...grid(steps(-20, 20)),
    ...grid(steps(-2.5, 2.5, 0.25)).filter((probe) => !probe.every(Number.isInteger)),
    ...drawn.filter((probe) => probe.every((number) => isExact(number) && Math.abs(number) <= LIMIT)),
  ]
}

/** As the reference draws them, but seeded. */
function referenceProbes(): Probe[] {
  const random = new Random('wilt', 'reference')
  return [
    ...grid(steps(-20, 20)),
    ...[200, 3].flatMap((size) => times(5000, () => times(3, () => (2 * random.fraction() - 1) * size))),
    [0.1, 0.2, 0.3],
    [1.1, 1.2, 1.3],
    [2.5, 2.6, 2.7],
    [0.3, 0.6, 0.9],
    [0.1234, 0.5678, 0.9123],
    [0, 0.5, 1],
    [1, 1.5, 2],
    [2.5, 3, 3.5],
    [3.9, 4.2, 4.8],
  ]
}

export const sharedProbes = memo((scoring: Scoring): ProbeSet =>
  pack(scoring === 'standard' ? standardProbes() : referenceProbes()),
)
