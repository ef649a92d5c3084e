import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, vi } from 'vitest'
import writeXlsx from 'write-excel-file/node'
import { openDataset } from '../../src/benchmarks/induction/datasets/dataset.ts'
import { saveQuestion } from '../../src/benchmarks/questions/queries/editing.ts'
import { parseSet } from '../../src/benchmarks/questions/set/read.ts'
import { readSet, setStore } from '../../src/benchmarks/questions/set/store.ts'
import { readOwnRules } from '../../src/benchmarks/wilt/own-rules.ts'
import { fieldsBeside, withTypedFields } from '../../src/files/fields.ts'
import { csvRows, rulelab, testHome } from '../support/cli.ts'
import { jsonLines, scratch, write } from '../support/files.ts'
import { startModelServer } from '../support/model-server.ts'

it.each([
  [
    ['2', ' 3 ', '-0.5', '1e3', '−4'],
    [2, 3, -0.5, 1000, -4],
  ],
  [
    ['0,5', '2', '1,250'],
    [0.5, 2, 1.25],
  ],
  [
    ['1', 'NA', '#DIV/0!'],
    [1, undefined, undefined],
  ],
  [
    ['TRUE', 'false'],
    [true, false],
  ],
  [
    [2, 'two'],
    ['2', 'two'],
  ],
  [
    ['007', '12'],
    ['007', '12'],
  ],
  [
    ['1,000', '2'],
    ['1,000', '2'],
  ],
  [['12345678901234567890'], ['12345678901234567890']],
  [
    ['NA', 'EU'],
    ['NA', 'EU'],
  ],
])('reads the column %j as %j', (cells, values) => {
  const rows = withTypedFields(
    cells.map((k) => ({ where: '', data: { k } })),
    [],
  )
  expect(rows.map(({ data }) => fieldsBeside(data, []).k)).toEqual(values)
})

const FIELDS = [
  { k: 2, difficulty: 0, cluster: 'a', model: 'by hand', checked: true },
  { k: 0.5, difficulty: 3, cluster: '-b', model: '12', checked: false },
]
const examples = (factor) => [1, 2, 3].map((input) => ({ input, output: factor * input }))
const ROWS = {
  induction: FIELDS.flatMap((fields, i) =>
    examples(i + 2).map((one) => ({ task: `t${i}`, ...one, ...fields })),
  ),
  questions: FIELDS.map((fields, i) => ({ question: `What is ${i} + 1?`, answer: String(i + 1), ...fields })),
  wilt: FIELDS.map((fields, i) => ({ rule: `lambda x: x > ${i + 40}`, ...fields })),
}
const cellsOf = (rows) => [Object.keys(rows[0]), ...rows.map(Object.values)]
const csvOf = (rows) =>
  cellsOf(rows)
    .map((row) => `${row.join()}\n`)
    .join('')
const FORMATS = {
  jsonl: jsonLines,
  csv: csvOf,
  xlsx: (rows) => writeXlsx(cellsOf(rows).map((row) => row.map((value) => ({ value })))).toBuffer(),
}
const notesOf = ({ entries }) => entries.map(({ notes }) => notes)
const tasksAt = async (path) => notesOf(await openDataset({ name: 'own', origin: 'file', path }))
const READERS = {
  induction: tasksAt,
  questions: async (path) => (await parseSet(readFileSync(path), path)).map(({ fields }) => fields),
  wilt: async (path) => notesOf(await readOwnRules(path)),
}

describe.each(Object.keys(ROWS))('the fields of %s', (benchmark) => {
  it.each(Object.keys(FORMATS))('are read from %s', async (format) => {
    const path = write(scratch(), `own.${format}`, await FORMATS[format](ROWS[benchmark]))
    expect(await READERS[benchmark](path)).toMatchObject(FIELDS)
  })

  it('reach trials.csv, follow an edit at no cost, and outlast an export and an import', async () => {
    const server = await startModelServer(() => 'No idea.')
    const folder = scratch()
    const config = write(
      folder,
      'models.json',
      JSON.stringify({ m: { model: 'm', base_url: `${server.url}/v1` } }),
    )
    const exported = async (name, env?) => {
      await rulelab(['export', '--out', join(folder, name)], { env })
      return csvRows(readFileSync(join(folder, name, 'trials.csv'), 'utf8'))
    }
    const run = async (rows) => {
      const path = write(folder, 'own.csv', csvOf(rows))
      const flags = ['--model', 'm', '--config_path', config, '--data_path', path, '--repeats', 1]
      expect(await rulelab([benchmark, ...flags])).toMatchObject({ code: 0 })
    }
    await run(ROWS[benchmark])
    const [before, calls] = [await exported('before'), server.calls.length]
    expect(before).toMatchObject([
      { k: '2', difficulty: '0', cluster: 'a', model: 'm', item_model: 'by hand', checked: 'true' },
      { k: '0.5', difficulty: '3', item_model: '12', checked: 'false' },
    ])

    await run(ROWS[benchmark].map((row) => ({ ...row, k: row.k === 2 ? 7 : '' })))
    const after = await exported('after')
    expect(after).toEqual([
      { ...before[0], k: '7' },
      { ...before[1], k: '' },
    ])
    expect(server.calls).toHaveLength(calls)

    const env = { RULELAB_HOME: scratch() }
    expect(await rulelab(['import', join(folder, 'after')], { env })).toMatchObject({ code: 0 })
    const own = ({ k, difficulty, cluster, item_model, checked }) => [
      k,
      difficulty,
      cluster,
      item_model,
      checked,
    ]
    expect((await exported('imported', env)).map(own)).toEqual(after.map(own))
  })
})

it("keeps a task's column only if it has one value there", async () => {
  const text = 'task,input,output,k,row\na,1,2,5,1\na,2,4,,2\nb,1,3,6,3\nb,2,6,7,4\n'
  expect(await tasksAt(write(scratch(), 'own.csv', text))).toEqual([{ id: 'a', k: 5 }, { id: 'b' }])
})

it('keeps the plain values of a row with train and test, also in an added copy', async () => {
  const rows = FIELDS.map((fields, i) => ({ ...fields, tags: ['x'], train: examples(i), test: examples(9) }))
  const { json } = await rulelab([
    'datasets',
    'add',
    write(scratch(), 'own.jsonl', jsonLines(rows)),
    '--json',
  ])
  expect(await tasksAt(json.datasets[0].path)).toEqual(FIELDS)
})

it("keeps a question's columns in an added set, and through an edit", async () => {
  await rulelab(['datasets', 'add', write(scratch(), 'own.csv', csvOf(ROWS.questions))])
  vi.stubEnv('RULELAB_HOME', testHome())
  saveQuestion({ set: 'own', replaces: '1', fields: { question: 'What is 5 + 1?', answer: ['6'] } })
  expect(readSet(setStore.named('own'))).toMatchObject([
    { question: 'What is 5 + 1?', fields: FIELDS[0] },
    { fields: FIELDS[1] },
  ])
})

it('makes no field of a column that stands in for the question', async () => {
  const [question] = await parseSet(Buffer.from('input,target,k\nWhy?,So,2\n'), 'own.csv')
  expect(question.fields).toEqual({ k: 2 })
})
