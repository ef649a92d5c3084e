import { convertBinary } from '@borgar/xlsx-convert'
import { unzipSync, zipSync } from 'fflate/browser'
import {
  format as formatNumber,
  getFormatDateInfo,
  getFormatInfo,
  isDateFormat,
  isPercentFormat,
  round,
} from 'numfmt'
import { explained } from '../base/errors.ts'
import { rowCounter } from './row-limit.ts'
import { undamaged, underHeader, type Columns, type Line, type TableRow } from './table.ts'

/** An error stands for a cell with no value to read, and its message says why. */
type WorkbookCell = string | number | boolean | Error

/** A date or a time. Only a whole date and a time of day have an `iso` form. */
export interface SheetDate {
  shown: string
  iso?: string
}

interface Options<Read> {
  /** A number then has only the digits that its cell shows. */
  asShown?: boolean
  /** By default a date is its text as shown, unless it was typed as a fraction or a range. */
  readDate?: (date: SheetDate, column: string, row: Record<string, unknown>) => Read
}

type Workbook = Awaited<ReturnType<typeof convertBinary>>
type Cell = Workbook['sheets'][number]['cells'][string]

/** The rows of each sheet that has the header. */
export async function parseWorkbook<Read = never>(
  bytes: Uint8Array,
  name: string,
  columns: Columns,
  { asShown = false, readDate }: Options<Read> = {},
): Promise<TableRow<WorkbookCell | NoInfer<Read>>[][]> {
  const book = await readWorkbook(bytes, name)
  const tables = book.sheets.map((sheet) =>
    underHeader(
      linesOf(sheet, book, asShown),
      (number) => `${name}, ${book.sheets.length > 1 ? `sheet "${sheet.name}", ` : ''}row ${number}`,
      columns,
      { isSheet: true },
    ),
  )
  const read = readDate ?? ((date: SheetDate): string | Error => undamaged(date.shown))
  const withDates = ({ where, data }: TableRow<WorkbookCell | SheetDate>): TableRow<WorkbookCell | Read> => {
    const cells = Object.entries(data).map(([column, cell]) => [
      column,
      typeof cell === 'object' && 'shown' in cell ? read(cell, column, data) : cell,
    ])
    return { where, data: Object.fromEntries(cells) }
  }
  return tables.filter((rows) => rows !== undefined).map((rows) => rows.map(withDates))
}

/** XLSX is a ZIP archive, which a small file can make vast. */
const MAX_UNPACKED_MB = 200

/** Starts the text of a cell that holds a date in ISO form. Unicode keeps it for a program's own use. */
const ISO_DATE_MARK = '\uFDD0'

