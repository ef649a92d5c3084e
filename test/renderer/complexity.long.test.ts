import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { marksOf, openWorkbench } from '../support/browser.ts'
import { csvRows, rulelab } from '../support/cli.ts'
import { scratch } from '../support/files.ts'
import { button, open, textOf, toggle, type, view } from '../support/page.ts'

const choose = (page, name, label) =>
  page.getByRole('combobox', { name, exact: true }).selectOption({ label })

it('runs the example study of complexity, to the same numbers in the app and on the command line', async () => {
  const { page } = await openWorkbench()
  await open(page, 'Datasets')
  await button(page, 'Generate').click()
  const dialog = page.getByRole('dialog')
  await dialog.getByLabel('Generator').selectOption('chain')
  for (const [name, text] of Object.entries({ Seed: '0', Rows: '3', Options: 'k=2,3,4', Name: 'chain' }))
    await type(dialog, name, text)
  await button(dialog, 'Generate').click()
  await page.getByText('Added chain, with 9 items.').waitFor()

  const run = async (command, ...more) => {
    const result = await rulelab([...command.split(' '), ...more])
    expect(result).toMatchObject({ code: 0 })
    return result
  }
  const generate =
    'datasets generate examples/generators/chain.py --option k=2,3,4 --size 3 --name chain --json'
  expect((await run(generate)).json.datasets).toMatchObject([{ rows: 9, status: 'unchanged' }])
  await run('run examples/complexity.yaml')
  const folder = scratch()
  await run('export --out', folder)
  const trials = csvRows(readFileSync(join(folder, 'trials.csv'), 'utf8'))
  const accuracy = (k, noise?) => {
    const own = trials.filter((one) => +one.k === k && +one.noise_ratio === (noise ?? +one.noise_ratio))
    expect(own).toHaveLength(noise === undefined ? 6 : 3)
    return own.filter(({ correct }) => correct === '1').length / own.length
  }

  const { stdout } = await run('report --table accuracy --rows model --columns item.k')
  expect(stdout).toMatch(
    new RegExp(`baseline +${[2, 3, 4].map((k) => (100 * accuracy(k)).toFixed(1)).join(' +')}`),
  )
  await run('report --figure accuracy-against-item-k --out', join(folder, 'k.pdf'))
  expect(readFileSync(join(folder, 'k.pdf'), 'latin1')).toMatch(/^%PDF/)
  const question = 'contrast --between item.k=2,4 --across noise_ratio=0,0.3'
  const { estimate, interval, paired } = (await run(question, '--json')).json
  expect(estimate).toBeCloseTo(accuracy(4, 0.3) - accuracy(4, 0) - (accuracy(2, 0.3) - accuracy(2, 0)))
  expect([paired, interval[0] < estimate, estimate < interval[1]]).toEqual([false, true, true])

  await open(page, 'Studies')
  await page.getByRole('link', { name: 'Complexity' }).first().click()
  await view(page, 'Breakdowns')
  await expect.poll(() => marksOf(page, 'Accuracy against k')).toHaveLength(6)
  await toggle(page, 'k', '3')
  await view(page, 'Trials')
  await page.getByText('12 trials.').waitFor()
  await view(page, 'Findings')
  await page.getByRole('link', { name: 'Ask a question' }).click()
  await choose(page, 'Compare', 'k')
  await choose(page, 'In its change across', 'Noise ratio')
  await textOf(page.locator('.answer')).toContain((await run(question)).stdout.split('\n')[0])
})
