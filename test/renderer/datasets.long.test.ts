import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { seriousFindings, tabTo } from '../support/accessibility.ts'
import { openWorkbench } from '../support/browser.ts'
import { rulelab } from '../support/cli.ts'
import { dropFiles } from '../support/drop.ts'
import { hasPublicData, jsonLines, publicData, root, scratch, write } from '../support/files.ts'

const firstRows = (file, count) =>
  readFileSync(join(root, 'datasets', file), 'utf8')
    .split('\n', count)
    .map((line) => JSON.parse(line))

/** The Datasets screen. Its Download button leads to `mirror`, never to the real address. */
async function openDatasets(mirror = scratch()) {
  const { page } = await openWorkbench({ env: { RULELAB_PUBLISHED_MIRROR: mirror } })
  const link = (name, within = page) => within.getByRole('link', { name, exact: true })
  await link('Datasets').click()
  const dialog = page.getByRole('dialog')
  return {
    page,
    dialog,
    link,
    press: (name, within = page) => within.getByRole('button', { name, exact: true }).click(),
    fill: (label, text) => dialog.getByLabel(label, { exact: true }).fill(text),
    rowOf: (name) => page.getByRole('row').filter({ has: link(name) }),
  }
}

it('adds a file, audits it, follows the findings to their rows, and browses by keyboard', async () => {
  const [first, second, third] = firstRows('crypto/caesar.jsonl', 3)
  third.test[1].output = '<b>wrong</b>'
  const { page, dialog, link, press, rowOf } = await openDatasets()
  const region = (name) => page.getByRole('region', { name, exact: true })

  await press('Add a dataset')
  const chooser = page.waitForEvent('filechooser')
  await press('Choose a file')
  await (await chooser).setFiles(write(scratch(), 'mine.jsonl', jsonLines([first, first, second, third])))
  await press('Add', dialog)
  const { hash } = await page
    .getByText('Added mine, with 3 items.')
    .waitFor()
    .then(async () =>
      (await rulelab(['datasets', 'list', '--json'])).json.datasets.find(({ name }) => name === 'mine'),
    )
  expect(await rowOf('mine').innerText()).toMatch(new RegExp(`Added\\s+Cipher\\s+3\\s+${hash}`))
  expect(await link('Use in a study', rowOf('mine')).getAttribute('href')).toBe('#/new-study?dataset=mine')

  await press('Audit', rowOf('mine'))
  await link('2 findings').waitFor()
  expect(await seriousFindings(page)).toEqual([])
  await link('2 findings').click()
  await press('Wrong clean output line 4')
  await page.getByRole('heading', { name: 'Line 4' }).waitFor()
  expect(await page.getByRole('group', { name: 'Tests' }).locator('mark').allInnerTexts()).toEqual([
    `'${third.test[1].input}'`,
    "'<b>wrong</b>'",
  ])
  expect(await page.getByRole('group', { name: 'Noise' }).innerText()).toContain(third.train.noise[0].output)
  expect(await page.getByRole('group', { name: 'Out of distribution' }).innerText()).toContain(
    third.train.ood[0].output,
  )
  expect(await page.getByRole('group', { name: 'True function' }).innerText()).toContain(
    third.function.trim(),
  )
  // The repeated row counts once, so line 4 is the third item.
  expect(await link('Open in the Playground').getAttribute('href')).toBe('#/playground?dataset=mine&row=2')
  expect(await seriousFindings(page)).toEqual([])
  await page.keyboard.press('ArrowUp')
  await region('Row').getByText('The row repeats line 1.').waitFor()

  await link('All datasets').click()
  await link('list_functions').click()
  const rows = page.getByRole('list', { name: 'Rows' }).getByRole('button')
  await page.getByText('easy (model-labelled)').waitFor()
  expect(await rows.count()).toBeLessThan(60)
  await tabTo(rows.first())
  await page.keyboard.press('End')
  await page.getByRole('heading', { name: 'Line 250' }).waitFor()
  await expect.poll(() => page.locator(':focus').innerText()).toMatch(/^250/)
  await page.keyboard.press('ArrowUp')
  await page.getByRole('heading', { name: 'Line 249' }).waitFor()
})

