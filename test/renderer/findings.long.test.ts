import { readFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { seriousFindings } from '../support/accessibility.ts'
import { openWorkbench, saveThrough } from '../support/browser.ts'
import { rulelab } from '../support/cli.ts'

const choose = (page, name, label) =>
  page.getByRole('combobox', { name, exact: true }).selectOption({ label })

it("goes from the sample study's findings to a question, its items and its figure", async () => {
  const { page } = await openWorkbench({ viewport: { width: 1440, height: 900 } })
  await page.getByRole('button', { name: 'Run the sample study' }).click()
  await page.getByText('Done', { exact: true }).waitFor()
  const { findings } = (await rulelab(['report', '--json'])).json
  await expect
    .poll(() => page.getByRole('list', { name: 'Findings' }).getByRole('link').allInnerTexts())
    .toEqual(findings.map(({ sentence }) => sentence))
  expect(await seriousFindings(page)).toEqual([])

  await page.getByRole('link', { name: 'Ask a question' }).click()
  await choose(page, 'In its change across', 'Noise ratio')
  await choose(page, 'To', '30%')
  await choose(page, 'Only kind of noise', 'dataset')
  await page.reload()
  const sentence = page.getByRole('status').getByText(/costs baseline-online 33.8 points more than baseline/)
  await page.getByLabel(/Items needed/).fill('5')
  await page.getByText('One of 5.0 points takes about 71 items').waitFor()
  const command = await page.getByText(/^rulelab contrast/).innerText()
  expect((await rulelab(command.split(' ').slice(1))).stdout).toContain(await sentence.innerText())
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
  await page.getByRole('link', { name: /depends on the position/ }).click()
  await page.getByRole('columnheader', { name: 'random' }).waitFor()
})
