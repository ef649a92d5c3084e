// Makes the README's pictures from the sample study.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Page } from 'playwright-core'
import { openApp } from './chromium.ts'

const FOLDER = join(import.meta.dirname, '../docs/images')

async function saveShot(page: Page, name: string): Promise<void> {
  await page.mouse.move(0, 0)
  const bytes = await page.screenshot({ path: join(FOLDER, `${name}.webp`), type: 'webp', quality: 85 })
  console.log(`docs/images/${name}.webp, ${Math.round(bytes.length / 1000)} kB`)
}

const home = mkdtempSync(join(tmpdir(), 'rulelab-pictures-'))
const app = await openApp(home)
try {
  const { page } = app
  await page.getByRole('button', { name: 'Run the sample study' }).click()
  await page.getByText('Done', { exact: true }).waitFor({ timeout: 300_000 })
  // The charts may be a moment behind the status.
  await page.reload()
  const cell = page.getByRole('link', {
    name: /^baseline-online, caesar, base, 30% noise at position 7/,
  })
  await cell.waitFor()
  await page.setViewportSize({ width: 1280, height: 820 })
  await saveShot(page, 'results')

  await cell.click()
  await page.setViewportSize({ width: 1440, height: 900 })
  await page.getByRole('insertion').first().waitFor()
  await saveShot(page, 'side-by-side')
} finally {
  await app.close()
  rmSync(home, { recursive: true })
}
