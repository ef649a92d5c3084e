import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { unzipSync } from 'fflate'
import { expect, it } from 'vitest'
import { seriousFindings } from '../support/accessibility.ts'
import { marksOf, openWorkbench, saveThrough, watchForProblems } from '../support/browser.ts'
import { rulelab } from '../support/cli.ts'
import { jsonLines, scratch, write } from '../support/files.ts'
import { readPrompt, reverseRows, RIGHT, scriptedStudy, WRONG } from '../support/induction.ts'
import { view } from '../support/page.ts'

const HOSTILE =
  '<script>document.title = "run"</script><img src="http://127.0.0.1:9/a.png"> ![b](http://127.0.0.1:9/b.png)</pre>'

/** Noise breaks the first six of eight rows. The last row has a draft before its answer, which only `standard` passes over. */
function script({ prompt }) {
  const { row, noisyAt } = readPrompt(prompt)
  if (/NO FEEDBACK/.test(prompt)) return 'NO FEEDBACK'
  return `${HOSTILE}\n${noisyAt.length > 0 && row < 6 ? WRONG : row === 7 ? `${WRONG}\n${RIGHT}` : RIGHT}`
}

const cellsOf = (page, table) =>
  page
    .getByRole('table', { name: table })
    .locator('tbody tr')
    .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent).join('|')))

