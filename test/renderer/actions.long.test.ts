import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { openWorkbench, savedBy } from '../support/browser.ts'
import { rulelab, spawnRulelab } from '../support/cli.ts'
import { dropFiles } from '../support/drop.ts'
import { jsonLines, scratch, write } from '../support/files.ts'
import { reverseRows, RIGHT, scriptedStudy } from '../support/induction.ts'
import { failure, startModelServer } from '../support/model-server.ts'
import {
  button,
  cellsOf,
  choose,
  newCalls,
  open,
  pickFile,
  textOf,
  type,
  view,
  visit,
} from '../support/page.ts'

const SET = 'question,answer\nCapital of France?,Paris\nSides of a triangle?,3\n'

it('runs a set as it was last run, and an own file without the starter set', async () => {
  const { config, folder, server } = await scriptedStudy(() => 'Paname')
  const { page } = await openWorkbench()
  await open(page, 'New study')
  await view(page, 'WILT')
  await pickFile(page, 'Add a file of rules', write(folder, 'rules.txt', 'lambda x, y, z: x < y\n'))
  await button(page, 'Add').click()
  await textOf(page.locator('dt:text-is("Trials") + dd')).toBe('1')

  await view(page, 'Easy questions')
  await pickFile(page, 'Add a file of questions', write(folder, 'mine.csv', SET))
  await button(page, 'Add').click()
  await page.getByText('More settings', { exact: true }).click()
  await type(page, 'Config file of models', config)
  await page.getByRole('checkbox', { name: 'gpt' }).check()
  await page.getByRole('checkbox', { name: 'baseline', exact: true }).uncheck()
  await type(page, 'Temperature', '0.2')
  await newCalls(page).toBe('10')
  await button(page, 'Start study').click()
  await page.getByText('Done', { exact: true }).waitFor()
  await view(page, 'Tuner')
  await button(page, 'Accept').click()
  await page.getByText('Accepted', { exact: true }).waitFor()

  await open(page, 'New study')
  await button(page, 'Reset').click()
  await open(page, 'Question sets')
  await page.getByRole('link', { name: 'mine' }).click()
  await type(page, 'Answers', 'Paris|Lutetia')
  await button(page, 'Save question').click()
  await page.getByText('1 · Paris | Lutetia').waitFor()
  await button(page, 'New question').click()
  await type(page, 'Question', 'Legs of a cat?')
  await type(page, 'Answers', '4')
  await button(page, 'Save question').click()
  await page.getByText('3 · 4').waitFor()
  await button(page, 'Run').click()
  await newCalls(page).toBe('5')
  await button(page, 'Start study').click()
  await cellsOf(page, 'Leaderboard').toMatch(/^gpt\|[^|]+\|5\/15\|/)
  expect(server.calls.map(({ body }) => body.temperature)).toEqual(Array(15).fill(0.2))
})

it("keeps both tabs' edits of a question, and says where they clash", async () => {
  await rulelab(['datasets', 'add', write(scratch(), 'mine.csv', SET)])
  const { page, url } = await openWorkbench()
  const second = await page.context().newPage()
  await second.goto(url)
  for (const tab of [page, second]) {
    await visit(tab, '#/sets?set=mine')
    await tab.getByText('1 · Paris').waitFor()
  }
  const save = async (tab, label, text) => {
    await type(tab, label, text)
    await button(tab, 'Save question').click()
  }
  await save(page, 'Answers', 'Paris\nLutetia')
  await page.getByText('1 · Paris | Lutetia').waitFor()
  await button(second, 'Save question').and(second.locator(':disabled')).waitFor()
  await save(second, 'Category', 'places')
  await second.getByText('1 · Paris | Lutetia').waitFor()
  await button(page, 'Save question').and(page.locator(':disabled')).waitFor()
  await save(page, 'Category', 'towns')
  await expect
    .poll(() => page.getByRole('alert').first().innerText())
    .toContain('another window has changed its category to “places”')
})

