import { expect, it } from 'vitest'
import { openWorkbench } from '../support/browser.ts'
import { dragFiles } from '../support/drop.ts'
import { scratch, write } from '../support/files.ts'

async function dragging() {
  const { page } = await openWorkbench()
  await page.getByRole('button', { name: 'Import' }).waitFor()
  return { page, send: await dragFiles(page, [write(scratch(), 'broken.yaml', '[')]) }
}

it('takes a file that is let go just as it reaches another part of the window', async () => {
  const { page, send } = await dragging()
  await send('drop', { x: 2, y: 2 })
  expect(await page.getByRole('alert').textContent()).toMatch(/^broken\.yaml/)
})

it('takes a file while what lies under it is drawn anew', async () => {
  const { page, send } = await dragging()
  await page.evaluate(() => {
    const cover = Object.assign(document.createElement('div'), { id: 'cover' })
    Object.assign(cover.style, { position: 'fixed', inset: 0 })
    document.body.append(cover)
    addEventListener('dragover', () => cover.remove())
  })
  await send('dragOver')
  await send('drop')
  expect(await page.getByRole('alert').textContent()).toMatch(/^broken\.yaml/)
})

it('gives the window back when the file is dragged away', async () => {
  const { page, send } = await dragging()
  await send('dragOver', { x: -10, y: -10 })
  await expect.poll(() => page.getByText('Drop to import').count()).toBe(0)
})

it('gives the window back when the drag ends without a word to the page', async () => {
  const { page, send } = await dragging()
  await send('dragCancel')
  await page.mouse.move(300, 300)
  await expect.poll(() => page.getByText('Drop to import').count()).toBe(0)
})
