import { inputError } from '../../../base/errors.ts'
import { hashOf } from '../../../base/hash.ts'
import { DECIMAL_COMMA, withTypedFields } from '../../../files/fields.ts'
import { isJson, parseRows, unquoteJsonLines, type Row } from '../../../files/rows.ts'
import { columnName, delimiterOf, isWorkbook, parseTable, undamaged } from '../../../files/table.ts'
import { decodeText } from '../../../files/text-file.ts'
import type { SheetDate } from '../../../files/workbook.ts'
import { entryOf, type Question } from '../types.ts'
import { firstIndexOf } from './choices.ts'
import {
  ANSWER_COLUMNS,
  choiceRows,
  COLUMNS,
  questionFrom,
  STAND_IN_COLUMNS,
  STAND_INS,
  withStandIns,
  type Fields,
  type RowContext,
} from './fields.ts'

const MOST_QUESTIONS = 20_000
const PREFILLED = ['id', 'index', 'threshold', 'default_threshold', 'author_kind', 'category']
/** The header of a set that Rulelab exported before it had `default_threshold`. */
const FORMER_EXPORT =
  /^id,question,answer,threshold,choices,accept,reject,category,author_kind,source,notes\r?\n/

/** A question set as CSV, TSV, XLSX, JSON or JSON Lines. `name` is what messages call it. */
export async function parseSet(bytes: Uint8Array, name: string): Promise<Question[]> {
  if (!isWorkbook(bytes)) return parseTextSet(decodeText(bytes, name), name)
  const { parseWorkbook } = await import('../../../files/workbook.ts')
  const options = { asShown: true, readDate }
  let sheets = await parseWorkbook(bytes, name, COLUMNS, options)
  if (sheets.length === 0) sheets = await parseWorkbook(bytes, name, STAND_IN_COLUMNS, options)
  if (sheets.length === 0) noHeader(name)
  const written = sheets
    .map(withStandIns)
    .filter((rows) => rows.some((row) => hasAnswer(row) || hasQuestion(row)))
  return questionsFrom(withTypedFields(written.flat().filter(isBegun), COLUMNS.all), name)
}

/** An answer has its ISO form beside it, since only the sheet knows the month of 03/04/21. */
function readDate({ shown, iso }: SheetDate, column: string, row: Fields): unknown {
  const isOpenAnswer = [...ANSWER_COLUMNS, ...STAND_INS.answer].includes(column) && !hasChoices(row)
  return isOpenAnswer && iso ? [shown, iso] : intact(shown, column)
}

const hasChoices = (row: Fields): boolean => Boolean(row.choices ?? row.multiple_choice)

/** A sheet of totals has numbers under "Questions", and one of instructions has the other columns' names. */
const hasQuestion = ({ data }: Row<Fields>): boolean =>
  COLUMNS.key.some((column) => {
    const cell = data[column]
    return typeof cell === 'string' && !COLUMNS.all.includes(columnName(cell))
  })

const hasAnswer = ({ data }: Row<Fields>): boolean => ANSWER_COLUMNS.some((column) => column in data)

/** People fill ids and defaults down a sheet before they write its questions. */
const isBegun = ({ data }: Row<Fields>): boolean =>
  Object.entries(data).some(
    ([column, cell]) => !PREFILLED.includes(column) || !/^[\w-]+(?:[.,]\d+)?\s?%?$/.test(String(cell).trim()),
  )

export function parseTextSet(source: string, name: string, { isOurs = false } = {}): Question[] {
  const text = unquoteJsonLines(source, name)
  if (isJson(text))
    return questionsFrom(withStandIns(jsonRows(text, name)), name, { hasDecimalComma: false, isOurs })
  const columns = delimiterOf(text, COLUMNS) ? COLUMNS : STAND_IN_COLUMNS
  const table = parseTable(text, name, columns) ?? (text.trim() === '' ? [] : noHeader(name))
  const rows = withStandIns(table.filter(isBegun))
  const cells = rows
    .filter(({ data }) => !hasChoices(data))
    .flatMap(({ data }) => [data.threshold, ...ANSWER_COLUMNS.map((column) => data[column])])
  const some = (pattern: RegExp): boolean => cells.some((cell) => pattern.test(cell?.trim() ?? ''))
  const [commas, points] = [some(DECIMAL_COMMA), some(/^[+-]?(?:0?\.\d+|\d+\.(?:\d{1,2}|\d{4,}))$/)]
  // Spreadsheets separate with semicolons where the comma is the decimal mark.
  const isOpen = commas === points && (commas || delimiterOf(text, columns) === ';')
  return questionsFrom(withTypedFields(rows.map(withDamage), COLUMNS.all), name, {
    hasDecimalComma: isOpen ? undefined : commas,
    isOurs: FORMER_EXPORT.test(text),
    isExport: /^.*\bdefault_threshold\b/.test(text),
  })
}