it('changes no stored study by importing it again, or by duplicating it', async () => {
  const { args } = await scriptedStudy(() => RIGHT)
  const out = join(scratch(), 'outputs')
  await rulelab([
    ...args,
    '--noise_ratio',
    '0,0.1',
    '--workspace',
    join(scratch(), 'theirs.db'),
    '--output_path',
    out,
  ])
  await rulelab(['import', out, '--scoring', 'reference'])
  await rulelab([
    'induction',
    '--model',
    'baseline',
    '--dataset',
    'caesar',
    '--limit',
    1,
    '--name',
    'Original',
  ])
  const { page } = await openWorkbench()
  const studies = page.getByRole('list', { name: 'Studies' })
  await studies.waitFor()
  for (const path of [
    out,
    globSync(join(out, '**/*.jsonl')).find((file) => !file.endsWith('results.jsonl')),
  ]) {
    await dropFiles(page, [path])
    await button(page.getByRole('dialog'), 'Import').click()
    await page.getByText('keeps its reference scoring').waitFor()
    await button(page, 'Close').click()
  }
  await choose(page, 'Actions for Original', 'Duplicate')
  await page.getByText('These are the runs of').waitFor()
  await type(page, 'Name', 'Copy')
  await button(page, 'Start study').click()
  await page.getByText('Done', { exact: true }).waitFor()

  await open(page, 'Play WILT')
  await button(page, 'Run the sample study').click()
  await page.getByText('Done', { exact: true }).waitFor({ timeout: 120_000 })
  await choose(page, 'Actions for Sample', 'Rename')
  await type(page, 'Name', 'Renamed')
  await button(page, 'Rename').click()
  await open(page, 'Play WILT')
  await button(page, 'Run the sample study').click()
  await page.getByText('Done', { exact: true }).waitFor()
  const { json } = await rulelab(['list', '--json'])
  expect(json.studies.map(({ name, scoring }) => `${name}, ${scoring}`).toSorted()).toEqual([
    'Copy, standard',
    'Import of outputs, reference',
    'Original, standard',
    'Renamed, standard',
  ])
})

it("words advice for the app, with a button that cures the fault, and resumes under a model's new name", async () => {
  const server = await startModelServer(({ headers }) =>
    headers.authorization.endsWith('right')
      ? { text: '7', usage: { input: 0, output: 1000 } }
      : failure(401, 'No'),
  )
  const { page } = await openWorkbench()
  const dialog = page.getByRole('dialog')
  const fill = (label, text) => dialog.getByLabel(label, { exact: true }).fill(text)
  await open(page, 'Models')
  await button(page, 'Add a model').click()
  await dialog.getByLabel('Provider').selectOption('OpenAI-compatible')
  await button(dialog, 'Price and sampling').click()
  for (const [label, text] of Object.entries({
    Address: `${server.url}/v1`,
    'API key': 'sk-key-wrong',
    'Model id': 'test-model',
    Name: 'old',
    'Input price': '0',
    'Output price': '100',
  }))
    await fill(label, text)
  await button(dialog, 'Save').click()
  await dialog.waitFor({ state: 'detached' })

  const spec = { benchmark: 'Questions', model: 'old', limit: 2, max_tokens: '1000', budget: '$0.35' }
  await dropFiles(page, [write(scratch(), 'study.yaml', JSON.stringify(spec))])
  await button(page, 'Start study').click()
  await page.getByText('Check the key saved under Models').waitFor()
  await page.getByRole('link', { name: 'Edit old' }).click()
  await fill('API key', 'sk-key-right')
  await fill('Name', 'new')
  await button(dialog, 'Save').click()
  await open(page, 'Results')
  await button(page, 'Resume').click()
  await button(dialog, 'Resume').click()
  await textOf(page.locator('.notice.warning')).toMatch(/Resume with a higher budget\.Raise the budget$/)
  await page.getByRole('link', { name: 'Raise the budget' }).click()
  await fill('Budget in dollars', '')
  await button(dialog, 'Resume').click()
  await page.getByText('Done', { exact: true }).waitFor()

  await dropFiles(page, [write(scratch(), 'broken.yaml', '[')])
  await textOf(page.getByRole('alert')).toMatch(/^broken\.yaml/)
  await open(page, 'New study')
  await textOf(page.getByRole('alert')).toBe('')
  const data_path = write(scratch(), 'short.jsonl', jsonLines(reverseRows(2)))
  await dropFiles(page, [
    write(scratch(), 'study.yaml', JSON.stringify({ model: 'baseline', data_path, n_train: 40 })),
  ])
  await textOf(page.getByRole('alert')).toMatch(/^(?!.*n_train).*“Examples[^”]*” 40 needs/)
  await page.getByRole('link', { name: /^Change “Examples/ }).click()
  await expect.poll(() => page.locator(':focus').inputValue()).toBe('40')
})

