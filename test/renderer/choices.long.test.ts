import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { marksOf, openWorkbench, savedBy } from '../support/browser.ts'
import { rulelab, testHome } from '../support/cli.ts'
import { jsonLines, write } from '../support/files.ts'
import { readPrompt, reverseRows, RIGHT, scriptedStudy, WRONG } from '../support/induction.ts'
import { failure } from '../support/model-server.ts'
import { button, cellsOf, choose, open, textOf, toggle, type, view, visit } from '../support/page.ts'
import { guess, scriptedGames, test } from '../support/wilt.ts'

const brokenByNoise = ({ prompt }) => (readPrompt(prompt).noisyAt.length > 0 ? WRONG : RIGHT)

it('keeps what was chosen across Back, the sidebar, a reload and a restart', async () => {
  const { args, folder } = await scriptedStudy(brokenByNoise)
  const other = write(folder, 'other.jsonl', jsonLines(reverseRows(9).slice(6)))
  await rulelab([...args, '--data_path', other, '--noise_ratio', 0.2, '--name', 'Other'])
  await rulelab([...args, '--noise_ratio', '0,0.1', '--position', '0,7', '--name', 'First'])
  const first = await openWorkbench()
  let { page } = first
  const chosenIn = (name) =>
    textOf(page.getByRole('combobox', { name, exact: true }).locator('option:checked'))

  await open(page, 'Results')
  await button(page, 'Add a study').click()
  await page.getByRole('menuitemcheckbox', { name: 'Other' }).click()
  await page.keyboard.press('Escape')
  await toggle(page, 'Position', '0')
  await button(page, 'Position 2/3').waitFor()
  await page.getByRole('link', { name: /10% noise at position 7/ }).click()
  await page.getByRole('checkbox', { name: 'Code as a diff' }).uncheck()
  await page.goBack()
  await button(page, 'Position 2/3').waitFor()

  await view(page, 'Items')
  await page.getByRole('combobox', { name: 'Dataset' }).selectOption('other')
  await open(page, 'New study')
  await type(page, 'Name', 'Half typed')
  await page.getByRole('checkbox', { name: 'base7' }).check()
  await page.reload()
  expect(await page.getByRole('checkbox', { name: 'base7' }).isChecked()).toBe(true)

  await open(page, 'Side by side')
  expect(await page.getByRole('checkbox', { name: 'Code as a diff' }).isChecked()).toBe(false)
  const editor = page.getByRole('textbox', { name: 'Code or reply' })
  const openTrial = async (index) => {
    await open(page, 'Side by side')
    await page.getByRole('link', { name: 'Open in Playground' }).nth(index).click()
    await page.getByRole('link', { name: 'Back to Side by side' }).waitFor()
  }
  await openTrial(1)
  await editor.fill('def fn(x): return "mended"')
  await openTrial(0)
  await textOf(editor).not.toContain('mended')
  await openTrial(1)
  await textOf(editor).toContain('mended')

  await open(page, 'Results')
  await chosenIn('Dataset').toBe('other')
  await expect
    .poll(() => readFileSync(join(testHome(), 'browser.json'), 'utf8'))
    .toMatch(/view=items[^"]*"\]/)
  await first.close()
  ;({ page } = await openWorkbench())
  await chosenIn('Dataset').toBe('other')
  await button(page, 'With 1 more').waitFor()
  await view(page, 'Overview')
  await button(page, 'Position 2/3').waitFor()
  await open(page, 'New study')
  expect(await page.getByLabel('Name', { exact: true }).inputValue()).toBe('Half typed')
  await open(page, 'Playground')
  await textOf(page.getByRole('textbox', { name: 'Code or reply' })).toContain('mended')
})

