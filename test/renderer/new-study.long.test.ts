import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { term } from '../../src/base/terms.ts'
import { seriousFindings } from '../support/accessibility.ts'
import { openWorkbench } from '../support/browser.ts'
import { rulelab } from '../support/cli.ts'
import { dropFiles } from '../support/drop.ts'
import { scratch, write } from '../support/files.ts'
import { RIGHT, scriptedStudy, WRONG } from '../support/induction.ts'
import { startModelServer } from '../support/model-server.ts'

const KEY = 'sk-saved-0123456789'
const SLOW = { timeout: 30_000 }
const figure = (page, label) =>
  page.getByRole('region', { name: 'Estimate' }).locator(`dt:text-is("${label}") + dd`).textContent()
const chip = (page, group, name) =>
  page.getByRole('group', { name: group }).getByRole('checkbox', { name, exact: true })
const open = (page, screen) => page.getByRole('navigation').getByRole('link', { name: screen }).click()

it('adds a provider, shows the prompt and the cost, and pays once across a pause and a restart', async () => {
  const gate = Promise.withResolvers<void>()
  const server = await startModelServer(async ({ index }) => {
    if (index > 3) await gate.promise
    return { text: WRONG, usage: { input: 1000, output: 500 } }
  })
  const first = await openWorkbench()
  let { page } = first
  const answers = []
  page.on(
    'requestfinished',
    (request) =>
      request.url().includes('/api/') && answers.push(request.response().then((response) => response.text())),
  )
  await open(page, 'Models')
  await page.getByRole('button', { name: 'Add a model' }).first().click()
  const dialog = page.getByRole('dialog')
  await dialog.getByLabel('Provider').selectOption({ label: 'OpenAI-compatible' })
  await dialog.getByLabel('Address').fill(`${server.url}/v1`)
  await dialog.getByLabel('API key', { exact: true }).fill(KEY)
  await dialog.getByLabel('Model id').fill('loop')
  await dialog.getByRole('button', { name: 'Price and sampling' }).click()
  await dialog.getByLabel('Input price').fill('10')
  await dialog.getByLabel('Output price').fill('100')
  await dialog.getByRole('button', { name: 'Test' }).click()
  await expect.poll(() => server.calls.length, SLOW).toBe(1)
  await dialog.getByRole('button', { name: 'Save' }).click()
  await dialog.waitFor({ state: 'detached' })

  await open(page, 'New study')
  await chip(page, 'Models', 'loop').check()
  await chip(page, 'Models', 'baseline').uncheck()
  await chip(page, 'Noise ratios', '10%').uncheck()
  await chip(page, 'Positions', '0').check()
  await chip(page, 'Positions', '4').check()
  await page.getByText('More settings', { exact: true }).click()
  await page.getByLabel('Calls in flight').fill('2')
  await page.getByLabel('Items per dataset').fill('many')
  await page.getByRole('alert').getByText('“Items per dataset” must be a number, not "many".').waitFor()
  expect(await page.getByRole('button', { name: 'Start study' }).isDisabled()).toBe(true)
  await page.getByLabel('Items per dataset').fill('4')
  await open(page, 'Studies')
  await open(page, 'New study')
  await expect.poll(() => figure(page, 'New calls'), SLOW).toBe('12')
  // 12 replies of 200 tokens at $100 a million, and about 4 cents of prompts.
  expect(await figure(page, 'Estimated cost')).toMatch(/^\$0\.2[5-9]$/)

  const card = page.getByRole('region', { name: 'First prompt' })
  await card
    .getByLabel('Condition', { exact: true })
    .selectOption({ label: 'caesar · base · 30% noise at position 4' })
  await card.getByRole('button', { name: 'Next item' }).click()
  await card.getByText('Item 2 of 4').waitFor()
  const shown = await card.locator('pre').allTextContents()
  const examples = shown.at(-1).match(/^Input: .*\nOutput: .*$/gm)
  expect(await card.locator('mark').allTextContents()).toEqual(examples.slice(4, 7))
  expect(await seriousFindings(page)).toEqual([])

  await page.getByRole('button', { name: 'Start study' }).click()
  await page.waitForURL(/#\/results/)
  await open(page, 'Studies')
  await expect.poll(() => server.calls.length, SLOW).toBe(6)
  await page.getByRole('button', { name: 'Pause' }).click()
  await page.getByText('Pausing').waitFor()
  gate.resolve()
  await page.getByText('Paused', { exact: true }).waitFor()
  await open(page, 'Results')
  await page.getByRole('region', { name: 'Accuracy against noise' }).waitFor()
  expect(await page.getByText(/Paused/).allTextContents()).toEqual(['Paused'])
  page.removeAllListeners('requestfinished')
  const told = (await Promise.all(answers)).join()
  expect(server.calls.at(-1).headers.authorization).toBe(`Bearer ${KEY}`)
  expect([told.includes(term('paused')), told.includes(KEY)]).toEqual([true, false])
  await first.close()
  expect(server.calls).toHaveLength(6)

  ;({ page } = await openWorkbench())
  await open(page, 'Studies')
  await page.getByText('5 of 12 trials').waitFor()
  await page.getByRole('button', { name: 'Resume' }).click()
  await page.getByText('Done', { exact: true }).waitFor()
  await page.getByText('$0.72').waitFor()
  const sent = server.calls
    .slice(1)
    .map(({ messages }) => JSON.stringify(messages.map(({ content }) => content)))
  expect([sent.length, new Set(sent).size]).toEqual([12, 12])
  expect(sent).toContain(JSON.stringify(shown))
})

it('opens a dropped study file, and saves one that runs to the same study', async () => {
  const { server, folder, config, data } = await scriptedStudy(() => RIGHT, { rows: 2 })
  const fields = `model: gpt\nconfig_path: ${config}\ndata_path: ${data}\nnoise-ratio: 0,0.2\nposition: 0..1\n`
  const { page } = await openWorkbench()
  await page.getByRole('heading', { name: 'Studies' }).waitFor()
  await dropFiles(page, [write(folder, 'broken.yaml', 'model: [gpt\n')])
  await page
    .getByRole('alert')
    .getByText(/^broken\.yaml, line \d: this is not valid YAML/)
    .waitFor()

  await dropFiles(page, [write(folder, 'study.yaml', `${fields}sed: 3\n`)])
  await page.getByRole('alert').getByText('sed is not a known field').waitFor()
  await page.getByText('More settings', { exact: true }).click()
  await page.getByLabel('sed', { exact: true }).fill('')
  await page.getByLabel('Seed').fill('3')
  await chip(page, 'Methods', 'Sample-steered refinement srr').check()
  await expect.poll(() => figure(page, 'New calls'), SLOW).toBe('24 to 36')
  expect(await figure(page, 'Estimated cost')).toBe('Unknown')

  const download = page.waitForEvent('download')
  await page.getByRole('button', { name: 'Save as YAML' }).click()
  const saved = join(scratch(), 'saved.yaml')
  await (await download).saveAs(saved)
  expect(readFileSync(saved, 'utf8')).toMatch(/seed:\s+- 3/)
  const { json } = await rulelab(['run', saved, '--json'])
  // The right rule fits only 80% of the noisy examples, so those four trials ask for both repairs.
  expect([json.status, server.calls.length]).toEqual(['done', 24 + 4 * 2])
  await expect.poll(() => figure(page, 'New calls'), SLOW).toBe('0')
  expect(await page.getByRole('link', { name: 'gpt on reverse' }).getAttribute('href')).toContain(json.study)
})