it('says why a killed study stopped', async () => {
  const { args, server } = await scriptedStudy(() => new Promise(() => {}))
  const running = spawnRulelab(args)
  await expect.poll(() => server.calls.length).toBeGreaterThan(0)
  running.child.kill('SIGKILL')
  const { page } = await openWorkbench()
  await page.getByText('The program that ran it was killed').waitFor({ timeout: 60_000 })
})

it('understands what is dropped and typed, and keeps a replayed rule apart from the models', async () => {
  const { config, folder } = await scriptedStudy(() => 'café')
  const { page } = await openWorkbench()
  const dialog = page.getByRole('dialog')
  const drop = async (name, text) => {
    await dropFiles(page, [write(folder, name, text)])
    await button(dialog, 'Add').click()
  }
  await open(page, 'Datasets')
  await drop('double.csv', 'input,output\n1,2\n2,4\n3,6\n4,8\n5,10\n6,12\n')
  await page.getByRole('link', { name: 'double' }).waitFor()
  for (const cell of ['#DIV/0!', '2-Jan']) {
    await drop('spoilt.csv', `question,answer\nHalf of one?,${cell}\n`)
    await textOf(dialog.getByRole('alert')).toMatch(new RegExp(`^spoilt.csv, line 2: .*${cell}`))
    await button(dialog, 'Cancel').click()
  }
  await drop('drinks.csv', 'question,answer\nCoffee in French?,café\n')
  await page.getByText('1 · café').waitFor()
  await rulelab(['questions', '--model', 'gpt', '--config_path', config, '--dataset', 'drinks'])
  await open(page, 'Results')
  await view(page, 'Tuner')
  expect(readFileSync(await savedBy(page, () => button(page, 'Export tuned set').click()), 'utf8')).toMatch(
    /^\ufeff[^]*café/,
  )

  await rulelab(['wilt', '--model', 'baseline', '--single', 2, '--name', 'Models'])
  const send = async (label, text) => {
    await page.getByLabel(label).fill(text)
    await page.keyboard.press('Enter')
  }
  await open(page, 'Play WILT')
  await send('Rule number', '2')
  await send('Your one guess', 'x < y < w')
  await textOf(page.getByRole('alert')).toContain("name 'w' is not defined")
  await send('Your one guess', 'x < y) and (y < z)')
  await textOf(page.getByRole('alert')).toContain('Check its brackets')
  await send('Your one guess', 'floor(x) < abs(y)')
  await textOf(page.getByRole('group', { name: 'Verdict' })).toMatch(/^Wrong/)
  await open(page, 'Play WILT')
  await send('Rule number', '2')
  await page.getByText('this game is practice').waitFor()
  await send('Your one guess', 'x < y < z')
  await textOf(page.getByRole('group', { name: 'Verdict' })).toMatch(/^Correct/)
  await open(page, 'Results')
  await page.getByRole('combobox', { name: 'Study' }).selectOption('Models')
  await cellsOf(page, 'Leaderboard').toMatch(/\|A person\|lite\|base\|0\/1\|(?!.*A person)/)
})
