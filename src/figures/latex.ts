import { forCaption } from '../base/terms.ts'
import { oneLine } from './format.ts'
import { wordRow, type Table, type Worded } from './table.ts'

/**
 * Tables that fit the page of an `article` with booktabs alone. LaTeX cannot be asked how wide a text is, so these
 * sizes, in points at \footnotesize, err on the large side.
 */
const PAGE = { width: 343, height: 500 }
const LINE = 9.6
const PADDING = 8
const CAPTION_LINE = { characters: 68, height: 12 }
/** A text column wraps at this width, and a long word in it may break after so many characters. */
const WIDEST_TEXT = 96
const LONGEST_WORD = 14
/** LaTeX can hold only so many tables while it waits for a page to put them on. */
const TABLES_AT_ONCE = 10

const SIGNS: Record<string, string> = {
  '\\': '\\textbackslash{}',
  '~': '\\textasciitilde{}',
  '^': '\\textasciicircum{}',
  '<': '\\textless{}',
  '>': '\\textgreater{}',
  '|': '\\textbar{}',
  '"': "''",
  // After `\\` or a rule, these would be read as its arguments.
  '[': '{[}',
  ']': '{]}',
  '*': '{*}',
  '−': '$-$',
  '–': '--',
  '±': '$\\pm$',
  '×': '$\\times$',
  '†': '\\dag{}',
  '‡': '\\ddag{}',
  κ: '$\\kappa$',
}

/** What pdflatex sets without a package. Any other character is written as its code. */
const PRINTABLE = /^(?:[ -~]|[A-Za-z][\u0300-\u0304\u0307\u0308\u030a-\u030c\u0327]|[ßæÆøØłŁ“”‘’…—])$/

function escaped(text: string): string {
  return Array.from(text.normalize(), (character) => {
    if (SIGNS[character]) return SIGNS[character]
    if ('&%$#_{}'.includes(character)) return `\\${character}`
    const isKnown =
      PRINTABLE.test(character.normalize('NFD')) && (character < '\u0180' || character > '\u2000')
    return isKnown ? character : `(U+${character.codePointAt(0)!.toString(16).toUpperCase()})`
  }).join('')
}

