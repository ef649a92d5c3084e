import { existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { openWorkbench } from '../support/browser.ts'
import { rulelab } from '../support/cli.ts'
import { dropFiles } from '../support/drop.ts'
import { root, scratch, write } from '../support/files.ts'
import { startModelServer } from '../support/model-server.ts'
import {
  button,
  choose,
  newCalls,
  open,
  pickFile,
  textOf,
  toggle,
  type,
  view,
  visit,
} from '../support/page.ts'

const RULES = 'lambda x, y, z: x < y\nlambda x, y, z: x + y == z\n'
const table = (length, factor = 2) =>
  ['input,output', ...Array.from({ length }, (_, i) => `${i + 1},${(i + 1) * factor}`)].join('\n')

const dialogOf = (page) => page.getByRole('dialog')
const chip = (page, name) => page.getByRole('checkbox', { name, exact: true })

async function start(page) {
  await button(page, 'Start study').click()
  await page.getByText('Done', { exact: true }).waitFor()
}

async function duplicate(page) {
  await open(page, 'Studies')
  await choose(page, /^Actions for/, 'Duplicate')
}

async function restart({ close }) {
  await close()
  return openWorkbench()
}

it('keeps dropped rules as a split, for a duplicate and a swap after a restart', async () => {
  const first = await openWorkbench()
  await dropFiles(first.page, [write(scratch(), 'my rules.txt', RULES)])
  await button(dialogOf(first.page), 'Add').click()
  await chip(first.page, 'my-rules').and(first.page.locator(':checked')).waitFor()
  await type(first.page, 'Tests in a game', '3')
  await start(first.page)

  const { page } = await restart(first)
  await duplicate(page)
  await newCalls(page).toBe('0')
  await button(page, 'Remove').click()
  await page.getByRole('menuitem', { name: 'my-rules' }).click()
  await button(dialogOf(page), 'Remove').click()
  await chip(page, 'my-rules').waitFor({ state: 'detached' })

  await open(page, 'Results')
  await view(page, 'Swap')
  await button(page, 'Set up a swap of these games').click()
  await page.getByText('“my-rules” is not here').waitFor()
  await start(page)
  expect((await rulelab(['list', '--json'])).json.studies).toHaveLength(2)
})

it('takes the files of a study file, and after a restart offers the method as stored and as edited', async () => {
  const folder = scratch()
  const code = readFileSync(join(root, 'examples/methods/consensus.py'), 'utf8')
  const [data, method] = [write(folder, 'double.csv', table(9)), write(folder, 'vote.py', code)]
  const output = join(folder, 'results')
  const yaml = write(
    folder,
    'study.yaml',
    `model: baseline\ndata_path: double.csv\nmode: vote.py\noutput_path: ${output}\n`,
  )
  const first = await openWorkbench()
  await dropFiles(first.page, [yaml, data])
  await textOf(dialogOf(first.page).locator('pre')).toBe('vote.py')
  await pickFile(first.page, 'Choose files', method)
  await start(first.page)
  await expect.poll(() => readdirSync(output), { timeout: 60_000 }).not.toEqual([])

  const { page } = await restart(first)
  await duplicate(page)
  await newCalls(page).toBe('0')
  const [{ study }] = (await rulelab(['list', '--json'])).json.studies
  const kept = await page.evaluate(() => JSON.parse(localStorage['new-study']).state.spec.mode)
  writeFileSync(kept, `${code}\nEXTRA = 1\n`)
  await visit(page, `#/new-study?from=${study}`)
  await page.getByText('“vote.py” has been edited since the study ran.').waitFor()
  await page.getByText('These are the runs of').waitFor()
  await page.reload()
  await view(page, 'As it is now')
  await page.getByText('These are the runs of').waitFor({ state: 'detached' })
  await view(page, 'As the study stored it')
  await page.getByText('These are the runs of').waitFor()
})

it('offers to replace a question set, and keeps the decisions that still apply', async () => {
  const server = await startModelServer(() => ({ text: 'Lutetia' }))
  const config = write(scratch(), 'models.json', JSON.stringify({ m: server.entry('openai') }))
  const set = (answer) =>
    write(scratch(), 'towns.csv', `question,answer\nCapital of France?,Paris\nCapital of Italy?,${answer}\n`)
  await rulelab(['datasets', 'add', set('Milan')])
  const ask = [
    'questions',
    '--model',
    'm',
    '--config_path',
    config,
    '--dataset',
    'towns',
    '--trials',
    1,
    '--json',
  ]
  const { study } = (await rulelab(ask)).json
  const { page } = await openWorkbench()
  await visit(page, `#/results?study=${study}&view=tuner`)
  for (const question of [/France/, /Italy/]) {
    await page.getByRole('button', { name: question }).click()
    await page.getByRole('heading', { name: question }).waitFor()
    await page.getByRole('button', { name: /^Accept/, pressed: false }).click()
    await page.getByRole('button', { name: /^Accept/, pressed: true }).waitFor()
  }
  await dropFiles(page, [set('Rome')])
  await dialogOf(page).getByText('You already have “towns”.').waitFor()
  await button(dialogOf(page), 'Replace').click()
  await page.getByText('Replaced towns, with 2 items.').waitFor()
  await button(page, 'Run').click()
  await start(page)
  const { studies } = (await rulelab(['list', '--json'])).json
  const scores = []
  for (const one of studies)
    scores.push((await rulelab(['report', one.study, '--json'])).json.runs[0].correct)
  expect([scores, studies[1].study, server.calls.length]).toEqual([[1, 2], study, 2])
})

it('takes example tables on Studies for datasets, and starts a study with ratios that fit', async () => {
  const { page } = await openWorkbench()
  const folder = scratch()
  await dropFiles(page, [write(folder, 'other.csv', 'x,y\n1,2\n2,4\n3,6\n')])
  await button(dialogOf(page), 'Add').click()
  await textOf(dialogOf(page).getByRole('alert')).toMatch(/input.*output/)
  await button(dialogOf(page), 'Cancel').click()

  await open(page, 'Studies')
  await dropFiles(page, [write(folder, 'eight.csv', table(12)), write(folder, 'six.csv', table(9, 3))])
  await button(dialogOf(page), 'Add').click()
  const use = page.getByRole('row', { name: /^eight/ }).getByRole('link', { name: 'Use in a study' })
  await use.waitFor()
  await page.evaluate(() => {
    window.alerts = []
    new MutationObserver(() =>
      window.alerts.push(...Array.from(document.querySelectorAll('[role=alert]'), (one) => one.textContent)),
    ).observe(document.body, { subtree: true, childList: true })
  })
  await use.click()
  await newCalls(page).toBe('3')
  await textOf(page.getByRole('group', { name: 'Noise ratios' }).locator('label')).toBe(
    '0%|12.5%|25%|37.5%|50%',
  )
  await chip(page, 'six').click()
  await newCalls(page).toBe('6')
  await chip(page, 'caesar').click()
  await newCalls(page).toBe('306')
  expect(await page.evaluate(() => window.alerts)).toEqual([])

  await chip(page, 'caesar').click()
  await chip(page, 'Placebo').click()
  await textOf(page.getByRole('alert')).toContain('six, item')
  await textOf(page.getByRole('alert')).toMatch(/^[^_]*“Noise ratios”[^_]*$/)
  await page.getByRole('link', { name: 'Use these settings' }).click()
  await textOf(page.getByRole('group', { name: 'Noise ratios' }).locator('label:has(:checked)')).toBe(
    '0%|25%',
  )
  await newCalls(page).toBe('6')
})

it('takes a fraction for a ratio, and says when a kind of noise has no ratio to act on', async () => {
  await rulelab(['datasets', 'add', write(scratch(), 'six.csv', table(9, 3))])
  const { page } = await openWorkbench()
  await visit(page, '#/new-study?dataset=six')
  const checked = page.getByRole('group', { name: 'Noise ratios' }).locator('label:has(:checked)')
  await textOf(checked).toBe('0%|16.7%|33.3%')
  await page.getByLabel('Another noise ratio').fill('2/3')
  await page.keyboard.press('Enter')
  await textOf(checked).toBe('0%|16.7%|33.3%|66.7%')
  await newCalls(page).toBe('4')

  for (const ratio of ['16.7%', '33.3%', '66.7%']) await checked.filter({ hasText: ratio }).click()
  await chip(page, 'Swapped').click()
  await page.getByText('“Kinds of noise” has no effect while “Noise ratios” is only 0.').waitFor()
  await page.getByRole('link', { name: 'Change “Kinds of noise”' }).click()
  await expect
    .poll(() => page.getByRole('group', { name: 'Kinds of noise' }).locator(':focus').count())
    .toBe(1)
})

it("fits the form to a study's file, and then to the next dataset", async () => {
  const path = write(scratch(), 'own.csv', table(9, 3))
  await rulelab(['datasets', 'add', write(scratch(), 'eight.csv', table(12))])
  const flags = ['induction', '--model', 'baseline', '--data_path', path, '--name', 'Own', '--json']
  const { study } = (await rulelab(flags)).json
  const { page } = await openWorkbench()
  await visit(page, `#/new-study?from=${study}`)
  await page.getByText('The share of the 6 examples').waitFor()
  await page.getByText('so starting goes on with it').waitFor()
  await page.getByLabel('Name', { exact: true }).fill('Other')
  await page.getByText('Under your name they are a second study').waitFor()

  await visit(page, '#/new-study?set=n_train%3D2&set=position%3D0,9&set=noise_ratio%3D0,0.5')
  await page.getByText('The share of the 2 examples').waitFor()
  await visit(page, '#/new-study?dataset=eight')
  await page.getByText('The share of the 8 examples').waitFor()
  await textOf(page.getByRole('group', { name: 'Positions' }).locator('label:has(:checked)')).toBe('0')
  expect(await page.getByRole('alert').count()).toBe(0)
})

it("lets WILT's only split be unticked before another is chosen", async () => {
  const { page } = await openWorkbench()
  await open(page, 'New study')
  await page.getByRole('radio', { name: 'WILT' }).click()
  await chip(page, 'lite').click()
  await page.getByText('Choose a split.').waitFor()
  await chip(page, 'bayesian').click()
  await textOf(page.getByRole('region', { name: 'Estimate' })).toMatch(/Trials\s*24/)
  expect(await page.getByRole('checkbox', { name: 'lite', exact: true }).isChecked()).toBe(false)
})

it('lets the starter set be unticked while it is the only one', async () => {
  const { page } = await openWorkbench()
  await open(page, 'New study')
  await page.getByRole('radio', { name: /questions/i }).click()
  await newCalls(page).toBe('330')
  const starter = page.getByRole('checkbox', { name: /^starter/ })
  await starter.click()
  await page.getByText('Choose a question set.').waitFor()
  expect(await starter.isChecked()).toBe(false)
})

it('shows another dataset on Items when a filter hides the chosen one', async () => {
  const { study } = (
    await rulelab(['induction', '--model', 'baseline', '--dataset', 'caesar,atbash', '--limit', 2, '--json'])
  ).json
  const { page } = await openWorkbench()
  await visit(page, `#/results?study=${study}&view=items&dataset=atbash`)
  await page.getByText('2 of 2 items').waitFor()
  await toggle(page, 'Dataset', 'atbash')
  await page.getByRole('combobox', { name: 'Dataset' }).waitFor({ state: 'detached' })
  await page.getByText('2 of 2 items').waitFor()
  expect(await page.getByText('No such dataset').count()).toBe(0)
})

it('makes and opens workspaces, lets a study go on in the one that it leaves, and returns to the last', async () => {
  const gate = Promise.withResolvers()
  const server = await startModelServer(() => gate.promise.then(() => ({ text: '4' })))
  const config = write(scratch(), 'models.json', JSON.stringify({ slow: server.entry('openai') }))
  const first = await openWorkbench()
  let { page } = first
  const shown = (name) => page.getByRole('navigation').getByRole('button', { name: `Workspace ${name}` })
  await open(page, 'Models')
  await button(page, 'Config file').click()
  await type(dialogOf(page), 'File', `"${config}"`)
  await button(dialogOf(page), 'Use').click()
  await page.getByRole('row', { name: /^slow/ }).getByRole('link', { name: 'Use in a study' }).click()
  await view(page, 'Easy questions')
  await chip(page, 'baseline').click()
  await button(page, 'Start study').click()
  await expect.poll(() => server.calls.length).toBeGreaterThan(0)

  const folder = scratch()
  await shown('workspace.db').click()
  await button(page, 'New workspace').click()
  await type(page, 'Name', 'next paper')
  await type(page, 'Folder', folder)
  await button(page, 'Create').click()
  await shown('next paper.db').click()
  await page.getByText('1 study running').waitFor()
  gate.resolve()
  await expect.poll(async () => (await rulelab(['list', '--json'])).json.studies[0].status).toBe('done')
  await button(page, 'Open another').click()
  await type(page, 'File', join(folder, 'mistyped.db'))
  await button(dialogOf(page), 'Open').click()
  await textOf(dialogOf(page).getByRole('alert')).toContain('There is no workspace at')
  expect(existsSync(join(folder, 'mistyped.db'))).toBe(false)

  const second = await restart(first)
  ;({ page } = second)
  await page.getByText('Does the model find the rule').waitFor()
  await shown('next paper.db').waitFor()
  await second.close()
  renameSync(folder, `${folder}-unplugged`)
  const third = await openWorkbench()
  ;({ page } = third)
  await page.getByText(/next paper\.db is not there/).waitFor()
  renameSync(`${folder}-unplugged`, folder)
  await shown('workspace.db').click()
  await button(page, 'Open next paper.db').click()
  await shown('next paper.db').click()
  await button(page, 'Open workspace.db').click()
  await page.getByText('Done', { exact: true }).waitFor()
})
