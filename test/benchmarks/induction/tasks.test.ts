import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { openDataset } from '../../../src/benchmarks/induction/datasets/dataset.ts'
import { auditDataset } from '../../../src/benchmarks/induction/datasets/audit/index.ts'
import { holdsExamples } from '../../../src/benchmarks/induction/datasets/read.ts'
import { generateDataset } from '../../../src/benchmarks/induction/generators/index.ts'
import { rulelab } from '../../support/cli.ts'
import { hasPublicData, jsonLines, publicData, root, scratch, write } from '../../support/files.ts'
import { fenced, scriptedStudy } from '../../support/induction.ts'
import { openLab, runSpec } from '../../support/lab.ts'
import { sandbox } from '../../support/sandbox.ts'
import writeXlsx from 'write-excel-file/node'

const fileOf = (path) => ({ name: 'own', origin: 'file', path })
const open = (name, content, nTest?) => openDataset(fileOf(write(scratch(), name, content)), nTest)
const itemsOf = ({ entries }) => entries.map(({ item }) => item)

const TASKS = {
  double: [1, 2, 3].map((n) => ({ input: [n, 7], output: [2 * n, 14] })),
  shout: ['a b', '12', 'é'].map((text) => ({ input: text, output: text.toUpperCase() })),
}
const nested = Object.values(TASKS).map((all) => ({ train: all.slice(0, 2), test: all.slice(2) }))
const flat = Object.entries(TASKS).flatMap(([task, all]) => all.map((example) => ({ task, ...example })))
const cell = (value) => (typeof value === 'string' ? value : JSON.stringify(value))
const cells = [
  ['Task', 'Input', 'Output'],
  ...flat.map(({ task, input, output }) => [task, cell(input), cell(output)]),
]
const ITEMS = nested.map(({ train, test }) => ({ train: { normal: train, ood: [], noise: [] }, test }))

it.each([
  ['rows.jsonl', jsonLines(nested)],
  ['rows.json', JSON.stringify(nested, null, 2)],
  ['named.json', JSON.stringify({ double: nested[0], shout: nested[1] })],
  ['flat.jsonl', jsonLines(flat)],
  ['flat.csv', cells.map((row) => row.map((text) => `"${text}"`).join()).join('\r\n')],
  ['flat.tsv', cells.map((row) => row.join('\t').replace('[1,7]', '(1, 7)')).join('\n')],
])('reads the same items from %s', async (name, content) => {
  expect(itemsOf(await open(name, content))).toEqual(ITEMS)
})

it('reads and adds a folder of tasks and a workbook', async () => {
  const folder = scratch()
  Object.keys(TASKS).forEach((name, i) =>
    write(join(folder, 'arc'), `${name}.json`, JSON.stringify(nested[i])),
  )
  await writeXlsx(cells.map((row) => row.map((value) => ({ value })))).toFile(join(folder, 'book.xlsx'))
  const hashes = []
  for (const name of ['arc', 'book.xlsx']) {
    const dataset = await openDataset(fileOf(join(folder, name)))
    expect([itemsOf(dataset), dataset.entries.map(({ label }) => label)]).toEqual([
      ITEMS,
      ['double', 'shout'],
    ])
    hashes.push((await rulelab(['datasets', 'add', join(folder, name), '--json'])).json.datasets[0].hash)
  }
  const { json } = await rulelab(['induction', '--model', 'baseline', '--dataset', 'arc', '--json'])
  expect(hashes).toEqual([json.runs[0].datasetHash, json.runs[0].datasetHash])
})

it('holds out the last third of a task, or n_test', async () => {
  const table = `input,output\n${Array.from({ length: 9 }, (_, i) => `${i},${i / 2}`).join('\n')}`
  expect(itemsOf(await open('a.csv', table))[0].test.map(({ output }) => output.float)).toEqual([
    '3.0',
    '3.5',
    '4.0',
  ])
  expect(itemsOf(await open('a.csv', table, 1))[0].train.normal).toHaveLength(8)
})