it('shows nothing in the place of what the address names and is not there', async () => {
  const { args } = await scriptedStudy(brokenByNoise, { model: 'gpt,claude' })
  const { study } = (await rulelab([...args, '--noise_ratio', '0,0.1'])).json
  const games = (await rulelab(['wilt', '--model', 'baseline', '--limit', 1, '--json'])).json.study
  const asked = (await rulelab(['questions', '--model', 'baseline', '--limit', 1, '--json'])).json.study
  const { page } = await openWorkbench()
  for (const [address, heading] of Object.entries({
    [`results?study=${study}&hide-model=gpt&hide-model=claude`]: 'The filters leave no run',
    'results?study=0123456789ab': 'No such study',
    [`results?study=${study}&view=tuner`]: 'No such view',
    [`results?study=${study}&study=0123456789ab`]: 'No such study',
    [`results?study=${study}&view=items&dataset=0`]: 'No such dataset',
    [`results?study=${study}&view=trials&runs=a:b`]: 'No such run',
    [`results?study=${games}&view=items&dataset=full`]: 'No such dataset',
    [`results?study=${asked}&view=tuner&item=99999`]: 'No such question',
    [`results?study=${asked}&view=tuner&of=mine`]: 'No such set',
    nowhere: 'No such screen',
    'sets?set=gone': 'No such set',
  })) {
    await visit(page, `#/${address}`)
    await expect
      .poll(() => page.locator('.empty h2').allTextContents(), { message: address })
      .toEqual([heading])
  }
})

it("draws a swap's curves once each, in the colour of the player who ran the tests", async () => {
  const { args } = await scriptedGames(
    ({ model, turn, prompt }) =>
      turn > 1 || /Input \([12], 2, [23]\) gives/.test(prompt)
        ? guess('x < y')
        : model === 'first'
          ? test(1, 2, 3)
          : test(2, 2, 2),
    'gpt,claude',
  )
  await rulelab([...args, '--limit', 1])
  await rulelab([...args, '--limit', 1, '--swap', 'gpt,claude'])
  const { page } = await openWorkbench()
  await open(page, 'Results')
  await view(page, 'Analyses')
  await expect.poll(() => marksOf(page, 'Hypothesis space')).toEqual(['gpt, base', 'claude, base'])
  const strokes = await page
    .locator('.chart a path')
    .evaluateAll((paths) => paths.map((path) => getComputedStyle(path).stroke))
  expect(new Set(strokes).size).toBe(2)
})

it('leads from every mark to its trials, in one frame for all benchmarks', async () => {
  const { args } = await scriptedStudy((call) =>
    readPrompt(call.prompt).noisyAt.length === 2 ? failure(400, 'No way') : brokenByNoise(call),
  )
  await rulelab([...args, '--noise_ratio', '0,0.1,0.2', '--position', '0,7', '--name', 'Noise'])
  await rulelab(['wilt', '--model', 'baseline', '--limit', 2, '--name', 'Games'])
  await rulelab(['questions', '--model', 'baseline', '--limit', 2, '--trials', 1, '--name', 'Asked'])
  const { page } = await openWorkbench()
  const outcomes = () => textOf(page.getByRole('combobox', { name: 'Outcome' }).locator('option:checked'))
  const follow = (name) => page.getByRole('link', { name }).first().click()

  await follow('Noise')
  await follow(/noise ratio 10%: 0.0%/)
  await outcomes().toBe('All outcomes (8)')
  await follow('r2')
  await textOf(page.locator('.side-bar h2')).toBe('r2')
  await open(page, 'Results')
  await view(page, 'Overview')
  await view(page, 'Diagnoses')
  await follow(/10% noise: Wrong rule, 8 of 8/)
  await outcomes().toBe('Wrong rule (8)')
  await view(page, 'Overview')
  await follow(/20% noise at position 7: 4 trials failed/)
  await outcomes().toBe('Failed (4)')
  await cellsOf(page, 'Trials').toContain('No way')
  await view(page, 'Items')
  await follow(/^r0, .*20% noise at position 0: failed/)
  await outcomes().toBe('Failed (4)')

  await view(page, 'Tables')
  await page.getByRole('group', { name: 'Rows' }).getByRole('checkbox', { name: 'position' }).check()
  await page.getByRole('table', { name: /^Accuracy \(%\) by position and noise/ }).waitFor()
  expect(readFileSync(await savedBy(page, () => choose(page, 'Export', 'LaTeX')), 'utf8')).toContain(
    '\\toprule',
  )

  for (const [name, bar] of [
    ['Games', /^baseline, base, lite: /],
    ['Asked', /^baseline, starter.*: /],
  ]) {
    await page.getByRole('combobox', { name: 'Study' }).selectOption(name)
    await follow(bar)
    await page.getByRole('group', { name: 'Verdict' }).waitFor()
    expect(await page.getByRole('list', { name: 'Items' }).getByRole('button').count()).toBe(2)
    await page.goBack()
  }
  await button(page, 'Check the set-up').click()
  await cellsOf(page, 'Checks').toContain('every guard passed its self-test')
})

