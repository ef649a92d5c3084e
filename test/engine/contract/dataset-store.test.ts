import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { afterEach, beforeEach, expect, it, vi } from 'vitest'
import { datasetStore } from '../../../src/benchmarks/induction/datasets/catalogue.ts'
import { entryOf } from '../../../src/benchmarks/induction/datasets/dataset.ts'
import { rowsInText } from '../../../src/benchmarks/induction/datasets/read.ts'
import { formats } from '../../../src/benchmarks/induction/reference/formats.ts'
import { setStore } from '../../../src/benchmarks/questions/set/store.ts'
import { addDataset, removeDatasets } from '../../../src/engine/contract/dataset-store.ts'

const stores = [datasetStore, setStore]
const rowsOf = (input) =>
  `${JSON.stringify({ train: { normal: [{ input, output: 1 }] }, test: [{ input, output: 1 }] })}\n`
const SET = '{"question":"Which way is up?","answer":"north"}\n'
const own = () =>
  stores
    .flatMap((store) => store.files())
    .filter(({ origin }) => origin !== 'bundled')
    .map(({ name }) => name)

let home
function put(path, text) {
  mkdirSync(dirname(join(home, path)), { recursive: true })
  writeFileSync(join(home, path), text)
  return join(home, path)
}

beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), 'rulelab-'))
  vi.stubEnv('RULELAB_HOME', home)
  put('datasets/published/caesar.jsonl', rowsOf(1))
  put('datasets/added/rules.jsonl', rowsOf(2))
  put('datasets/import/imported-sums.jsonl', rowsOf(3))
  put('datasets/questions/riddles.jsonl', SET)
})

afterEach(() => {
  vi.unstubAllEnvs()
  rmSync(home, { recursive: true })
})

it('finds files in the folders of the first release', () => {
  expect(own()).toEqual(['published/caesar', 'rules', 'imported-sums', 'riddles'])
})

it.each(['absent', 'starter', 'caesar'])('removes nothing when one of the names is %s', (bad) => {
  expect(() => removeDatasets(stores, ['riddles', 'rules', bad])).toThrow(`"${bad}"`)
  expect(own()).toHaveLength(4)
})

it('removes the datasets of several benchmarks at once', () => {
  expect(removeDatasets(stores, ['riddles', 'published', 'riddles'])).toEqual(['riddles', 'published/caesar'])
  expect(own()).toEqual(['rules', 'imported-sums'])
})

it.each([
  ['added/rules', rowsOf(4)],
  ['questions/riddles', SET.replace('north', 'south')],
])('overwrites %s only when told to, even once it is damaged', async (stem, text) => {
  const [source, name] = [put('new.jsonl', text), stem.split('/')[1]]
  const stored = put(`datasets/${stem}.jsonl`, '{"damaged')
  expect(stores.flatMap((store) => store.list().unreadable)).toMatchObject([{ name }])
  await expect(addDataset(stores, source, { name })).rejects.toThrow('--replace')
  expect(readFileSync(stored, 'utf8')).toBe('{"damaged')
  expect(await addDataset(stores, source, { name, replace: true })).toMatchObject([
    { path: stored, status: 'replaced' },
  ])
  expect(await addDataset(stores, source, { name: name.toUpperCase() })).toMatchObject([
    { name, status: 'unchanged' },
  ])
})

it('gives imported items a name of their own when other items have theirs', () => {
  const save = (input) =>
    formats.saveDataset(
      'sums',
      rowsInText(rowsOf(input), 'rows').map(({ data }, i) => entryOf(data, i)),
    )
  expect(save(3)).toBe('imported-sums')
  const name = save(5)
  expect(name).toMatch(/^imported-sums-\w{6}$/)
  expect(save(5)).toBe(name)
})
