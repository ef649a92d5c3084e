import { readFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { seriousFindings, tabTo } from '../support/accessibility.ts'
import { marksOf, openWorkbench, savedBy } from '../support/browser.ts'
import { rulelab } from '../support/cli.ts'
import { failsWhenLastIsNoisy, scriptedStudy } from '../support/induction.ts'

it('goes from an empty workspace to a saved figure in three steps, by keyboard alone', async () => {
  const { page } = await openWorkbench()
  await page.getByRole('link', { name: 'Results', exact: true }).waitFor()
  await tabTo(page.getByRole('button', { name: 'Run the sample study' }))
  expect(await seriousFindings(page)).toEqual([])
  await page.keyboard.press('Enter')
  await page.getByText('Running', { exact: true }).waitFor()
  await page.getByRole('img', { name: /^baseline, caesar, base, noise ratio 0%/ }).waitFor()
  await page.getByText('Done', { exact: true }).waitFor({ timeout: 110_000 })

  await expect
    .poll(() => marksOf(page, 'Accuracy against noise'), { timeout: 10_000 })
    .toEqual(
      expect.arrayContaining([
        'baseline, caesar, base, noise ratio 30%: 100.0% [83.9, 100.0] of 80 trials',
        'baseline-online, caesar, base, noise ratio 0%: 100.0% [83.9, 100.0] of 20 trials',
        'baseline-online, caesar, base, noise ratio 50%: 45.0% [36.0, 54.4] of 60 trials',
      ]),
    )
  expect(await page.locator('.summary').getByText('not a language model').count()).toBeGreaterThan(0)

  await tabTo(
    page.getByRole('region', { name: 'Accuracy against noise' }).getByRole('button', { name: 'Save' }),
  )
  await page.keyboard.press('Enter')
  await page.locator('[role=menuitem]:focus', { hasText: 'SVG' }).waitFor()
  const svg = readFileSync(await savedBy(page, () => page.keyboard.press('Enter')), 'utf8')
  const texts = await page.evaluate(
    (source) =>
      [...new DOMParser().parseFromString(source, 'image/svg+xml').querySelectorAll('svg text')].map(
        (text) => text.textContent,
      ),
    svg,
  )
  expect(texts).toEqual(
    expect.arrayContaining([
      'Noise ratio',
      'Accuracy (%)',
      'caesar',
      'base, n = 20 to 80',
      'baseline (not a language model)',
    ]),
  )
  expect(await seriousFindings(page)).toEqual([])
})

it('shows in the heat map a model that fails only when the last example is noisy', async () => {
  const { args } = await scriptedStudy(failsWhenLastIsNoisy, { rows: 2, model: 'gpt,claude' })
  await rulelab([...args, '--noise_ratio', '0,0.1,0.2', '--position', '0..9'])
  const { page } = await openWorkbench()
  await page.getByRole('link', { name: 'gpt, claude on reverse' }).click()

  const title = 'Accuracy by noise ratio and position'
  await expect.poll(() => marksOf(page, title), { timeout: 10_000 }).toHaveLength(2 * 20)
  expect((await marksOf(page, title)).filter((cell) => !cell.includes(': 100.0%'))).toEqual(
    ['gpt', 'claude'].flatMap((model) => [
      `${model}, reverse, base, 10% noise at position 9: 0.0% [0.0, 65.8], 0 of 2`,
      `${model}, reverse, base, 20% noise at position 8: 0.0% [0.0, 65.8], 0 of 2`,
    ]),
  )
})