const FOR_PEOPLE = ['category', 'source', 'notes', 'id', 'index']

/** Only what is asked and marked must be no date. */
const intact = (cell: string, column: string): string | Error =>
  undamaged(cell, { takesDates: FOR_PEOPLE.includes(column) || !STAND_IN_COLUMNS.all.includes(column) })

const withDamage = ({ where, data }: Row<Record<string, string>>): Row<Fields> => ({
  where,
  data: Object.fromEntries(Object.entries(data).map(([column, cell]) => [column, intact(cell, column)])),
})

/** Whether a file is meant as a question set, whatever its faults. */
export function looksLikeSet(bytes: Uint8Array, name: string): boolean {
  if (isWorkbook(bytes)) return true
  const text = unquoteJsonLines(decodeText(bytes, name), name).slice(0, 65_536)
  const has = (...key: string[]): boolean =>
    isJson(text)
      ? new RegExp(`"(?:${key.join('|')})"\\s*:`, 'i').test(text)
      : delimiterOf(text, { key, all: key }) !== undefined
  if (isJson(text) && has('train')) return false
  return (
    has(...COLUMNS.key) ||
    (has(...STAND_INS.question) && has('answer', 'target') && !has('output', 'response'))
  )
}

function noHeader(name: string): never {
  throw inputError(
    `${name}: no column is called "question". The table needs a header row with "question" and "answer".`,
  )
}

function jsonRows(text: string, name: string): Row<Fields>[] {
  const named = ({ where, data }: Row): Row<Fields> => {
    if (data === null || typeof data !== 'object' || Array.isArray(data))
      throw inputError(`${where}: a question must be an object with "question" and "answer".`)
    const fields = Object.entries(data).map(([field, value]) => [columnName(field), value])
    return { where, data: Object.fromEntries(fields) }
  }
  return parseRows(text, name)
    .map(named)
    .flatMap((row) => {
      // A document may wrap the list, as in {"questions": […]}.
      const lists = row.data.question === undefined ? Object.values(row.data).filter(Array.isArray) : []
      const wrapped = lists.find((list) => typeof list[0] === 'object')
      return wrapped?.map((data, i) => named({ where: `${name}, question ${i + 1}`, data })) ?? [row]
    })
}

type SetFile = Pick<RowContext, 'hasDecimalComma' | 'isOurs'> & { isExport?: boolean }

export function questionsFrom(
  rows: Row<Fields>[],
  name: string,
  { isExport, ...file }: SetFile = { hasDecimalComma: false },
): Question[] {
  if (rows.length === 0)
    throw inputError(`${name}: there is no question in it. Add a row with a question and its answer.`)
  if (rows.length > MOST_QUESTIONS)
    throw inputError(
      `${name}: it has ${rows.length} questions, and the limit is ${MOST_QUESTIONS}. Split it.`,
    )
  if (rows.length > 1 && !rows.some(hasAnswer))
    throw inputError(
      `${rows[0]!.where}: this row has no answer, nor has any other. Add a column called "answer".`,
    )

  // Rulelab writes an answer as its choice's text.
  const isWritten = file.isOurs || isExport || rows.some(({ data }) => 'default_threshold' in data)
  const firstIndex = isWritten ? undefined : firstIndexOf(choiceRows(rows))
  const places = new Map<string, string>()
  return rows.map(({ where, data }, i) => {
    const question = questionFrom(data, { where, number: i + 1, firstIndex, ...file })
    const marks = { question: hashOf(entryOf(question).item), id: `id ${question.id}` }
    for (const [what, mark] of Object.entries(marks)) {
      if (places.has(mark))
        throw inputError(`${where}: this ${what} repeats that of ${places.get(mark)}. Change or remove one.`)
      places.set(mark, where)
    }
    return question
  })
}