const PHONETIC_HINT = /<((?:\w+:)?rPh)\b.*?<\/\1>/gs
const ISO_DATE_CELL =
  /(<(?:\w+:)?c\s[^>]*?\bt=)["']d["']([^>/]*>(?:\s*<(?:\w+:)?f\b[^>]*>(?:[^<]*<\/(?:\w+:)?f>)?)?\s*<(?:\w+:)?v>)(?=[^<])/g
const BOOK_LINKS = 'xl/_rels/workbook.xml.rels'
const STYLES_LINK =
  '<Relationship Id="styles" Target="styles.xml" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/styles"/>'

/**
 * A copy without what xlsx-convert misreads: it joins phonetic hints to their text, makes a number of an ISO date,
 * and fails where there are no styles.
 */
function mended(bytes: Uint8Array, file: string): Buffer {
  // Only the archive's list of files is read here.
  let unpacked = 0
  unzipSync(bytes, { filter: ({ originalSize }) => (unpacked += originalSize) < 0 })
  if (unpacked > MAX_UNPACKED_MB * 2 ** 20) throw new Error(`it unpacks to more than ${MAX_UNPACKED_MB} MB`)

  const parts = unzipSync(bytes, { filter: ({ name }) => /\.(?:xml|rels)$/i.test(name) })
  const edit = (name: string, change: (xml: string) => string): void => {
    if (parts[name]) parts[name] = Buffer.from(change(Buffer.from(parts[name]).toString()))
  }
  // A cell takes as much memory as a row of another file.
  const countCell = rowCounter(file, 'filled cells')
  for (const name of Object.keys(parts).filter((path) => /sheets\/[^/]+$/.test(path)))
    edit(name, (xml) => {
      xml.matchAll(/<\/(?:\w+:)?(?:v|is)>/g).forEach(countCell)
      return xml.replace(PHONETIC_HINT, '').replace(ISO_DATE_CELL, `$1"str"$2${ISO_DATE_MARK}`)
    })
  parts['xl/styles.xml'] ??= Buffer.from('<styleSheet/>')
  edit(BOOK_LINKS, (xml) =>
    /\/styles["']/.test(xml) ? xml : xml.replace(/(?=<\/Relationships>)/, STYLES_LINK),
  )
  return Buffer.from(zipSync(parts, { level: 0 }))
}

async function readWorkbook(bytes: Uint8Array, name: string): Promise<Workbook> {
  try {
    return await convertBinary(mended(bytes, name), name, { skipMerged: false, cellFormulas: true })
  } catch (error) {
    throw explained(
      error,
      `${name}: this is not a workbook that Rulelab can read`,
      'Save it as XLSX without a password, or as CSV.',
    )
  }
}

/** Only the rows that hold something, so that a cell far down the sheet costs nothing. */
function linesOf(
  { cells }: Workbook['sheets'][number],
  book: Workbook,
  asShown: boolean,
): Line<WorkbookCell | SheetDate>[] {
  const rows = new Map<number, (WorkbookCell | SheetDate)[]>()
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
): WorkbookCell | SheetDate | undefined {
  if (type === 'e') return new Error(`holds the error ${value}. Mend its formula.`)
  // Libraries that cannot calculate store 0 or nothing as the result, and leave this for the next to open it.
  const isUnknown = value == null || (value === 0 && book.calculationProperties?.fullCalcOnLoad)
  if (formula !== undefined && isUnknown)
    return new Error(
      'is a formula that has not been worked out. Recalculate the file in a spreadsheet and save it, or type the value.',
    )
  const format = book.styles?.[style]?.numberFormat
  if (typeof value === 'string' && value.startsWith(ISO_DATE_MARK)) return isoDate(value.slice(1), format)
  if (typeof value !== 'number' || !format) return value ?? undefined
  if (isDateFormat(format)) {
    // A workbook may count its days from 1904.
    const { year, month, day } = getFormatDateInfo(format)
    const isFrom1904 = book.calculationProperties?.epoch === 1904 && (year || month || day)
    return dateOf(value + (isFrom1904 ? 1462 : 0), format)
  }
  // A postcode, or a telephone number.
  const code = formatNumber(format, value, { throws: false }).trim()
  if (/^(?:0\d+|\(?\d+(?:\)? ?-|\) )\d[\d -]*|0\d[\d ]+)$/.test(code)) return code
  if (asShown) return shown(value, format)
  return isPercentFormat(format) ? `${Number((value * 100).toPrecision(15))}%` : value
}

/** Excel's short dates, which each computer shows in the order of its own country. */
const LOCAL_DATE = /^(?:m\/d\/yy|mm-dd-yy)(?= h:mm$|$)/

function dateOf(serial: number, format: string, options = {}): SheetDate {
  const { year, month, day, hours, seconds } = getFormatDateInfo(format)
  const as = (pattern: string): string => formatNumber(pattern, serial, options).trim()
  const time =
    hours && !Number.isInteger(serial) && as(seconds ? 'hh:mm:ss' : 'hh:mm').replace(/(?<=:\d\d):00$/, '')
  const isWhole = year ? month && day : !month && !day && serial < 1
  const iso = (isWhole && [year && as('yyyy-mm-dd'), time].filter(Boolean).join(' ')) || undefined
  return { shown: LOCAL_DATE.test(format) ? iso! : as(format), iso }
}

function isoDate(text: string, format = 'General'): SheetDate {
  const bare = text.replace(/^T|Z$/g, '')
  const full = /^\d+:/.test(bare) ? `1899-12-30T${bare}` : bare.includes('T') ? bare : `${bare}T00:00`
  const serial = Date.parse(`${full}Z`) / 86_400_000 + 25_569
  if (isDateFormat(format) && !Number.isNaN(serial)) return dateOf(serial, format, { leap1900: false })
  return { shown: bare.replace(/T00:00(?::00(?:\.0+)?)?$/, '').replace('T', ' ') }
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
