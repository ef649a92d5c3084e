import { expect, it } from 'vitest'
import { seriousFindings } from '../support/accessibility.ts'
import { marksOf, openWorkbench } from '../support/browser.ts'
import { rulelab } from '../support/cli.ts'
import { dropFiles } from '../support/drop.ts'
import { jsonLines, scratch, write } from '../support/files.ts'
import { fenced, scriptedStudy } from '../support/induction.ts'

const button = (page, name) => page.getByRole('button', { name, exact: true })
const open = (page, name) => page.getByRole('navigation').getByRole('link', { name }).click()
const choose = (page, name, label) => page.getByRole('combobox', { name }).selectOption({ label })

it("goes from a dropped CSV to a method of one's own, compared with base under noise", async () => {
  const words = 'apple pear melon grape lemon plum peach mango kiwi'.split(' ')
  const shift = (text, by) =>
    text.replace(/./g, (c) => String.fromCharCode(97 + ((c.charCodeAt(0) - 97 + by) % 26)))
  const rows = [1, 2, 3].flatMap((by) => words.map((word) => `shift${by},${word},${shift(word, by)}`))
  const { page } = await openWorkbench({ viewport: { width: 1440, height: 900 } })
  await button(page, 'Run the sample study').waitFor()
  await dropFiles(page, [write(scratch(), 'fruit.csv', `task,input,output\n${rows.join('\n')}`)])
  const dialog = page.getByRole('dialog', { name: 'Add a dataset' })
  await dialog.getByText('task,input,output').waitFor()
  expect(await seriousFindings(page)).toEqual([])
  await button(dialog, 'Add').click()
  await page.getByRole('link', { name: 'fruit' }).click()
  await page.getByRole('group', { name: 'Tests' }).getByText("'ljxj'").waitFor()

  await page.getByRole('link', { name: 'Use in a study' }).click()
  await page.getByRole('group', { name: 'Models' }).getByText('baseline-online').click()
  await page.getByRole('group', { name: 'Messages' }).locator('mark').first().waitFor()
  await button(page, 'Start study').click()
  await page.getByText('Done', { exact: true }).waitFor()

  await open(page, 'Methods')
  await page.getByLabel('Name', { exact: true }).fill('front')
  await choose(page, 'Dataset', 'fruit')
  const type = (code) => page.getByLabel('Python code').fill(code)
  await type('def solve(examples, lab):\n    return lab.ask(lab.prompt("reason", examples=exmples[:3]))')
  await button(page, 'Try on one item').click()
  await page.getByText("front.py, line 2: NameError: name 'exmples' is not defined").waitFor()
  await type(
    'def solve(examples, lab):\n    print("got", len(examples))\n    return lab.ask(lab.prompt("reason", examples=examples[:3]))',
  )
  await page.reload()
  await button(page, 'Try on one item').click()
  await page.getByText('It passed every test.').waitFor()
  await page.getByRole('textbox', { name: 'Noise' }).fill('0,0.3')
  await button(page, 'Try on one item').click()
  await page.getByText('A try takes one noise ratio').waitFor()
  await page.getByRole('textbox', { name: 'Noise' }).fill('0')
  await button(page, 'Try on one item').click()
  await page.getByText('It passed every test.').waitFor()
  await page.getByText('got 6').waitFor()
  expect(await seriousFindings(page)).toEqual([])

  await choose(page, 'File', 'New method')
  await page.getByText('It passed every test.').waitFor({ state: 'detached' })
  await choose(page, 'File', 'front (method)')
  await button(page, 'Run beside base').click()
  await page.getByRole('group', { name: 'Methods' }).getByText('front').waitFor()
  await button(page, 'Start study').click()
  await expect
    .poll(() => marksOf(page, 'Accuracy against noise'))
    .toEqual(
      expect.arrayContaining([
        expect.stringMatching(
          /^baseline-online, fruit, base, near noise, noise ratio 33.3%: 0.0% .* of 3 trials/,
        ),
        expect.stringMatching(
          /^baseline-online, fruit, front, near noise, noise ratio 33.3%: 100.0% .* of 3 trials/,
        ),
      ]),
    )
})

