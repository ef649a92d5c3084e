import { strToU8, unzipSync, zipSync } from 'fflate'
import { expect, it } from 'vitest'
import writeXlsxFile from 'write-excel-file/node'
import { forTerminal } from '../../src/base/terms.ts'
import { parseSet } from '../../src/benchmarks/questions/set/read.ts'
import { planStudy } from '../../src/engine/plan/plan.ts'
import { objectsIn } from '../../src/files/large-json.ts'
import { parseWorkbook } from '../../src/files/workbook.ts'
import { scratch, write } from '../support/files.ts'
import { openLab } from '../support/lab.ts'

it('names the line of a bad row in a large file, and leaves out a last row that was cut off', () => {
  const read = (text, options) =>
    objectsIn(write(scratch(), 'rows.jsonl', text), 0, options)
      .map(({ data }) => data.a)
      .toArray()
  expect(read('\ufeff[{"a": "}\\\\"},\r\n# a remark\n{"a": {"b": 1}}]\n')).toEqual(['}\\', { b: 1 }])
  expect(() => read('{"a": 1}\n{"a": }\n')).toThrow('line 2: this is not valid JSON: expected a value')
  expect(() => read('{"a": 1}\n{"a": "x}\n{"a": 2}\n')).toThrow(
    'line 2: this is not valid JSON: a string has no closing quote',
  )
  expect(() => read('{"a": 1}\nnonsense\n{"a": 2}')).toThrow('something stands between two rows')
  expect(() => read('{"a": 1}\n{"a": 2\n{"a": 3}\n{"a": 4}\n', { warnOfCutOff() {} })).toThrow('line 2')
  const warnings = []
  expect(read('{"a": 1}\n{"a": "cut', { warnOfCutOff: (warning) => warnings.push(warning) })).toEqual([1])
  expect(warnings.join()).toContain('line 2: the last row was cut off')
})

it('reads rows and names that lie across the chunks in which a file is read', () => {
  const entries = Array.from({ length: 12 }, (_, i) => [
    `${i}é`.repeat(i % 2 ? 150_000 : 1),
    { a: `}${i}é`.repeat(i % 3 ? 1 : 300_000) },
  ])
  const path = write(scratch(), 'rows.json', JSON.stringify(Object.fromEntries(entries), null, 1))
  expect(Array.from(objectsIn(path, 1), ({ name, data }) => [name, data])).toEqual(entries)
})

it("names a stray cell at a sheet's far end, and reads a sheet that is merged to its end", async () => {
  const files = unzipSync(
    await writeXlsxFile([
      ['question', 'answer'],
      ['Capital of France?', 'Paris'],
    ]).toBuffer(),
  )
  const name = 'xl/worksheets/sheet1.xml'
  const sheet = Buffer.from(files[name]).toString()
  const withEnd = (end) =>
    parseSet(zipSync({ ...files, [name]: strToU8(sheet.replace('</sheetData>', end)) }), 'far.xlsx')
  const far = '<row r="1048576"><c r="XFD1048576" t="inlineStr"><is><t>note</t></is></c></row></sheetData>'
  await expect(withEnd(far)).rejects.toThrow('row 1048576: the question is missing')
  expect(
    await withEnd('</sheetData><mergeCells><mergeCell ref="C3:XFD1048576"/></mergeCells>'),
  ).toMatchObject([{ answers: ['Paris'] }])
})

it('answers a range that is too wide with one line that names the limit', async () => {
  const plan = (position) =>
    planStudy(
      { benchmark: 'induction', model: 'baseline', dataset: 'caesar', noise_ratio: 0.1, position },
      openLab(),
    )
  expect((await plan('0..9999')).notices.map(forTerminal)).toEqual([
    expect.stringMatching(/^[^\n]{0,120}position 10 to 9999\. Use 0 to 9,[^\n]{0,30}$/),
  ])
  await expect(plan('0..1000000000')).rejects.toThrow(
    'position cannot be 0..1000000000: a range holds 10,000 values at most.',
  )
  await expect(plan('9..0')).rejects.toThrow('Write 0..9.')
})

it("reads a set's numbers as their cells show them, and a task's to the last digit", async () => {
  const bytes = await writeXlsxFile([
    ['question', 'answer'],
    ['A third?', { value: 1 / 3, format: '# ?/?' }],
    ['Pi?', { value: Math.PI, format: '0.00' }],
  ]).toBuffer()
  expect((await parseSet(bytes, 'set.xlsx')).map(({ answers }) => answers)).toEqual([['1/3'], ['3.14']])
  const [rows] = await parseWorkbook(bytes, 'tasks.xlsx', { all: ['question', 'answer'], key: ['question'] })
  expect(rows.map(({ data }) => data.answer)).toEqual([1 / 3, Math.PI])
})
