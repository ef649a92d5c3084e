import { parse } from 'csv-parse/sync'
import { expect, it } from 'vitest'
import { writeReport } from '../../src/engine/transfer/report.ts'
import { findStudy } from '../../src/store/studies.ts'
import { write } from '../support/files.ts'
import { readPrompt, RIGHT, scriptedStudy, WRONG } from '../support/induction.ts'
import { openLab, runSpec } from '../support/lab.ts'

const NAME = '=a_b|50%<img src=x>'

it('reports accuracy, change and consistency in every format, with names kept as text', async () => {
  const { spec, server, folder } = await scriptedStudy(
    ({ prompt }) => (readPrompt(prompt).noisyAt.length > 0 && readPrompt(prompt).row < 6 ? WRONG : RIGHT),
    { rows: 8 },
  )
  const config_path = write(folder, 'odd.json', JSON.stringify({ [NAME]: server.entry('openai') }))
  const lab = openLab()
  await runSpec(lab, { ...spec, model: NAME, config_path, noise_ratio: '0,0.1,0.2', position: -1 })
  const report = (format) => writeReport(lab, findStudy(lab.workspace), format)

  const text = await report('table')
  expect(text).toMatch(/when its runs are taken together\. At worst it falls from 100% to 25%/)
  expect(text).toMatch(/random +100\.0 \[67\.6, 100\.0\] +25\.0 \[7\.1, 59\.1\] +25\.0/)
  expect(text).toMatch(/−75\.0 \[−94\.8, −13\.6\] \(p 0\.063\)/)
  expect(text).toMatch(/10% +random +2 +6 +0 +0 +0\.25 \[0\.07, 0\.59\] +0\.00 \[−0\.24, 0\.45\] +0\.063/)

  expect(await report('md')).toContain(
    '| =a\\_b\\|50%\\<img src=x> | reverse | base | random | 100.0 [67.6, 100.0] |',
  )
  const latex = await report('latex')
  expect(latex).toContain(
    'Model: =a\\_b\\textbar{}50\\%\\textless{}img src=x\\textgreater{}. Dataset: reverse',
  )
  expect(latex).toContain('img src=x\\textgreater{} / reverse}}')
  expect(latex).toMatch(/^[\n -~]*$/)

  const html = await report('html')
  expect(html.match(/<svg/g).length).toBeGreaterThanOrEqual(2)
  expect(html.replace(/"[^"]*"/g, '')).not.toContain('<img')

  expect(parse(await report('csv'), { columns: true })[1]).toMatchObject({
    model: `'${NAME}`,
    position: '-1',
    accuracy: '0.25',
    change: '-0.75',
    adjustedPValue: expect.stringMatching(/^0\.062[45]/),
  })
})
