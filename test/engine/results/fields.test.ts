import { expect, it } from 'vitest'
import { csvRows } from '../../support/cli.ts'
import { imported, json, right, run } from '../../support/imported.ts'
import { reverseRows } from '../../support/induction.ts'

// The expected values are SciPy 1.17's `fisher_exact`, `linregress`, `ttest_1samp` and `permutation_test`, and
// statsmodels 0.15's `confint_proportions_2indep`. A sampled p-value is held within three standard errors.

const near = (value, digits = 6) =>
  Array.isArray(value) ? value.map((one) => near(one, digits)) : expect.closeTo(value, digits)
const csv = async (flags) => csvRows((await run(`report ${flags} --format csv`)).stdout)

/** Twelve items for each k. Clean, 11, 8 and 4 of them are right; with noise, 11, 6 and none. */
const byComplexity = (more = []) =>
  imported(
    [
      { verdicts: right(11, 12) + right(8, 12) + right(4, 12) },
      { noise_ratio: 0.3, verdicts: right(11, 12) + right(6, 12) + right(0, 12) },
      ...more,
    ],
    reverseRows(36).map((row, i) => ({
      ...row,
      k: 2 + Math.floor(i / 12),
      difficulty: i < 12 ? 'hard' : 'easy',
    })),
  )

it('compares the levels of a field, which have different items', async () => {
  await byComplexity()
  const two = await json('contrast --between item.k=2,4 --where noise_ratio=0')
  expect(two).toMatchObject({
    paired: false,
    items: 24,
    estimate: near(-7 / 12),
    interval: near([-0.7902055, -0.1968155]),
    pValue: near(0.009423, 2.4),
  })

  const all = await json('contrast --between k --where noise_ratio=0')
  expect(all).toMatchObject({
    between: 'item.k',
    estimate: null,
    statistic: near(8.6622074),
    pValue: near(0.01356, 2.2),
  })
  expect(all.slope).toMatchObject({ estimate: near(-0.2916667), pValue: near(0.00499, 2.4) })
  expect((await run('contrast --between item.k --where noise_ratio=0')).stdout).toContain(
    'The slope is −29.2 points for each unit of k',
  )

  // Noise costs no item at 2, and four at 4.
  const change = {
    paired: false,
    estimate: near(-1 / 3),
    pValue: near(0.093168, 1.8),
    levels: [{ matched: 0 }, { matched: near(-1 / 3) }],
  }
  expect(await json('contrast --between item.k=2,4 --across noise_ratio=0,0.3')).toMatchObject(change)
  expect(await json('contrast --between noise_ratio --across item.k=2,4')).toMatchObject(change)
  expect((await json('contrast --between difficulty')).levels.map(({ level }) => level)).toEqual([
    'easy',
    'hard',
  ])
  expect((await run('contrast --between item.k=2,5')).stderr).toContain(
    'No item has item.k 5. It is 2, 3, 4.',
  )
})

it('takes a field in a pivot, a chart and a filter, with the same numbers', async () => {
  await byComplexity()
  expect(await csv('--table accuracy --rows noise_ratio --columns item.k')).toMatchObject([
    { 2: '91.6666666667', 4: '33.3333333333' },
    { 3: '50', 4: '0' },
  ])
  const points = await csv('--figure accuracy-against-item-k')
  expect(points.find((point) => point.noise === '30% noise' && point['item.k'] === '3').accuracy).toBe('0.5')
  const { runs, summary, findings } = await json('report --where item.k=3,4')
  expect(runs).toMatchObject([
    { trials: 24, planned: 24, correct: 12 },
    { correct: 6, versusClean: { pairs: 24 } },
  ])
  expect(summary).toMatchObject([{ clean: 0.5, halfPoint: { estimate: 0.3 } }])
  expect(findings).toMatchObject([
    { items: 24, where: { 'item.k': [3, 4] }, pValue: 2 / 2 ** 6, adjustedPValue: 4 / 2 ** 6 },
  ])
})

it('compares datasets under the conditions that both were run in', async () => {
  const studies = [
    await imported(
      [{ verdicts: right(11, 12) }, { noise_ratio: 0.5, verdicts: right(0, 12) }],
      reverseRows(12),
      'one',
    ),
    await imported([{ verdicts: right(4, 12) }], reverseRows(24).slice(12), 'two'),
  ]
  expect(await json(`contrast ${studies.join(' ')} --between dataset=one,two`)).toMatchObject({
    paired: false,
    estimate: near(-7 / 12),
    leftOut: 12,
  })
})

it("gives a numeric factor of the runs a slope, from each item's own", async () => {
  await imported(
    [12, 9, 3].map((count, i) => ({ noise_ratio: [0, 0.1, 0.3][i], verdicts: right(count, 12) })),
  )
  const { paired, slope } = await json('contrast --between noise_ratio')
  expect([paired, slope]).toEqual([
    true,
    { estimate: near(-2.5), interval: near([-3.4772084, -1.5227916]), pValue: 2 / 2 ** 9 },
  ])
})
