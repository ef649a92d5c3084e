import { join } from 'node:path'
import { expect, it } from 'vitest'
import { saveColumn } from '../../src/store/columns.ts'
import { runsOfStudy } from '../../src/store/runs.ts'
import { findStudy } from '../../src/store/studies.ts'
import { trialsOfRun } from '../../src/store/trials.ts'
import { Workspace } from '../../src/store/workspace.ts'
import { seriousFindings } from '../support/accessibility.ts'
import { openWorkbench } from '../support/browser.ts'
import { rulelab, testHome } from '../support/cli.ts'
import { scratch, write } from '../support/files.ts'
import { startModelServer } from '../support/model-server.ts'
import { button, textOf, type, view } from '../support/page.ts'

it("searches replies and reasoning, and filters and sorts by a field and by a judge's label", async () => {
  const REPLIES = {
    a: { text: '1', reasoning: 'Hm. WAIT (now),\nyes' },
    b: '<think>wait (now), yes</think>7',
    c: '3',
  }
  const server = await startModelServer(({ prompt }) => REPLIES[/Say (\w)\?/.exec(prompt)[1]])
  const config = write(scratch(), 'models.json', JSON.stringify({ m: server.entry() }))
  const set = write(scratch(), 'own.csv', 'id,question,answer,k\na,Say a?,1,10\nb,Say b?,2,9\nc,Say c?,3,2\n')
  await rulelab([
    'questions',
    '--model',
    'm',
    '--config_path',
    config,
    '--data_path',
    set,
    '--trials',
    1,
    '--name',
    'Own',
  ])
  {
    using workspace = new Workspace(join(testHome(), 'workspace.db'))
    const study = findStudy(workspace)
    const trials = trialsOfRun(workspace, runsOfStudy(workspace, study)[0])
    const values = new Map(trials.map(({ id }, i) => [id, ['sure', 'unsure', 'sure'][i]]))
    saveColumn(workspace, study.id, {
      name: 'tone',
      kind: 'label',
      rater: { by: 'model', name: 'j' },
      values,
    })
  }

  const { page } = await openWorkbench()
  const items = () => textOf(page.getByRole('table', { name: 'Trials' }).locator('tbody td:first-child'))
  await page.getByRole('link', { name: 'Own' }).first().click()
  await view(page, 'Trials')
  await items().toBe('a|b|c')
  await type(page, 'Filter by tone (model-labelled by j)', '=sure')
  await items().toBe('a|c')
  await type(page, 'Filter by tone (model-labelled by j)', '')

  await button(page, 'Columns').click()
  await page.getByRole('menuitemcheckbox', { name: 'item.k' }).click()
  await page.keyboard.press('Escape')
  await button(page, 'item.k').click()
  await items().toBe('c|b|a')
  await page.getByRole('searchbox', { name: 'Search replies and reasoning' }).fill('wait (now), YES')
  await items().toBe('b|a')
  expect(await seriousFindings(page)).toEqual([])
  await type(page, 'Filter by item.k', '>9')
  await page.reload()
  await items().toBe('a')
  await page.getByText('1 of 3 trials.').waitFor()
})
