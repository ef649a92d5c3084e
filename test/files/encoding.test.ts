import iconv from 'iconv-lite'
import { expect, it, onTestFinished } from 'vitest'
import { onFileNotice } from '../../src/base/file-notices.ts'
import { batchFileKind } from '../../src/engine/run/batches/by-hand.ts'
import { decodeText } from '../../src/files/text-file.ts'
import { rulelab } from '../support/cli.ts'
import { scratch, write } from '../support/files.ts'

const sheet = (rows) => `question,answer\n${rows}`
const read = (...parts) => decodeText(Buffer.concat(parts.map((part) => Buffer.from(part))), 'set.csv')
const PLAIN = 'What is two and two?,4\n'

it.each([
  ['windows-1252', 'Where do you drink coffee?,café'],
  ['windows-1252', 'How many legs does a spider have?,8\nWhat is 5 × 3?,15\n'],
  ['windows-1252', 'Is ½ of €5 less than £3?,yes\n'],
  ['windows-1252', 'Was heißt „Spaß“?,Freude\n'],
  ['windows-1252', 'Que veut dire «\u00a0été\u00a0» ?,saison\n'],
  ['macintosh', 'Wie viele Äpfel hat Jürgen?,fünf\nWie heißt die größte Stadt?,Köln\n'],
  ['gbk', '中国的首都是哪里？,北京\n'],
  ['gbk', '一年有几个月？,十二'],
  ['shift_jis', '日本の首都はどこですか？,東京\n'],
  ['shift_jis', 'コーヒーの色は？,黒'],
  ['euc-jp', '一年は何か月ですか？,十二\n'],
  ['big5', '台灣最高的山是哪一座？,玉山\n'],
  ['euc-kr', '한국의 수도는 어디입니까?,서울\n'],
  ['windows-1251', 'Сколько ног у кошки?,четыре\n'],
  ['windows-1253', 'Πόσα πόδια έχει η γάτα;,τέσσερα\n'],
  [
    'windows-1250',
    'Hány lába van a macskának?,négy\nMi Magyarország fővárosa?,Budapest\nMelyik évszak a leghidegebb?,tél\nMilyen színű a fű?,zöld\nHány hónapból áll egy év?,tizenkettő\n',
  ],
  ['windows-874', 'แมวมีกี่ขา และอยู่ที่ไหน,สี่ขา อยู่ในบ้าน\n'],
  ['koi8-r', 'Сколько ног у кошки, которая сидит дома?,четыре\n'],
  ['ibm866', 'Сколько ног у кошки, которая сидит дома?,четыре\n'],
])('reads %s: %s', (encoding, row) => {
  expect(read(sheet(''), iconv.encode(row, encoding))).toBe(sheet(row))
})

it.each(['', '\uFEFF'])('reads UTF-16 in either order of bytes %#', (mark) => {
  const text = sheet('中国的首都是哪里？,北京\n')
  expect(read(Buffer.from(mark + text, 'utf16le'))).toBe(text)
  expect(read(Buffer.from(mark + text, 'utf16le').swap16())).toBe(text)
})

it.each(['utf-8', 'windows-1252'])('reads a word of %s far down a plain file', (encoding) => {
  const bytes = iconv.encode(sheet(`${PLAIN.repeat(20_000)}Where?,café\n`), encoding)
  expect(read(bytes).slice(-12)).toBe('Where?,café\n')
})

it.each(['BMI,café\n', '<meta charset="cp1251">,é\n', 'Qué es \uFFFD?,nada\n', ''])(
  'reads UTF-8 as it is, whatever it looks like: %s',
  (text) => expect(read(text)).toBe(text),
)

it('reads UTF-8 up to a character that was cut in half, and names the line of one that it cannot read', () => {
  expect(read(Buffer.from('中国的首都是北京').subarray(0, -1))).toBe('中国的首都是北\uFFFD')
  expect(() => read('BMI\ncaf', [0xe9], '\nx')).toThrow('set.csv, line 2: a character here is not utf-8')
})

it.each([
  ['windows-1252', 'What is a naïve résumé?,short\n', 'Windows-1250, which gives “naďve” and “résumé”'],
  ['windows-1250', 'What is a cat?,mačka\n', 'which gives “maèka”'],
])('shows the words of a wrong guess at too little %s', (encoding, row, shown) => {
  const notices = []
  onTestFinished(onFileNotice(({ text }) => notices.push(text)))
  read(sheet(''), iconv.encode(row, encoding))
  expect(notices).toEqual([expect.stringContaining(shown)])
})

it('says once which encoding a file was read in, with a word as it came out', async () => {
  const ask = (encoding) => {
    const path = write(
      scratch(),
      'set.csv',
      iconv.encode(sheet('Where do you drink coffee?,café\n'), encoding),
    )
    return rulelab(['questions', '--model', 'baseline', '--data_path', path, '--seed', '1,2', '--trials', 1])
  }
  expect((await ask('windows-1252')).stderr.match(/set\.csv is not Unicode.*?”/g)).toEqual([
    'set.csv is not Unicode, and was read as Windows-1252, which gives “café”',
  ])
  expect((await ask('utf-16')).stderr).not.toContain('Unicode')
})

it('knows a file of batch results in any encoding, and with a stray byte', () => {
  const line = '{"custom_id": "a", "response": "café"}\n'
  const wide = Buffer.from(`\uFEFF${line}`, 'utf16le')
  const stray = Buffer.concat([Buffer.from(line), Buffer.from(line, 'latin1')])
  for (const content of [`\uFEFF${line}`, wide, Buffer.from(wide).swap16(), stray])
    expect(batchFileKind(write(scratch(), 'file', content))).toBe('results')
})
