import { join } from 'node:path'
import { expect, it } from 'vitest'
import { importFiles } from '../../../src/engine/transfer/import.ts'
import { rulelab } from '../../support/cli.ts'
import { jsonLines, scratch, write } from '../../support/files.ts'
import { reverseRows, RIGHT, scriptedStudy, WRONG } from '../../support/induction.ts'
import { openLab } from '../../support/lab.ts'

it('makes runs of replies from elsewhere, which pair with each other and with runs made here', async () => {
  const { args, data, folder } = await scriptedStudy(() => RIGHT)
  const here = (await rulelab(args)).json.runs[0]
  const rows = [0, 1, 2, 3].flatMap((row) => [
    { model: 'far', mode: 'tree search', item: `r${row}`, response: RIGHT, temperature: 1, latency: row },
    {
      model: 'far',
      mode: 'tree search',
      item: row,
      response: row ? WRONG : [RIGHT, WRONG, RIGHT],
      temperature: 1,
      noise_ratio: 0.3,
    },
    { model: 'far', item: row, repeat: 1, response: null, factors: { depth: 2 } },
  ])
  const command = ['import', write(folder, 'replies.jsonl', jsonLines(rows)), '--data_path', data, '--json']
  const { json, stderr } = await rulelab(command)
  expect(stderr).toContain('latency left out')
  expect(stderr).toContain('line 3: an empty reply counts as wrong, and the file has 4')
  expect(json.runs).toMatchObject([
    { model: 'far', mode: 'tree search', dataset: 'reverse', correct: 4, factors: { temperature: 1 } },
    {
      correct: 1,
      position: 7,
      diagnoses: { 'wrong-output': 3 },
      versusClean: { run: json.runs[0].id, onlyFirst: 3 },
    },
    { mode: 'imported', trials: 4, diagnoses: { 'no-code': 4 }, factors: { depth: 2 } },
  ])
  expect((await rulelab(['compare', here.id, json.runs[1].id, '--json'])).json).toMatchObject({
    pairs: 4,
    onlyFirst: 3,
  })
  expect((await rulelab(command)).json).toMatchObject({ added: 0, study: json.study })
  expect((await rulelab(['report', '--format', 'html'])).code).toBe(0)
})

it('exports controls and io in a form that imports as the same conditions', async () => {
  const flags = [
    '--model',
    'baseline-online',
    '--dataset',
    'caesar',
    '--limit',
    3,
    '--mode',
    'io',
    '--noise_ratio',
    '0,0.3',
  ]
  const { runs } = (await rulelab(['induction', ...flags, '--noise_kind', 'near,placebo,drop', '--json']))
    .json
  const out = scratch()
  await rulelab(['export', '--out', out])
  const { json } = await rulelab(['import', out, '--json', '--workspace', join(scratch(), 'w.db')])
  const summary = (all) =>
    all
      .map(({ factors, correct, versusClean }) =>
        JSON.stringify([Object.entries(factors).toSorted(), correct, versusClean?.change]),
      )
      .toSorted()
  expect(summary(json.runs)).toEqual(summary(runs))
})

it.each([
  ['a.jsonl', '{"model": "m", "item": "r9", "response": ""}', 'line 1: reverse has no item "r9"'],
  ['a.jsonl', '{"model": "m", "item": 4, "response": ""}', 'its number, from 0'],
  ['a.jsonl', '{"item": 0, "response": ""}', 'line 1: model must be text'],
  ['a.jsonl', '{"model": "m", "item": 0}', 'line 1: response must be the reply'],
  [
    'a.jsonl',
    '{"model": "m", "item": 0, "response": "", "noise_ratio": 0.25}',
    'line 1: noise_ratio 0.25 of 10 examples',
  ],
  [
    'a.csv',
    'model,dataset,item,response\nm,x,0,a\nm,y,1,b',
    'line 3: this reply is about y, and earlier ones about x',
  ],
  ['a.csv', 'model,item,reply\nm,0,a', 'no column called response'],
  ['a.csv', 'model,item,response\nm,0,a\nm,r0,b', 'line 3: line 2 has a reply to this item already'],
])('refuses %s with %j', async (name, content, message) => {
  const { data, folder } = await scriptedStudy(() => RIGHT)
  const request = { paths: [write(folder, name, content)], scoring: 'standard', options: { data_path: data } }
  await expect(importFiles(openLab().path, request)).rejects.toThrow(message)
  await expect(importFiles(openLab().path, { ...request, options: {} })).rejects.toThrow(
    'need --dataset or --data_path',
  )
})

async function importing(replies, rows = reverseRows(3)) {
  const folder = scratch()
  const lines = jsonLines(replies.map((reply) => ({ model: 'm', response: RIGHT, ...reply })))
  const data = write(folder, 'rows.jsonl', jsonLines(rows))
  return rulelab(['import', write(folder, 'a.jsonl', lines), '--data_path', data, '--json'])
}

it('takes no guess at a number that a repeated row has shifted', async () => {
  const [a, b, c] = reverseRows(3).map(({ id: _id, ...row }) => row)
  expect((await importing([{ item: 0 }, { item: 2 }], [a, a, b, c])).stderr).toMatch(
    /line 2: item 2 could be either of two rows, because .*rows.jsonl, line 2 repeats/,
  )
})

it('warns where items seem to count from 1', async () => {
  expect((await importing([{ item: 1 }, { item: 2 }])).stderr).toContain('has item 1 and no item 0')
})

it("keeps a factor of one's own that is named like a row's field", async () => {
  const { json } = await importing([3, 4].map((shown) => ({ item: 0, factors: { shown, rounds: 0 } })))
  expect(json.runs.map(({ factors }) => factors.shown)).toEqual([3, 4])
})
