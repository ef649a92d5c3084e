import { readFileSync } from 'node:fs'
import { parse } from 'csv-parse/sync'
import { expect, it } from 'vitest'
import { seriousFindings } from '../support/accessibility.ts'
import { marksOf, openWorkbench, savedBy, saveThrough } from '../support/browser.ts'
import { rulelab } from '../support/cli.ts'
import { dropFiles } from '../support/drop.ts'
import { scratch, write } from '../support/files.ts'
import { scriptedStudy } from '../support/induction.ts'
import { button, cellsOf, open, textOf, view } from '../support/page.ts'

const MARKUP = '<img src="http://127.0.0.1:9/a.png">'
const SET =
  'question,answer,author_kind,threshold\nCapital of France?,Paris,human,\nCan it be done?,possible,human,0.8\nTen tens?,100,model,\n'
/** Against "paris", "paris, fr" scores 10/14. Against "possible", "impossible" scores 16/18 and "doable" 8/14. */
const REPLIES = {
  first: { France: 'Paris', done: 'impossible', tens: '100' },
  second: { France: `<think>${MARKUP}</think>Paris, FR`, done: 'doable', tens: '1000' },
}

const rowsOf = (page, name) => page.getByRole('list', { name }).getByRole('listitem')
const csvFrom = async (page, name) =>
  parse(readFileSync(await savedBy(page, () => button(page, name).click())), { columns: true, bom: true })

