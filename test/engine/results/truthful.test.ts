import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { csvRows, rulelab } from '../../support/cli.ts'
import { jsonLines, scratch, write } from '../../support/files.ts'
import { imported, json, right, run } from '../../support/imported.ts'
import { readPrompt, reverseRows, RIGHT, scriptedStudy, WRONG } from '../../support/induction.ts'
import { failure } from '../../support/model-server.ts'

// The expected numbers are counted from each script by hand.

const sentences = ({ findings }) => findings.map(({ sentence }) => sentence).join('\n')

describe('a steady model beside one that collapses when the noise comes last', () => {
  const cells = [0.1, 0.3, 0.5].flatMap((noise_ratio) =>
    [0, 5, 7].flatMap((position) => (noise_ratio * 10 + position > 10 ? [] : { noise_ratio, position })),
  )
  const study = () =>
    imported(
      ['steady', 'frail'].flatMap((model) => [
        { model, verdicts: right(12, 12) },
        ...cells.flatMap((cell) => {
          const breaks = model === 'frail' && cell.noise_ratio * 10 + cell.position === 10
          return [
            { model, ...cell, verdicts: right(breaks ? 0 : 12, 12) },
            { model, ...cell, noise_kind: 'placebo', verdicts: right(12, 12) },
          ]
        }),
      ]),
    )

  it('is summed up for each series, with only cells that were run', async () => {
    await study()
    const report = await json('report')
    // Its curve is 1, 1, 2/3 and 1/2, so it reaches a half at the last ratio.
    expect(report.summary).toMatchObject([
      {
        model: 'frail',
        dataset: 'set',
        clean: 1,
        worst: { accuracy: 0, factors: { noise_ratio: 0.3, position: 7, noise_kind: 'dataset' } },
        halfPoint: { estimate: 0.5 },
        cause: 'noise',
      },
      {
        model: 'steady',
        clean: 1,
        worst: { accuracy: 1 },
        lossFrom: null,
        halfPoint: null,
        cause: 'undecided',
      },
    ])
    for (const { between, where } of report.findings) expect(between === 'model' || where.model).toBeTruthy()
    expect(report.findings.find(({ between, isFound }) => between === 'position' && isFound).where).toEqual({
      model: 'frail',
      noise_ratio: 0.3,
    })
    expect(sentences(report)).toContain(
      'frail: accuracy depends on the noise ratio, from 100.0% with no noise to 50.0% with 50% noise',
    )

    const headline =
      'frail loses accuracy, which first shows at 30% noise. At worst it falls from 100% to 0%, with 30% noise at position 7, where the placebo scores 100%. It is the noise: the placebo costs less. No loss was found for steady.'
    for (const format of ['table', 'md', 'html', 'latex'])
      expect((await run(`report --format ${format}`)).stdout).toContain(headline)
    const out = scratch()
    await rulelab(['export', '--out', out])
    expect(csvRows(readFileSync(join(out, 'summary.csv'), 'utf8'))[0]).toMatchObject({
      Model: 'frail',
      'Half point %': '50',
    })
  })

  it('follows a filter, which makes no p-value smaller', async () => {
    await study()
    const [whole, steady, frail] = [
      await json('report'),
      await json('report --where model=steady'),
      await json('report --where model=frail'),
    ]
    expect(sentences(steady)).not.toContain('frail')
    expect(steady.summary).toMatchObject([{ model: 'steady' }])
    expect(frail.findings).toEqual(whole.findings.filter(({ where }) => where.model === 'frail'))
    const [narrowed] = (await json('report --where model=frail --where position=5')).findings
    expect(narrowed.adjustedPValue).toBeGreaterThan(narrowed.pValue * whole.findings.length)
    for (const flags of ['--figure findings --format svg', '--format md', '--table summary --format latex'])
      expect((await run(`report --where model=frail ${flags}`)).stdout).toContain('Only model frail.')
  })

  it('keeps the placebo out of a ratio unless it is named', async () => {
    await study()
    // One of the three positions breaks.
    const compare = 'contrast --between model=frail,steady --where noise_ratio=0.3'
    expect((await json(compare)).estimate).toBeCloseTo(1 / 3, 12)
    expect((await json(`${compare} --where noise_kind=dataset,placebo`)).estimate).toBeCloseTo(1 / 6, 12)
    expect((await json('report --where noise_ratio=0.3')).runs.map(({ noiseKind }) => noiseKind)).toEqual(
      Array(6).fill('dataset'),
    )
    const pivot = csvRows((await run('report --rows model --columns noise_ratio --format csv')).stdout)
    expect(pivot[1]).toMatchObject({ Model: 'frail', '50%': '50', '50% mark': '†' })
  })

  it('takes no mean of the noise and the placebo where a filter shows both', async () => {
    await study()
    expect((await json('report --where noise_kind=dataset,placebo')).findings).toEqual(
      (await json('report')).findings,
    )
    const pivot = await run(
      'report --rows model --where noise_kind=dataset,placebo --where model=frail --format csv',
    )
    expect(csvRows(pivot.stdout)).toMatchObject([{ '50%': '50' }, { '50%': '100' }])
  })

  it('answers a question for each model, and never for their mean', async () => {
    await study()
    const question = 'contrast --between noise_ratio=0,0.5'
    expect((await json(question)).bySeries).toMatchObject([
      { where: { model: 'steady' }, estimate: 0 },
      { where: { model: 'frail' }, estimate: -0.5 },
    ])
    expect((await run(question)).stdout).not.toContain('25.0')
    const pivot = csvRows((await run('report --rows position --columns noise_ratio --format csv')).stdout)
    expect(pivot.map(({ Model }) => Model)).toEqual([...Array(3).fill('steady'), ...Array(3).fill('frail')])
  })
})

