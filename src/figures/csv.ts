import { stringify } from 'csv-stringify/browser/esm/sync'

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