it('fits the noise ratios to each dataset', async () => {
  const { folder } = await scriptedStudy(() => RIGHT)
  const rows = reverseRows(2).map(({ train, test: tests }) => ({
    train: train.normal.slice(0, 4),
    test: tests,
  }))
  await rulelab(['datasets', 'add', write(folder, 'short.jsonl', jsonLines(rows))])
  const { page } = await openWorkbench()
  await open(page, 'New study')
  const ratios = page.getByRole('group', { name: 'Noise ratios' })
  const ticked = () => ratios.locator('label:has(:checked)').allTextContents()
  const tick = () =>
    page
      .getByRole('group', { name: /datasets$/ })
      .getByText('short')
      .click()
  await tick()
  await expect.poll(ticked).toEqual(['0%', '25%'])
  await tick()
  await expect.poll(ticked).toEqual(['0%', '10%', '30%'])
  await ratios.getByText('50%').click()
  await tick()
  await expect.poll(ticked).toEqual(['0%', '25%', '50%'])
})

it('adds a placebo to the noise that a dataset would have had', async () => {
  const { folder } = await scriptedStudy(() => RIGHT)
  const rows = reverseRows(2).map(({ train, test: tests }) => ({ train: train.normal, test: tests }))
  await rulelab(['datasets', 'add', write(folder, 'plain.jsonl', jsonLines(rows))])
  const { page } = await openWorkbench()
  await open(page, 'New study')
  const kinds = page.getByRole('group', { name: 'Kinds of noise' })
  const plain = page.getByRole('group', { name: /datasets$/ }).getByText('plain')
  await plain.waitFor()
  await kinds.getByText('Placebo').click()
  await textOf(kinds.locator('label:has(:checked)')).toBe("The dataset's|Placebo")
  for (const kind of ["The dataset's", 'Placebo']) await kinds.getByText(kind).click()
  await plain.click()
  await kinds.getByText('Placebo').click()
  await expect.poll(() => kinds.locator('label:has(:checked)').allTextContents()).toEqual(['Near', 'Placebo'])
})

it('keeps a choice of two lines whole while another is edited', async () => {
  const { folder } = await scriptedStudy(() => RIGHT)
  const question = {
    question: 'Which prints 1?',
    answer: 'a = 1\nprint(a)',
    choices: ['a = 1\nprint(a)', 'pass'],
  }
  await rulelab(['datasets', 'add', write(folder, 'code.jsonl', jsonLines([question]))])
  const { page } = await openWorkbench()
  await open(page, 'Question sets')
  await page.getByRole('link', { name: 'code' }).click()
  await page.getByRole('textbox', { name: 'Choices' }).press('Control+End')
  await page.keyboard.type('ed')
  await button(page, 'Save question').click()
  await page.getByText('Saved', { exact: true }).waitFor()
  await page.reload()
  expect(await page.getByRole('textbox', { name: 'Choices' }).inputValue()).toBe('a = 1↵print(a)\npassed')
})

it("shows a rule's share of repeats, and each model's own colour, in WILT", async () => {
  const { args } = await scriptedGames(({ index }) => guess(index % 2 ? 'x < y < z' : 'False'), 'gpt,claude')
  const terms = [
    '--split',
    'lite',
    '--single',
    2,
    '--repeats',
    2,
    '--temperature',
    '0.5,1',
    '--concurrency',
    1,
  ]
  await rulelab([...args, ...terms])
  const { page } = await openWorkbench()
  await open(page, 'Results')
  const dots = page.getByRole('table', { name: 'Leaderboard' }).locator('.dot')
  await expect
    .poll(() => dots.evaluateAll((all) => new Set(all.map(({ style }) => style.background)).size))
    .toBe(2)
  await view(page, 'Items')
  await textOf(page.getByRole('table', { name: 'Items against runs' }).locator('tbody :is(th, td)')).toMatch(
    /^2\. x < y < z\|2\/2\|2\/2\|0\/2\|0\/2$/,
  )
})
