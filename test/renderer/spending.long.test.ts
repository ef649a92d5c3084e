import { expect, it } from 'vitest'
import { seriousFindings } from '../support/accessibility.ts'
import { startBatchServer } from '../support/batch-server.ts'
import { openWorkbench } from '../support/browser.ts'
import { dropFiles } from '../support/drop.ts'
import { scratch, write } from '../support/files.ts'

it('runs a study in batches up to its budget, and resumes with a higher one', async () => {
  const server = await startBatchServer(() => ({ text: '7', usage: { input: 0, output: 1000 } }))
  server.hold = true
  const folder = scratch()
  const config = write(
    folder,
    'config.json',
    JSON.stringify({ m: server.entry('openai', { price: { input: 0, output: 100 } }) }),
  )
  const spec = { benchmark: 'questions', model: ['m'], config_path: config, limit: 2, max_tokens: 1000 }
  const { page } = await openWorkbench()
  await page.getByRole('heading', { name: 'Studies' }).waitFor()
  await dropFiles(page, [write(folder, 'study.yaml', JSON.stringify(spec))])
  await page.getByText('More settings', { exact: true }).click()
  await page.getByLabel('Budget in dollars').fill('0.65')
  await page.getByLabel("Use the provider's batch API").check()
  await page.getByRole('button', { name: 'Start study' }).click()
  await page.waitForURL(/#\/results/)

  await page.getByRole('navigation').getByRole('link', { name: 'Studies' }).click()
  await page.getByText('Waiting for 6 batched calls').waitFor()
  server.hold = false
  await page.getByText('The budget of $0.65 is used up').waitFor()
  await page.getByRole('button', { name: 'Resume' }).click()
  const dialog = page.getByRole('dialog')
  await dialog.getByText('It has paid $0.60').waitFor()
  expect(await seriousFindings(page)).toEqual([])
  await dialog.getByLabel('Budget in dollars').fill('2')
  await dialog.getByLabel("Use the provider's batch API").uncheck()
  await dialog.getByRole('button', { name: 'Resume' }).click()
  await page.getByText('Done', { exact: true }).waitFor()
  await page.getByText('Spend$1.00of $2.00').waitFor()
  expect([server.batched.length, server.calls.length]).toEqual([6, 4])
})

it('stops and deletes a study whose provider hangs, and shows what each study has paid', async () => {
  let answers = 3
  const reply = { text: '7', usage: { input: 0, output: 1000 } }
  const server = await startBatchServer(() => (answers-- > 0 ? reply : new Promise(() => {})))
  const folder = scratch()
  const setPrice = (price) =>
    write(folder, 'config.json', JSON.stringify({ m: server.entry('openai', { price }) }))
  const spec = { benchmark: 'questions', model: ['m'], config_path: setPrice(), limit: 2, max_tokens: 1000 }
  const { page } = await openWorkbench()
  await page.getByRole('heading', { name: 'Studies' }).waitFor()
  await dropFiles(page, [write(folder, 'study.yaml', JSON.stringify(spec))])
  await page.getByRole('button', { name: 'Start study' }).click()
  await page.waitForURL(/#\/results/)
  await page.getByRole('navigation').getByRole('link', { name: 'Studies' }).click()
  await page.getByText('3 of 10 trials').waitFor()
  await page.getByRole('button', { name: 'Pause' }).click()
  await page.getByRole('button', { name: 'Stop now' }).click()
  await page.getByText('Paused', { exact: true }).waitFor()
  await page.getByText('SpendUnknown').waitFor()

  setPrice({ input: 0, output: 100 })
  const choose = async (name) => {
    await page.getByRole('button', { name: /^Actions for/ }).click()
    await page.getByRole('menuitem', { name }).click()
  }
  await choose('Resume with other limits')
  await page.getByRole('dialog').getByText('It has paid $0.30, and $0.40 is held').waitFor()
  await page.getByRole('dialog').getByRole('button', { name: 'Resume' }).click()
  await page.getByText('Spend$0.30').waitFor()
  await expect.poll(() => server.calls.length).toBe(11)

  await choose('Delete')
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click()
  await page.getByText('Deleted "m on starter"').waitFor()
})