it('drops an audit when dropped files replace its dataset, though only a rule differs', async () => {
  const [row] = firstRows('crypto/caesar.jsonl', 1)
  const mistaken = { ...row, function: 'def fn(x): return x' }
  await rulelab(['datasets', 'add', write(scratch(), 'mine.jsonl', jsonLines([mistaken]))])
  const { page, dialog, press, rowOf } = await openDatasets()
  await press('Audit', rowOf('mine'))
  await rowOf('mine')
    .getByRole('link', { name: /finding/ })
    .waitFor()
  await dropFiles(
    page,
    ['mine', 'more'].map((name) => write(scratch(), `${name}.jsonl`, jsonLines([row]))),
  )
  await press('Replace', dialog)
  await rowOf('more').waitFor()
  expect(await rowOf('mine').innerText()).not.toContain('finding')
})

it('generates, fetches, replaces and removes datasets, and answers while one is on its way', async () => {
  const held = Promise.withResolvers()
  const server = createServer(
    ({ url }, response) =>
      void Promise.resolve(url === '/far.jsonl' && held.promise).then(() =>
        response.end(jsonLines(firstRows('crypto/atbash.jsonl', 2))),
      ),
  )
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  const address = `http://127.0.0.1:${server.address().port}`
  const { page, dialog, link, press, fill, rowOf } = await openDatasets(address)

  await press('Add a dataset')
  await dialog.getByLabel('From a URL').check()
  await fill('Address', `${address}/far.jsonl`)
  await press('Add', dialog)
  await dialog.getByText('Working.').waitFor()
  await press('Cancel')
  await press('Download')
  await page
    .getByText(`${address}/arithmetic/arithmetic_base7_digits2.jsonl is not the published file`)
    .waitFor()
  await page.locator('button[aria-busy=true]').waitFor({ state: 'detached' })
  await page.getByRole('alert').getByRole('button').click()
  await link('base7').click()
  await page.getByRole('heading', { name: 'Line 1' }).waitFor()
  held.resolve()
  await page.getByText('Added far, with 2 items.').waitFor()
  await link('All datasets').click()

  await press('Generate')
  await dialog.getByLabel('Generator').selectOption('caesar')
  await fill('Seed', '7')
  await fill('Rows', '4')
  await fill('Name', 'far')
  await press('Generate', dialog)
  await dialog.getByText('A different dataset is called "far". Tick “Replace”').waitFor()
  expect(await seriousFindings(page)).toEqual([])
  await dialog.getByLabel('Replace a different dataset').check()
  await press('Generate', dialog)
  const { json } = await rulelab([
    'datasets',
    'generate',
    'caesar',
    '--seed',
    7,
    '--size',
    4,
    '--out',
    scratch(),
    '--json',
  ])
  await rowOf('far').getByText(json.datasets[0].hash).waitFor()

  await press('Remove far')
  await press('Remove', dialog)
  await link('far').waitFor({ state: 'detached' })

  if (!hasPublicData) return
  await press('From a folder')
  await fill('Folder', publicData('rule-induction'))
  await press('Add', dialog)
  await link('published/list_functions').click()
  await page.getByRole('heading', { name: /^Line 1.* (easy|medium|hard)$/ }).waitFor()
})

it('adds a dropped folder of folders, and audits it by its own files', async () => {
  const folder = join(scratch(), 'corpus')
  const pair = (n) => ({ input: [[n]], output: [[n, n]] })
  write(folder, 'copy/copy_1.json', JSON.stringify({ train: [pair(1)], test: [pair(2)] }))
  write(folder, 'move/move_1.json', JSON.stringify({ train: [pair(3)], test: [pair(3)] }))
  const { page } = await openWorkbench()
  await page.getByRole('button', { name: 'Import' }).waitFor()
  await dropFiles(page, [folder])
  await page.getByRole('dialog').getByRole('button', { name: 'Add', exact: true }).click()
  await page.getByText('Added corpus, with 2 items.').waitFor()
  await page
    .getByRole('row', { name: /^corpus/ })
    .getByRole('button', { name: 'Audit' })
    .click()
  await page.getByRole('link', { name: '1 finding' }).click()
  await page.getByRole('button', { name: /Test seen in training/ }).click()
  await page.getByRole('heading', { name: /^move.move_1\.json, line 1: move_1/ }).waitFor()
  expect(await page.getByRole('group', { name: 'Tests' }).locator('mark').count()).toBe(2)
})
