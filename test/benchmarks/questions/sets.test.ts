import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate'
import { expect, it } from 'vitest'
import writeWorkbook from 'write-excel-file/node'
import { looksLikeSet, parseSet } from '../../../src/benchmarks/questions/set/read.ts'
import { setAsCsv, setAsJsonLines } from '../../../src/benchmarks/questions/set/write.ts'

const read = (content) => parseSet(Buffer.from(content), 'set')
const workbook = (sheets) =>
  writeWorkbook(Object.entries(sheets).map(([sheet, data]) => ({ sheet, data }))).toBuffer()

const CLEAN = `question,answer,threshold
"Café, or
tea?",café|coffee,0.85
Three tenths?,0.3,0.8
Two times four?,8,1
`
const ROWS = [
  { question: 'Café, or\ntea?', answer: ['café', 'coffee'], threshold: '85%' },
  { Question: 'Three tenths?', Answer: 0.3, threshold: '8.0E-01' },
  { question: 'Two times four?', answer: 8, threshold: 100 },
]
const EUROPEAN =
  'Our questions;;\r\n;;\r\nAnswer; QUESTION ;Threshold\r\ncafé | coffee;"Café, or\r\ntea?";0,85\r\n;;\r\n0,3;Three tenths?;80 %\r\n8;Two times four?;1\r\n'

it.each(
  Object.entries({
    'semicolons, decimal commas, a title and blank rows': () => `\uFEFF${EUROPEAN}`,
    'Windows-1252': () => Buffer.from(EUROPEAN, 'latin1'),
    'tabs in UTF-16': () => Buffer.from(`\uFEFF${EUROPEAN.replaceAll(';', '\t')}`, 'utf16le'),
    'JSON Lines': () => ROWS.map((row) => JSON.stringify(row)).join('\n'),
    'a JSON array': () => JSON.stringify(ROWS, null, 2),
    'a wrapped list': () => JSON.stringify({ name: 'Ours', questions: ROWS }),
    'a workbook that stores numbers': () =>
      workbook({
        About: [['Read me']],
        Questions: [
          ['Our questions'],
          [null],
          ['Question', 'Answer', 'Threshold'],
          ['Café, or\r\ntea?', 'café|coffee', 0.85],
          [null],
          ['Three tenths?', 0.1 + 0.2, 0.8],
          ['Two times four?', 8, 100],
        ],
      }),
  }),
)('reads %s as the clean file', async (_, make) => {
  const clean = await read(CLEAN)
  expect(clean.map(({ answers, threshold }) => [answers, threshold])).toEqual([
    [['café', 'coffee'], 0.85],
    [['0.3'], 0.8],
    [['8'], 1],
  ])
  expect(await read(await make())).toEqual(clean)
})

it.each([
  ['riddle,answer\nA?,a', /no column is called "question"/],
  ['question,reply\nA?,a\nB?,b', /line 2: .*Add a column called "answer"/],
  ['question,answer\n"A\nB?",a\n\nC?,', /line 5: the answer is missing/],
  ['question,answer\n,a', /line 2: the question is missing/],
  ...['1.5', '150', '-0.1', '101%', 'high'].map((bad) => [
    `question,answer,threshold\nA?,a,${bad}`,
    /line 2: the threshold cannot be/,
  ]),
  ['question,answer\nA?,a\nA?,b', /line 3: this question repeats that of set, line 2/],
  ['id,question,answer\n1,A?,a\n1,B?,b', /line 3: this id repeats/],
  ['question,answer,choices\nA?,x,a|b', /line 2: the answer "x" is not among the choices/],
  ['question;answer\nA?;1,250', /line 2: 1,250 could be a decimal or count thousands/],
  ['question;answer\nA?;1.250\nB?;0,5', /line 2: 1.250 could be a decimal or count thousands/],
  ['question,answer\n', /there is no question/],
  ['PK\u0003\u0004 damaged', /not a workbook that Rulelab can read/],
])('refuses %j with its row', async (content, message) => {
  await expect(read(content)).rejects.toThrow(message)
})