it('compares two models where a third failed every trial, and names that one', async () => {
  const script = ({ model, prompt }) =>
    model === 'first' ? failure(400) : readPrompt(prompt).row < 9 ? RIGHT : WRONG
  const { args } = await scriptedStudy(script, { rows: 10, model: 'gpt,claude,baseline-strict' })
  await rulelab([...args, '--noise_ratio', 0.3])
  const report = await json('report')
  expect(report.unscored).toEqual(['gpt'])
  expect(report.summary.map(({ model }) => model).toSorted()).toEqual(['baseline-strict', 'claude'])
  expect(report.findings).toMatchObject([
    { between: 'model', estimate: -0.9, unscored: ['gpt'], isFound: true },
  ])
  expect((await run('report')).stdout).toContain('Left out, with no scored trial: gpt.')
  expect((await run('report --figure accuracy --format svg')).stdout).not.toContain('>gpt<')
})

it('blames any change where the placebo costs as much as the noise', async () => {
  const half = { noise_ratio: 0.3, verdicts: right(10, 20) }
  await imported([{ verdicts: right(20, 20) }, half, { ...half, noise_kind: 'placebo' }])
  const report = await json('report')
  expect(report.summary).toMatchObject([{ cause: 'any-change' }])
  expect(report.findings[0].sentence).toContain('Any change does it')
  expect(report.findings[1]).toMatchObject({ where: { noise_kind: 'placebo' }, isFound: true })
})

it('speaks of the placebo in a study that has nothing else', async () => {
  await imported([
    { verdicts: right(20, 20) },
    { noise_ratio: 0.5, noise_kind: 'placebo', verdicts: right(10, 20) },
  ])
  const report = await json('report')
  expect(sentences(report)).toContain('50.0 points higher with no placebo than with 50% placebo')
  expect(report.summary).toMatchObject([{ halfPoint: null, cause: null }])
  for (const flags of ['', ' --figure accuracy --format svg', ' --figure heat-map --format svg'])
    expect((await run(`report${flags}`)).stdout).not.toMatch(/(?:%|against|to|the) noise/)
})

