import stringWidth from 'string-width'
import { forCaption, forTerminal, term } from '../base/terms.ts'
import { wordCell, type Cell } from './cell.ts'
import { oneLine } from './format.ts'

/** It can be drawn in the app, or written as text, Markdown, LaTeX, HTML or CSV. */
export interface Table<Held = Cell> {
  title: string
  /** For `--table`, where the title does not give it. */
  name?: string
  columns: Column[]
  rows: Held[][]
  notes: string[]
  /** Its intervals are then only in its CSV. */
  isTerse?: boolean
}

export interface Column {
  label: string
  numeric?: boolean
}

/** A column with the way to find its cell. */
export type WordedColumn<Row> = Column & { cell: (row: Row) => Cell }

export const numberColumn = <Row>(label: string, cell: (row: Row) => Cell): WordedColumn<Row> => ({
  label,
  numeric: true,
  cell,
})

/** Builds a table from a list of columns. Those that are `false` are left out. */
export function tabulate<Row>(
  title: string,
  rows: Row[],
  columns: (WordedColumn<Row> | false)[],
  notes: string[] = [],
): Table {
  const shown = columns.filter((column) => column !== false)
  return {
    title,
    columns: shown.map(({ label, numeric }) => ({ label, numeric })),
    rows: rows.map((row) => shown.map(({ cell }) => cell(row))),
    notes,
  }
}

export interface Worded {
  text: string
  isBold?: boolean
}

export const wordRow = ({ isTerse }: Table, row: Cell[]): Worded[] =>
  row.map((cell) =>
    cell && typeof cell === 'object'
      ? { text: wordCell(isTerse ? { ...cell, interval: null } : cell), isBold: cell.isBold }
      : { text: wordCell(cell) },
  )

type Write = (text: string) => string

/** A table's rows, with each cell written by `plain` or by `bold`. */
const cellsOf = (table: Table, plain: Write, bold: Write): string[][] =>
  table.rows.map((row) =>
    wordRow(table, row).map(({ text, isBold }) => (isBold ? bold(plain(text)) : plain(text))),
  )

export function toText(table: Table): string {
  const { title, columns } = table
  const notes = table.notes.map((note) => forTerminal(note.replace(term('bold'), 'has a star')))
  const cells = [columns.map(({ label }) => label), ...cellsOf(table, String, (text) => `*${text}`)].map(
    (row) => row.map(oneLine),
  )
  const widths = columns.map((_, i) =>
    cells.reduce((widest, row) => Math.max(widest, stringWidth(row[i]!)), 0),
  )
  const line = (row: string[]): string =>
    row
      .map((cell, i) => {
        const padding = ' '.repeat(widths[i]! - stringWidth(cell))
        return columns[i]!.numeric ? padding + cell : cell + padding
      })
      .join('  ')
      .trimEnd()
  const [head, ...body] = cells.map(line)
  const rule = line(widths.map((width) => '─'.repeat(width)))
  return [...(title ? [oneLine(title)] : []), head, rule, ...body, ...notes].join('\n')
}

/** A table without a title, as a command lists things. */
export const listing = <Row>(rows: Row[], columns: (WordedColumn<Row> | false)[], notes?: string[]): string =>
  toText(tabulate('', rows, columns, notes))

export function escapeMarkdown(text: string): string {
  // Numbers in brackets, as in an interval, are no link unless a parenthesis follows.
  return oneLine(text).replace(/[\\`*_|&$~]|<(?!\d)|\](?=[([])/g, '\\$&')
}

export function toMarkdown(table: Table): string {
  const { title, columns, notes } = table
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |`
  const grid = [
    line(columns.map(({ label }) => escapeMarkdown(label))),
    line(columns.map(({ numeric }) => (numeric ? '--:' : ':--'))),
    ...cellsOf(table, escapeMarkdown, (text) => `**${text}**`).map(line),
  ]
  return [`### ${escapeMarkdown(title)}`, grid.join('\n'), ...notes.map(forCaption).map(escapeMarkdown)].join(
    '\n\n',
  )
}

export function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`)
}

export function toHtml(table: Table): string {
  const { title, columns, notes } = table
  const line = (tag: string, cells: string[]): string =>
    `<tr>${cells.map((cell, i) => `<${tag}${columns[i]!.numeric ? ' class="numeric"' : ''}>${cell}</${tag}>`).join('')}</tr>`
  return [
    `<h2>${escapeHtml(title)}</h2>`,
    `<table><thead>${line(
      'th',
      columns.map(({ label }) => escapeHtml(label)),
    )}</thead><tbody>`,
    ...cellsOf(table, escapeHtml, (text) => `<b>${text}</b>`).map((row) => line('td', row)),
    '</tbody></table>',
    ...notes.map((note) => `<p class="note">${escapeHtml(forCaption(note))}</p>`),
  ].join('\n')
}
