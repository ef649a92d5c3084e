import { expect, it } from 'vitest'
import { coverageOf } from '../../bench/coverage.ts'
import { halfPointCoverage } from '../../bench/half-points.ts'
import { simulate } from '../../bench/simulation.ts'
import { errorRates } from '../../bench/unpaired.ts'

const STUDIES = 100

/** Two standard errors of a share among so many studies. */
const errorOf = (share, studies) => 2 * Math.sqrt((share * (1 - share)) / studies)

it('keeps its error rates on made-up studies of plain, repeated and clustered items', async () => {
  const rows = await simulate(
    [
      { items: 20, repeats: 1 },
      { items: 50, repeats: 3 },
      { items: 30, repeats: 1, mostAlike: 5 },
    ],
    STUDIES,
  )
  for (const { falseFindings, coverage, power } of rows) {
    expect(falseFindings).toBeLessThanOrEqual(0.05 + errorOf(0.05, STUDIES))
    expect(Math.min(...coverage)).toBeGreaterThanOrEqual(0.93 - errorOf(0.93, STUDIES))
    expect(Math.abs(power - 0.8)).toBeLessThanOrEqual(0.05 + errorOf(0.8, STUDIES))
  }
  const coverages = rows.flatMap(({ coverage }) => coverage)
  expect(coverages.reduce((a, b) => a + b) / coverages.length).toBeGreaterThanOrEqual(0.93)
})

it("covers a run's true accuracy about 95 times in 100, with repeats and failed trials", () => {
  const covered = coverageOf(10, 300)
  expect(covered.reduce((a, b) => a + b) / covered.length).toBeCloseTo(0.955, 1.6)
  expect(Math.min(...covered)).toBeGreaterThanOrEqual(0.93 - errorOf(0.93, 300))
})

it('covers a true half point 93 times in 100 or more', () => {
  const covered = halfPointCoverage(20, 100)
  expect(covered.reduce((a, b) => a + b) / covered.length).toBeGreaterThanOrEqual(0.93)
})

it('keeps the error rates of the unpaired test, the slopes and kappa', () => {
  const rates = errorRates(20, STUDIES)
  expect(Math.max(...rates.slice(0, 2))).toBeLessThanOrEqual(0.05 + errorOf(0.05, STUDIES))
  expect(Math.min(...rates.slice(2))).toBeGreaterThanOrEqual(0.93 - errorOf(0.93, STUDIES))
})