it('keeps a difference within 100 points', async () => {
  await imported([{ verdicts: right(2, 8) }, { model: 'b', verdicts: right(8, 8) }])
  const { estimate, interval, pValue } = await json('contrast --between model')
  // Wilson's interval of 0.875 on 8 × 4.375 / 3.5 = 10 items, by statsmodels, from ±1.
  expect([estimate, pValue, ...interval]).toEqual(
    [0.75, 2 / 2 ** 6, 0.1359602, 0.9477406].map((one) => expect.closeTo(one, 6)),
  )
})

it('lets the sentence, the interval and p agree where the test finds nothing', async () => {
  // Five items differ by 1 and two by a half, of which none goes the other way: p is 2 / 2⁷. With two fewer, 2 / 2⁵.
  const twice = (model, ...all) => all.map((verdicts, repeat) => ({ model, repeat, verdicts }))
  for (const [better, worse, p] of [
    [[right(10, 10), right(8, 10)], [right(3, 10), right(3, 10)], 2 / 2 ** 7],
    [[right(8, 10), right(8, 10)], [right(3, 10), right(3, 10)], 2 / 2 ** 5],
  ]) {
    await imported([...twice('a', ...worse), ...twice('b', ...better)])
    const [{ pValue, interval, sentence }] = (await json('report')).findings
    expect(pValue).toBeCloseTo(p, 12)
    expect([interval[0] > 0, !sentence.includes('No difference')]).toEqual([p < 0.05, p < 0.05])
  }
})

it('bounds a score whose trials failed, and leaves the finding undecided', async () => {
  // Of 40 items, 30 are right when clean and 16 with noise. The server refuses 17 of the other 24.
  const script = ({ prompt }) => {
    const { row, noisyAt } = readPrompt(prompt)
    if (noisyAt.length === 0) return row < 30 ? RIGHT : WRONG
    return row < 16 ? RIGHT : row % 7 === 2 || row > 35 ? WRONG : failure(400)
  }
  const { args } = await scriptedStudy(script, { rows: 40 })
  await rulelab([...args, '--noise_ratio', '0,0.3'])
  const { runs, findings, summary } = await json('report')
  expect(runs[0].accuracyBounds).toBeUndefined()
  expect(runs[1]).toMatchObject({ correct: 16, trials: 23, accuracyBounds: [0.4, 0.825] })
  expect(findings).toMatchObject([{ isFound: false, isUndecided: true, bounds: [-0.35, 0.075] }])
  expect(findings[0].sentence).toContain('is undecided')
  expect(summary).toMatchObject([{ isUndecided: true }])
  for (const flags of [
    '',
    ' --format md',
    ' --format html',
    ' --table runs --format latex',
    ' --figure accuracy --format svg',
  ])
    expect((await run(`report${flags}`)).stdout).toContain('The study is unfinished')
  expect((await run('report')).stdout).toContain('gpt scores between 40% and 82.5%')
  expect((await run('report --format latex')).stdout).not.toContain('Stopping it')
})

it('decides a finding that a few failed trials could not change', async () => {
  const script = ({ prompt }) => {
    const { row, noisyAt } = readPrompt(prompt)
    return noisyAt.length === 0 ? RIGHT : row === 0 ? failure(400) : WRONG
  }
  const { args } = await scriptedStudy(script, { rows: 12 })
  await rulelab([...args, '--noise_ratio', '0,0.3'])
  expect((await json('report')).findings).toMatchObject([{ isFound: true, isUndecided: false }])
})

it('says nothing of the position in a sweep whose noise is always last', async () => {
  const { args } = await scriptedStudy(
    ({ prompt }) => (readPrompt(prompt).noisyAt.length > 1 ? WRONG : RIGHT),
    { rows: 8 },
  )
  await rulelab([...args, '--noise_ratio', '0,0.1,0.3,0.5'])
  const report = await json('report')
  expect(report.findings).toMatchObject([{ between: 'noise_ratio', alsoDiffer: [], isFound: true }])
  expect(sentences(report)).not.toContain('position')
  // It falls from all to nothing between 10% and 30%.
  const { estimate, interval } = report.summary[0].halfPoint
  expect(estimate).toBeCloseTo(0.2, 12)
  expect(interval[0] < 0.2 && interval[1] > 0.2).toBe(true)
})

