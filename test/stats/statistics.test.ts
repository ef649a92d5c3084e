import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { estimateOf } from '../../src/stats/estimator.ts'
import { meanAndSd, wilson } from '../../src/stats/intervals.ts'
import { comparePaired, selfConsistency } from '../../src/stats/paired.ts'
import { holm, mcNemar, signFlip } from '../../src/stats/significance.ts'
import { fixture } from '../support/files.ts'
import { readPrompt, RIGHT, scriptedStudy, WRONG } from '../support/induction.ts'
import { openLab, runSpec } from '../support/lab.ts'

const cases = JSON.parse(readFileSync(fixture('statistics.json'), 'utf8'))
const close = (values) => values.map((value) => expect.closeTo(value, 7))
const tallies = (items) => new Map(items.map(([total, trials], item) => [item, { total, trials }]))
const times = (count, value) => Array.from({ length: count }, () => value)

it.each(cases.wilson95)(
  'gives the Wilson interval of $correct in $trials',
  ({ correct, trials, interval }) => {
    expect(wilson(correct, trials)).toEqual(close(interval))
  },
)

it.each(cases.paired)(
  'compares runs with $onlyFirst and $onlySecond flips',
  ({ kappa, pValue, ...table }) => {
    const pairs = [
      ...times(table.bothRight, [1, 1]),
      ...times(table.onlyFirst, [1, 0]),
      ...times(table.onlySecond, [0, 1]),
      ...times(table.bothWrong, [0, 0]),
    ]
    const side = (i) => pairs.map((pair, item) => ({ item, repeat: 0, correct: pair[i] }))
    const result = comparePaired(side(0), side(1).toReversed())
    expect(result).toMatchObject({ ...table, kappa: expect.closeTo(kappa, 6), test: 'mcnemar' })
    expect(result.pValue / pValue).toBeCloseTo(1, 6)
  },
)

it("adjusts p-values by Holm's method", () => {
  expect(holm(cases.holm.pValues)).toEqual(close(cases.holm.adjusted))
})

it('has no kappa for two runs that are all wrong, and pairs only shared trials', () => {
  const wrong = (items) => items.map((item) => ({ item, repeat: 0, correct: 0 }))
  expect(comparePaired(wrong([1, 2, 3]), wrong([2, 3, 4]))).toMatchObject({
    pairs: 2,
    consistency: 1,
    kappa: null,
    pValue: 1,
  })
  expect(comparePaired(wrong([1]), wrong([2]))).toBeNull()
})

it('agrees with trying every pattern of signs', () => {
  const difference = fc
    .integer({ min: 1, max: 5 })
    .chain((pairs) =>
      fc.record({ pairs: fc.constant(pairs), difference: fc.integer({ min: -pairs, max: pairs }) }),
    )
  fc.assert(
    fc.property(fc.array(difference, { maxLength: 9 }), (items) => {
      const means = items.map((item) => item.difference / item.pairs)
      const total = (signs) =>
        Math.abs(means.reduce((sum, mean, i) => sum + (signs & (1 << i) ? -mean : mean), 0))
      const patterns = Array.from({ length: 2 ** means.length }, (_, signs) => total(signs))
      expect(signFlip(means)).toBeCloseTo(
        patterns.filter((sum) => sum >= total(0) - 1e-9).length / patterns.length,
        10,
      )
    }),
    { seed: 1, numRuns: 200 },
  )
})

it('does not take identical repeats for more evidence', () => {
  const differences = [...times(9, 1), ...times(2, -1)]
  expect(signFlip(differences)).toBeCloseTo(mcNemar(9, 2), 12)
  const fiveTimes = (sign) =>
    differences.flatMap((difference, item) =>
      times(5, 0).map((_, repeat) => ({ item, repeat, correct: Number(difference === sign) })),
    )
  expect(comparePaired(fiveTimes(-1), fiveTimes(1)).pValue).toBeCloseTo(mcNemar(9, 2), 12)

  const items = [...times(40, [5, 5]), ...times(60, [0, 5])]
  expect(estimateOf([tallies(items)]).interval).toEqual(wilson(40, 100))
})

it('counts each item once, and claims no certainty where items agree', () => {
  expect(
    estimateOf([
      tallies([
        [2, 2],
        [0, 1],
      ]),
    ]),
  ).toMatchObject({ estimate: 0.5, items: 2, trials: 3 })
  expect(estimateOf([tallies(times(5, [1, 3]))]).estimate).toBe(1 / 3)
  expect(estimateOf([tallies(times(10, [3, 3]))]).interval).toEqual(wilson(10, 10))
  // Ten items at a half, and two that vary by a quarter, vary by 1/24: as 60 coins do.
  expect(estimateOf([tallies(times(10, [1, 2]))]).interval).toEqual(close(wilson(30, 60)))
})

it('measures the spread and the agreement of repeats', () => {
  expect(meanAndSd([0.2, 0.4, 0.6])).toEqual({ mean: expect.closeTo(0.4), sd: expect.closeTo(0.2) })
  expect(
    selfConsistency(
      tallies([
        [3, 3],
        [1, 3],
      ]),
    ),
  ).toBeCloseTo(4 / 6)
  expect(selfConsistency(tallies([[1, 1]]))).toBeNull()
})

it("pairs each noisy run with its own clean run, and adjusts over the study's tests", async () => {
  const { spec } = await scriptedStudy(
    ({ api, prompt }) => (api === 'openai' && readPrompt(prompt).noisyAt.length > 0 ? WRONG : RIGHT),
    { rows: 6, model: 'gpt,claude' },
  )
  const { runs } = await runSpec(openLab(), { ...spec, noise_ratio: '0,0.1', repeats: 2 })
  expect(runs[0].repeats).toEqual({ accuracies: [1, 1], mean: 1, sd: 0 })
  expect(runs.map((run) => run.versusClean)).toEqual([
    undefined,
    expect.objectContaining({
      run: runs[0].id,
      pairs: 12,
      change: -1,
      test: 'sign-flip',
      pValue: expect.closeTo(2 / 64, 12),
      adjustedPValue: expect.closeTo(4 / 64, 12),
      consistencyFloor: 1,
    }),
    undefined,
    expect.objectContaining({ run: runs[2].id, change: 0, adjustedPValue: 1 }),
  ])
})
