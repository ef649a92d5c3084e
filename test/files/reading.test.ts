import fc from 'fast-check'
import { expect, it } from 'vitest'
import { z } from 'zod'
import { dataToJson, parseValue, valueToJson } from '../../src/files/exact-json.ts'
import { parseRows, readRows } from '../../src/files/rows.ts'
import { equal, repr } from '../../src/python/value.ts'
import { scratch, write } from '../support/files.ts'
import { sandbox } from '../support/sandbox.ts'

const ROWS = [{ input: 'Le café et le thé sont à €5' }, { input: [1, 2] }]
const LINES = ROWS.map((row) => JSON.stringify(row))
const CLEAN = `${LINES.join('\n')}\n`
const read = (content) =>
  readRows(write(scratch(), 'rows.jsonl', content), z.unknown()).map(({ data }) => data)
const utf16 = (text) => Buffer.from(text, 'utf16le')

it.each([
  ['a byte-order mark and CRLF', `\uFEFF${LINES.join('\r\n')}`],
  ['old Mac line ends', LINES.join('\r')],
  ['UTF-16', utf16(`\uFEFF${CLEAN}`)],
  ['big-endian UTF-16', utf16(`\uFEFF${CLEAN}`).swap16()],
  ['UTF-16 without a mark', utf16(CLEAN)],
  ['Windows-1252', Buffer.from(CLEAN.replace('€', '\x80'), 'latin1')],
  ['blank lines', `\n \n${LINES.join('\n\n\t\n')}\n\n`],
  ['comments and a fence', `// mine\n\`\`\`json\n${CLEAN}\`\`\`\n`],
  ['a JSON array', JSON.stringify(ROWS, null, 2)],
  ['indented rows', ROWS.map((row) => JSON.stringify(row, null, 4)).join('\n')],
  ['files joined with their marks', LINES.map((line) => `\uFEFF${line}\n`).join('')],
])('reads %s as the clean file', (_, content) => {
  expect(read(content)).toEqual(ROWS)
})

it.each([
  ['', /has no rows/],
  [`${LINES[0]}\n{'input': 1}`, /line 2: .*a name in double quotes/],
  [`${LINES[0]}\n{"input": [1, 2\n${LINES[1]}`, /line 2: .*ends too early/],
  ['[\n  {\n    "input": tru\n  }\n]', /line 3: .*expected a value/],
  [`{"input": ${'['.repeat(100_000)}`, /nested more than 100 deep/],
  ['{\n"a": NaN\n"b": 1}', /line 3: .*expected a comma, but/],
  ['{\n"a" 1.0}', /line 2: .*expected a colon, but found '1'/],
  ['{"a": "C:\\data"}', /line 1: .*a backslash that should be doubled/],
  ['{"a": "b}\n', /line 1: .*no closing quote/],
  [Buffer.from([0x50, 0x4b, 3, 4, 0, 0, 0, 0]), /not a text file/],
])('names the cause in bad file %#', (content, message) => {
  expect(() => read(content)).toThrow(message)
})

it('leaves out a last row that was cut off only where that is allowed', () => {
  const warnings = []
  const text = CLEAN + LINES[0].slice(0, 12)
  expect(parseRows(text, 'out.jsonl', { warnOfCutOff: (warning) => warnings.push(warning) })).toHaveLength(2)
  expect(warnings).toEqual([expect.stringContaining('out.jsonl, line 3')])
  expect(() => parseRows(text, 'out.jsonl')).toThrow(/line 3/)
})

it('writes back what it read, digit for digit', () => {
  const line =
    '{"id": "a", "input": [9007199254740993, 1.0, 1e-07, NaN, -Infinity], "output": {"2": null, "1": true}}'
  expect(dataToJson(parseRows(line, 'a')[0].data)).toBe(line)
})

it('keeps names apart and in order, however they are spelt', () => {
  const names = ['z', '\\', '\n', '"', '#', '2', '1', '\ud800']
  for (const name of names.slice(1))
    expect(parseValue(`{"z": 0, ${JSON.stringify(name)}: "1.0,]",}`)).toEqual({
      dict: [
        ['z', 0],
        [name, '1.0,]'],
      ],
    })
  expect(parseValue('{"a": 1, "\\u0061": 2}')).toEqual({ dict: [['a', 2]] })
})

it("prints and compares values as Python's own repr and == do", async () => {
  const values = fc.sample(
    fc.jsonValue({
      maxDepth: 2,
      stringUnit: fc.constantFrom('a', "'", '"', '\\', '\n', '\0', 'é', '\u00a0', '😀'),
    }),
    { seed: 1, numRuns: 200 },
  )
  const texts = [
    ...values.map((value) => JSON.stringify(value)),
    '1',
    '1.0',
    'true',
    '1e22',
    '10000000000000000000000',
    '{"a":1,"b":2}',
    '{"b":2,"a":1.0}',
  ]
  const code =
    'import json\ndef fn(texts):\n    v = [json.loads(t) for t in texts]\n    return [[repr(a), a == b] for a, b in zip(v, v[1:])]'
  const [outcome] = await sandbox.run({ code, inputs: [texts], scoring: 'standard' })
  const parsed = texts.map((text) => parseValue(valueToJson(parseValue(text))))
  expect(parsed.slice(0, -1).map((value, i) => [repr(value), equal(value, parsed[i + 1])])).toEqual(
    outcome.value,
  )
})

it.each([
  ['Excel, as one column', (cells) => `"${JSON.stringify(cells).replaceAll('"', '""')}"\r\n`],
  [
    'Excel, split at the commas',
    (cells) =>
      `${JSON.stringify(cells)
        .split(',')
        .map((part) => `"${part.replaceAll('"', '""')}"`)
        .join(',')},,\r\n`,
  ],
  [
    'a sheet with a title, semicolons and other header case',
    (cells) =>
      `My rows;;\n;;\nTest;ID;Code\n"${JSON.stringify(cells.test).replaceAll('"', '""')}";a;"${cells.code}"\n;;\n`,
  ],
])('reads rows saved by %s', (_, save) => {
  const row = { id: 'a', code: 'def fn(x):\n    return x', test: [{ input: [1, 2], output: 'b' }] }
  expect(read(save(row))).toEqual([row])
})
