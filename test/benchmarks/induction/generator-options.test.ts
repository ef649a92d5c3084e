import { expect, it } from 'vitest'
import { auditDataset } from '../../../src/benchmarks/induction/datasets/audit/index.ts'
import { generateDataset } from '../../../src/benchmarks/induction/generators/index.ts'
import { fileOptionsSchema } from '../../../src/engine/scripts/options.ts'
import { jsonLines, scratch, write } from '../../support/files.ts'
import { sandbox } from '../../support/sandbox.ts'

async function generate(text, option?, more = {}) {
  const draw = { seed: 0, size: 2, sandbox, option: option && fileOptionsSchema.parse(option), ...more }
  const lines = await generateDataset(write(scratch(), 'gen.py', text), draw)
  return lines
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line))
}

const file = ({
  options = '{"k": 2, "tag": "it\'s"}',
  parameters = 'rng, k',
  factor = 'k',
  fields = '{"half": k / 2}',
} = {}) =>
  `OPTIONS = ${options}\ndef make(${parameters}):\n    return lambda x: [${factor} * x, OPTIONS["tag"]], lambda: rng.randrange(10**6), ${fields}\n`

it('draws the rows for each value in turn, with its fields and a rule that stands alone', async () => {
  const rows = await generate(file(), 'k=2,3,3 tag=a')
  expect(rows.map(({ index, k, tag, half }) => [index, k, tag, half])).toEqual([
    [0, 2, 'a', 1],
    [1, 3, 'a', 1.5],
    [2, 2, 'a', 1],
    [3, 3, 'a', 1.5],
  ])
  for (const { k, test } of rows) expect(test[0].output).toEqual([k * test[0].input, 'a'])
  const path = write(scratch(), 'own.jsonl', jsonLines(rows))
  const { findings, notices } = await auditDataset({ name: 'own', origin: 'file', path }, sandbox)
  expect([findings.filter(({ kind }) => kind !== 'alike'), notices]).toEqual([[], []])

  const [alone] = await generate(file(), 'k=3 tag=a', { size: 1 })
  expect(alone).toEqual({ ...rows[1], index: 0 })
})

it('draws 2,000 examples for an item', async () => {
  const [{ k, train }] = await generate(file(), undefined, { size: 1, examples: 2000 })
  expect([k, train.normal.length, train.noise.length]).toEqual([2, 2000, 1000])
  await expect(generate(file(), undefined, { examples: 2001 })).rejects.toThrow('from 1 to 2000')
})

it.each([
  ['import numpy as np', 'int(np.random.randint(10**9))'],
  ['import numpy as np', 'int(np.random.default_rng().integers(10**9))'],
  ['import numpy as np\nown = np.random.default_rng()', 'int(own.integers(10**9))'],
  ['import random', 'random.Random().randrange(10**9)'],
  ['import random', 'random.randrange(10**9)'],
])('draws another rule for each item and seed with %s and %s', async (head, draw) => {
  const text = `${head}\ndef make(rng):\n    k = ${draw}\n    return lambda x: x + k, lambda: rng.randrange(999), {"k": k}\n`
  const rules = async (seed) => (await generate(text, undefined, { seed })).map(({ k }) => k)
  const first = await rules(0)
  expect(new Set([...first, ...(await rules(1))]).size).toBe(4)
  expect(await rules(0)).toEqual(first)
})

it('leaves a file alone that has another use for the name OPTIONS', async () => {
  const text =
    'OPTIONS = [5]\ndef make(rng):\n    return lambda x: OPTIONS[0] * x, lambda: rng.randrange(999)\n'
  const [{ test }] = await generate(text)
  expect(test[0].output).toBe(5 * test[0].input)
})

it.each([
  [{}, 'j=2', /option j is in no file's OPTIONS. Use one of: k, tag/],
  [{}, 'k=many', /option k cannot be "many"/],
  [
    { parameters: 'rng, j' },
    'k=2',
    /^gen.py, line 2: make has the wrong parameters. Write: def make\(rng, k, tag\)/,
  ],
  [{ options: '{"k": [2]}' }, 'k=2', /^gen.py, line 2: OPTIONS cannot hold \[2\] as k/],
  [
    { fields: '{"steps": [1]}' },
    'k=2',
    /^gen.py, line 3: the fields that make returns cannot hold \[1\] as steps/,
  ],
  [{ fields: '{"train": 1}' }, 'k=2', /line 3: .*cannot have the name 'train'/],
  [{ fields: '{"k": 9}' }, 'k=2', /line 3: k is an option/],
  [{ fields: '3' }, 'k=2', /line 3: .*must be a dict/],
])('names the cause of mistake %#', async (parts, option, message) => {
  await expect(generate(file(parts), option)).rejects.toThrow(message)
})

it('refuses an option for a bundled generator', async () => {
  const draw = { seed: 0, sandbox, option: fileOptionsSchema.parse('k=2') }
  await expect(generateDataset('caesar', draw)).rejects.toThrow('only a generator in Python has options')
})
