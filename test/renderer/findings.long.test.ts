import { readFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { seriousFindings } from '../support/accessibility.ts'
import { marksOf, openWorkbench, saveThrough } from '../support/browser.ts'
import { rulelab } from '../support/cli.ts'
import { button, cellsOf, textOf, toggle, view } from '../support/page.ts'

const choose = (page, name, label) =>
  page.getByRole('combobox', { name, exact: true }).selectOption({ label })

it("goes from the sample study's findings to a question, its items and its figure", async () => {
  const { page } = await openWorkbench({ viewport: { width: 1280, height: 800 } })
  await page.getByRole('button', { name: 'Run the sample study' }).click()
  await page.getByText('Done', { exact: true }).waitFor()
  await textOf(page.locator('.headline')).toMatch(
    /^baseline-online .* 30% noise at position 7 .* It is the noise/,
  )
  await cellsOf(page, 'Summary').toMatch(
    /^baseline-online\|caesar\|base\|100.0\|0.0\|100.0\|30% noise at position 7\|30%\|44.7/,
  )
  const map = page.getByRole('region', { name: /by noise ratio and position/ })
  for (const part of [map, page.getByRole('table', { name: 'Summary' }).getByRole('row').nth(2)]) {
    const { y, height } = await part.boundingBox()
    expect(y + height).toBeLessThan(800)
  }
  const marks = await marksOf(page, 'Accuracy by noise ratio and position')
  expect([marks[0], marks.filter((mark) => mark.includes('placebo'))]).toEqual([
    expect.stringMatching(/^baseline-online/),
    [],
  ])
  await view(page, 'Change')
  await map.getByText('−100*').first().waitFor()
  await button(page, 'Pick two').click()
  for (const at of [0, 7])
    await map
      .getByRole('link', { name: `baseline-online, caesar, base, 30% noise at position ${at}` })
      .click()
  await page.getByText('Flip 1 of 20').waitFor()
  await page.goBack()

  await view(page, 'Findings')
  const isListed = async (...flags) => {
    const { findings } = (await rulelab(['report', ...flags, '--json'])).json
    await expect
      .poll(() => page.getByRole('list', { name: 'Findings' }).getByRole('link').allInnerTexts())
      .toEqual(findings.map(({ sentence }) => sentence))
  }
  await isListed()
  expect(await seriousFindings(page)).toEqual([])
  await toggle(page, 'Model', 'baseline-online')
  await isListed('--where', 'model=baseline')
  await page.getByRole('link', { name: 'Ask a question' }).click()
  await textOf(page.locator('.answer')).toMatch(/^baseline: no difference(?!.*online)/)
  await view(page, 'Overview')
  await textOf(page.locator('.headline')).toBe('No loss to noise was found for baseline.')
  await toggle(page, 'Model', 'baseline-online')
  await view(page, 'Findings')

  await page.getByRole('link', { name: 'Ask a question' }).click()
  await choose(page, 'In its change across', 'Noise ratio')
  await choose(page, 'To', '30%')
  await page.reload()
  const sentence = page.getByRole('status').getByText(/costs baseline-online 33.8 points more than baseline/)
  await page.getByLabel(/Items needed/).fill('5')
  await page.getByText('One of 5.0 points takes about 71 items').waitFor()
  const command = await page.getByText(/^rulelab contrast/).innerText()
  expect((await rulelab(command.split(' ').slice(1))).stdout).toContain(
    (await sentence.innerText()).split(' Averaged')[0],
  )
  expect(await seriousFindings(page)).toEqual([])

  const saved = await saveThrough(page, page.getByRole('button', { name: /^Save/ }).first(), /PDF/)
  expect(saved).toMatch(/\.pdf$/)
  expect(readFileSync(saved, 'latin1')).toMatch(/^%PDF/)

  await page.getByRole('region', { name: 'The items behind it' }).getByRole('link').first().click()
  await page.getByText('baseline-online').first().waitFor()
  await page.locator('.side-bar').waitFor()
  await page.goBack()
  await sentence.waitFor()

  await page.getByRole('group', { name: 'Levels' }).getByText('baseline-online').click()
  await page.getByText(/needs two levels of model/).waitFor()
  await page.getByRole('link', { name: 'All findings' }).click()
  await page.getByRole('link', { name: /online, 30% noise: accuracy depends on the position/ }).click()
  await page.getByRole('columnheader', { name: 'random' }).waitFor()
})
