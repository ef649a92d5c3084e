import { stringify } from 'csv-stringify/browser/esm/sync'
import { partsOf } from './cell.ts'
import type { Table } from './table.ts'

export type CsvRow = Record<string, string | number | boolean | null | undefined>

/** Text that a spreadsheet would take for a formula gets a leading apostrophe. Numbers stay numbers. */
export function toCsv(
  rows: CsvRow[],
  {
    header = true,
    columns = [...new Set(rows.flatMap((row) => Object.keys(row)))],
  }: { header?: boolean; columns?: (string | { key: string; header: string })[] } = {},
): string {
  return stringify(rows, {
    header,
    columns,
    cast: {
      boolean: String,
      string: (text) => (/^\s*[=+\-@＝＋－＠]|^[\t\r]/.test(text) ? `'${text}` : text),
    },
  })
}

/** What a cell holds beside its value, such as the ends of an interval, goes in further columns after the table's own. */
export function tableAsCsv({ columns, rows }: Table): string {
  // By place, since two columns may have one label.
  const flat = rows.map((row): CsvRow =>
    Object.fromEntries(
      row.flatMap((cell, x) => Object.entries(partsOf(cell)).map(([part, value]) => [`${x} ${part}`, value])),
    ),
  )
  const partsAt = (parts: string[]): { key: string; header: string }[] =>
    columns.flatMap(({ label }, x) =>
      parts.map((part) => ({ key: `${x} ${part}`, header: `${label} ${part}`.trim() })),
    )
  const isFilled = ({ key }: { key: string }): boolean => flat.some((row) => row[key] !== undefined)
  const all = [...partsAt(['']), ...partsAt(['low', 'high', 'of', 'p', 'mark'])]
  return toCsv(flat, { columns: all.filter(isFilled) })
}
