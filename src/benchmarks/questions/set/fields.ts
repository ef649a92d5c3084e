import { inputError } from '../../../base/errors.ts'
import { toData, valueWritten } from '../../../files/exact-json.ts'
import { DECIMAL_COMMA, fieldsBeside } from '../../../files/fields.ts'
import type { Row } from '../../../files/rows.ts'
import { MOST_CHOICES, wordingOf } from '../reading.ts'
import { DEFAULT_THRESHOLD, seemsChosen } from '../thresholds.ts'
import { finalAnswer, type Question } from '../types.ts'
import { choiceAt, wordOfOption, type ChoiceRow } from './choices.ts'

/** One row of a question set, from the cells of a table or the fields of an object. */

export type Fields = Record<string, unknown>

const LONGEST_QUESTION = 100_000
const LONGEST_ANSWER = 2000

/** Ours first. The others are those of the Easy Problems files, and plurals. */
const NAMES = {
  id: ['id', 'index'],
  question: ['question', 'questions'],
  answer: ['answer', 'answers', 'correct_answer', 'human_answer'],
  threshold: ['threshold'],
  default_threshold: ['default_threshold'],
  choices: ['choices', 'multiple_choice'],
  accept: ['accept'],
  reject: ['reject'],
  category: ['category'],
  source: ['source'],
  notes: ['notes'],
  author_kind: ['author_kind'],
}

export const COLUMNS = { key: NAMES.question, all: Object.values(NAMES).flat() }
export const ANSWER_COLUMNS = NAMES.answer

/** As SimpleBench and BIG-Bench Hard have them. They count only in a file that has none of the names above. */
export const STAND_INS = { question: ['prompt', 'input'], answer: ['target'] }
export const STAND_IN_COLUMNS = {
  key: STAND_INS.question,
  all: [...COLUMNS.all, ...Object.values(STAND_INS).flat()],
}

export function withStandIns<Cell>(rows: Row<Record<string, Cell>>[]): Row<Record<string, Cell>>[] {
  const isUsed = (name: string): boolean => rows.some(({ data }) => name in data)
  const renamed = (['question', 'answer'] as const).flatMap((field) => {
    const name = NAMES[field].some(isUsed) ? undefined : STAND_INS[field].find(isUsed)
    return name ? { field, name } : []
  })
  return rows.map(({ where, data }) => {
    const cells = Object.entries(data).map(([column, cell]) => [
      renamed.find(({ name }) => name === column)?.field ?? column,
      cell,
    ])
    return { where, data: Object.fromEntries(cells) }
  })
}

const cellOf = (row: Fields, field: keyof typeof NAMES): unknown =>
  NAMES[field].map((name) => row[name]).find((value) => (value ?? '') !== '')

/** With the blank ones, which an index counts. */
const choicesOf = (row: Fields): string[] =>
  membersOf(cellOf(row, 'choices'), 'choices').map((choice) => textOf(choice) ?? '')

/** Each answer to a question with choices. A list of answers, as Rulelab keeps them, is never an index. */
export const choiceRows = (rows: Row<Fields>[]): ChoiceRow[] =>
  rows.flatMap(({ where, data }) => {
    const [cell, choices] = [cellOf(data, 'answer'), choicesOf(data)]
    if (choices.length === 0) return []
    const answers =
      Array.isArray(cell) && cell.every((one) => typeof one === 'string') ? [''] : membersOf(cell, 'answer')
    return answers.map((answer) => ({ where, answer: textOf(answer) ?? '', choices }))
  })

export interface RowContext {
  where: string
  /** The row's place among the questions, from 1. */
  number: number
  /** Whether its file writes one half as 0,5. Undefined where that may or may not be so. */
  hasDecimalComma: boolean | undefined
  /** Whether Rulelab wrote its file. A row without `default_threshold` may then have had its threshold filled in. */
  isOurs?: boolean
  /** Where its file answers by a choice's number: that of the first. */
  firstIndex?: number
}