it('marks the cells of a pivot that cover different datasets', async () => {
  const studies = [
    await imported(
      [{ verdicts: right(4, 4) }, { noise_ratio: 0.1, verdicts: right(4, 4) }],
      reverseRows(4),
      'easy',
    ),
    await imported([{ verdicts: right(1, 4) }], reverseRows(8).slice(4), 'hard'),
  ]
  const pivot = (format) => run(`report ${studies.join(' ')} --table accuracy --format ${format}`)
  expect(csvRows((await pivot('csv')).stdout)).toMatchObject([
    { '0%': '62.5', '10%': '100', '10% mark': '†', 'Mean mark': '†' },
  ])
  expect((await pivot('md')).stdout).toContain('The cells cover different datasets')
})

it('counts the draws of one rule once', async () => {
  // Three of twelve rules break, in each of their three draws.
  const runs = [{ verdicts: right(36, 36) }, { noise_ratio: 0.3, verdicts: right(27, 36) }]
  const concepts = readFileSync('datasets/list_functions/list_functions.jsonl', 'utf8').split('\n', 12)
  const tested = async (fieldsOf) => {
    await imported(
      runs,
      reverseRows(36).map((row, i) => ({ ...row, ...fieldsOf(Math.floor(i / 3)) })),
    )
    return [await json('contrast --between noise_ratio'), (await json('report')).runs[1]]
  }
  const [contrast, noisy] = await tested((rule) => ({ cluster: `rule ${rule}` }))
  expect(contrast).toMatchObject({ estimate: -0.25, pValue: 0.25, items: 36, clusters: 12 })
  // Wilson's interval of 9 in 12, by statsmodels.
  expect(noisy).toMatchObject({
    accuracy: 0.75,
    interval: [0.4676947, 0.9110583].map((end) => expect.closeTo(end, 6)),
  })
  expect(noisy.versusClean.pValue).toBe(0.25)

  const folder = scratch()
  const files = [0, 1, 2].map((draw) => {
    const rows = reverseRows(36).filter((_, i) => i % 3 === draw)
    return write(
      folder,
      `draw${draw}.jsonl`,
      jsonLines(rows.map((row, i) => ({ ...row, id: JSON.parse(concepts[i]).id }))),
    )
  })
  const { args } = await scriptedStudy(({ prompt }) => {
    const { row, noisyAt } = readPrompt(prompt)
    return noisyAt.length > 0 && row >= 27 ? WRONG : RIGHT
  })
  await rulelab([
    ...args.slice(0, -1),
    files.join(),
    '--noise_ratio',
    '0,0.3',
    '--workspace',
    join(folder, 'w.db'),
  ])
  expect(await json(`contrast --between noise_ratio --workspace ${join(folder, 'w.db')}`)).toMatchObject({
    pValue: 0.25,
    clusters: 12,
  })
})

it('takes the lies of an oracle as the dose, in a study that varies no other', async () => {
  const grid =
    'induction --model baseline --dataset list_functions --limit 3 --n_train 2 --mode query --queries 4 --query_noise 0,0.5'
  const { runs, summary } = await json(grid)
  expect(runs[1].versusClean).toMatchObject({ run: runs[0].id, pairs: 3 })
  expect(summary).toMatchObject([{ clean: runs[0].accuracy, worst: { factors: { query_noise: 0.5 } } }])
  expect(
    csvRows((await run('report --figure accuracy --format csv')).stdout).map((row) => row.queryNoise),
  ).toEqual(['0', '0.5'])
  expect(
    (await json(`${grid} --noise_ratio 0,0.5`)).summary.map(({ factors }) => factors.query_noise).toSorted(),
  ).toEqual([0, 0.5])
})