it('tunes and overrides without a call, across a restart, with undo and an export', async () => {
  const { server, config, folder } = await scriptedStudy(
    ({ model, prompt }) =>
      REPLIES[model][/France|done|tens/.exec(prompt.slice(prompt.search(/Capital|Can it|Ten tens/)))[0]],
  )
  const data = write(folder, 'mine.csv', SET)
  await rulelab([
    'questions',
    '--model',
    'gpt,claude',
    '--config_path',
    config,
    '--data_path',
    data,
    '--trials',
    2,
  ])
  expect(server.calls).toHaveLength(12)
  const first = await openWorkbench()
  let { page } = first
  await open(page, 'Results')
  await page.getByText('let another word pass in 2 replies: “impossible” for “possible”').waitFor()
  await cellsOf(page, 'Leaderboard').toMatch(
    /^gpt\|[^|]+\|6\/6\|.*\|2 by people, 1 model-written\|.*claude\|[^|]+\|0\/6\|/,
  )
  expect(await seriousFindings(page)).toEqual([])

  await view(page, 'Items')
  await page.getByRole('link', { name: '1. Capital of France?, claude: 0/2 correct' }).click()
  await textOf(page.getByRole('group', { name: 'Verdict' })).toMatch(
    /^Format failure.*The reply was read as “paris, fr”\. The set has “Paris”/,
  )
  await page.getByRole('link', { name: 'Open in Tuner' }).click()
  await textOf(rowsOf(page, 'Replies')).toMatch(/^0\.71paris, fr×2Format failure[^|]*$/)
  await button(page, 'paris, fr').click()
  await textOf(page.getByRole('dialog')).toContain(`2 times${REPLIES.second.France}`)
  await page.keyboard.press('Escape')
  await button(page, 'Show all models, unnamed').click()
  await textOf(page.getByRole('region', { name: 'Replies', exact: true })).toMatch(
    /^(?!.*(gpt|claude)).*1\.00paris×2/,
  )

  const slider = page.getByRole('slider', { name: 'Threshold' })
  expect(await slider.getAttribute('aria-valuetext')).toBe('None')
  const box = await slider.boundingBox()
  const dragTo = (share) => page.mouse.move(box.x + 8 + share * (box.width - 16), box.y + 40, { steps: 5 })
  await dragTo(0.8)
  await page.mouse.down()
  await dragTo(0.6)
  await cellsOf(page, 'Scores').toContain('claude|2/2||33.3|+33.3')
  expect(await rowsOf(page, 'Changes').count()).toBe(0)
  await page.mouse.up()
  await textOf(rowsOf(page, 'Changes')).toMatch(/^Set the threshold to 0\.60[^|]*$/)
  for (const key of ['ArrowRight', 'ArrowRight', 'ArrowLeft']) await page.keyboard.press(key)
  await textOf(rowsOf(page, 'Changes')).toMatch(/^Set the threshold to 0\.61[^|]*\|[^|]*$/)

  await page.getByRole('button', { name: 'Ten tens?' }).click()
  await page.getByText('A number is marked by its value').waitFor()
  await page.getByRole('button', { name: 'Can it be done?' }).click()
  const reply = (text) => rowsOf(page, 'Replies').filter({ hasText: text })
  const warning = page.getByText('This threshold lets another word pass: “impossible”')
  await warning.waitFor()
  await button(reply('impossible'), 'Reject').click()
  await warning.waitFor({ state: 'detached' })
  await button(page, 'Use the proposed 0.95').waitFor()
  await button(reply('doable'), 'Accept').click()
  await page.getByText('No threshold separates').waitFor()
  expect(await seriousFindings(page)).toEqual([])
  await button(reply('doable'), 'Accept').click()
  await textOf(reply('doable')).toContain('Wrong answer')
  await first.close()

  ;({ page } = await openWorkbench())
  await open(page, 'Results')
  await view(page, 'Overview')
  await cellsOf(page, 'Leaderboard').toMatch(
    /^gpt\|[^|]+\|4\/6\|66\.7\|[^|]+\|[^|]+\|0\|2\|.*claude\|[^|]+\|2\/6\|/,
  )
  expect((await marksOf(page, 'Correct replies')).join()).toMatch(/^gpt, mine: 4 of 6.*claude, mine: 2 of 6/)
  await view(page, 'Changes')
  expect(await csvFrom(page, 'Export tuned set')).toMatchObject([
    { threshold: '0.61' },
    { threshold: '0.8', accept: '', reject: 'impossible' },
    { answer: '100', author_kind: 'model', default_threshold: '0.8' },
  ])
  const report = readFileSync(await saveThrough(page, button(page, 'Export'), 'Report (HTML)'), 'utf8')
  expect(report).toContain('gpt, mine: 4 of 6 correct')

  await view(page, 'Changes')
  const change = (text) => rowsOf(page, 'Changes').filter({ hasText: text })
  for (const text of ['Rejected “impossible”', '0.61', '0.60']) {
    await button(change(text), 'Undo').click()
    await button(change(text), 'Redo').waitFor()
  }
  await view(page, 'Overview')
  await cellsOf(page, 'Leaderboard').toMatch(/^gpt\|[^|]+\|6\/6\|.*claude\|[^|]+\|0\/6\|/)
  await view(page, 'Changes')
  await button(change('0.60'), 'Redo').click()
  await view(page, 'Overview')
  await cellsOf(page, 'Leaderboard').toMatch(/claude\|[^|]+\|2\/6\|/)

  await open(page, 'Question sets')
  await page.getByRole('table', { name: 'Question sets' }).waitFor()
  await dropFiles(page, [data])
  await button(page, 'Add').click()
  await page.getByText('with a tuned threshold of 0.60').waitFor()
  expect((await csvFrom(page, 'Export'))[0].threshold).toBe('0.6')

  await open(page, 'Results')
  await view(page, 'Tuner')
  await page.getByRole('button', { name: 'Capital of France?' }).click()
  await button(page, 'Reset').click()
  await page.getByText('Only spellings and forms of the answer pass').waitFor()
  await textOf(rowsOf(page, 'Changes').first()).toContain('Reset the threshold')
  expect(server.calls).toHaveLength(12)
})

