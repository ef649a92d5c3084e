import { readFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { rulelab, spawnRulelab } from '../../support/cli.ts'
import { fixture, hasPublicData, jsonLines, publicData, scratch, write } from '../../support/files.ts'

const parseLines = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
const rowsOf = (path) => parseLines(readFileSync(path, 'utf8'))

async function verify(path, ...flags) {
  const { code, stdout } = await rulelab(['verify', path, ...flags])
  expect(code).toBe(0)
  return parseLines(stdout)
}

it.each(['replies.jsonl', 'runaways.jsonl'])('gives every row of %s its verdict, in order', async (name) => {
  const results = await verify(fixture(name), '--timeout', 1)
  expect(results.map(({ id, status }) => [id, status])).toEqual(
    rowsOf(fixture(name)).map((row) => [row.id, row.expect]),
  )
})

it('answers each line of a pipe before the next comes, and goes on after a bad one', async () => {
  const { child, waitFor, done } = spawnRulelab(['verify', '-', '--timeout', 1], { stdin: 'pipe' })
  const row = (id, body) => ({ id, code: `def fn(x):\n    ${body}`, test: [{ input: 'é\u2028', output: 2 }] })
  const bytes = Buffer.from(`\uFEFF${JSON.stringify(row('first', 'return len(x)'))}\r\n`)
  const middle = bytes.indexOf('é') + 1
  await new Promise((written) => child.stdin.write(bytes.subarray(0, middle), written))
  child.stdin.write(bytes.subarray(middle))
  await waitFor(/"first"/)
  child.stdin.write('\n{"id": "cut\n')
  await waitFor(/line 3/)
  const rest = jsonLines([
    row('slow', 'while True: pass'),
    { id: 'bare', code: '' },
    [],
    row('last', 'return 2'),
  ])
  child.stdin.end(rest.trimEnd())

  const { code, stdout, stderr } = await done
  expect(parseLines(stdout).map(({ id, status, error }) => [id, status, error])).toEqual([
    ['first', 'pass', undefined],
    [1, 'error', expect.stringContaining('stdin, line 3: this is not valid JSON')],
    ['slow', 'timeout', undefined],
    ['bare', 'error', 'stdin, line 5: test is missing. Add it.'],
    [4, 'error', 'stdin, line 6: a line must hold one JSON object.'],
    ['last', 'pass', undefined],
  ])
  expect([code, stderr]).toEqual([0, '2 of 3 candidates passed.\n3 rows could not be read.\n'])
})

it('reports each case, and prefers response to code to function', async () => {
  const test = [1, 0, 2].map((input) => ({ input, output: 1 }))
  const right = 'def fn(x):\n    return 1'
  const rows = [
    { id: 'mixed', code: 'def fn(x):\n    return 1 // x', function: right, test },
    { response: 'No idea.', code: right, test },
    { function: right, test },
  ]
  expect(await verify(write(scratch(), 'rows.jsonl', jsonLines(rows)))).toEqual([
    {
      id: 'mixed',
      status: 'error',
      passed: 1,
      total: 3,
      cases: [
        { status: 'pass', output: '1' },
        { status: 'error', error: expect.stringContaining('ZeroDivisionError') },
        { status: 'wrong', output: '0' },
      ],
    },
    { id: 1, status: 'no-code', passed: 0, total: 3, cases: [] },
    expect.objectContaining({ id: 2, status: 'pass', passed: 3 }),
  ])
})

it('refuses a file with a bad row before it prints anything', async () => {
  const test = [{ input: 1, output: 1 }]
  const path = write(scratch(), 'rows.jsonl', jsonLines([{ code: 'def fn(x): return x', test }, { test }]))
  const { code, stdout, stderr } = await rulelab(['verify', path])
  expect([code, stdout]).toEqual([2, ''])
  expect(stderr).toMatch(/rows\.jsonl, line 2: .*no candidate.*response, code, function/)
})

it.skipIf(!hasPublicData).each([
  ['one-shot', 106],
  ['refined', 164],
])("agrees with the authors on GPT-4's %s answers", async (name, solved) => {
  const path = publicData('gpt4-list-functions', `${name}.jsonl`)
  const [rows, results] = [rowsOf(path), await verify(path)]
  expect(results.map(({ status }) => status === 'pass')).toEqual(
    rows.map((row) => row.expect_passed === row.test.length),
  )
  expect(results.filter(({ status }) => status === 'pass')).toHaveLength(solved)
})

it.skipIf(!hasPublicData)('passes all 250 published list functions', async () => {
  const results = await verify(publicData('rule-induction/list_functions/list_functions.jsonl'))
  expect(results.map(({ status }) => status)).toEqual(Array(250).fill('pass'))
})
