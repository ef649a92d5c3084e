import { expect, it } from 'vitest'
import { contrastOf } from '../../../src/engine/results/contrast.ts'
import { openReport } from '../../../src/engine/results/report-data.ts'
import { trialTable } from '../../../src/engine/results/trial-table.ts'
import { writeFigure, writeReport } from '../../../src/engine/transfer/report.ts'
import { wordContrast } from '../../../src/figures/findings.ts'
import { saveColumn } from '../../../src/store/columns.ts'
import { findStudy } from '../../../src/store/studies.ts'
import { csvRows } from '../../support/cli.ts'
import { fenced, readPrompt, RIGHT, scriptedStudy } from '../../support/induction.ts'
import { openLab, runSpec } from '../../support/lab.ts'

const JUDGE = { by: 'model', name: 'judge-1' }

/** Ten items, clean and with noise. Each column has a value for each of those twenty trials in turn. */
async function studyWith(...columns) {
  const half = fenced('return x[::-1] if x[2] < 5 else x')
  const { spec } = await scriptedStudy(
    ({ prompt }) => (readPrompt(prompt).noisyAt.length > 0 ? half : RIGHT),
    { rows: 10 },
  )
  const lab = openLab()
  const { workspace } = lab
  const study = findStudy(workspace, (await runSpec(lab, { ...spec, noise_ratio: '0,0.3' })).study)
  const ids = trialTable(workspace, [study]).runs.flatMap(({ scored }) => scored.map(({ id }) => id))
  for (const { values, ...column } of columns) {
    const known = ids.flatMap((id, i) => (values[i] === undefined ? [] : [[id, values[i]]]))
    saveColumn(workspace, study.id, { ...column, values: new Map(known) })
  }
  const contrast = (measure) =>
    contrastOf(trialTable(workspace, [study]), { between: { factor: 'noise_ratio' }, where: [], measure })
  return { lab, study, contrast }
}

it('compares any number that trials have, below zero too, and leaves out a trial without one', async () => {
  const values = [...Array(10).fill(-2), undefined, ...Array(9).fill(0.5)]
  const { lab, study, contrast } = await studyWith({
    name: 'mood',
    kind: 'number',
    rater: { by: 'file', name: 'a.csv' },
    values,
  })
  expect(contrast('credit')).toMatchObject({ estimate: -0.5, unit: 'share' })
  expect(contrast('diagnosis=wrong-rule').estimate).toBe(1)
  expect(contrast('mood')).toMatchObject({
    estimate: 2.5,
    items: 9,
    leftOut: 1,
    levels: [{ estimate: -2 }, { estimate: 0.5 }],
  })
  expect(wordContrast(contrast('mood'))).toMatch(/^Mood is 2.5 higher with 30% noise than with no noise/)
  expect(csvRows(await writeReport(lab, study, 'csv', { table: 'mood' }))).toMatchObject([
    { '0%': '-2', '30%': '0.5' },
  ])
  expect(csvRows(await writeFigure(lab, [study], 'measure-mood', 'csv'))).toMatchObject([
    { mood: '-2' },
    { mood: '0.5' },
  ])
  expect(() => contrast('mod')).toThrow(/no measure called "mod".* credit, .* mood/)
})

it("charts a label as shares, names its judge everywhere, and gives the raters' kappa", async () => {
  const { lab, study, contrast } = await studyWith(
    {
      name: 'kind',
      kind: 'label',
      rater: { by: 'person', name: '' },
      values: Array.from('aaaaaaabbbbbbacccccb'),
    },
    { name: 'kind', kind: 'label', rater: JUDGE, values: Array.from('aaaaaaaabbbbbbcccccc') },
  )
  expect(contrast('kind=a')).toMatchObject({ estimate: -0.8, judge: 'judge-1' })
  expect(() => contrast('kind')).toThrow(
    'kind is a label. Name one of its values, as in kind=a. They are: a, b, c.',
  )
  expect(
    csvRows(await writeFigure(lab, [study], 'measure-kind', 'csv')).map((row) =>
      [row.noiseRatio, row.kind, row.share].join(),
    ),
  ).toEqual(['0,a,0.8', '0.3,a,0', '0,b,0.2', '0.3,b,0.4', '0,c,0', '0.3,c,0.6'])
  const texts = [
    wordContrast(contrast('kind=a')),
    await writeFigure(lab, [study], 'measure-kind', 'svg'),
    await writeReport(lab, study, 'latex', { table: 'kind=b' }),
    ...(await Promise.all(['table', 'md', 'html'].map((format) => writeReport(lab, study, format)))),
  ]
  for (const text of texts) expect(text).toMatch(/model-labelled,[^]{0,60}by[^]{0,60}judge-1/)
  // By scikit-learn's cohen_kappa_score and statsmodels' cohens_kappa.
  expect(openReport(lab.workspace, [study]).breakdown.agreement).toMatchObject([
    {
      column: 'kind',
      raters: ['judge-1 (a model)', 'a person'],
      trials: 20,
      agreement: 0.85,
      kappa: expect.closeTo(0.7727273, 6),
    },
  ])
})

it('does not pair a label that each level has on other items', async () => {
  const none = Array(4).fill(undefined)
  const values = [...Array(6).fill('slip'), ...none, ...none, 'slip', ...Array(5).fill('memorised')]
  const { lab, study, contrast } = await studyWith({ name: 'cause', kind: 'label', rater: JUDGE, values })
  // By SciPy's fisher_exact, p is 0.0152.
  expect(contrast('cause=memorised')).toMatchObject({
    paired: false,
    estimate: 5 / 6,
    pValue: expect.closeTo(0.0152, 2.2),
  })
  expect(csvRows(await writeReport(lab, study, 'csv', { table: 'cause' }))).toMatchObject([
    { 'cause=slip (%)': '100' },
    { 'cause=slip (%)': '16.6666666667' },
  ])
  expect(await writeReport(lab, study, 'table', { table: 'cause=slip' })).not.toContain('†')
})
