import { expect, it } from 'vitest'
import { seriousFindings } from '../support/accessibility.ts'
import { openWorkbench } from '../support/browser.ts'
import { rulelab } from '../support/cli.ts'
import { fenced, scriptedStudy } from '../support/induction.ts'
import { misreadWorkspace } from '../support/misread.ts'
import { wheelFile } from '../support/wheels.ts'

it('tells of corrected verdicts until that is dismissed, and offers the package that a trial lacks', async () => {
  const workspace = misreadWorkspace()
  const { page } = await openWorkbench({ workspace })
  await page.getByText('games: 1 of 1 verdict moved').waitFor()
  await page.reload()
  await page.getByText('programs: 3 of 5 verdicts moved').waitFor()
  await page.getByRole('link', { name: 'programs' }).click()
  await page.getByText('reasoning with no answer after it in 2 of 5 trials').waitFor()
  expect(await seriousFindings(page)).toEqual([])
  await page
    .locator('.notice', { hasText: 'verdicts moved' })
    .getByRole('button', { name: 'Dismiss' })
    .click()
  await page.getByText('verdicts moved').waitFor({ state: 'detached' })

  const { args } = await scriptedStudy(() => fenced('import six\n    return six.flip(x)'), { rows: 1 })
  await rulelab([...args, '--name', 'lacking', '--workspace', workspace])
  await page.getByRole('link', { name: 'Studies' }).first().click()
  await page.getByRole('link', { name: 'lacking' }).click()
  // A wheel on disk stands in for the download.
  const wheel = JSON.stringify(wheelFile('six', 'def flip(x): return x[::-1]'))
  await page.route('**/packages.add*', (route) =>
    route.continue({ postData: route.request().postData().replace('"six"', wheel) }),
  )
  await page.getByRole('button', { name: 'Add six and score again' }).click()
  await page.getByText('lacking: 1 of 1 verdict moved (1 now right, 0 now wrong)').waitFor()
  await page.getByRole('button', { name: 'Add six' }).waitFor({ state: 'detached' })
})
