import { parse } from 'csv-parse/sync'
import { expect, it } from 'vitest'
import { writeReport } from '../../../src/engine/transfer/report.ts'
import { findStudy } from '../../../src/store/studies.ts'
import { openLab, runSpec } from '../../support/lab.ts'
import { guess, scriptedGames, test } from '../../support/wilt.ts'

/** Tests one triple twice, then guesses rule 2 or, where it is warned of lies, something else. */
function script({ turn, messages: [{ content }] }) {
  if (turn <= 2 && !/^Input /m.test(content)) return test(1, 2, 3)
  return guess(/50%/.test(content) ? 'x == 77' : 'x < y < z')
}

it("reports WILT's own tables in every format, and calls its noise a lie rate", async () => {
  const { config } = await scriptedGames(script)
  const lab = openLab()
  const spec = {
    benchmark: 'wilt',
    model: 'gpt',
    config_path: config,
    split: 'full',
    single: '2,15',
    max_tests: 4,
  }
  const report = (format) => writeReport(lab, findStudy(lab.workspace), format)

  await runSpec(lab, { ...spec, lie_rate: '0,0.5' })
  const [text, html] = [await report('table'), await report('html')]
  expect(text).toMatch(/gpt +full +base +0% +1\/2 +50\.0 +\[9\.5, 90\.5\] +– +– +0 +0 +0 +2\.0 +2 +1,050 /)
  expect(text).toMatch(/Easy +Medium\n.*\ngpt +full +base +0% +1\/1 +0\/1\n/)
  expect(text).toMatch(
    /gpt +full +base +50% +0\/2 +0\.0 +\[0\.0, 65\.8\] +−50\.0 \[−[\d.]+, \+[\d.]+\] +1\.000/,
  )
  expect(text).toMatch(/Broke +Mended.*\n.*\ngpt +full +base +50% +0 +1 +0 +1 /)
  // The repeated test rules out nothing.
  expect(text).toMatch(/gpt +full +base +0% +[\d,]+\/[\d,]+ +50\.0 +100\.0 +0\/2 +5 +2 /)
  const titles = [
    'Leaderboard',
    'Correct by difficulty',
    'Analyses',
    'Accuracy by lie rate',
    'Change from clean',
    'Consistency with the clean run',
  ]
  for (const title of [...titles, 'Rules found', 'Hypothesis space', 'Lexical novelty'])
    expect(html).toContain(`<h2>${title}</h2>`)
  expect(html).toContain('Rule 2, 50% lies: Wrong')
  const [markdown, latex, csv] = [await report('md'), await report('latex'), await report('csv')]
  expect(markdown.match(/(?<=^### ).*/gm)).toEqual(['Summary', 'Findings', ...titles, 'Measures'])
  expect(latex).toMatch(/^[\n -~]*$/)
  expect(parse(csv, { columns: true })).toMatchObject([
    { lieRate: '0', correct: '1', points: '1050' },
    { lieRate: '0.5', change: '-0.5' },
  ])
  expect([text, html, markdown, latex, csv].join()).not.toMatch(/noise/i)

  await runSpec(lab, { ...spec, model: 'gpt,claude', swap: 'gpt' })
  expect(await report('table')).toMatch(/Tests of gpt\n.*\ngpt +full +base +1\/2\nclaude +full +base +1\/2\n/)
})
