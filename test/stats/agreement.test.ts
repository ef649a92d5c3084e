import fc from 'fast-check'
import { expect, it } from 'vitest'
import { Random } from '../../src/base/random.ts'
import { differenceOf } from '../../src/stats/effect.ts'
import { tallyItems } from '../../src/stats/estimator.ts'
import { halfPointOf, isotonic } from '../../src/stats/half-point.ts'
import { permuteLevels } from '../../src/stats/significance.ts'

it('gives a difference an interval that is possible, holds it, and excludes 0 exactly when p is below 0.05', () => {
  const item = fc.record({
    value: fc.constantFrom(-1, -1 / 3, 0, 0, 0.02, 0.5, 1, 1, 1),
    cluster: fc.option(fc.constantFrom('a', 'b', 'c'), { nil: undefined, freq: 2 }),
  })
  const check = (drawn, isAmount) => {
    const items = drawn.map(({ value, cluster }) => ({ values: [value], cluster }))
    const { estimate, interval, pValue } = differenceOf(items, isAmount ? 1 : undefined)
    expect(interval[0] > 0 || interval[1] < 0).toBe(pValue < 0.05)
    const ordered = [
      ...(isAmount ? [] : [-1]),
      interval[0] - 0,
      estimate,
      interval[1],
      ...(isAmount ? [] : [1]),
    ]
    ordered.slice(1).forEach((value, i) => expect(value).toBeGreaterThanOrEqual(ordered[i] - 1e-12))
  }
  fc.assert(fc.property(fc.array(item, { minLength: 1, maxLength: 25, size: 'max' }), fc.boolean(), check), {
    seed: 1,
    numRuns: 1000,
  })
})

it('covers every true difference of right and wrong 93 times in 100, on 10 items', () => {
  const factorial = (n) => (n < 2 ? 1 : n * factorial(n - 1))
  const outcomes = Array.from({ length: 121 }, (_, i) => [i % 11, Math.floor(i / 11)])
    .filter(([gains, losses]) => gains + losses <= 10)
    .map(([gains, losses]) => {
      const values = Array.from({ length: 10 }, (_, i) => [i < gains ? 1 : i < gains + losses ? -1 : 0])
      const ways = factorial(10) / factorial(gains) / factorial(losses) / factorial(10 - gains - losses)
      return { gains, losses, ways, ...differenceOf(values.map((one) => ({ values: one }))) }
    })
  for (let gain = 0; gain <= 0.9; gain += 0.025) {
    for (let loss = 0; gain + loss <= 0.95; loss += 0.025) {
      const covered = outcomes
        .filter(({ interval: [low, high] }) => low <= gain - loss && gain - loss <= high)
        .map(
          ({ gains, losses, ways }) =>
            ways * gain ** gains * loss ** losses * (1 - gain - loss) ** (10 - gains - losses),
        )
      expect(covered.reduce((a, b) => a + b)).toBeGreaterThan(0.93)
    }
  }
})

it("takes Cochran's Q to the chi-square curve where many items differ, as statsmodels does", () => {
  const patterns = { '1000': 30, '0110': 25, '1101': 40, '0011': 25 }
  const rows = Object.entries(patterns).flatMap(([pattern, length]) =>
    Array.from({ length }, () => Array.from(pattern, Number)),
  )
  expect(permuteLevels(rows, new Random())).toEqual({
    statistic: expect.closeTo(6.5853658537, 8),
    pValue: expect.closeTo(0.086356, 6),
  })
})

it('reads the half point off a falling curve, and never beyond the doses that were run', () => {
  // SciPy's isotonic_regression gives the same.
  expect(isotonic([1, 0.4, 0.7, 0.1], [1, 1, 2, 1])).toEqual(
    [1, 0.6, 0.6, 0.1].map((one) => expect.closeTo(one, 12)),
  )
  const items = Array.from({ length: 10 }, (_, item) => ({ item }))
  const halfPoint = (...correct) =>
    halfPointOf(
      [0, 0.1, 0.2, 0.4],
      correct.map((count) => tallyItems(items, ({ item }) => Number(item < count))),
    )
  // The dip at 10% is pooled with 20% to 0.6, from which it falls to 0.1.
  expect(halfPoint(10, 4, 8, 1).estimate).toBeCloseTo(0.24, 12)
  expect(halfPoint(8, 8, 6, 4)).toMatchObject({
    estimate: 0.4,
    isOpen: true,
    interval: [expect.any(Number), 0.4],
  })
  expect([halfPoint(10, 9, 8, 6), halfPoint(0, 0, 0, 0)]).toEqual([null, null])
})
