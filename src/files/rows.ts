import type { ZodType } from 'zod'
import { inputError } from '../base/errors.ts'
import type { Value } from '../python/value.ts'
import { expected, JsonSyntaxError, parseValue, readValue, skipSpace, toData } from './exact-json.ts'
import { withTypedFields } from './fields.ts'
import { rowCounter } from './row-limit.ts'
import { check } from './schema.ts'
import { parseTable, splitLines } from './table.ts'
import { readText } from './text-file.ts'

export interface Row<T = unknown> {
  /** The file and the line, to start a message with. */
  where: string
  data: T
}

export interface RowOptions {
  /** For a text that is part of a file. */
  firstLine?: number
  /** Where given, a last row that was cut off is left out with a warning, instead of refusing the file. */
  warnOfCutOff?: (warning: string) => void
}

/** Whether a text is meant as rows of JSON, and not as a table: after any comments, and also as a spreadsheet quotes it. */
export const isJson = (text: string): boolean =>
  /^(?:\s*(?:#|\/\/|```).*\n)*\s*(?:\{|"\{ *""|\[\s*(?:[[{\]"]|-?[\d.]+\s*,|$)|$)/.test(text)

/** The rows of a JSON Lines file, a JSON array or a spreadsheet's copy of one, each checked against the schema. */
export function readRows<T>(path: string, schema: ZodType<T>, options?: RowOptions): Row<T>[] {
  return checkedRows(readText(path), path, schema, options)
}

/** The same, for a file that has been read or downloaded. */
export function checkedRows<T>(
  source: string,
  path: string,
  schema: ZodType<T>,
  options?: RowOptions,
): Row<T>[] {
  const text = unquoteJsonLines(source, path)
  const rows = (!isJson(text) && parseJsonTable(text, path)) || parseRows(text, path, options)
  if (rows.length === 0)
    throw inputError(`${path}: the file has no rows. It needs one JSON object on each line.`)
  return rows.map(({ where, data }) => ({ where, data: check(schema, data, where) }))
}

export function parseRows(source: string, name: string, { warnOfCutOff, firstLine }: RowOptions = {}): Row[] {
  // No line of JSON starts like a comment or a Markdown fence, so such lines are safe to pass over.
  const text = source.replace(/^[ \t]*(?:#|\/\/|```).*/gm, '')
  const lineAt = lineCounter(text, firstLine)
  const rows: Row[] = []
  const countRow = rowCounter(name)
  let start = 0
  let offset = skipSpace(text, 0)
  const take = (mark: string): boolean => {
    if (text[offset] !== mark) return false
    offset = skipSpace(text, offset + 1)
    return true
  }
  const readRow = (): void => {
    start = offset
    countRow()
    // One object may wrap all the rows.
    const { value, end } = readValue(text, start, rowCounter(name))
    rows.push({ where: `${name}, line ${lineAt(start)}`, data: toData(value) })
    offset = skipSpace(text, end)
  }

  try {
    while (offset < text.length) {
      if (!take('[')) readRow()
      else
        while (!take(']')) {
          readRow()
          if (!take(',') && text[offset] !== ']') throw expected('a comma or ]', text, offset)
        }
      take(',')
    }
  } catch (error) {
    if (!(error instanceof JsonSyntaxError)) throw error
    const first = lineAt(start)
    const onLastLine = !text.slice(start).trimEnd().includes('\n')
    if (warnOfCutOff && onLastLine && rows.length > 0) {
      warnOfCutOff(`${name}, line ${first}: the last row was cut off, and is left out.`)
      return rows
    }
    // A one-line row that lacks its end is only noticed on a later line, but it is the one to mend.
    const isOneLineRow = /^\{[^\n]*"/.test(text.slice(start, start + 200))
    const line = isOneLineRow ? first : lineAt(error.offset)
    const cause = lineAt(error.offset) > line ? 'the row ends too early' : error.message
    throw inputError(
      `${name}, line ${line}: this is not valid JSON: ${cause}. Mend or remove the row.`,
      error,
    )
  }
  return rows
}

/** A file that holds one JSON document, such as a config file, as ordinary data. */
export function readDocument(path: string): unknown {
  const text = readText(path)
  const refusal = ({ offset, message }: JsonSyntaxError): string =>
    `${path}, line ${lineCounter(text)(offset)}: this is not valid JSON: ${message}. Mend that line.`
  return toData(parseOrRefuse(text, refusal), new Set())
}

function parseOrRefuse(text: string, refusal: (error: JsonSyntaxError) => string): Value {
  try {
    return parseValue(text)
  } catch (error) {
    throw error instanceof JsonSyntaxError ? inputError(refusal(error), error) : error
  }
}

/** Turns offsets into line numbers, in one pass as long as the offsets do not fall. */
function lineCounter(text: string, first = 1): (offset: number) => number {
  let line = first
  let nextBreak = text.indexOf('\n')
  return (offset) => {
    while (nextBreak !== -1 && nextBreak < offset) {
      line++
      nextBreak = text.indexOf('\n', nextBreak + 1)
    }
    return line
  }
}

/** A spreadsheet saves each line of JSON Lines as quoted cells, split wherever the line had its separator. */
export function unquoteJsonLines(text: string, name: string): string {
  if (!/^\s*"\{ *""/.test(text)) return text
  const delimiter = /^\s*"(?:[^"\n]|"")*"([,;\t])/.exec(text)?.[1] ?? '\t'
  const joiner = delimiter === ';' ? ';' : ','
  const lines: string[] = []
  for (const { number, cells } of splitLines(text, delimiter, name))
    lines[number - 1] = cells.slice(0, cells.findLastIndex((cell) => cell !== '') + 1).join(joiner)
  return lines.join('\n')
}

const NESTED = ['train', 'test']
const COLUMNS = { key: ['test'], all: [...NESTED, 'id', 'index', 'code', 'function', 'response'] }

/** A table with a column for each field, and JSON in the cells of the nested ones. */
function parseJsonTable(text: string, name: string): Row[] | undefined {
  const table = parseTable(text, name, COLUMNS)
  return (table && withTypedFields(table, COLUMNS.all))?.map(({ where, data }) => {
    const fields = Object.entries(data).map(([column, cell]) => {
      if (!NESTED.includes(column) && column !== 'index') return [column, cell]
      const refusal = ({ message }: Error): string =>
        `${where}: the ${column} cell is not valid JSON: ${message}. Mend that cell.`
      return [column, toData(parseOrRefuse(String(cell), refusal))]
    })
    return { where, data: Object.fromEntries(fields) }
  })
}
