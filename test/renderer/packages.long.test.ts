import { expect, it } from 'vitest'
import { seriousFindings } from '../support/accessibility.ts'
import { openWorkbench } from '../support/browser.ts'
import { wheelFile } from '../support/wheels.ts'

it('adds a picked wheel, which the playground then imports, and removes it', async () => {
  const { page } = await openWorkbench()
  await page.getByRole('link', { name: 'Playground' }).click()
  await page.getByRole('textbox', { name: 'Your cases' }).fill('0 -> 1')
  await page.getByRole('textbox', { name: 'Code or reply' }).fill('import tiny\nfn = lambda x: tiny.N')
  const dialog = page.getByRole('dialog')
  const open = () => page.getByRole('button', { name: 'Python packages' }).click()
  const closeAndRun = async (status) => {
    await dialog.getByRole('button', { name: 'Close' }).click()
    await page.getByRole('button', { name: 'Run' }).click()
    await page.getByText(status).waitFor()
  }

  await open()
  await dialog.getByRole('textbox', { name: 'Package' }).fill('no-such-thing')
  await page.keyboard.press('Enter')
  await dialog.getByText('has no package named no-such-thing').waitFor()
  const chooser = page.waitForEvent('filechooser')
  await dialog.getByRole('button', { name: 'Add a .whl file' }).click()
  await (await chooser).setFiles(wheelFile('tiny', 'N = 1'))
  await dialog.getByText('tiny 1.0').waitFor()
  expect(await seriousFindings(page)).toEqual([])
  await closeAndRun('1 of 1 passed')

  await open()
  await dialog.getByRole('button', { name: 'Remove tiny' }).click()
  await dialog.getByText('tiny 1.0').waitFor({ state: 'detached' })
  await dialog.getByText('Built in').waitFor()
  await closeAndRun('0 of 1 passed')
})
