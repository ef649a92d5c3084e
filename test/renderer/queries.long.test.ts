import { expect, it } from 'vitest'
import { seriousFindings } from '../support/accessibility.ts'
import { openWorkbench } from '../support/browser.ts'
import { rulelab } from '../support/cli.ts'
import { open, textOf, visit } from '../support/page.ts'

it('offers queries in New study, and shows a lying oracle beside a truthful one', async () => {
  const study = 'induction --model baseline --dataset caesar --limit 2 --n_train 1 --mode query'.split(' ')
  const { json } = await rulelab([...study, '--queries', 4, '--query_noise', '0,0.5', '--json'])
  const { page } = await openWorkbench()

  await visit(page, `#/side?${json.runs.map(({ id }) => `run=${json.study}:${id}`).join('&')}`)
  await page.getByRole('radio', { name: /^All/ }).click()
  const queries = (letter) =>
    page.getByRole('region', { name: `Run ${letter}` }).getByRole('table', { name: 'Queries' })
  await textOf(queries('B').locator('.badge')).toBe('Lie|Lie')
  expect([
    await queries('A').locator('tbody tr').count(),
    await queries('A').locator('.badge').count(),
  ]).toEqual([4, 0])
  expect(await seriousFindings(page)).toEqual([])

  await open(page, 'New study')
  const chip = (group, name) => page.getByRole('group', { name: group }).getByRole('checkbox', { name })
  await chip('Models', /^baseline$/).check()
  expect(await page.getByRole('group', { name: 'Lie rates' }).count()).toBe(0)
  await chip('Methods', /^Queries/).click()
  await chip('Query budgets', /^5$/).click()
  await chip('Lie rates', /^20%/).click()
  // Three noise ratios, each under base, a truthful oracle and a lying one.
  await textOf(page.getByRole('region', { name: 'Estimate' }).locator('dt:text-is("Runs") + dd')).toBe('9')
})
