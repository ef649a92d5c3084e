import { expect, it } from 'vitest'
import { Random } from '../../../src/base/random.ts'
import { induction } from '../../../src/benchmarks/induction/benchmark.ts'
import { fenced, reverseRows, RIGHT } from '../../support/induction.ts'
import { sandbox } from '../../support/sandbox.ts'

const [ROW] = reverseRows(1)

function score(
  reply,
  { finish = 'stop', task = 'list_function', item = ROW, rules = {}, scoring = 'standard' } = {},
) {
  const settings = { task, mode: 'base', nTrain: 10, noisy: 2, ood: 0, position: 8, templates: {} }
  const { drawn } = induction.pose(item, settings, new Random(0))
  const answer = { candidates: [{ step: 'answer', round: 0, reply, finish }], selected: [[0]] }
  return induction.scorer.score({ item, settings, drawn, answer }, { scoring, rules }, sandbox)
}

const inputs = ROW.train.normal.map(({ input }) => input)
const table = inputs.map((input) => `(${input}): [${input.toReversed()}]`).join(', ')

it.each([
  ['cut-off', fenced('return x['), 'cut-off'],
  ['refused', 'I will not.', 'refused'],
  ['no-code', 'It reverses.'],
  ['missing-module', `import torch as th\ndef fn(x):\n    return th.flip(x).tolist()`],
  ['error', fenced('return x[9]')],
  ['memory', fenced("return 'a' * 2**30")],
  ['memorised', `SEEN = {${table}}\ndef fn(x):\n    return SEEN.get(tuple(x), [])`],
  ['memorised', `SEEN = {}\nSEEN.update({${table}})\ndef fn(x):\n    return SEEN.get(tuple(x), [])`],
  ['fitted-noise', fenced('return [-1] if x[1] else x[::-1]')],
  ['underdetermined', fenced('return [x[2], 0, x[0]]')],
  ['wrong-rule', fenced('return x')],
])('diagnoses %s', async (diagnosis, reply, finish = 'stop') => {
  expect(await score(reply, { finish })).toMatchObject({ correct: false, diagnosis })
})

it('does not take examples in comments, docstrings or a demonstration for memorising', async () => {
  const list = JSON.stringify(inputs)
  const code = `# ${list}\ndef fn(x):\n    """${list}"""\n    return x\ncases = ${list}\nfor x in cases:\n    print(fn(x))`
  expect((await score(`\`\`\`python\n${code}\n\`\`\``)).diagnosis).toBe('wrong-rule')
})

it.each([
  ['wrong-rule', 'return x * 1 + 2 * 3 - 4 + 5'],
  ['memorised', 'return {1: 11, 2: 22, 3: 33, 4: 44, 5: 55}.get(x, 0)'],
])('diagnoses %s on small numbers', async (diagnosis, body) => {
  const pairs = (from, length) =>
    Array.from({ length }, (_, i) => ({ input: from + i, output: 11 * (from + i) }))
  const item = { train: { normal: pairs(1, 10), noise: pairs(20, 2), ood: [] }, test: pairs(30, 2) }
  expect((await score(fenced(body), { task: 'other', item })).diagnosis).toBe(diagnosis)
})

it('counts a right function even if the reply was cut off after it', async () => {
  expect(await score(`${RIGHT}\nThis works bec`, { finish: 'cut-off' })).toMatchObject({
    correct: true,
    diagnosis: null,
  })
})

it('gives credit for each test, of the first n_test', async () => {
  const reply = fenced('return x[::-1] if x[2] < 4 else x')
  expect(await score(reply)).toMatchObject({ correct: false, credit: 0.4 })
  expect(await score(reply, { rules: { nTest: 4 } })).toMatchObject({ correct: true, credit: 1 })
})

it('compares an arithmetic result as text, and no other', async () => {
  const item = { ...ROW, test: [{ input: '15 + 42', output: '60' }] }
  expect((await score(fenced('return 60'), { item, task: 'arithmetic' })).correct).toBe(true)
  expect((await score(fenced('return 60.0'), { item, task: 'arithmetic' })).correct).toBe(false)
  expect((await score(fenced('return 60'), { item, task: 'crypto' })).correct).toBe(false)
})