it.each([
  [['3 # 4', '5 # 6', '[1] # [2]']],
  [['3 # 4', '5 # 6']],
  [['(5)', '((6))']],
  [['12', '1a', '30']],
  [['110', '0110', '1']],
  [
    ['"#1"', '"#2"'],
    ['#1', '#2'],
  ],
  [
    ['−7', '3'],
    [-7, 3],
  ],
])('reads the cells %j as they are meant', async (column, expected = column) => {
  const table = `output,input\n${column.map((text) => `0,"${text.replaceAll('"', '""')}"`).join('\n')}`
  const [{ train, test }] = itemsOf(await open('a.csv', table))
  expect([...train.normal, ...test].map(({ input }) => input)).toEqual(expected)
})

it.each([
  ['a,b\n1,2', 'neither JSON nor a table with the columns "input" and "output"'],
  ['input,output\n1,2', 'line 2: the file has 1 row, and with 1 held out'],
  ['input,output\n1,2\n3,\n', 'line 3: the output cell is missing or empty'],
  ['input;output\n[1];[2]\n[3];[4\n[5];[6]', 'line 3: the output cell is no list'],
  ['input;output\n1;0,5\n2;1', 'line 2: the output cell, 0,5, has a decimal comma'],
  ['input;output\n1;1.250,5\n2;1', 'line 2: the output cell, 1.250,5, has a decimal comma'],
  ['input,output\n1,2\n(7),3\n4,5', 'line 3: the input cell, (7), is no number'],
  ['input,output\n1,2\n7,NA\n4,5', 'line 3: the output cell, NA, is no number'],
  ['input,output\n(cm),(kg)\n7,3\n4,5', 'line 2: the input cell, (cm), is no number'],
  ['input,output\n1,#DIV/0!\n2,1', 'line 2: the output cell holds the error #DIV/0!'],
  ['task,input,output\na,1,2\n,3,4', 'line 3: this row names no task'],
  [
    '{"x": 1, "y": 2}',
    'line 1: this row holds no examples that Rulelab knows. A row has "input" and "output"',
  ],
  ['{"train": [{"input": 1, "output": 2}], "test": [{"input": 3}]}', 'line 1: test[0].output is missing'],
])('refuses %j, and names the cause', async (content, message) => {
  await expect(open('a.txt', content)).rejects.toThrow(message)
})

it('shows what each row has, where rows differ, unless a ratio must mean the same in all', async () => {
  const { spec, server, folder } = await scriptedStudy(() => fenced('return x'))
  const examples = [1, 2, 3, 4].map((n) => ({ input: n, output: n }))
  const data_path = write(
    folder,
    'arc.jsonl',
    jsonLines([2, 4].map((size) => ({ train: examples.slice(0, size), test: [{ input: 9, output: 9 }] }))),
  )
  const shown = () =>
    server.calls
      .splice(0)
      .map(({ prompt }) => prompt.match(/^Input:/gm).length)
      .toSorted()
  expect((await runSpec(openLab(), { ...spec, data_path })).notices.join()).toContain(
    'Each shows what it has, up to 4',
  )
  expect(shown()).toEqual([2, 4])
  await runSpec(openLab(), { ...spec, data_path, noise_ratio: '1/2', n_train: 2 })
  expect(shown()).toEqual([2, 2])
  await expect(runSpec(openLab(), { ...spec, data_path, n_train: 3, noise_ratio: 0.1 })).rejects.toThrow(
    'Use 0 or 1/3',
  )
})

it.each([
  ['capitals', (text) => text.toUpperCase(), 'other'],
  ['reversal', (text) => [...text].toReversed().join(''), 'other'],
  ['a changed vowel', (text) => text.replaceAll('a', 'o'), 'other'],
  ['a shift', (text) => text.replace(/./g, (c) => String.fromCharCode(c.charCodeAt(0) + 1)), 'crypto'],
])('takes %s for a cipher only if it is one, and finds no fault in it', async (_, rule, task) => {
  const examples = 'apple pear melon grape lemon plum peach mango'
    .split(' ')
    .map((input) => ({ input, output: rule(input) }))
  const rows = [{ train: { normal: examples.slice(0, 6) }, test: examples.slice(6) }]
  const audit = await auditDataset(fileOf(write(scratch(), 'a.jsonl', jsonLines(rows))), sandbox)
  expect([audit.task, audit.findings]).toEqual([task, []])
})