it('writes a question in the editor and runs it, and calls the starter set model-written', async () => {
  const { server, config } = await scriptedStudy(() => 'Tuesday')
  const { page } = await openWorkbench({ env: { RULELAB_EASY_PROBLEMS_MIRROR: scratch() } })
  const type = (label, text) => page.getByRole('textbox', { name: label, exact: true }).fill(text)
  await open(page, 'Question sets')
  await cellsOf(page, 'Question sets').toMatch(/^starter \(model-written\) Read-only\|\d+ model-written\|$/)
  await button(page, 'Easy Problems').click()
  await button(page, 'Download').click()
  await textOf(page.getByRole('alert')).toContain('linguistic_benchmark_multi_choice.json')
  await button(page, 'Cancel').click()
  await button(page, 'Copy starter').click()
  await button(page, 'Copy').click()
  await type('Answers', 'seven')
  await button(page, 'Save question').click()
  await textOf(rowsOf(page, 'Questions').first()).toMatch(/· seven$/)
  expect(await page.getByLabel('Written by').inputValue()).toBe('model')
  await button(page, 'Delete question').click()
  await button(page, 'Delete').click()
  await textOf(rowsOf(page, 'Questions').first()).not.toContain('· seven')
  await button(page, 'All sets').click()
  await button(page, 'Delete starter-copy').click()
  await button(page, 'Delete').click()
  await cellsOf(page, 'Question sets').not.toContain('starter-copy')

  await button(page, 'New set').click()
  await type('Name', 'days')
  await button(page, 'Create').click()
  await type('Question', 'Which day follows Monday?')
  await textOf(page.getByRole('alert')).toContain('the answer is missing')
  await type('Answers', 'Tuesday\nTue')
  await type('Threshold', '7')
  await textOf(page.getByRole('alert')).toContain('the threshold cannot be "7"')
  await type('Threshold', '90%')
  await open(page, 'Studies')
  await page.reload()
  await open(page, 'Question sets')
  await button(page, 'All sets').click()
  await cellsOf(page, 'Question sets').toContain('days Unsaved edits')
  await page.getByRole('link', { name: 'days' }).click()
  await type('Try a reply', 'Tusday')
  await textOf(page.getByRole('region', { name: 'Editor' }).getByRole('status')).toBe(
    'Correct Similarity 0.92',
  )
  expect(await seriousFindings(page)).toEqual([])
  await button(page, 'Save question').click()

  await button(page, 'Run').click()
  await textOf(page.getByRole('region', { name: 'First prompt' })).toContain('Which day follows Monday?')
  await page.getByRole('checkbox', { name: 'starter (model-written)' }).waitFor()
  await page.getByText('More settings', { exact: true }).click()
  await type('Config file of models', config)
  await page.getByRole('checkbox', { name: 'gpt' }).check()
  await page.getByRole('checkbox', { name: 'baseline', exact: true }).uncheck()
  await textOf(page.locator('dt:text-is("New calls") + dd')).toBe('5')
  await button(page, 'Start study').click()
  await cellsOf(page, 'Leaderboard').toMatch(/^gpt\|[^|]+\|5\/5\|.*\|1 by people\|/)
  expect(server.calls.map(({ body }) => body.temperature)).toEqual(Array(5).fill(0.7))
})

it('says which encoding a dropped set was read in, until that is dismissed', async () => {
  const path = write(
    scratch(),
    'ours.json',
    Buffer.from('{"examples": [{"input": "Where do you drink coffee?", "target": "café"}]}', 'latin1'),
  )
  const { page } = await openWorkbench()
  await dropFiles(page, [path])
  await button(page.getByRole('dialog'), 'Add').click()
  await page.getByRole('dialog').waitFor({ state: 'hidden' })
  await page.getByText('1 of unknown authorship').waitFor()
  await page.reload()
  const notice = page.locator('.notice', { hasText: 'is not Unicode' })
  await textOf(notice).toMatch(
    /^\S*ours\.json is not Unicode, and was read as Windows-1252, which gives “café”[^“]*$/,
  )
  await button(notice, 'Dismiss').click()
  await expect.poll(() => notice.count()).toBe(0)
})
