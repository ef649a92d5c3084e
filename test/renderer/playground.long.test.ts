import { expect, it } from 'vitest'
import { seriousFindings, tabTo } from '../support/accessibility.ts'
import { openWorkbench } from '../support/browser.ts'
import { rulelab } from '../support/cli.ts'
import { RIGHT, WRONG } from '../support/induction.ts'

it('runs code and replies on own cases and dataset rows, outlives an endless loop, and stores nothing', async () => {
  const { page } = await openWorkbench()
  await page.getByRole('link', { name: 'Side by side' }).click()
  await page.getByRole('heading', { name: 'No trials to show yet' }).waitFor()
  await page.getByRole('link', { name: 'Playground' }).click()

  const editor = page.getByRole('textbox', { name: 'Code or reply' })
  const cases = page.getByRole('textbox', { name: 'Your cases' })
  const results = page.getByRole('group', { name: 'Results' })
  const status = page.getByRole('region', { name: 'Cases' }).getByRole('status').first()
  const statusSoon = () => expect.poll(() => status.innerText(), { timeout: 60_000 })
  const run = async (text) => {
    await tabTo(editor)
    await page.keyboard.press('ControlOrMeta+a')
    await page.keyboard.insertText(text)
    await page.keyboard.press('ControlOrMeta+Enter')
  }

  await cases.fill("(1, 'a -> b') -> 1\n\n[]\n[9007199254740993] -> 9007199254740992")
  await run('def fn(x):\n    print("<b>got</b>", x)\n    return x[0]')
  await statusSoon().toBe('1 of 2 passed')
  const shown = await results.innerText()
  expect(shown).toContain("<b>got</b> (1, 'a -> b')")
  expect(shown).toMatch(/Traceback[^]*line 3[^]*IndexError/)
  expect(shown).toMatch(/9007199254740992\s+9007199254740993\s+\S+ m?s/)
  expect(await seriousFindings(page)).toEqual([])

  await cases.fill('[1, 2] -> [2, 1]\nhello -> 1')
  await page.keyboard.press('Control+Enter')
  await page.getByRole('alert').getByText('Your cases, line 2: hello is not a Python value').waitFor()

  await cases.fill('[1, 2] -> [2, 1]')
  await run(`A draft:\n${WRONG}\nThe answer:\n${RIGHT}`)
  await statusSoon().toBe('1 of 1 passed')
  await page.getByRole('combobox', { name: 'Scoring' }).selectOption('reference')
  await page.getByRole('button', { name: 'Run' }).click()
  await statusSoon().toBe('0 of 1 passed')

  // Reference scoring lets three cases spin for half a minute, in which the window and the core both answer.
  const endless = 'def fn(x):\n    while True:\n        pass'
  const pressOn = async (control, key) => {
    await tabTo(control)
    await page.keyboard.press(key)
  }
  await cases.fill('1\n2\n3')
  await run(endless)
  await statusSoon().toContain('Running')
  await pressOn(page.getByRole('radio', { name: 'My own' }), 'ArrowLeft')
  await results.getByText('Noise').first().waitFor()
  await page.keyboard.press('ArrowRight')
  await cases.fill('1 -> 1')
  await pressOn(page.getByRole('button', { name: 'Stop' }), 'Enter')
  await page.getByRole('combobox', { name: 'Scoring' }).selectOption('standard')
  await run(endless)
  await statusSoon().toBe('0 of 1 passed, 1 timed out')

  await page.evaluate(() => (location.hash = '#/playground?dataset=list_functions&row=3'))
  await page.getByRole('button', { name: 'Load' }).click()
  await page.getByRole('menuitem', { name: 'The true rule' }).click()
  await page.getByRole('button', { name: 'Run' }).click()
  await statusSoon().toBe('10 of 10 passed')
  await results.getByText(/0 of \d+ noisy ones fitted/).waitFor()

  await page.evaluate(() => (location.hash = '#/playground?dataset=caesar&row=9000'))
  await page.getByRole('alert').getByText('caesar has no row 9001').waitFor()
  expect((await rulelab(['report'])).stderr).toContain('holds no study yet')
})