describe.skipIf(!hasPublicData)('the few-shot tasks of Qiu and others', () => {
  it.each([
    ['miniarc', 130, '1/3'],
    ['acre', 100, '1/3'],
    ['scan', 100, '0.3'],
  ])('runs %s as it is, clean and with noise', async (name, size, ratio) => {
    const { spec } = await scriptedStudy(() => fenced('return x'))
    const data_path = publicData('few-shot-tasks', `${name}.jsonl`)
    const { runs, status } = await runSpec(openLab(), { ...spec, data_path, noise_ratio: `0,${ratio}` })
    expect([status, runs[0].trials, runs[1].versusClean.pairs, runs[1].noiseKind]).toEqual([
      'done',
      size,
      size,
      'near',
    ])
    expect((await auditDataset(fileOf(data_path), sandbox)).counts.contradiction).toBe(0)
  })
})

describe('a generator in Python', () => {
  const generate = (text, options = {}) =>
    generateDataset(write(scratch(), 'gen.py', text), { seed: 0, size: 2, sandbox, ...options })
  const making = (rule, sample) =>
    `def make(rng):\n    def rule(x):\n        ${rule}\n    def sample():\n        ${sample}\n    return rule, sample\n`

  it('makes a dataset with distinct inputs, wrong noise and a known rule, the same for the same seed', async () => {
    const command = [
      'datasets',
      'generate',
      join(root, 'examples/generators/scale.py'),
      '--name',
      'scale',
      '--size',
      5,
      '--examples',
      20,
      '--json',
    ]
    const [added] = (await rulelab(command)).json.datasets
    expect((await rulelab(command)).json.datasets).toEqual([{ ...added, status: 'unchanged' }])
    const { entries } = await openDataset(added)
    expect(
      entries.map(({ item: { train, test } }) => [train.normal.length, train.noise.length, test.length]),
    ).toEqual(Array.from({ length: 5 }, () => [20, 10, 10]))
    const { findings, notices } = await auditDataset(added, sandbox)
    expect([findings.filter(({ kind }) => kind !== 'alike'), notices]).toEqual([[], []])
  })

  it('gives the bundled generators more examples too', async () => {
    for (const name of ['base7', 'keyboard', 'list_functions']) {
      const [row] = (await generateDataset(name, { seed: 0, size: 1, examples: 30, sandbox })).split('\n')
      expect([name, JSON.parse(row).train.normal.length, JSON.parse(row).train.noise.length]).toEqual([
        name,
        30,
        15,
      ])
    }
  })

  it.each([
    ['def make(rng)\n    pass', /^gen.py, line 1: SyntaxError.*Mend that line/],
    ['def generate(rng):\n    pass', /^gen.py, line 1: .*no function called make. Add one: def make\(rng\):/],
    ['def make(rng):\n    k = 1\n    return k', /^gen.py, line 3: make must return two functions/],
    [
      making('return x', 'return rng.randint(0, 9)'),
      /^gen.py, line 4: sample gave only 10 distinct inputs, and an item needs 25. Draw from a wider/,
    ],
    [making('return (x, x)', 'return rng.random()'), /^gen.py, line 3: rule returned a value of type tuple/],
    [making('x + 1', 'return rng.random()'), /^gen.py, line 3: rule returned None/],
    [
      making('return rng.random()', 'return rng.random()'),
      /^gen.py, line 2: rule gave two outputs for one input/,
    ],
    [making('return 1 / 0', 'return rng.random()'), /^gen.py, line 3: ZeroDivisionError/],
    [
      making('return open("/etc/passwd").read()', 'return rng.random()'),
      /^gen.py, line 3: .*no files and no network/,
    ],
  ])('names the line and the cure of mistake %#', async (text, message) => {
    await expect(generate(text)).rejects.toThrow(message)
  })
})

it.each([
  ['words.csv', 'input,output\nresponse,uhvsrqvh\n', true],
  ['words.jsonl', '{"input": "response", "output": "uhvsrqvh"}\n', true],
  ['replies.csv', 'input,output,response\n1,2,3\n', false],
  ['replies.jsonl', '{"train": [], "response": "3"}\n', false],
])('tells by its fields, and not its values, whether %s holds examples', async (name, text, expected) => {
  expect(await holdsExamples(write(scratch(), name, text))).toBe(expected)
})