export function questionFrom(
  row: Fields,
  { where, number, hasDecimalComma, isOurs, firstIndex }: RowContext,
): Question {
  const refuse = (problem: string): never => {
    throw inputError(`${where}: ${problem}`)
  }
  const cell = (field: keyof typeof NAMES): unknown => cellOf(row, field)
  const textIn = (field: string, value: unknown): string =>
    textOf(value) ??
    refuse(value instanceof Error ? `${field} ${value.message}` : `${field} must be text or a number.`)
  const text = (field: keyof typeof NAMES): string | undefined =>
    textIn(field, cell(field) ?? '') || undefined
  const list = (field: keyof typeof NAMES): string[] =>
    membersOf(cell(field), field).flatMap((member) => textIn(field, member) || [])
  const numbered = (written: string): string =>
    withDecimalPoint(written, hasDecimalComma) ??
    refuse(
      `${written} could be a decimal or count thousands. Write thousands without a mark, or add a 0 to a decimal.`,
    )

  const question = text('question') ?? refuse('the question is missing. Add it.')
  if (question.length > LONGEST_QUESTION)
    refuse(`the question is over the limit of ${LONGEST_QUESTION} characters.`)
  const choices = list('choices')
  const whole = typeof cell('answer') === 'string' ? (text('answer') ?? '') : ''
  const isWorked = choices.length === 0 && finalAnswer(whole) !== whole
  const written = isWorked ? [whole] : list('answer')
  if (written.length === 0) refuse('the answer is missing. Add it.')
  if (written.some((answer) => finalAnswer(answer).length > LONGEST_ANSWER))
    refuse(`an answer is over the limit of ${LONGEST_ANSWER} characters.`)
  if (choices.length === 1 || choices.length > MOST_CHOICES)
    refuse(`a question needs from 2 to ${MOST_CHOICES} choices, or none. In a file, separate them with |.`)
  if (new Set(choices).size < choices.length) refuse('two of the choices are the same. Remove one.')
  const answers =
    choices.length === 0
      ? [...written.map(finalAnswer).map(numbered), ...wordOfOption(question, whole)]
      : (choices.includes(whole) ? [whole] : written).map(
          (answer) =>
            choiceAt(answer, firstIndex === undefined ? choices : choicesOf(row), firstIndex) ||
            refuse(
              firstIndex === undefined
                ? `the answer "${answer}" is not among the choices. Give its text or its letter.`
                : `there is no choice ${answer}, counting from ${firstIndex} as the other rows do. Mend the answer.`,
            ),
        )
  const [accept, reject] = [list('accept').map(wordingOf), list('reject').map(wordingOf)]
  const both = accept.find((reply) => reject.includes(reply))
  if (both) refuse(`"${both}" is both accepted and rejected. Remove one.`)
  const share = (field: 'threshold' | 'default_threshold'): number | undefined => {
    const typed = text(field)
    if (typed === undefined) return undefined
    return (
      shareOf(typed) ??
      refuse(`the ${field} cannot be "${typed}". Use a share from 0 to 1, or a percentage up to 100%.`)
    )
  }
  const [given, unchosen] = [share('threshold'), share('default_threshold')]
  const threshold = given ?? unchosen ?? DEFAULT_THRESHOLD
  const isChosen =
    isOurs && !('default_threshold' in row)
      ? seemsChosen({ threshold, answers, source: text('source') })
      : given !== undefined && given !== unchosen
  const id = text('id') ?? String(number)
  const author = text('author_kind')?.toLowerCase()
  const fields = Object.entries(fieldsBeside(row, COLUMNS.all)).map(([name, value]) => [
    name,
    typeof value === 'string' ? textOf(value) : value,
  ])

  return {
    id,
    question,
    choices: choices.length > 0 ? choices : undefined,
    answers: [...new Set(answers)],
    threshold,
    isChosen,
    accept,
    reject,
    authorKind: author === 'human' || author === 'model' ? author : 'unknown',
    category: text('category'),
    source: text('source'),
    notes: text('notes'),
    ...(fields.length > 0 && { fields: Object.fromEntries(fields) }),
  }
}

/** Undefined for what no text stands for. */
function textOf(value: unknown): string | undefined {
  // A spreadsheet shows 15 digits, and stores 0.1 + 0.2 with more.
  if (typeof value === 'number')
    return String(Number.isInteger(value) ? value : Number(value.toPrecision(15)))
  if (typeof value === 'boolean') return String(value)
  if (typeof value !== 'string') return undefined
  // An exported CSV puts an apostrophe before what a spreadsheet would take for a formula.
  return value
    .replace(/\r\n?/g, '\n')
    .trim()
    .replace(/^'(?=[=+\-@＝＋－＠][^']*$)|^' (?=[=+\-@＝＋－＠])/, '')
    .normalize()
}

/** A quoted text or a number, and the space after it where another follows. */
const MEMBER = /('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[\d.]+)(\s+(?=['"\d-]))?/g

export function membersOf(value: unknown, field: string): unknown[] {
  if (typeof value !== 'string') return value === undefined ? [] : [value].flat()
  // pandas writes a list as Python does, and an array without the commas.
  const literal = /^\s*\[.*\]\s*$/s.test(value)
    ? valueWritten(
        value.trim().replace(MEMBER, (_, member: string, gap?: string) => (gap ? `${member},` : member)),
      )
    : undefined
  // The answer [1, 2] is a list to give back, not two ways to be right.
  if (
    Array.isArray(literal) &&
    (field === 'choices' || literal.every((member) => typeof member === 'string'))
  )
    return literal.map((member) => toData(member, new Set()))
  return value.split('|')
}

/** Undefined where the file gives no way to tell. */
function withDecimalPoint(text: string, hasDecimalComma: boolean | undefined): string | undefined {
  const withPoint = text.replace(',', '.')
  if (DECIMAL_COMMA.test(text)) return withPoint
  const mark = /^[+\-−]?[1-9]\d{0,2}([.,])\d{3}$/.exec(text)?.[1]
  if (mark === ',' && hasDecimalComma !== false) return hasDecimalComma ? withPoint : undefined
  if (mark === '.' && hasDecimalComma) return undefined
  const isGrouped =
    hasDecimalComma !== false && /^[+\-−]?[1-9]\d{0,2}(?:(?:\.\d{3})+,\d+|(?:\.\d{3}){2,})$/.test(text)
  return isGrouped ? text.replaceAll('.', '').replace(',', '.') : text
}

/** A bare number between 1 and 10 is more likely a slip than a percentage. */
function shareOf(text: string): number | undefined {
  const [, digits, percent] = /^\+?((?:\d*[.,]?\d+|\d+\.)(?:e[+-]?\d+)?)\s*(%?)$/i.exec(text) ?? []
  const number = Number(digits?.replace(',', '.'))
  const share = percent || number >= 10 ? Number((number / 100).toPrecision(12)) : number
  return share <= 1 ? share : undefined
}
