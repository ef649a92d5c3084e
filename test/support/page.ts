import { expect } from 'vitest'

/** The address changes a moment after the click, and the view with it. */
export async function view(page, name) {
  await page.getByRole('radio', { name, exact: true }).click()
  await page.getByRole('radio', { name, exact: true, checked: true }).waitFor()
}

export const button = (within, name) => within.getByRole('button', { name, exact: true })
export const open = (page, name) =>
  page.getByRole('navigation').getByRole('link', { name, exact: true }).click()
export const visit = (page, hash) => page.evaluate((to) => (location.hash = to), hash)
export const type = (within, name, text) => within.getByRole('textbox', { name, exact: true }).fill(text)

/** Polls the texts of all that `locator` finds, joined by bars. */
export const textOf = (locator) =>
  expect.poll(() => locator.allTextContents().then((all) => all.join('|')), {
    timeout: Number(process.env.RULELAB_PATIENCE ?? 60) * 1000,
  })

export const cellsOf = (page, name) => textOf(page.getByRole('table', { name, exact: true }).locator('td'))
export const newCalls = (page) => textOf(page.locator('dt:text-is("New calls") + dd'))

export async function choose(page, menu, item) {
  await page.getByRole('button', { name: menu }).first().click()
  await page.getByRole('menuitem', { name: item }).click()
}

export async function pickFile(page, name, path) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, name).click()])
  await chooser.setFiles(path)
}

/** Shows or hides one level of a filter of Results. */
export async function toggle(page, filter, level) {
  await page.locator('.results-bar').getByRole('button', { name: filter }).click()
  await page.getByRole('menuitemcheckbox', { name: level, exact: true }).click()
  await page.keyboard.press('Escape')
}
