import { mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { Random } from '../../../src/base/random.ts'
import { openDataset } from '../../../src/benchmarks/induction/datasets/dataset.ts'
import { ownerOf } from '../../../src/engine/transfer/dropped.ts'
import { rowsInText } from '../../../src/benchmarks/induction/datasets/read.ts'
import { jsonLines, scratch, write } from '../../support/files.ts'
import writeXlsx from 'write-excel-file/node'
import '../../../src/benchmarks/index.ts'

const open = (path, nTest?) => openDataset({ name: 'own', origin: 'file', path }, nTest)
const inputsOf = ({ train, test }) => [train.normal, test].map((some) => some.map(({ input }) => input))
const cut = (text, nTest?) => inputsOf(rowsInText(text, 'a', nTest)[0].data)
const squares = (inputs) => `input,output\n${inputs.map((n) => `${n},${n * n}`).join('\n')}`
const withSplits = (splits) => `input,output,split\n${splits.map((split, i) => `${i},0,${split}`).join('\n')}`

describe('a split column', () => {
  const rows = ['Test', 'train', 'test ', 'TRAIN', 'train'].map((split, i) => ({
    split,
    input: i,
    output: 0,
  }))
  const cells = [Object.keys(rows[0]), ...rows.map(Object.values)]

  it('names the tests in JSON Lines, CSV and XLSX', async () => {
    const folder = scratch()
    write(folder, 'a.jsonl', jsonLines(rows))
    write(folder, 'a.csv', cells.join('\n'))
    await writeXlsx(cells.map((row) => row.map((value) => ({ value })))).toFile(join(folder, 'a.xlsx'))
    for (const name of ['a.jsonl', 'a.csv', 'a.xlsx'])
      expect(inputsOf((await open(join(folder, name))).entries[0].item)).toEqual([
        [1, 3, 4],
        [0, 2],
      ])
  })

  it.each([
    [
      ['validation', 'train', 'train'],
      [[1, 2], [0]],
    ],
    [
      ['train', 'train', 'train'],
      [[0, 1], [2]],
    ],
    [
      ['north', 'south', ''],
      [[0, 1], [2]],
    ],
  ])('reads %j as %j', (splits, expected) => expect(cut(withSplits(splits))).toEqual(expected))

  it.each([
    [['train', 'dev', 'test'], 'line 3: the split is "dev"'],
    [['train', 'holdout'], 'line 3: the split is "holdout"'],
    [['train', '', 'test'], 'line 3: the split is missing or empty'],
    [['test', 'test'], 'the file has no row whose split is train'],
  ])('refuses %j', (splits, message) => expect(() => cut(withSplits(splits))).toThrow(message))

  it('leaves a test that is shown as the file has it', () => {
    expect(cut('input,output,split\n1,1,train\n1,1,test')).toEqual([[1], [1]])
  })

  it('does not take the word train in a cell for a header', () => {
    expect(cut('input,output\ntrain,niart\ntest,tset')).toEqual([['train'], ['test']])
  })
})

describe('repeated rows', () => {
  it('count once where a test would be shown', async () => {
    const { entries, notices } = await open(write(scratch(), 'a.csv', squares([1, 2, 3, 1, 2, 3])))
    expect(inputsOf(entries[0].item)).toEqual([[1, 2], [3]])
    expect(notices).toEqual([expect.stringMatching(/line 5: this row repeats an earlier one.* So do 2 more/)])
  })

  it('stay where no test would be shown', () => {
    expect(cut(squares([1, 1, 2, 2, 3, 3]))).toEqual([
      [1, 1, 2, 2],
      [3, 3],
    ])
  })

  it('with other outputs stay among the examples', () => {
    expect(cut('input,output\n1,1\n2,4\n1,7')).toEqual([[1, 1], [2]])
    expect(() => cut('input,output\n1,1\n1,7')).toThrow('too few rows can be held out unseen')
  })

  it('never put a test among the examples', () => {
    const random = new Random('repeats')
    for (let i = 0; i < 200; i++) {
      const inputs = random.shuffle([1, 2, 3, 4, 5, 6, ...random.sample([1, 1, 2, 2, 3, 4, 5, 6], i % 9)])
      const [shown, tests] = cut(squares(inputs), i % 2 ? undefined : 2)
      expect(tests.filter((input) => shown.includes(input))).toEqual([])
      expect([tests.length > 1, new Set([...shown, ...tests]).size]).toEqual([true, 6])
    }
  })
})

it.each([[[]], [[{ input: 3, output: 0 }]]])(
  'warns of a test that is an example, with the noise %j',
  async (noise) => {
    const example = { input: 2, output: 4 }
    const row = { train: { normal: [example], noise }, test: [example] }
    const { notices } = await open(write(scratch(), 'a.jsonl', jsonLines([row])))
    expect(notices).toEqual([
      expect.stringMatching(/line 1: this item has a test's input among its examples/),
    ])
  },
)

describe('a folder of folders', () => {
  const task = (n) => JSON.stringify({ train: [{ input: n, output: n }], test: [{ input: 0, output: 0 }] })
  function corpus() {
    const folder = scratch()
    const names = ['top', 'move/0', 'move/move_10', 'move/move_2', 'fill/deep/0', '.git/x']
    names.forEach((name, i) => write(folder, `${name}.json`, task(i + 1)))
    write(folder, 'scores/people.csv', 'task,accuracy\nmove,1\n')
    symlinkSync(folder, join(folder, 'move/loop'), 'junction')
    return folder
  }

  it('gives each task once, under a name of its own, and passes over a folder without tasks', async () => {
    const { entries } = await open(corpus())
    expect(entries.map(({ label }) => label)).toEqual(['top', 'fill/deep/0', 'move/0', 'move_2', 'move_10'])
  })

  it('names a damaged task', async () => {
    const folder = corpus()
    write(folder, 'move/move_3.json', '')
    await expect(open(folder)).rejects.toThrow('move_3.json: the file has no rows')
  })

  it('is a dataset when dropped, unless it holds replies or nothing', async () => {
    const folder = corpus()
    mkdirSync(join(folder, 'empty'))
    expect([await ownerOf(folder), await ownerOf(join(folder, 'empty'))]).toEqual(['induction', null])
    write(folder, 'out/m.replies.jsonl', '{"response": ""}')
    expect(await ownerOf(folder)).toBeNull()
  })
})
