import { join } from 'node:path'
import { expect, it } from 'vitest'
import { seriousFindings, tabTo } from '../support/accessibility.ts'
import { openWorkbench } from '../support/browser.ts'
import { rulelab } from '../support/cli.ts'
import { jsonLines, write } from '../support/files.ts'
import { fenced, readPrompt, reverseRows, RIGHT, scriptedStudy, WRONG } from '../support/induction.ts'
import { failure } from '../support/model-server.ts'

const MARKUP =
  '<script>document.title = "ran"</script><img src="https://images.invalid/a.png"> ![b](https://images.invalid/b.png)'

const soon = (read) => expect.poll(read, { timeout: 20_000 })
const runsOf = ({ json }) => json.runs.map(({ id }) => `${json.study}:${id}`)
const show = (page, refs, rest = '') =>
  page.evaluate(
    (hash) => (location.hash = hash),
    `#/side?${refs.map((ref) => `run=${ref}`).join('&')}${rest}`,
  )
const column = (page, letter) => page.getByRole('region', { name: `Run ${letter}` })
const rowsOf = (table) =>
  table
    .locator('tbody tr')
    .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)))

async function pressOn(locator) {
  await tabTo(locator)
  await locator.page().keyboard.press('Enter')
}

it('goes from a heat map cell to mended code by keyboard alone, and shows markup as text', async () => {
  const { args } = await scriptedStudy(
    ({ prompt }) => {
      const { row, noisyAt } = readPrompt(prompt)
      if (noisyAt.length === 0 || row % 2 === 0) return RIGHT
      return { text: `${MARKUP}\n${fenced('return [-1] if x[1] == 2 else x')}`, reasoning: `So: ${MARKUP}` }
    },
    { rows: 5 },
  )
  await rulelab([...args, '--noise_ratio', '0,0.2', '--ood_ratio', '0.1', '--position', '3'])
  const { page } = await openWorkbench()
  const [clean, noisy] = [column(page, 'A'), column(page, 'B')]

  await pressOn(page.getByRole('link', { name: 'Results', exact: true }))
  await pressOn(page.getByRole('link', { name: /noise ratio 20%: 60.0%/ }))
  await page.getByRole('heading', { name: 'r1', exact: true }).waitFor()
  expect(await page.getByRole('list', { name: 'Items' }).getByRole('button').allTextContents()).toEqual([
    'r1',
    'r3',
  ])
  const agreement = page.getByRole('region', { name: 'Agreement' })
  expect(await rowsOf(agreement)).toEqual([
    ['A right', '3', '2'],
    ['A wrong', '0', '0'],
  ])
  expect(await agreement.getByRole('definition').allTextContents()).toEqual([
    '0.60',
    '0.23 to 0.88',
    '0.00',
    '−0.92 to 0.71',
    '0.500',
  ])

  await page.keyboard.press('ArrowRight')
  await page.getByRole('heading', { name: 'r3', exact: true }).waitFor()
  await page.keyboard.press('ArrowLeft')
  await page.getByRole('heading', { name: 'r1', exact: true }).waitFor()
  const kinds = async (run) =>
    (await rowsOf(run.getByRole('table', { name: 'Examples' }))).map((row) => row[3])
  await expect.poll(() => kinds(noisy)).toEqual(['', '', '', 'Noise', 'Noise', '', '', '', '', 'OOD'])
  expect(await kinds(clean)).not.toContain('Noise')
  expect(await noisy.getByRole('deletion').allTextContents()).toEqual(['    return x[::-1]\n'])
  expect(await noisy.getByRole('insertion').allTextContents()).toEqual([
    '    return [-1] if x[1] == 2 else x\n',
  ])
  const tests = noisy.getByRole('table', { name: 'Tests' })
  expect((await rowsOf(tests))[0]).toEqual(['', '[101, 3, 0]', '[0, 3, 101]', '[101, 3, 0]'])
  expect(await tests.getByRole('img', { name: 'Not passed' }).count()).toBe(10)
  expect(await noisy.innerText()).toMatch(
    /Fitted the noise[^]*reproduces the wrong output of a noisy example/,
  )

  await pressOn(noisy.locator('.call > summary'))
  for (const title of ['Prompt', 'Reasoning']) await pressOn(noisy.getByText(title, { exact: true }))
  const shown = await noisy.getByRole('group', { name: 'Calls' }).innerText()
  for (const text of ['Input: [101, 2, 0]', `So: ${MARKUP}`, `${MARKUP}\n\`\`\`python`])
    expect(shown).toContain(text)
  expect(await page.locator('main').locator('img, script').count()).toBe(0)
  expect(await seriousFindings(page)).toEqual([])

  await pressOn(noisy.getByRole('link', { name: 'Open in Playground' }))
  const editor = page.getByRole('textbox', { name: 'Code or reply' })
  const status = page.getByRole('region', { name: 'Cases' }).getByRole('status').first()
  await soon(() => editor.innerText()).toContain('return [-1] if')
  await page.keyboard.press('Control+Enter')
  await soon(() => status.innerText()).toBe('0 of 10 passed')
  await page.getByText('0 of 8 clean ones passed, 2 of 2 noisy ones fitted').waitFor()
  await tabTo(editor)
  await page.keyboard.press('ControlOrMeta+End')
  await page.keyboard.type('[::-1]')
  await page.keyboard.press('ControlOrMeta+Enter')
  await soon(() => status.innerText()).toBe('10 of 10 passed')
  expect(await seriousFindings(page)).toEqual([])
  await pressOn(page.getByRole('link', { name: 'Back to Side by side' }))
  await page.getByText('Flip 1 of 2').waitFor()
})