function widthOf(text: string): number {
  const points = (character: string): number => {
    if (/[ .,:;'|[\]()il]/.test(character)) return 3.1
    if (/[\da-ln-vx-z/–]/.test(character)) return 4.6
    return escaped(character).startsWith('(U+') ? 44 : 7.4
  }
  return Array.from(text, points).reduce((total, one) => total + one, 0)
}

/** A cell's text in lines of at most `width`, broken at spaces, or else inside a word. */
function linesOf(text: string, width: number): string[] {
  if (widthOf(text) <= width) return [text]
  const pieces = text.match(new RegExp(`[^\\s/_-]{1,${LONGEST_WORD}}[/_-]* *|[\\s/_-]`, 'gu')) ?? []
  const lines = ['']
  for (const piece of pieces.flatMap((one) => (widthOf(one) > width ? Array.from(one) : one))) {
    if (lines.at(-1) && widthOf((lines.at(-1) + piece).trimEnd()) > width) lines.push(piece)
    else lines[lines.length - 1] += piece
  }
  return lines.map((line) => line.trim())
}

interface Column {
  align: string
  width: number
  /** The heading, and then each row's cell. */
  cells: { lines: string[]; isBold?: boolean }[]
}

/** With `isStacked`, an interval goes under its number. */
function columnOf(
  { columns, rows }: Table<Worded>,
  x: number,
  widestText: number,
  isStacked: boolean,
): Column {
  const { label, numeric } = columns[x]!
  const body = rows.map((row) => {
    const { text, isBold } = row[x]!
    const pieces = numeric && isStacked ? oneLine(text).split(/ (?=[[(])/) : [oneLine(text)]
    return {
      lines: pieces.flatMap((piece) => linesOf(piece, numeric ? PAGE.width / 2.5 : widestText)),
      isBold,
    }
  })
  const widest = (cells: Column['cells']): number =>
    cells.reduce(
      (most, { lines, isBold }) =>
        Math.max(most, ...lines.map((line) => widthOf(line) * (isBold ? 1.15 : 1))),
      0,
    )
  const room = Math.min(widestText, Math.max(widest(body), ...label.split(' ').map(widthOf)))
  const cells = [{ lines: linesOf(oneLine(label), room) }, ...body]
  return { align: numeric ? 'r' : 'l', width: widest(cells) + PADDING, cells }
}

function cellText({ align, cells }: Column, y: number): string {
  const { lines, isBold } = cells[y]!
  const written = lines.map((line) => (isBold ? `\\textbf{${escaped(line)}}` : escaped(line)))
  return written.length === 1
    ? written[0]!
    : `\\begin{tabular}[${y === 0 ? 'b' : 't'}]{@{}${align}@{}}${written.join('\\\\')}\\end{tabular}`
}

/** Splits things, in order, into parts whose sizes stay within `room`. */
function parts<T>(things: T[], sizeOf: (thing: T) => number, room: number): T[][] {
  const all: T[][] = [[]]
  let used = 0
  for (const thing of things) {
    if (used > 0 && used + sizeOf(thing) > room) [all[all.length], used] = [[], 0]
    all.at(-1)!.push(thing)
    used += sizeOf(thing)
  }
  return all
}

/** How many columns, from the left, it takes to say what a row is. Each part of a wide table repeats them. */
function keyCount({ columns, rows }: Table<Worded>): number {
  const texts = Math.max(
    1,
    columns.findIndex(({ numeric }) => numeric),
  )
  const isUnique = (count: number): boolean =>
    new Set(rows.map((row) => JSON.stringify(row.slice(0, count)))).size === rows.length
  return [texts, texts + 1, texts + 2].find(isUnique) ?? texts
}

function without(table: Table<Worded>, isDropped: (x: number) => boolean): Table<Worded> {
  const kept = [...table.columns.keys()].filter((x) => !isDropped(x))
  return {
    ...table,
    columns: kept.map((x) => table.columns[x]!),
    rows: table.rows.map((row) => kept.map((x) => row[x]!)),
  }
}

interface Layout {
  /** The columns of each part, side by side. */
  across: Column[][]
  /** For each row, the heading that it stands under in place of its first columns. */
  groups?: string[]
}

/** The plainest of the layouts that take the fewest parts. */
function layOut(table: Table<Worded>): Layout {
  const keys = Math.min(keyCount(table), table.columns.length)
  const texts = table.columns.findIndex(({ numeric }) => numeric)
  const layoutOf = (grouped: number, widestText: number, isStacked: boolean): Layout => {
    const columns = table.columns.map((_, x) => columnOf(table, x, widestText, isStacked))
    const lead = columns.slice(grouped, keys)
    const room = PAGE.width - lead.reduce((total, { width }) => total + width, 0)
    return {
      across: parts(columns.slice(keys), ({ width }) => width, room).map((some) => [...lead, ...some]),
      groups:
        grouped > 0
          ? table.rows.map((row) =>
              oneLine(
                row
                  .slice(0, grouped)
                  .map(({ text }) => text)
                  .join(' / '),
              ),
            )
          : undefined,
    }
  }
  const grouped = Math.max(0, Math.min(texts, keys - 1))
  const plain = layoutOf(0, keys < 2 ? 1.8 * WIDEST_TEXT : Math.min(WIDEST_TEXT, 190 / keys), false)
  const wraps = plain.across[0]!.slice(0, grouped).some(({ cells }) =>
    cells.some(({ lines }) => lines.length > 1),
  )
  const layouts = [
    ...(wraps ? [] : [plain]),
    layoutOf(grouped, WIDEST_TEXT, false),
    layoutOf(grouped, WIDEST_TEXT, true),
  ]
  return layouts.reduce((best, one) => (one.across.length < best.across.length ? one : best))
}

/** A table that is too wide or too long goes on in further ones. Run ids are left out unless `withIds` is set. */
function floatsOf(whole: Table<Worded>, withIds: boolean): string[] {
  const all = without(whole, (x) => !withIds && whole.columns[x]!.label === 'Run')
  // A name that is the same in every row moves to the caption.
  const isConstant = (x: number): boolean =>
    all.rows.length > 1 &&
    !all.columns[x]!.numeric &&
    all.rows.every((row) => row[x]!.text === all.rows[0]![x]!.text)
  const constants = all.columns.flatMap(({ label }, x) =>
    isConstant(x) ? `${label}: ${all.rows[0]![x]!.text}.` : [],
  )
  const table = without(all, isConstant)
  const { across, groups } = layOut(table)

  const caption = oneLine([`${table.title}.`, ...constants, ...table.notes.map(forCaption)].join(' '))
  const shortened = linesOf(caption, 4.6 * CAPTION_LINE.characters)
  const room = PAGE.height - Math.min(shortened.length, 24) * CAPTION_LINE.height
  const breakable = (text: string): string =>
    text
      .split(' ')
      .map((one) =>
        (one.match(new RegExp(`.{1,${one.length > 24 ? 8 : 24}}`, 'gu')) ?? [])
          .map(escaped)
          .join('\\allowbreak{}'),
      )
      .join(' ')
  // Row 0 is the columns' headings. A group's heading is written again where a part begins inside it.
  const headingOver = (y: number, isFirst = false): string[] =>
    groups && (isFirst || groups[y - 1] !== groups[y - 2])
      ? linesOf(groups[y - 1]!, PAGE.width - 2 * PADDING)
      : []
  const ys = table.rows.map((_, y) => y + 1)
  const tallest = ys.reduce((most, y) => Math.max(most, headingOver(y).length), 0)
  const bodies = across.flatMap((shown) => {
    const heightOf = (y: number): number =>
      LINE * Math.max(...shown.map(({ cells }) => cells[y]!.lines.length))
    const line = (y: number): string => `    ${shown.map((column) => cellText(column, y)).join(' & ')} \\\\`
    const heading = (text: string): string =>
      `    \\multicolumn{${shown.length}}{@{}l}{\\textit{${escaped(text)}}} \\\\`
    return parts(
      ys,
      (y) => heightOf(y) + LINE * headingOver(y).length,
      room - heightOf(0) - LINE * tallest,
    ).map((rows) => [
      `  \\begin{tabular}{${shown.map(({ align }) => align).join('')}}`,
      '    \\toprule',
      line(0),
      '    \\midrule',
      ...rows.flatMap((y, i) => [...headingOver(y, i === 0).map(heading), line(y)]),
      '    \\bottomrule',
      '  \\end{tabular}',
    ])
  })
  const first = shortened.length > 24 ? `${shortened.slice(0, 24).join(' ')}…` : caption
  return bodies.map((body, i) =>
    [
      '\\begin{table*}[htbp]',
      '  \\centering\\footnotesize\\setlength{\\tabcolsep}{4pt}\\sloppy',
      `  \\caption{${breakable(i > 0 ? `${oneLine(table.title)}, continued.` : first)}}`,
      ...body,
      '\\end{table*}',
    ].join('\n'),
  )
}

export function toLatex(tables: Table[], { withIds = false } = {}): string {
  return tables
    .flatMap((table) => floatsOf({ ...table, rows: table.rows.map((row) => wordRow(table, row)) }, withIds))
    .map((float, i) => (i > 0 && i % TABLES_AT_ONCE === 0 ? `\\clearpage\n${float}` : float))
    .join('\n\n')
}