it('refuses an answer that a spreadsheet has turned into a date', async () => {
  const sheet = [
    ['question', 'answer'],
    ['Half?', { value: new Date('2024-01-02'), format: 'd-mmm' }],
  ]
  await expect(read(await workbook({ Sheet: sheet }))).rejects.toThrow(
    /row 2: answer is 2-Jan, which a spreadsheet makes of a fraction/,
  )
})

it('reads a workbook as it is shown, without its unwritten rows and its sheet of totals', async () => {
  const percent = (value, format) => ({ value, format })
  const book = await workbook({
    Set: [
      ['id', 'question', 'answer', 'threshold', 'choices'],
      [1, 'A_x000D_\nB?', percent(0.07, '0%'), percent(0.85, '0.00%')],
      [2, 'C?', percent(7, '0\\%')],
      [3, 'D?', percent(0.5, '0.0%'), null, '10%|50%'],
      [4, 'E?', 1.5, null, '1.25|1.50'],
      [5, null, null, 0.8],
    ],
    Totals: [
      ['Author', 'Questions'],
      ['Us', 4],
    ],
  })
  expect(await read(book)).toMatchObject([
    { question: 'A\nB?', answers: ['7%'], threshold: 0.85 },
    ...['7', '50%', '1.50'].map((answer) => ({ answers: [answer] })),
  ])
})

