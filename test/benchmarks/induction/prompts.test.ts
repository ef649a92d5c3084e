import { expect, it } from 'vitest'
import { induction } from '../../../src/benchmarks/induction/benchmark.ts'
import { jsonLines, scratch, write } from '../../support/files.ts'
import { readPrompt, reverseRows, RIGHT, scriptedStudy } from '../../support/induction.ts'
import { openLab, runSpec } from '../../support/lab.ts'
import { sandbox } from '../../support/sandbox.ts'

const load = (options) => induction.load(options, { seed: 0, sandbox, stored: () => [] })

async function callsOf(changes) {
  const { server, spec } = await scriptedStudy(() => RIGHT, { rows: 1 })
  await runSpec(openLab(), { ...spec, concurrency: 1, ...changes })
  return server.calls
}

it('shows normal, then out-of-distribution examples, with the noisy block at its position', async () => {
  const [call] = await callsOf({ noise_ratio: 0.2, ood_ratio: 0.1, position: 3 })
  expect(
    readPrompt(call.prompt)
      .shown.map(([, kind, i]) => `${kind}${i}`)
      .join(' '),
  ).toBe('00 01 02 20 21 03 04 05 06 10')
  expect(call.prompt).toContain('Input: [100, 0, 0]\nOutput: [0, 0, 100]\nInput: ')
  expect(call.prompt).toMatch(/input of type list\[int\].*def fn\(x\)/s)
  expect([call.messages[0].role, call.body.temperature]).toEqual(['system', 0])
})

it.each([
  ['always', [true, true]],
  ['when-noisy', [false, true]],
  ['never', [false, false]],
])('warns of wrong examples %s', async (noise_warning, warned) => {
  const calls = await callsOf({ noise_ratio: '0,0.1', noise_warning })
  expect(calls.map(({ prompt }) => prompt.includes('wrong output'))).toEqual(warned)
})

it('asks for reasoning only in cot, and hints at a base only in arithmetic', async () => {
  const calls = await callsOf({ data_path: undefined, dataset: 'base7,caesar', limit: 1, mode: 'base,cot' })
  expect(calls.map(({ prompt }) => [/step by step/.test(prompt), /same base/.test(prompt)])).toEqual([
    [false, true],
    [true, true],
    [false, false],
    [true, false],
  ])
  expect(calls[0].prompt).toMatch(/^Input: \d\d \+ \d\d\nOutput: \d+$/m)
})

it("uses the user's templates, and shows any JSON value as Python would", async () => {
  const folder = scratch()
  write(folder, 'direct.txt', '\uFEFFFrom {{ input_type }}:\r\n{{hint}}\r\n{{examples}}\r\n')
  const example = '{"input": {"2": 1.0, "1": [null, true, "it\'s {{hint}}"]}, "output": 9007199254740993}'
  const data_path = write(scratch(), 'own.jsonl', `{"train": {"normal": [${example}]}, "test": [${example}]}`)
  const [call] = await callsOf({ data_path, n_train: 1, prompts: folder })
  expect(call.prompt).toBe(
    `From dict:\nInput: {'2': 1.0, '1': [None, True, "it's {{hint}}"]}\nOutput: 9007199254740993`,
  )
})

it.each([
  ['direct.txt', 'No examples here', /direct\.txt: the template lacks \{\{examples\}\}/],
  ['direct.txt', '{{examples}}\n{{tests}}', /direct\.txt, line 2: this template has no slot \{\{tests\}\}/],
  ['drect.txt', '{{examples}}', /drect\.txt is not the name of a template/],
])('refuses a %s that holds %j', async (name, text, message) => {
  const prompts = scratch()
  write(prompts, name, text)
  await expect(load({ dataset: 'caesar', prompts })).rejects.toThrow(message)
})

it.each([
  ['44 + 65', '142', 'arithmetic'],
  ['ab + cd', 'abcd', 'crypto'],
  [[1], [2], 'list_function'],
  [1, 'a', 'other'],
])('infers from %j and %j that the task is %s', async (input, output, task) => {
  const row = { train: { normal: [{ input, output }] }, test: [{ input, output }] }
  const { cells } = await load({
    data_path: write(scratch(), 'a.jsonl', jsonLines([row])),
    n_train: 1,
  })
  expect(cells[0].settings.task).toBe(task)
})

it('counts a repeated row once', async () => {
  const grid = await load({
    data_path: write(scratch(), 'b.jsonl', jsonLines([...reverseRows(2), ...reverseRows(1)])),
  })
  expect(grid.cells[0].dataset.entries).toHaveLength(2)
  expect(grid.notices).toEqual([expect.stringContaining('line 3: this row repeats an earlier one')])
})
