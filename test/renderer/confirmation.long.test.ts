import { expect, it } from 'vitest'
import { openWorkbench } from '../support/browser.ts'
import { rulelab } from '../support/cli.ts'
import { textOf, view } from '../support/page.ts'

it('tells the player who only confirms from the one who eliminates, in the terminal and in the app', async () => {
  expect((await rulelab(['run', 'examples/confirmation.yaml'])).code).toBe(0)
  const question = ['contrast', '--between', 'model', '--measure', 'positiveTests']
  const { json } = await rulelab([...question, '--json'])
  expect(json.levels).toMatchObject([
    { level: 'baseline', estimate: expect.closeTo(0.43, 2) },
    { level: 'baseline-strict', estimate: expect.closeTo(0.562, 2) },
  ])
  expect(json.pValue).toBeLessThan(0.001)

  const { page } = await openWorkbench()
  await page.getByRole('link', { name: 'Results' }).click()
  await view(page, 'Analyses')
  await textOf(page.getByRole('table', { name: 'Analyses' }).locator('td')).toMatch(
    /^baseline\|.*\|43\.0\|.*\|baseline-strict\|.*\|56\.2\|/,
  )
  await view(page, 'Findings')
  await page.getByRole('link', { name: 'Ask a question' }).click()
  await page.getByRole('combobox', { name: 'Measure', exact: true }).selectOption('positiveTests')
  await page.getByText(/^rulelab contrast .*--measure positiveTests/).waitFor()
  const sentence = await page.getByRole('status').locator('p').innerText()
  expect((await rulelab(question)).stdout.replace(/\s+/g, ' ')).toContain(sentence.split('. ')[0])
})
