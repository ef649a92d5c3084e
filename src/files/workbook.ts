import { convertBinary } from '@borgar/xlsx-convert'
import { unzipSync } from 'fflate/browser'
import { format as formatNumber, getFormatInfo, isDateFormat, isPercentFormat, round } from 'numfmt'
import { inputError, messageOf, RulelabError } from '../base/errors.ts'
import { rowCounter } from './row-limit.ts'
import { underHeader, type Columns, type Line, type TableRow } from './table.ts'

/** XLSX is a ZIP archive, which a small file can make vast. */
const MAX_UNPACKED_MB = 200

/** An error stands for a cell with no value to read, and its message says why. */
type WorkbookCell = string | number | boolean | Error

type Workbook = Awaited<ReturnType<typeof convertBinary>>
type Cell = Workbook['sheets'][number]['cells'][string]

/** The rows of each sheet that has the header. With `asShown`, a number has only the digits that its cell shows. */
export async function parseWorkbook(
  bytes: Uint8Array,
  name: string,
  columns: Columns,
  { asShown = false } = {},
): Promise<TableRow<WorkbookCell>[][]> {
  const book = await readWorkbook(bytes, name)
  const tables = book.sheets.map((sheet) =>
    underHeader(
      linesOf(sheet, book, asShown),
      (number) => `${name}, ${book.sheets.length > 1 ? `sheet "${sheet.name}", ` : ''}row ${number}`,
      columns,
      { isSheet: true },
    ),
  )
  return tables.filter((rows) => rows !== undefined)
}

async function readWorkbook(bytes: Uint8Array, name: string): Promise<Workbook> {
  try {
    // Only the archive's list of files is read here.
    let unpacked = 0
    unzipSync(bytes, { filter: ({ originalSize }) => (unpacked += originalSize) < 0 })
    if (unpacked > MAX_UNPACKED_MB * 2 ** 20) throw new Error(`it unpacks to more than ${MAX_UNPACKED_MB} MB`)
    // A cell takes as much memory here as a row of another file.
    const countCell = rowCounter(name, 'filled cells')
    for (const xml of Object.values(unzipSync(bytes, { filter: (file) => /sheets\/[^/]+$/.test(file.name) })))
      new TextDecoder()
        .decode(xml)
        .matchAll(/<\/(?:\w+:)?(?:v|is)>/g)
        .forEach(countCell)
    return await convertBinary(Buffer.from(bytes), name, { skipMerged: false, cellFormulas: true })
  } catch (error) {
    if (error instanceof RulelabError) throw error
    throw inputError(
      `${name}: this is not a workbook that Rulelab can read (${messageOf(error)}). Save it as XLSX without a password, or as CSV.`,
      error,
    )
  }
}

/** Only the rows that hold something, so that a cell far down the sheet costs nothing. */
function linesOf(
  { cells }: Workbook['sheets'][number],
  book: Workbook,
  asShown: boolean,
): Line<WorkbookCell>[] {
  const rows = new Map<number, WorkbookCell[]>()
  for (const [address, cell] of Object.entries(cells)) {
    const value = valueOf(cell, book, asShown)
    if (value === undefined) continue
    const [, letters = '', digits] = /^([A-Z]+)(\d+)$/.exec(address) ?? []
    const column = letters.split('').reduce((sum, letter) => 26 * sum + parseInt(letter, 36) - 9, 0)
    const row = rows.get(Number(digits)) ?? []
    row[column - 1] = value
    rows.set(Number(digits), row)
  }
  return [...rows].map(([number, row]) => ({ number, cells: row }))
}

function valueOf(
  { v: value, t: type, f: formula, s: style = 0 }: Cell,
  book: Workbook,
  asShown: boolean,
): WorkbookCell | undefined {
  if (type === 'e') return new Error(`holds the error ${value}. Mend its formula.`)
  // Libraries that cannot calculate store 0 or nothing as the result, and leave this for the next to open it.
  const isUnknown = value == null || (value === 0 && book.calculationProperties?.fullCalcOnLoad)
  if (formula !== undefined && isUnknown)
    return new Error(
      'is a formula that has not been worked out. Recalculate the file in a spreadsheet and save it, or type the value.',
    )
  const format = book.styles?.[style]?.numberFormat
  if (typeof value !== 'number' || !format) return value ?? undefined
  if (!asShown && isPercentFormat(format)) return `${Number((value * 100).toPrecision(15))}%`
  if (!isDateFormat(format)) return asShown ? shown(value, format) : value
  return new Error(
    'is stored as a date, so what was typed is lost. Format the cell as text, and type it again.',
  )
}

/** A number as far as its cell shows it: 1/3, 3.14 or 50%. Signs of currency and thousands are left out. */
function shown(value: number, format: string): string | number {
  const { type, isPercent, maxDecimals, scale } = getFormatInfo(format)
  if (type === 'fraction')
    return formatNumber(format, value)
      .trim()
      .replace(/\s+/g, ' ')
      .replace(/ ?\/ ?/, '/')
  const rounded = (exact: number): number => round(Number(exact.toPrecision(15)), maxDecimals)
  if (isPercent) return `${rounded(value * 100)}%`
  return ['number', 'grouped', 'currency'].includes(type) && scale === 1 ? rounded(value) : value
}