it('shows every method, faults and imports, and pairs items by identity across studies', async () => {
  const { args, folder } = await scriptedStudy(
    ({ prompt, model }) => {
      if (model === 'first') return WRONG
      const { row } = readPrompt(prompt)
      return row === 1 ? failure(400, 'Scripted refusal of this request') : RIGHT
    },
    { rows: 2 },
  )
  const modes = ['base', 'cot', 'sc', 'sr', 'hr', 'srr']
  const methods = await rulelab([...args, '--mode', modes.join(), '--noise_ratio', '0'])
  const refOf = (mode) => runsOf(methods)[methods.json.runs.findIndex((run) => run.mode === mode)]
  const claudeOn = async (name, rows) => {
    const own = [...args.with(3, 'claude').slice(0, -1), write(folder, `${name}.jsonl`, jsonLines(rows))]
    return runsOf(await rulelab([...own, '--noise_ratio', '0', '--repeats', '2']))[0]
  }
  const backwards = await claudeOn('backwards', reverseRows(2).toReversed())
  const strangers = await claudeOn('strangers', reverseRows(3).slice(2))
  const { page } = await openWorkbench()
  const callsOf = (letter) => column(page, letter).locator('.call strong').allTextContents()

  await show(page, ['cot', 'sc', 'sr', 'hr'].map(refOf))
  await soon(() => callsOf('A')).toEqual(['Answer'])
  expect(await callsOf('B')).toEqual([1, 2, 3, 4, 5].map((n) => `Sample ${n}`))
  expect(await callsOf('C')).toEqual(['Answer', 'Critique', 'Revision', 'Critique', 'Revision'])
  expect(await callsOf('D')).toHaveLength(9)
  await page.setViewportSize({ width: 1280, height: 800 })
  const { x, width } = await column(page, 'D').boundingBox()
  expect(x + width).toBeLessThanOrEqual(1280 - 24)
  expect(await column(page, 'D').getByText('Prompt', { exact: true }).count()).toBe(9)
  expect(
    await column(page, 'D')
      .getByRole('heading', { name: /^Round/ })
      .count(),
  ).toBe(3)

  await page.getByRole('button', { name: 'Change run D' }).click()
  await page.getByRole('menuitem', { name: 'Swap for another run' }).click()
  await page.getByRole('textbox', { name: 'Filter' }).fill('srr')
  await page.getByRole('button', { name: /srr/ }).waitFor()
  expect(await seriousFindings(page)).toEqual([])
  await page.getByRole('button', { name: /srr/ }).click()
  await soon(async () => (await callsOf('D')).slice(2)).toEqual([
    'Guess from all examples',
    'Repair',
    'Repair',
  ])
  await page.getByRole('button', { name: 'Change run A' }).click()
  await page.getByRole('menuitem', { name: 'Remove' }).click()
  await soon(() => callsOf('A')).toHaveLength(5)

  await show(page, [refOf('base')], '&item=0&repeat=0')
  await page.getByRole('button', { name: 'Add a run' }).click()
  await page.getByRole('combobox', { name: 'Study' }).selectOption(backwards.split(':')[0])
  await page.getByRole('button', { name: /claude backwards/ }).click()
  await page.getByText('Flip 1 of 1').waitFor()
  await soon(
    async () => (await rowsOf(column(page, 'B').getByRole('table', { name: 'Tests' })))[0]?.[1],
  ).toBe('[100, 3, 0]')
  await page.getByRole('radio', { name: 'All 4' }).check()
  await page.getByRole('button', { name: /^r0 0/ }).click()
  await page.keyboard.press('ArrowDown')
  await column(page, 'A').getByText('This run has no trial for this item').waitFor()
  await page.keyboard.press('ArrowDown')
  await column(page, 'B').getByText('Scripted refusal of this request').waitFor()
  expect(await page.locator(':focus').ariaSnapshot()).toContain('r1 0 A: Wrong B: Failed')

  await show(page, [refOf('base'), strangers])
  await page.getByText('Runs A and B share no item').waitFor()
  await show(page, ['gone:gone'])
  await page.getByRole('alert').getByText('no longer in the workspace').waitFor()

  const reply = {
    ...reverseRows(1)[0],
    labels: Array(10).fill(0),
    response: [WRONG, RIGHT],
    feedback: ['Turn it.'],
  }
  const file = 'old_list_function_response_ood0.0_noise0.0_sr_.jsonl'
  write(folder, file, jsonLines([reply]))
  await rulelab(['import', join(folder, file)])
  await show(page, [])
  await soon(() => callsOf('A')).toEqual(['Answer', 'Critique', 'Revision'])
  await page.getByText('holds no prompt for this trial').waitFor()
})
