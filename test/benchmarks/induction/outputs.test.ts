import { expect, it } from 'vitest'
import { outputsIn } from '../../../src/benchmarks/induction/scoring/outputs.ts'
import { parseLiteral } from '../../../src/python/literal.ts'
import { repr } from '../../../src/python/value.ts'
import { scriptedStudy } from '../../support/induction.ts'
import { openLab, runSpec } from '../../support/lab.ts'
import { sandbox } from '../../support/sandbox.ts'

const read = (reply, ...outputs) => {
  const test = outputs.map((output) => ({ input: 0, output }))
  return (
    outputsIn(reply, { train: { normal: test }, test })?.map(({ value, message }) => message ?? value) ?? null
  )
}
const block = (text, language = '') => `So:\n\`\`\`${language}\n${text}\n\`\`\``

it.each([
  [block('[[1, 2], [3]]', 'json'), [[1, 2], [3]]],
  [block("outputs = [\n  'a b',  # first\n  \"it's\",\n]", 'python'), ['a b', "it's"]],
  [block('[true, False, null]'), [true, false, null]],
  [block('[“on”, “off”]'), ['on', 'off']],
  [block('(1, -2)'), [1, -2]],
  [block('[1, 2]\n[3]'), [[1, 2], [3]]],
  [`${block('[0, 0]')} No, wait. ${block('[1, 2]')} That is all.`, [1, 2]],
  [`<think>${block('[0, 0]')}</think>The outputs are [1, 2].`, [1, 2]],
  [`${block('[1, 2]')}\n${block('def fn(x): return x')}`, [1, 2]],
  ['```[1, 2]```', [1, 2]],
  [
    block('[[[1, 2], [3, 4]]]'),
    [
      [
        [1, 2],
        [3, 4],
      ],
    ],
  ],
  [
    block('[[1, 2], [3, 4]]'),
    [
      [
        [1, 2],
        [3, 4],
      ],
    ],
  ],
  [block('[[7]]'), [[7]]],
  [block('[7]'), [[7]]],
  [block('"on"'), ['on']],
])('reads the outputs of %j', (reply, outputs) => {
  expect(read(reply, ...outputs)).toEqual(outputs)
})

it.each([
  ['[5]', [[1, 2], 3], 5],
  ['[[1]]', [[[2], 3], [4]], [1]],
  ['[[1, 2]]', [[[3, 4]], []], [[1, 2]]],
  ['[[]]', [[[3, 4]]], []],
])('reads %s as one output, where those of the examples differ in depth', (text, outputs, value) => {
  const item = { train: { normal: outputs.map((output) => ({ output })) }, test: [{}] }
  expect(outputsIn(block(text), item)).toEqual([{ status: 'ok', value }])
})

it('takes no guess at a list of another length, or at prose', () => {
  expect(read(block('[1, 2, 3]'), 1, 2)[0]).toBe('The reply lists 3 outputs for 2 tests.')
  expect(read('For [1, 2] I cannot tell.', 1, 2)).toBeNull()
  expect(read(block('[f(1), 2]'), 1, 2)).toBeNull()
})

it("reads literals as Python's own parser does", async () => {
  const texts =
    String.raw`[1, -2, +3, 1_000] | (1,) | () | (5) | {'a': [1.0, 1e3, .5], 'a': 2} | {1, 1, 2} | {} | 'a\n\x41\u00e9\101\q' | r'\n' | """x'y""" | None | 12345678901234567890 | [1 2] | [1] + [2] | [*x] | 007 | f'a' | [x for x in y] | 1], [2`.split(
      ' | ',
    )
  const code = 'from ast import literal_eval\ndef fn(x): return literal_eval(x)'
  const outcomes = await sandbox.run({ code, inputs: texts, scoring: 'standard' })
  const shown = (value) => (value === undefined ? 'refused' : repr(value))
  expect(texts.map((text) => shown(parseLiteral(text)))).toEqual(outcomes.map(({ value }) => shown(value)))
})

it('asks once for all the tests, shows none of their outputs, and scores each', async () => {
  const { spec, server } = await scriptedStudy(
    ({ prompt }) => {
      const inputs = [...prompt.matchAll(/^Test input \d+: (.*)$/gm)].map(([, input]) => JSON.parse(input))
      const row = inputs[0][0] - 100
      return row === 2
        ? 'No idea.'
        : block(JSON.stringify(inputs.map((x, i) => (row === 1 && i === 9 ? x : x.toReversed()))))
    },
    { rows: 3 },
  )
  const lab = openLab()
  expect((await runSpec(lab, { ...spec, mode: 'io' })).runs[0]).toMatchObject({
    calls: 3,
    correct: 1,
    itemAccuracy: expect.closeTo(1.9 / 3),
    diagnoses: { 'wrong-output': 1, 'no-outputs': 1 },
  })
  for (const { prompt } of server.calls) expect(prompt).not.toMatch(/\[\d, 3, 10\d\]/)
  expect(await runSpec(lab, { ...spec, mode: 'io', n_test: 5 })).toMatchObject({
    newCalls: 0,
    runs: [{ correct: 2 }],
  })
})
