import type { Row } from './rows.ts'

/** What a row says of its item beside the item itself, such as its difficulty. */
export type ItemFields = Record<string, string | number | boolean>

const isPlain = (value: unknown): value is ItemFields[string] =>
  typeof value === 'string' ? value !== '' : typeof value === 'boolean' || Number.isFinite(value)

/** A row's texts, numbers and truth values, but for those that its reader has a use for. */
export const fieldsBeside = (row: unknown, known: readonly string[]): ItemFields =>
  Object.fromEntries(
    Object.entries(Object(row)).flatMap(([name, value]) =>
      name !== '' && !known.includes(name) && isPlain(value) ? [[name, value] as const] : [],
    ),
  )

/** Not `007`, which is a code. */
const NUMBER = /^[+-]?(?!0\d)(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/i
export const DECIMAL_COMMA = /^[+\-−]?(?:0,\d+|\d{4,},\d+|\d+,(?:\d{1,2}|\d{4,}))$/
/** How R, pandas and spreadsheets write a gap among numbers. */
export const GAP = /^(?:#?N\/?A|NaN|#[A-Z/0]+[!?])$/i

/** In each of a table's other columns, the cells become numbers or truth values if all of them can, and else text. */
export function withTypedFields<Cell>(
  rows: Row<Record<string, Cell>>[],
  known: readonly string[],
): Row<Record<string, Cell | ItemFields[string]>>[] {
  const cells = rows.flatMap(({ data }, row) =>
    Object.entries(fieldsBeside(data, known)).map(([name, cell]) => ({
      row,
      name,
      text: String(cell).trim(),
    })),
  )
  const typed: Row<Record<string, Cell | ItemFields[string]>>[] = rows.map(({ where, data }) => ({
    where,
    data: { ...data },
  }))
  for (const [name, column] of Map.groupBy(cells, (cell) => cell.name)) {
    const read = readerFor(column.map(({ text }) => text))
    for (const { row, text } of column) typed[row]!.data[name] = read(text)
  }
  return typed
}

export function readerFor(column: string[]): (text: string) => ItemFields[string] {
  const texts = column.filter((text) => !GAP.test(text))
  const hasCommas =
    texts.some((text) => DECIMAL_COMMA.test(text)) && !texts.some((text) => text.includes('.'))
  const spelt = (text: string): string =>
    (hasCommas ? text.replace(',', '.') : text).normalize('NFKC').replace(/^−/, '-')
  // A longer whole number would lose digits.
  const isNumber = (text: string): boolean => NUMBER.test(spelt(text)) && !/^\D?\d{16,}$/.test(text)
  if (texts.length === 0) return String
  if (texts.every(isNumber)) return (text) => (GAP.test(text) ? '' : Number(spelt(text)))
  if (texts.every((text) => /^(?:true|false)$/i.test(text)))
    return (text) => (GAP.test(text) ? '' : /^true$/i.test(text))
  return String
}
