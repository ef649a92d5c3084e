import { expect, it } from 'vitest'
import { seriousFindings } from '../support/accessibility.ts'
import { marksOf, openWorkbench } from '../support/browser.ts'
import { rulelab } from '../support/cli.ts'
import { open, textOf, view } from '../support/page.ts'
import { guess, scriptedGames, test } from '../support/wilt.ts'

const MARKUP = '<img src="http://127.0.0.1:9/a.png">'
const TURNS = [
  { text: `${MARKUP}\n${test(1, 2, 3)}`, reasoning: 'Rising numbers first.' },
  'Hmm.',
  test(3, 2, 1),
  guess('x <= y <= z'),
]

it('replays a game from the matrix, and sets up its swap', async () => {
  const { args } = await scriptedGames(({ turn }) => TURNS[turn - 1])
  const terms = ['--split', 'lite', '--single', '2,4', '--max_tests', 4, '--lie_rate', '0,1']
  await rulelab([...args, ...terms, '--name', 'Two rules'])
  const { page } = await openWorkbench()

  await page.getByRole('link', { name: 'Results' }).click()
  await textOf(
    page.getByRole('table', { name: 'Leaderboard' }).locator('tbody tr').first().locator('td'),
  ).toMatch(/^gpt\|lite\|base\|0%\|1\/2\|50\.0\|\[9\.5, 90\.5\]\|–\|–\|1\|0\|0\|3\.0\|0\|1,025\|/)
  expect(await seriousFindings(page)).toEqual([])

  await view(page, 'Items')
  await page.getByRole('link', { name: /^2\. x < y < z, gpt,.* 100% lies: approximately correct/ }).click()
  const lying = page.getByRole('region', { name: 'Run B' })
  await textOf(lying).toMatch(
    /Approximately correctOn \(0, 0, 0\) the rule gives False, and the guess gives True.*lambda x, y, z: x < y < z.*contradicts 2 results/,
  )
  const turns = lying.locator('.call > summary')
  await textOf(turns).toMatch(
    /^Turn 1\(1, 2, 3\)FalseLieContradicted[^|]* hypotheses left[^|]*\|Turn 2Unusable.*novelty.*\|Turn 3\(3, 2, 1\)TrueLieContradicted.* left[^|]*\|Turn 4Final guess/,
  )
  const left = (await marksOf(lying, 'Hypothesis space')).map((mark) =>
    Number(/: ([\d,]+) of/.exec(mark)[1].replace(',', '')),
  )
  expect(left).toHaveLength(3)
  expect(left[0] > left[1] && left[1] > left[2]).toBe(true)
  const opened = lying.locator('.call[open]')
  await turns.first().click()
  await textOf(opened).toContain(`ReasoningRising numbers first.Reply${MARKUP}`)
  expect(await opened.getByText('Rising numbers first.').isVisible()).toBe(false)
  await page.keyboard.press('ArrowDown')
  await textOf(opened).toMatch(/^Turn 2.*ReplyHmm\.Referee/s)
  await page.keyboard.press('End')
  await textOf(opened).toContain(guess('x <= y <= z'))
  expect(await seriousFindings(page)).toEqual([])

  await page.goBack()
  await view(page, 'Swap')
  await page.getByRole('button', { name: 'Set up a swap' }).click()
  await textOf(page.getByRole('region', { name: 'First prompt' })).toContain('Input (3, 2, 1) gives True.')
  expect(await page.getByLabel('Name', { exact: true }).inputValue()).toBe('Swap of Two rules')
  expect(await seriousFindings(page)).toEqual([])
})

it("keeps a person's game over a restart", async () => {
  const first = await openWorkbench()
  await open(first.page, 'Play WILT')
  await first.page.getByRole('button', { name: 'Start the game' }).click()
  await first.page.getByLabel('Numbers to test').fill('2, 4, 6')
  await first.page.keyboard.press('Enter')
  await first.page.getByText('29 of 30 left').waitFor()
  await first.close()

  const { page } = await openWorkbench()
  await open(page, 'Play WILT')
  await textOf(page.getByRole('region', { name: 'Your tests' })).toContain('29 of 30 left1(2, 4, 6)')
  await page.getByLabel('Your one guess').fill('x > 1000')
  await page.keyboard.press('Enter')
  await expect.poll(() => page.getByRole('main').textContent()).toContain('1 of 30 tests')
})

it("lets a person play to a verdict without seeing the rule, and lists the game beside the models'", async () => {
  const { page } = await openWorkbench()
  const answers = []
  page.on('response', (response) => answers.push(response.text().catch(() => '')))
  const send = async (label, text) => {
    await page.getByLabel(label).fill(text)
    await page.keyboard.press('Enter')
  }
  await open(page, 'Play WILT')
  await send('Rule number', '11')
  await textOf(page.getByRole('alert')).toBe('lite has no rule 11. Use 1 to 10.')
  await send('Rule number', '8')

  const tests = page.getByRole('region', { name: 'Your tests' })
  await send('Numbers to test', '0.1, 0.2, 0.3')
  await textOf(tests).toContain('(0.1, 0.2, 0.3)True')
  await send('Numbers to test', '1, 2')
  await textOf(page.getByRole('alert')).toContain('A test is three numbers')
  await send('Numbers to test', '1 2 4')
  await textOf(tests).toContain('28 of 30 left2(1, 2, 4)False')
  await send('Your one guess', 'z - y ==')
  await textOf(page.getByRole('alert')).toContain('not one Python expression')
  expect(await seriousFindings(page)).toEqual([])
  expect((await Promise.all(answers)).join()).not.toMatch(/x \+ y ==? z/)

  await send('Your one guess', 'z - y == x')
  const verdict = page.getByRole('main')
  await textOf(verdict).toMatch(/8\. x \+ y = z.*Correct.*2 of 30 tests · 1,093 points/s)

  await open(page, 'Play WILT')
  await page.getByRole('button', { name: 'Start the game' }).click()
  await page.getByRole('button', { name: 'Give up' }).click()
  await page.getByRole('dialog').getByRole('button', { name: 'Give up' }).click()
  await textOf(verdict).toMatch(/No guess.*0 of 30 tests · 0 points/s)

  await rulelab(['wilt', '--model', 'baseline', '--split', 'lite', '--single', 8])
  await page.getByRole('link', { name: 'Studies' }).click()
  await page.getByRole('link', { name: 'baseline on lite' }).click()
  await textOf(page.getByRole('table', { name: 'Leaderboard' }).locator('td')).toMatch(
    /^baseline\|lite\|base\|1\/1\|.*\|A person\|lite\|base\|1\/2\|.*\|1,093\|\w{12}$/,
  )
  await view(page, 'Items')
  await page.getByRole('link', { name: /^8\. x \+ y = z, A person.*: correct/ }).waitFor()
})