it('writes a WILT strategy from New study, tries it under lies, runs it beside base, and measures its games', async () => {
  const { page } = await openWorkbench({ viewport: { width: 1440, height: 900 } })
  await open(page, 'Methods')
  await choose(page, 'File', 'New strategy')
  await button(page, 'Run beside base').click()
  await page.getByRole('group', { name: 'Strategies' }).getByText('my-strategy').waitFor()
  await page.getByRole('link', { name: 'Write a strategy' }).click()
  await page
    .getByLabel('Python code')
    .fill('def play(game, lab):\n    print("heard", game.test(1, 2, 3))\n    return lab.ask(game.prompt)')
  await page.getByRole('textbox', { name: 'Lies' }).fill('1')
  await button(page, 'Try on one item').click()
  await page.getByText('heard').last().waitFor()
  await page.getByRole('group', { name: 'Calls' }).getByText('Lie', { exact: true }).waitFor()
  expect(await seriousFindings(page)).toEqual([])

  await button(page, 'Run beside base').click()
  await page.getByRole('group', { name: 'Messages' }).getByText('I have a hidden rule').waitFor()
  await button(page, 'Start study').click()
  await page.getByText('Done', { exact: true }).waitFor()
  await page.getByRole('cell', { name: 'my-strategy' }).first().waitFor()

  await open(page, 'Methods')
  await choose(page, 'File', 'New measure')
  await page
    .getByLabel('Python code')
    .fill('def measure(trial, lab):\n    return {"moves": len(trial.turns)}')
  await button(page, 'Measure a study').click()
  await button(page, 'Measure').click()
  await page.getByRole('cell', { name: 'moves', exact: true }).waitFor()
})

it('tries a generator on one item, and makes a dataset with it', async () => {
  const { page } = await openWorkbench()
  await open(page, 'Methods')
  await choose(page, 'File', 'New generator')
  await button(page, 'Try on one item').click()
  await expect.poll(() => page.getByRole('table', { name: 'Examples' }).getByText('Noise').count()).toBe(5)
  await button(page, 'Generate a dataset').click()
  await page.getByLabel('Rows').fill('3')
  await button(page.getByRole('dialog'), 'Generate').click()
  await page.getByText('Added my-generator-seed1-3rows, with 3 items.').waitFor()
})

it('draws grids side by side, marks the cells that differ, and imports replies on them', async () => {
  const { args, folder } = await scriptedStudy(() => fenced('return x'))
  const grid = (n) => [
    [n, 0, 0],
    [0, 5, 0],
    [0, 0, 8],
  ]
  const [a, b, c, test] = [1, 2, 3, 4].map((n) => ({ input: grid(n), output: grid(n).toReversed() }))
  await rulelab([
    'datasets',
    'add',
    write(folder, 'flip.jsonl', jsonLines([{ train: [a, b, c], test: [test] }])),
  ])
  await rulelab([...args.slice(0, -2), '--dataset', 'flip', '--noise_ratio', '0,1/3'])
  const { page } = await openWorkbench({ viewport: { width: 1440, height: 900 } })
  await open(page, 'Side by side')
  const noisy = page.getByRole('region', { name: 'Run B' })
  await noisy
    .getByRole('table', { name: 'Examples' })
    .getByRole('img', { name: /in which 1 of the cells differ/ })
    .waitFor()
  await noisy
    .getByRole('table', { name: 'Tests' })
    .getByRole('img', { name: /in which 4 of the cells differ/ })
    .waitFor()
  expect(await seriousFindings(page)).toEqual([])

  await dropFiles(page, [
    write(folder, 'far.jsonl', jsonLines([{ model: 'far', item: 0, response: fenced('return x[::-1]') }])),
  ])
  await choose(page, 'Dataset', 'flip')
  await button(page, 'Import').click()
  await page.getByRole('dialog', { name: 'Imported 1 new trial' }).waitFor()
})
