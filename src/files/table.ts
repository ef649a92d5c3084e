import { parse } from 'csv-parse/sync'
import { explained, inputError } from '../base/errors.ts'
import { rowCounter } from './row-limit.ts'
import type { Row } from './rows.ts'

export interface Line<Cell = string> {
  /** Where it starts in the file, from 1. */
  number: number
  cells: Cell[]
}

/** The columns that a reader wants. A header is the first line that names one of `key`. */
export interface Columns {
  all: readonly string[]
  key: readonly string[]
}

/** The cells are by column name. An empty one is left out. */
export type TableRow<Cell = string> = Row<Record<string, Cell>>

const DELIMITERS = [',', ';', '\t', '|']
const MAX_TITLE_LINES = 20

/** By the content, since people rename files: a ZIP archive, or else Excel 97's format or one with a password. */
export const isWorkbook = (bytes: Uint8Array): boolean =>
  ['504b0304', 'd0cf11e0'].includes(Buffer.from(bytes.subarray(0, 4)).toString('hex'))

/** `Author Kind`, `author-kind` and `AUTHOR_KIND` are one name. */
export function columnName(header: unknown): string {
  return String(header)
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, '_')
}

const SPREADSHEET_ERROR = /^#(?:DIV\/0!|N\/A|NAME\?|NULL!|NUM!|REF!|VALUE!|SPILL!|CALC!)$/
const MONTH = '(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)'
/** What a spreadsheet makes of a typed 1/2 or 3-40. */
const MADE_A_DATE = new RegExp(`^(?:\\d\\d?-${MONTH}|${MONTH}-\\d\\d)$`)

/** Why a cell of a CSV file is not what was typed into its spreadsheet, if it shows that. */
export function damageTo(cell: string, { takesDates = false } = {}): string | undefined {
  const text = cell.trim()
  if (SPREADSHEET_ERROR.test(text)) return `holds the error ${text}. Mend its formula.`
  if (!takesDates && MADE_A_DATE.test(text))
    return `is ${text}, which a spreadsheet makes of a fraction or a range. Format the cell as text, and type it again. Write a real date as 2 January.`
  return undefined
}

/** An error in the place of a spoilt cell, as a workbook has it. */
export function undamaged(cell: string, options?: { takesDates: boolean }): string | Error {
  const damage = damageTo(cell, options)
  return damage ? new Error(damage) : cell
}

/** Blank lines, of which a spreadsheet may save a million, are left out. */
export function splitLines(text: string, delimiter: string, name: string): Line[] {
  const lines: Line[] = []
  const countRow = rowCounter(name)
  let next = 1
  parse(text, {
    delimiter,
    relax_column_count: true,
    relax_quotes: true,
    on_record(cells: string[], { lines: last }) {
      if (cells.some((cell) => cell.trim() !== '')) {
        countRow()
        lines.push({ number: next, cells })
      }
      next = last + 1
      return null
    },
  })
  return lines
}

function headerScore(cells: unknown[], { all, key }: Columns): number {
  const names = cells.map(columnName)
  return key.some((name) => names.includes(name)) ? all.filter((name) => names.includes(name)).length : 0
}

/** The one that makes a header of some line near the top. */
export function delimiterOf(text: string, columns: Columns): string | undefined {
  const scores = DELIMITERS.map((delimiter) => {
    const top = text.slice(0, 65_536).split('\n', MAX_TITLE_LINES)
    return Math.max(...top.map((line) => headerScore(line.replaceAll('"', '').split(delimiter), columns)))
  })
  const best = Math.max(...scores)
  return best === 0 ? undefined : DELIMITERS[scores.indexOf(best)]
}

/** The rows of delimited text, whatever its delimiter. Undefined if it has no header. */
export function parseTable(text: string, name: string, columns: Columns): TableRow[] | undefined {
  const delimiter = delimiterOf(text, columns)
  if (delimiter === undefined) return undefined
  let lines: Line[]
  try {
    lines = splitLines(text, delimiter, name)
  } catch (error) {
    throw explained(error, `${name}: the table cannot be read`, 'Check its quotation marks.')
  }
  return underHeader(lines, (number) => `${name}, line ${number}`, columns)
}

/** Names the cells by their header. Titles above it, blank rows and repeats of it are left out. */
export function underHeader<Cell>(
  lines: Line<Cell>[],
  place: (number: number) => string,
  columns: Columns,
  { isSheet = false } = {},
): TableRow<Cell>[] | undefined {
  const scores = lines.slice(0, MAX_TITLE_LINES).map(({ cells }) => headerScore(cells, columns))
  const best = Math.max(0, ...scores)
  if (best === 0) return undefined
  const at = scores.indexOf(best)
  const names = lines[at]!.cells.map(columnName)
  const twice = columns.all.find((name) => names.indexOf(name) !== names.lastIndexOf(name))
  if (twice)
    throw inputError(
      `${place(lines[at]!.number)}: there are two columns called ${twice}. Rename or remove one.`,
    )

  const isFilled = (cell: Cell): boolean => cell !== null && cell !== undefined && String(cell).trim() !== ''
  const isHeader = (cells: Cell[]): boolean =>
    cells.length === names.length && cells.map(columnName).join() === names.join()
  return lines.slice(at + 1).flatMap(({ number, cells }) => {
    if (!cells.some(isFilled) || isHeader(cells)) return []
    // In a sheet, this is a note beside the table. In text, a cell has been split.
    if (!isSheet && cells.slice(names.length).some(isFilled)) {
      throw inputError(
        `${place(number)}: this row has more cells than the header. Put quotation marks around a cell that holds the separator.`,
      )
    }
    const data = cells.flatMap((cell, i): [string, Cell][] =>
      isFilled(cell) ? [[names[i] ?? '', cell]] : [],
    )
    return [{ where: place(number), data: Object.fromEntries(data) }]
  })
}

export const hasColumn = (text: string, name: string): boolean =>
  delimiterOf(text, { key: [name], all: [name] }) !== undefined