it.each([
  ['t="e"><f>Z9</f><v>#REF!</v>', /row 2: threshold holds the error #REF!/],
  ['><f>0.5+0.4</f><v/>', /row 2: threshold is a formula that has not been worked out/],
  ['><f>0.5+0.4</f><v>0</v>', /row 2: threshold is a formula that has not been worked out/],
])('refuses the cell <c %s, which has no value', async (cell, message) => {
  const parts = unzipSync(
    await workbook({
      Set: [
        ['question', 'answer', 'threshold'],
        ['A?', 'a', 1],
      ],
    }),
  )
  const edit = (part, from, to) => (parts[part] = strToU8(strFromU8(parts[part]).replace(from, to)))
  edit('xl/worksheets/sheet1.xml', /<c r="C2".*?<\/c>/, `<c r="C2" ${cell}</c>`)
  edit('xl/workbook.xml', '<calcPr', '<calcPr fullCalcOnLoad="1"')
  await expect(read(zipSync(parts))).rejects.toThrow(message)
})

it('reads a sheet with a note beside its table, and names a stray row in its last cell', async () => {
  const parts = unzipSync(
    await workbook({
      Set: [
        ['question', 'answer'],
        ['A?', 'a', null, 'a note'],
      ],
    }),
  )
  expect(await read(zipSync(parts))).toMatchObject([{ question: 'A?', answers: ['a'] }])
  const far = '<row r="1048576"><c r="XFD1048576" t="str"><v>x</v></c></row></sheetData>'
  const sheet = 'xl/worksheets/sheet1.xml'
  parts[sheet] = strToU8(strFromU8(parts[sheet]).replace('</sheetData>', far))
  await expect(read(zipSync(parts))).rejects.toThrow(/row 1048576: the question is missing/)
})

it('tells thousands from decimals by the rest of the file', async () => {
  const first = async (content) => (await read(content))[0].answers
  expect(await first('question;answer;threshold\nA?;1,250;0,8')).toEqual(['1.250'])
  expect(await first('question,answer\nA?,"1,250"')).toEqual(['1,250'])
})

it('reads back what it writes, formulas and separators too', async () => {
  const questions = await read(
    JSON.stringify([
      {
        question: '=1+1?',
        answer: ['-5', 'a|b'],
        accept: ['[1]', '+x'],
        reject: '@me',
        author_kind: 'Human',
      },
      { question: 'Which?', answer: 'b', choices: ['x|y', '0,5'], notes: 'Two\nlines' },
      { question: "-5 isn't what?", answer: 'odd', accept: "- it's even" },
      { question: "'+' is called what?", answer: 'plus' },
      { question: 'How many?', answer: ['1,250'] },
    ]),
  )
  expect(setAsCsv(questions)).toContain("'=1+1?")
  expect(await read(setAsCsv(questions))).toEqual(questions)
  expect(await read(setAsJsonLines(questions))).toEqual(questions)
})

it('takes a cell of numbers in brackets as one answer, and one of quoted texts as alternatives', async () => {
  const questions = await read('question\tanswer\nSort 2, 1\t[1, 2]\nHow many?\t["2", "two"]')
  expect(questions.map(({ answers }) => answers)).toEqual([['[1, 2]'], ['2', 'two']])
})

const answersIn = async (content) => (await read(content)).map(({ answers }) => answers.join('|'))
const lines = (rows) => rows.map((row) => JSON.stringify(row)).join('\n')
const withChoices = (choices, ...answers) =>
  lines(answers.map((answer, i) => ({ question: `Q${i}?`, choices, answer })))

it("reads pandas' lists, and its arrays without commas", async () => {
  const table = `,question,answer,choices
0,Colour?,"['grey', 'gray']",[]
1,Whose?,"[""it's"", 'a, b']",
2,Which?,elm,"['oak' 'a 1 2'
 'elm']"
3,How many?,B,[10 -20 30.5]`
  expect(await read(table)).toMatchObject([
    { answers: ['grey', 'gray'], choices: undefined },
    { answers: ["it's", 'a, b'] },
    { answers: ['elm'], choices: ['oak', 'a 1 2', 'elm'] },
    { answers: ['-20'], choices: ['10', '-20', '30.5'] },
  ])
})

it.each([
  ['from 0', withChoices(['oak', 'elm', 'ash'], 0, 2), ['oak', 'ash']],
  ['from 1', withChoices(['oak', 'elm', 'ash'], 1, 3), ['oak', 'ash']],
  ['from 0 among numbers', withChoices(['2', '1', '8'], 1, 0), ['1', '2']],
  ['as text', withChoices(['2', '1', '8'], 1, 8), ['1', '8']],
  ['where both readings agree', withChoices(['0', '1', '2'], 0, 2), ['0', '2']],
  ['where several are right', withChoices(['oak', 'elm', 'ash'], [1, 3], '2|3'), ['oak|ash', 'elm|ash']],
  ['past a blank choice', 'question,choices,answer\nA?,oak||elm,2\nB?,ash|yew,0', ['elm', 'ash']],
  ['beside open questions', 'question,choices,answer\nA?,oak|elm,0\nB?,,7', ['oak', '7']],
])('reads answers by number %s', async (_, content, answers) => {
  expect(await answersIn(content)).toEqual(answers)
})

it.each([
  [
    withChoices(['2', '1', '0'], 1, 0),
    /line 2: the answer 0 could be the choice "0" \(as text\) or "2" \(counting from 0\)/,
  ],
  [withChoices(['oak', 'elm', 'ash'], 1, 2), /"elm" \(counting from 0\) or "oak" \(counting from 1\)/],
  [withChoices(['oak', 'elm', 'ash'], 0, 1, 7), /line 3: there is no choice 7, counting from 0/],
  [withChoices(['oak', 'elm', 'ash'], 0, 2, 'n/a'), /line 3: there is no choice n\/a/],
])('refuses answers by number that fit two readings, or none %#', async (content, message) => {
  await expect(read(content)).rejects.toThrow(message)
})

it('does not take the numbers that it wrote for indexes', async () => {
  const questions = await read('question,choices,answer,threshold\nA?,2|1|0,A,0.9')
  expect(await read(setAsCsv(questions))).toEqual(questions)
  expect(await read(setAsJsonLines(questions))).toEqual(questions)
})

const LISTED = 'Which is even?\nOptions:\n(A) 7\n(B) 12'
const WORKED = `${'Half of |36| is <<36/2=18>>18.\n'.repeat(80)}#### 1,018`

it.each([
  ['BIG-Bench Hard', JSON.stringify({ canary: 'x', examples: [{ input: LISTED, target: '(B)' }] }), '(B)|12'],
  ['its table', 'input,target\nIs it so?,No', 'No'],
  [
    'SimpleBench',
    JSON.stringify({
      eval_data: [{ question_id: 1, prompt: 'Who?\nA. The cat\nB. Nobody at all\n', answer: 'B' }],
    }),
    'B',
  ],
  ['GSM8K', lines([{ question: 'How many?', answer: WORKED }]), '1,018'],
  ['its table', `question,answer\nHow many?,"${WORKED}"`, '1,018'],
])('reads the shape of %s', async (_, content, answers) => {
  expect(looksLikeSet(Buffer.from(content), 'set')).toBe(true)
  expect(await answersIn(content)).toEqual([answers])
})

it('leaves examples to induction, and takes no other column for a missing question', async () => {
  for (const content of ['input,output\n1,2', lines([{ input: 1, output: 2, target: 3 }])])
    expect(looksLikeSet(Buffer.from(content), 'set')).toBe(false)
  await expect(read('question,prompt,answer\nA?,p,a\n,p,b')).rejects.toThrow(
    'line 3: the question is missing',
  )
})

const withAnswer = (answer) =>
  workbook({
    Set: [
      ['question', 'answer', 'notes'],
      ['A?', answer, { value: 45_293, format: 'd-mmm' }],
    ],
  })

it.each([
  [40_635, 'yyyy-mm-dd', '2011-04-02'],
  [40_635, 'mm-dd-yy', '2011-04-02'],
  [40_635, 'dd/mm/yyyy', '02/04/2011|2011-04-02'],
  [40_635, 'd mmmm yyyy', '2 April 2011|2011-04-02'],
  [40_635, 'yyyy-mm-dd hh:mm:ss', '2011-04-02 00:00:00|2011-04-02'],
  [40_635, 'dddd', 'Saturday'],
  [0.5625, 'h:mm', '13:30'],
  [0.5625, 'h:mm AM/PM', '1:30 PM|13:30'],
  [0.5625, 'h:mm:ss', '13:30:00|13:30'],
  [0.001, 'mm:ss', '01:26'],
  [1.5, '[h]:mm', '36:00'],
  [2134, '00000', '02134'],
  [21_341_000, '00000\\-0000', '02134-1000'],
  [2134, '#,##0', '2134'],
  [0.5, '0.00', '0.5'],
])('reads %d under the format %s as %s', async (value, format, answers) => {
  expect(await answersIn(await withAnswer({ value, format }))).toEqual([answers])
})

/** A workbook whose answer is this XML. `change` may alter its other parts. */
async function withCell(cell, change = () => {}) {
  const parts = unzipSync(
    await workbook({
      Set: [
        ['question', 'answer'],
        ['A?', { value: 1, format: 'd mmmm yyyy' }],
      ],
    }),
  )
  const edit = (part, from, to) => (parts[part] = strToU8(strFromU8(parts[part]).replace(from, to)))
  edit('xl/worksheets/sheet1.xml', /<c r="B2"[^>]*?( s="\d+").*?<\/c>/, `<c r="B2" ${cell}</c>`)
  change(parts, edit)
  return answersIn(zipSync(parts))
}

it.each([
  ['t="d"><v>2011-04-02T00:00:00Z</v>', '2011-04-02'],
  ['t="d"><v>2011-04-02T13:30:00</v>', '2011-04-02 13:30:00'],
  ['t="d"><v>13:30:00</v>', '13:30:00'],
  ['t="d"$1><v>1789-07-14</v>', '14 July 1789|1789-07-14'],
  ['t="inlineStr"><is><t>東京</t><rPh sb="0" eb="2"><t>トウキョウ</t></rPh></is>', '東京'],
])('reads the cell <c %s', async (cell, answer) => {
  expect(await withCell(cell)).toEqual([answer])
})

it('reads a workbook without styles, and one that counts from 1904', async () => {
  const unstyled = (parts) => delete parts['xl/styles.xml']
  expect(await withCell('><v>7</v>', unstyled)).toEqual(['7'])
  const unlinked = (parts, edit) =>
    unstyled(parts) && edit('xl/_rels/workbook.xml.rels', /<[^<]*styles[^>]*>/, '')
  expect(await withCell('><v>7</v>', unlinked)).toEqual(['7'])
  const mac = (_, edit) =>
    edit('xl/workbook.xml', /(?:<workbookPr[^>]*>)?(<bookViews|<sheets)/, '<workbookPr date1904="1"/>$1')
  expect(await withCell('$1><v>1</v>', mac)).toEqual(['2 January 1904|1904-01-02'])
})
