import { spawnSync } from 'node:child_process'
import { cpSync, globSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { seriousFindings } from '../support/accessibility.ts'
import { openWorkbench } from '../support/browser.ts'
import { rulelab } from '../support/cli.ts'
import { root, scratch, write } from '../support/files.ts'
import { cellsOf, open, textOf, view, visit } from '../support/page.ts'
import { startModelServer } from '../support/model-server.ts'

const NAMES = ['induction', 'wilt', 'questions']
const LIST = 'src/benchmarks/index.ts'

/** A copy of the source, whose list of benchmarks `edit` has changed. */
function project(edit) {
  const folder = scratch()
  for (const name of ['src', 'package.json', 'electron.vite.config.ts'])
    cpSync(join(root, name), join(folder, name), { recursive: true })
  for (const name of ['node_modules', 'resources', 'datasets', 'out'])
    symlinkSync(join(root, name), join(folder, name), 'junction')
  writeFileSync(join(folder, LIST), edit(readFileSync(join(root, LIST), 'utf8')))
  return folder
}

it.each(NAMES)('names %s only in its folder and in the list', (name) => {
  const naming = globSync('src/**/*.{ts,tsx,css}', { cwd: root })
    .map((path) => path.replaceAll('\\', '/'))
    .filter((path) => !path.startsWith(`src/benchmarks/${name}/`))
    .filter((path) => new RegExp(`\\b${name}\\b`, 'i').test(readFileSync(join(root, path), 'utf8')))
  expect(naming.toSorted()).toEqual([LIST])
})

it.each(NAMES)('compiles and starts without %s', async (name) => {
  const folder = project((text) =>
    text.replace(new RegExp(`^import ${name} .*\n`, 'm'), '').replace(new RegExp(`${name}, |, ${name}`), ''),
  )
  rmSync(join(folder, 'src/benchmarks', name), { recursive: true })
  write(folder, 'tsconfig.json', JSON.stringify({ extends: join(root, 'tsconfig.json'), include: ['src'] }))
  const tsc = spawnSync(process.execPath, [join(root, 'node_modules/typescript/bin/tsc')], {
    cwd: folder,
    encoding: 'utf8',
  })
  expect([tsc.status, tsc.stdout]).toEqual([0, ''])

  const { stdout } = await rulelab(['--help'], { launcher: join(folder, 'src/cli/index.ts') })
  expect(NAMES.filter((one) => stdout.includes(`\n  ${one} `))).toEqual(NAMES.filter((one) => one !== name))
})

it('gives a benchmark of one file its command, study files, budgets, resume, shards, reports and screens', async () => {
  const folder = project(
    (text) =>
      `import sums from '../../test/benchmarks/sums.ts'\n${text.replace('questions]', 'questions, sums]')}`,
  )
  cpSync(join(import.meta.dirname, 'sums.ts'), join(folder, 'test/benchmarks/sums.ts'))
  const launcher = join(folder, 'src/cli/index.ts')
  const run = (...args) => rulelab(args, { launcher })
  // It adds rightly with +, and cannot read "plus". Each call costs a cent.
  const server = await startModelServer(({ prompt }) => {
    const [, a, b] = /(\d+) \+ (\d+)/.exec(prompt) ?? []
    return {
      text: String(Number(a) + Number(b)),
      reasoning: 'Carry the one.',
      usage: { input: 0, output: 1000 },
    }
  })
  const entry = server.entry('openai', { price: { input: 0, output: 10 }, max_tokens: 1000 })
  const config = write(folder, 'models.json', JSON.stringify({ m: entry }))
  const flags = ['--model', 'm', '--config_path', config, '--operator', '+,plus', '--digits', 2, '--limit', 5]
  const scores = ({ json }) =>
    json.runs.map(({ factors, correct, trials }) => [factors.operator, correct, trials])
  const SCORES = [
    ['+', 5, 5],
    ['plus', 0, 5],
  ]

  expect((await run('sums', '--help')).stdout).toMatch(
    /--digits <n> +the length of each number \(default: 3\)/,
  )
  expect((await run('sums', '--model', 'baseline', '--digits', 13)).stderr).toContain(
    'digits cannot be 13. Use at most 12.',
  )
  expect(await run('sums', ...flags, '--budget', 0.04, '--json')).toMatchObject({
    code: 3,
    json: { spent: { paid: 0.04 } },
  })
  expect(scores(await run('resume', '--budget', 1, '--json'))).toEqual(SCORES)
  const spec = {
    benchmark: 'sums',
    model: 'm',
    config_path: config,
    operator: ['+', 'plus'],
    digits: 2,
    limit: 5,
  }
  const file = write(folder, 'study.yaml', JSON.stringify(spec))
  expect((await run('run', file, '--json')).json).toMatchObject({ status: 'done', newCalls: 0 })
  expect(server.calls).toHaveLength(10)

  expect((await run('report', '--format', 'md')).stdout).toMatch(/\| plus \| 0\/5 \| 0\.0 \|/)
  expect((await run('report', '--format', 'html')).stdout).toContain('<svg')
  const out = scratch()
  await run('export', '--out', out)
  expect(readFileSync(join(out, 'trials.csv'), 'utf8')).toMatch(/,operator\b[^]*,plus\b/)

  const shards = scratch()
  for (const i of [0, 1]) await run('run', file, '--shard', `${i}/2`, '--workspace', join(shards, `${i}.db`))
  expect(scores(await run('import', shards, '--workspace', join(out, 'merged.db'), '--json'))).toEqual(SCORES)

  const { page } = await openWorkbench({ launcher })
  await page.getByRole('navigation').getByRole('link', { name: 'New study' }).click()
  await page.getByText('Sums', { exact: true }).click()
  await page.getByLabel('Operators').fill('and, plus')
  await page.getByText(/What is \d+ plus \d+\?/).waitFor()
  await page.getByRole('button', { name: 'Start study' }).click()
  await page
    .getByRole('table', { name: 'Runs' })
    .getByRole('row', { name: /plus 0\/20/ })
    .waitFor()
  await page.getByRole('region', { name: 'Accuracy' }).getByRole('link').first().click()
  await page.getByRole('heading', { name: 'Item 1', exact: true }).waitFor()

  await visit(page, `#/results?study=${(await run('run', file, '--json')).json.study}`)
  await view(page, 'Findings')
  await page
    .getByRole('region', { name: 'What the study found' })
    .getByText('operator = plus')
    .first()
    .waitFor()
  await view(page, 'Overview')
  await page.getByRole('button', { name: 'Operator' }).click()
  await page.getByRole('menuitemcheckbox', { name: 'plus' }).click()
  await cellsOf(page, 'Runs').not.toContain('0/5')
  await visit(page, `#/results?study=${(await run('run', file, '--json')).json.study}`)
  await view(page, 'Items')
  await cellsOf(page, 'Items against runs').toBe(Array(5).fill('✓|×').join('|'))
  await page.getByRole('link', { name: '2, m, operator = plus: wrong' }).click()
  const column = (letter) => page.getByRole('region', { name: `Run ${letter}` })
  await textOf(column('A')).toMatch(
    /AnswerPromptWhat is \d+ plus \d+\?.*ReasoningCarry the one\.ReplyNaN.*Wrong answerThe reply does not give/,
  )
  expect(await column('A').getByText('Carry the one.').isVisible()).toBe(false)
  await page.getByRole('button', { name: 'Add a run' }).click()
  await page.getByRole('button', { name: /operator = \+/ }).click()
  await page.getByText('Flip 2 of 5').waitFor()
  await textOf(column('B').getByRole('group', { name: 'Verdict' })).toBe('Correct')
  expect(await seriousFindings(page)).toEqual([])
})

it('presents a benchmark in the app as it says, though it has no screen of its own', async () => {
  const folder = project(
    (text) => `import sums from '../../test/benchmarks/sums.ts'
import { leadingFigures } from '../figures/presentation.ts'
import { runsTable } from '../figures/run-tables.ts'
const report = {
  tables: (runs) => [runsTable(runs, { title: 'Sums done' })],
  figures: async (runs) => (await leadingFigures({}, runs)).map((one) => ({ ...one, title: 'Sums drawn' })),
}
const scorer = { ...sums.scorer, diagnoses: { 'wrong-answer': { label: 'Miscounted' } } }
${text.replace('questions]', 'questions, { ...sums, report, scorer }]').replace('induction, wilt,', 'induction,')}`,
  )
  cpSync(join(import.meta.dirname, 'sums.ts'), join(folder, 'test/benchmarks/sums.ts'))
  const launcher = join(folder, 'src/cli/index.ts')
  await rulelab(['sums', '--model', 'baseline', '--limit', 2], { launcher })
  const { page } = await openWorkbench({ launcher })
  await open(page, 'Results')
  await page.getByRole('table', { name: 'Sums done' }).waitFor()
  await page.getByRole('region', { name: 'Sums drawn' }).locator('.chart svg').first().waitFor()
  await view(page, 'Trials')
  await cellsOf(page, 'Trials').toContain('Miscounted')
  expect(await page.getByRole('navigation').innerText()).not.toContain('Play WILT')
})
