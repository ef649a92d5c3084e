import { join } from 'node:path'
import { expect, it } from 'vitest'
import { auditDataset } from '../../../src/benchmarks/induction/datasets/audit/index.ts'
import { rulelab } from '../../support/cli.ts'
import { scratch, write } from '../../support/files.ts'
import { sandbox } from '../../support/sandbox.ts'

const WORDS =
  'elephant mountain keyboard umbrella treasure hospital dinosaur sandwich triangle notebook question festival'.split(
    ' ',
  )
const SUMS = [
  [12, 31],
  [45, 27],
  [70, 55],
  [18, 19],
  [64, 48],
  [33, 29],
  [21, 58],
  [90, 17],
  [40, 46],
  [27, 27],
]
const shift = (word) => word.replace(/./g, (c) => String.fromCharCode(97 + ((c.charCodeAt(0) - 94) % 26)))
const table = (rows) => `input,output\n${rows.join('\n')}\n`
const words = (rule) => table(WORDS.map((word, i) => [word, rule(word, i)]))
const sums = (rule) => table(SUMS.map(([a, b], i) => [`${a}+${b}`, rule(a + b, i)]))
const auditAt = (path) => auditDataset({ name: 'own', origin: 'file', path }, sandbox)
const audit = (text) => auditAt(write(scratch(), 'a.csv', text))
const withTypos = words((word, i) => (i === 4 || i === 10 ? `${shift(word).slice(0, -1)}a` : shift(word)))

it.each([
  ['a shift that keeps the first letter', words((word) => word[0] + shift(word.slice(1)))],
  ['a shift that keeps the last letter', words((word) => shift(word.slice(0, -1)) + word.at(-1))],
  ['sums modulo 100', sums((sum) => sum % 100)],
  ['sums modulo 120, of which one wraps', sums((sum) => sum % 120)],
  ['sums that stop at 100', sums((sum) => Math.min(sum, 100))],
])('accuses no example of %s, and says what it left unchecked', async (_, text) => {
  expect(await audit(text)).toMatchObject({ findings: [], notices: [expect.stringMatching(/Only repeats/)] })
})

it.each([
  ['a shift of 3, which fits 10 of 12', withTypos, [6, 12]],
  ['addition in base 10, which fits 9 of 10', sums((sum, i) => sum + Number(i === 2)), [4]],
])('finds the lines that break %s, and says that it guessed', async (guess, text, lines) => {
  const { findings, notices } = await audit(text)
  expect(findings).toMatchObject(
    lines.map((line) => ({ line, message: expect.stringContaining(`the guessed rule (${guess}`) })),
  )
  expect(notices).toEqual([expect.stringContaining('was guessed')])
})

it('names the lines of the file that a dataset was added from', async () => {
  for (const [title, places] of [
    ['', ['line 6', 'line 12']],
    ['Words\n', ['line 7', 'line 13']],
  ]) {
    await rulelab(['datasets', 'add', write(scratch(), 'mine.csv', title + withTypos)])
    const { json } = await rulelab(['datasets', 'audit', 'mine', '--json'])
    expect(json.audits[0].findings.map(({ place }) => place)).toEqual(places)
  }
})

it("names a folder's file, and the line of a task in one object", async () => {
  const [fine, leaky] = [2, 1].map((input) => ({
    train: [{ input: 1, output: 1 }],
    test: [{ input, output: 1 }],
  }))
  const folder = scratch()
  write(folder, 'x/a.json', JSON.stringify(fine))
  write(folder, 'y/b.json', `{\n"9": ${JSON.stringify(fine)},\n\n"7": ${JSON.stringify(leaky)}}`)
  const { findings } = await auditAt(folder)
  expect(findings.map(({ kind, place, line }) => [kind, place, line])).toEqual([
    ['repeated-row', join('y', 'b.json, line 2, task 9'), 2],
    ['overlap', join('y', 'b.json, line 4, task 7'), 4],
  ])
})
