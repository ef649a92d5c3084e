import { expect, it } from 'vitest'
import { csvRows, rulelab } from '../../support/cli.ts'
import { imported, json, right, run } from '../../support/imported.ts'
import { readPrompt, reverseRows, RIGHT, scriptedStudy, WRONG } from '../../support/induction.ts'

// Studies in which a plain reading of the numbers would mislead. The expected ones are counted by hand.

const headline = async (flags = '') => (await run(`report ${flags}`.trim())).stdout.split('\n\n')[1]
const pair = (clean, noisy, of, more = {}) => [
  { ...more, verdicts: right(clean, of) },
  { noise_ratio: 0.3, ...more, verdicts: right(noisy, of) },
]
const twoDatasets = async (first, second) =>
  [
    await imported(first, reverseRows(10), 'one'),
    await imported(second, reverseRows(20).slice(10), 'two'),
  ].join(' ')

it('keeps its findings and contrasts under a filter on the dataset', async () => {
  const studies = await twoDatasets(pair(10, 2, 10), pair(10, 10, 10))
  const tested = { where: { dataset: 'one' }, estimate: -0.8, pValue: 2 / 2 ** 8, items: 10 }
  expect(await json(`contrast ${studies} --between noise_ratio --where dataset=one`)).toMatchObject(tested)
  expect((await json(`report ${studies} --where dataset=one`)).findings).toMatchObject([tested])
})

it('opens with a loss that a finding shows, though no dataset does alone', async () => {
  // Each has p = 2 / 2⁵, and both 2 / 2¹⁰.
  const studies = await twoDatasets(pair(10, 5, 10), pair(10, 5, 10))
  expect((await json(`report ${studies}`)).summary).toMatchObject(
    ['one', 'two'].map((dataset) => ({ dataset, lossFrom: null, isLossFound: true })),
  )
  expect(await headline(studies)).toContain('a loses accuracy, which shows when its runs are taken together.')
  expect(await headline(`${studies} --where dataset=one`)).toContain('chance could explain the fall of a')
})

it('tests each dataset by itself where they were run at different ratios', async () => {
  const studies = await twoDatasets(
    [...pair(10, 0, 10), ...pair(10, 1, 10, { model: 'b' })],
    [pair(10, 0, 10)[0], { noise_ratio: 0.5, verdicts: right(1, 10) }],
  )
  const { findings } = await json(`report ${studies}`)
  expect(findings.filter(({ where }) => where.model === 'a')).toMatchObject([
    { where: { dataset: 'one' }, estimate: -1 },
    { where: { dataset: 'two' }, estimate: -0.9 },
  ])
  const { sentence } = findings.find(({ between }) => between === 'model')
  expect(sentence).toMatch(/^one: .* Averaged over 2 noise ratios\./)
  expect(await headline(studies)).not.toContain('the most')
  expect((await run(`contrast ${studies} --between dataset --where model=a`)).stdout).toMatch(
    /^a, no noise: /,
  )
})

it('tells a fall under a filter that hides the clean run', async () => {
  await imported(pair(4, 0, 4))
  expect(await headline('--where noise_ratio=0.3')).toBe(
    'With so few items, chance could explain the fall of a (from 100% to 0% at worst).',
  )
})

it('names a model that gains, one with nothing to lose, and one with no clean run', async () => {
  await imported([
    ...pair(2, 12, 12, { model: 'gains' }),
    ...pair(0, 0, 12, { model: 'lost' }),
    ...pair(12, 6, 12, { model: 'falls' }),
    pair(0, 6, 12, { model: 'late' })[1],
  ])
  const said = await headline()
  expect(said).toContain('A gain with noise was found for gains.')
  expect(said).toContain('lost had nothing to lose')
  expect(said).toContain('with and without noise: late.')
  expect(said).not.toContain('No loss')
  const { stdout: floor } = await run('contrast --between noise_ratio=0,0.3 --where model=lost')
  expect(floor).toContain('nothing to lose')
  expect(floor).not.toContain('could have shown')
  expect((await run('contrast --between model=falls,gains --across noise_ratio=0,0.3')).stdout).toContain(
    'changes accuracy by −50.0 with falls and by +83.3 with gains',
  )
})

it('blames any change only where the noise costs too, and about as much', async () => {
  const placebo = (model) => ({ model, noise_ratio: 0.3, noise_kind: 'placebo', verdicts: right(10, 20) })
  await imported([
    // Five more items fail with noise, which is p = 2 / 2⁵.
    ...pair(20, 5, 20, { model: 'worse' }),
    ...pair(20, 20, 20, { model: 'unharmed' }),
    placebo('worse'),
    placebo('unharmed'),
  ])
  expect((await json('report')).summary).toMatchObject([{ cause: 'undecided' }, { cause: 'undecided' }])
})

it('tests the noise at each temperature, and says where a table pools them', async () => {
  const { args } = await scriptedStudy(
    ({ prompt, body }) => (body.temperature > 0 && readPrompt(prompt).noisyAt.length > 0 ? WRONG : RIGHT),
    { rows: 8 },
  )
  await rulelab([...args, '--noise_ratio', '0,0.3', '--temperature', '0,1'])
  expect((await json('report')).findings.filter(({ between }) => between === 'noise_ratio')).toMatchObject([
    { where: { temperature: 0 }, estimate: 0 },
    { where: { temperature: 1 }, estimate: -1 },
  ])
  expect((await run('report --table accuracy')).stdout).toContain('pooled over temperature.')
})

it('marks a position that lacks a ratio, where a table pools the ratios', async () => {
  await imported([
    { noise_ratio: 0.3, position: 0, verdicts: '11' },
    { noise_ratio: 0.3, position: 7, verdicts: '11' },
    { noise_ratio: 0.5, position: 0, verdicts: '00' },
  ])
  const [row] = csvRows((await run('report --rows model --columns position --format csv')).stdout)
  expect(row).toMatchObject({ 0: '50', 7: '100', '7 mark': '†' })
})