it('shows one study in every view, and takes each to a file or the clipboard', async () => {
  const { args, folder } = await scriptedStudy(script)
  write(
    folder,
    'reverse.jsonl',
    jsonLines(reverseRows(8).map((row, i) => ({ ...row, difficulty: i < 6 ? 'hard' : 'easy' }))),
  )
  await rulelab([
    ...args,
    '--noise_ratio',
    '0,0.1',
    '--position',
    '0,9',
    '--mode',
    'base,sr',
    '--name',
    'Eight rows',
  ])
  const { page } = await openWorkbench()
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write'])
  await page.getByRole('link', { name: 'Results', exact: true }).click()

  const lines = page.getByRole('region', { name: 'Accuracy against noise' })
  const saveAs = (format) => saveThrough(page, lines.getByRole('button', { name: 'Save' }), format)
  expect(
    readFileSync(await saveAs('PNG'))
      .subarray(1, 4)
      .toString(),
  ).toBe('PNG')
  expect(readFileSync(await saveAs('CSV'), 'utf8')).toContain('gpt,reverse,sr,0.1,0.25,')
  expect(
    await page
      .getByRole('link', { name: /^gpt, reverse, base, 10% noise at position 9/ })
      .getAttribute('href'),
  ).toMatch(/^#\/side\?run=.*&run=/)
  const findings = await seriousFindings(page)

  await view(page, 'Breakdowns')
  await expect
    .poll(() => marksOf(page, 'Accuracy by difficulty'))
    .toContain('gpt, reverse, base, hard, noise ratio 10%: 0.0% [0.0, 39.0] of 12 trials')
  expect(await marksOf(page, 'Accuracy by round')).toContain(
    'gpt, reverse, sr, clean, round 0: 100.0% [67.6, 100.0] of 8 trials',
  )
  expect(await marksOf(page, 'Accuracy against position')).toHaveLength(4)
  expect(await marksOf(page, 'Accuracy against tokens')).toHaveLength(4)
  findings.push(...(await seriousFindings(page)))

  await page.getByRole('button', { name: 'Method' }).click()
  await page.getByRole('menuitemcheckbox', { name: 'sr' }).click()
  await page.keyboard.press('Escape')
  await view(page, 'Flips')
  // Six flips one way give p = 2/64, and the hidden method still counts among the four tests.
  await expect
    .poll(() => cellsOf(page, 'Consistency'))
    .toEqual(
      ['0', '9'].map((at) => `gpt|reverse|base|10%|${at}|2|6|0|0|0.25 [0.07, 0.59]|0.00 [−0.24, 0.45]|0.125`),
    )
  await page.setViewportSize({ width: 1024, height: 700 })
  expect(
    await page
      .locator('.table-scroller')
      .evaluateAll((boxes) => boxes.map((box) => box.scrollWidth - box.clientWidth)),
  ).toEqual([0, 0])
  await page.getByRole('region', { name: 'Consistency with' }).getByRole('button', { name: 'Copy' }).click()
  await page.getByRole('menuitem', { name: 'LaTeX' }).click()
  await expect
    .poll(() => page.evaluate(() => navigator.clipboard.readText()))
    .toMatch(/Model: gpt\. Dataset: reverse\. Method: base\.[^]*10\\% & 9 & 2 & 6/)
  findings.push(...(await seriousFindings(page)))

  await view(page, 'Diagnoses')
  await expect
    .poll(() => marksOf(page, 'Why trials were wrong'))
    .toEqual(['gpt, reverse, base, 10% noise: Wrong rule, 12 of 16'])
  findings.push(...(await seriousFindings(page)))

  await view(page, 'Tables')
  await page.getByRole('table', { name: 'Accuracy by noise ratio', exact: true }).waitFor()
  findings.push(...(await seriousFindings(page)))

  await view(page, 'Items')
  await page.getByRole('checkbox', { name: 'Only disagreements' }).check()
  await expect
    .poll(() => cellsOf(page, 'Items against runs'))
    .toEqual([0, 1, 2, 3, 4, 5].map((row) => `r${row}|✓|×|×`))
  await page.getByRole('link', { name: 'r0, gpt, base, no noise: correct' }).focus()
  await page.keyboard.press('ArrowDown')
  await page.keyboard.press('ArrowRight')
  expect(await page.locator(':focus').getAttribute('href')).toMatch(/run=.*&run=.*&item=1$/)
  findings.push(...(await seriousFindings(page)))

  await view(page, 'Tables')
  await page.getByRole('button', { name: 'Compare the two' }).click()
  await page.getByText('The two disagree on 6 of 48 trials.').waitFor()
  expect((await cellsOf(page, 'Where the scorings disagree'))[0]).toBe(
    'r7|gpt|reverse · base · no noise|Correct|Wrong rule',
  )
  findings.push(...(await seriousFindings(page)))
  expect(findings).toEqual([])

  await page.getByRole('button', { name: 'Method' }).click()
  await page.getByRole('menuitemcheckbox', { name: 'sr' }).click()
  await page.keyboard.press('Escape')
  await page.getByRole('button', { name: 'Method', exact: true }).waitFor()
  await page.getByRole('table', { name: 'Runs' }).getByText('sr').first().waitFor()
  const exportAs = (item) => saveThrough(page, page.getByRole('button', { name: 'Export' }), item)
  expect(Object.keys(unzipSync(readFileSync(await exportAs(/ZIP/))))).toContain('trials.csv')
  const report = pathToFileURL(await exportAs('Report (HTML)')).href
  await page.getByRole('button', { name: 'Report reference scoring' }).click()
  await page.getByText('“Eight rows” reports reference scoring').waitFor()

  const offline = await page.context().browser().newContext({ offline: true })
  const problems = await watchForProblems(offline, report)
  const reader = await offline.newPage()
  await reader.goto(report)
  await reader.getByRole('img', { name: /^gpt, reverse, sr, noise ratio 10%: 25.0%/ }).waitFor()
  await reader.locator('summary', { hasText: 'gpt, reverse, base' }).click()
  await reader.getByText('Item r0, no noise: Correct').first().click()
  expect(await reader.locator('pre').first().innerText()).toContain(HOSTILE)
  expect([
    await reader.locator('svg').count(),
    await reader.locator('img, script').count(),
    await reader.title(),
  ]).toEqual([12, 0, 'Eight rows'])
  expect(problems).toEqual([])
})

it('draws an import, a run made here and its fresh twin in one panel, each as a line of its own', async () => {
  const { args } = await scriptedStudy(script, { rows: 8 })
  const out = join(scratch(), 'outputs')
  const grid = [...args, '--noise_ratio', '0,0.1']
  await rulelab([...grid, '--limit', 4, '--workspace', join(scratch(), 'theirs.db'), '--output_path', out])
  await rulelab(['import', out])
  await rulelab([...grid, '--name', 'First'])
  await rulelab([...grid, '--name', 'Again', '--fresh'])
  const { page } = await openWorkbench()
  await page.getByRole('link', { name: 'Results', exact: true }).click()
  await page.getByRole('button', { name: 'Add a study' }).click()
  for (const item of await page.getByRole('menuitemcheckbox').all()) await item.click()

  await expect
    .poll(async () =>
      (await marksOf(page, 'Accuracy against noise')).filter((mark) => mark.includes('ratio 10%')),
    )
    .toEqual([
      expect.stringMatching(/base, study \w{6}, noise ratio 10%: 25.0% .* of 8 trials/),
      expect.stringMatching(/base, study \w{6}, noise ratio 10%: 25.0% .* of 8 trials/),
      expect.stringMatching(/imported, noise ratio 10%: 0.0% .* of 4 trials/),
    ])
  expect(
    await page.getByRole('region', { name: 'Accuracy against noise' }).getByText('Accuracy (%)').count(),
  ).toBe(1)
})
