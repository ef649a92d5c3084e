import { zipSync } from 'fflate/browser'
import { expect, it } from 'vitest'
import { z } from 'zod'
import { parseSet } from '../../src/benchmarks/questions/set/read.ts'
import { readOwnRules } from '../../src/benchmarks/wilt/own-rules.ts'
import { eachRow } from '../../src/files/large-json.ts'
import { scratch, write } from '../support/files.ts'

const tooMany = (row) => row.repeat(500_001)
const LIMIT = /: the file has more than 500,000 (?:rows|filled cells), which is the limit\. Split it\.$/

it.each([
  ['CSV', () => `question,answer\n${tooMany('q,a\n')}`],
  ['JSON Lines', () => tooMany('{}\n')],
  ['a list in a JSON object', () => `{"questions": [${tooMany('{},')}]}`],
  [
    'XLSX',
    () => zipSync({ 'xl/worksheets/sheet1.xml': Buffer.from(tooMany('<c><v>1</v></c>')) }, { level: 0 }),
  ],
])('refuses too many rows of %s', async (_, content) => {
  await expect(parseSet(Buffer.from(content()), 'set')).rejects.toThrow(LIMIT)
})

it('refuses too many rules, and a large file of too many replies before it uses the first', async () => {
  await expect(readOwnRules(write(scratch(), 'rules.txt', tooMany('x\n')))).rejects.toThrow(LIMIT)
  const large = write(scratch(), 'replies.jsonl', tooMany('{"response": "def fn(x): return x"}\n'))
  expect(() => eachRow(large, z.unknown()).next()).toThrow(LIMIT)
})

it('does not count the blank rows that a spreadsheet saves', async () => {
  const text = `question,answer\n${tooMany(',\n')}What is 1 + 1?,2\n`
  expect(await parseSet(Buffer.from(text), 'set')).toHaveLength(1)
})
