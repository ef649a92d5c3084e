import { GAP, readerFor } from '../../files/fields.ts'
import type { Cell, StoredColumn } from '../../store/columns.ts'

/** How the cells of one column in a file of labels are read. An empty text is no value. */
type Reader = (text: string) => Cell | { objection: string }

/** As a spreadsheet shows a number: `1,200`, `12%`, `$3`. */
const DRESSED = /^[+\-−]?[$€£]?(?!\d+$)\d+(?:[,.\s'’]\d+)*\s?[%€]?$|^[+\-−]?[$€£]\d+$/
const BITS: Record<string, string> = { 0: 'false', 1: 'true' }
const WANTED = { number: 'a plain number, as in 1200.5', truth: 'true or false' }

const typeAlone = (text: string): string => typeof readerFor([text])(text)

/** That of most cells, so that a stray one is refused, and does not turn the rest into labels. */
function kindAmong(texts: string[]): StoredColumn['kind'] {
  const holdsForMost = (test: (text: string) => boolean): boolean =>
    texts.filter(test).length > texts.length / 2
  if (holdsForMost((text) => typeAlone(text) === 'number' || DRESSED.test(text))) return 'number'
  return holdsForMost((text) => typeAlone(text) === 'boolean') ? 'truth' : 'label'
}

/** Without capitals, and without the apostrophe that trials.csv puts before a formula. */
const plain = (label: string): string => label.toLowerCase().replace(/^'/, '')

function labelReader(rated: StoredColumn[]): Reader {
  const known = new Set(rated.flatMap(({ values }) => Array.from(values.values(), String)))
  const alike = new Map(Array.from(known, (label) => [plain(label), label]))
  return (text) =>
    known.has(text) ? text : (alike.get(plain(text)) ?? (known.size > 0 && GAP.test(text) ? '' : text))
}

/** `rated` is the column as others gave it. Its kind and its spellings hold, or raters who agree would seem not to. */
export function cellReader(name: string, column: string[], rated: StoredColumn[]): Reader {
  const texts = column.filter((text) => text && !GAP.test(text))
  const kind = rated[0]?.kind ?? kindAmong(texts)
  if (kind === 'label') return labelReader(rated)
  const spelt = (text: string): string => (kind === 'truth' && Object.hasOwn(BITS, text) ? BITS[text]! : text)
  const read = readerFor(texts.map(spelt))
  const wanted = kind === 'truth' ? 'boolean' : 'number'
  const isRead = texts.length === 0 || typeof read(spelt(texts[0]!)) === wanted
  // Where each is a number by itself, decimal commas stand beside points.
  const stray = isRead
    ? undefined
    : (texts.find((text) => typeAlone(spelt(text)) !== wanted) ?? texts.find((text) => text.includes(',')))
  const way =
    rated.length > 0 ? 'give your column another name' : 'start each label of the column with a letter'
  return (text) =>
    text === stray
      ? { objection: `${name} is "${text.slice(0, 70)}". Write ${WANTED[kind]}, leave it empty, or ${way}.` }
      : GAP.test(text)
        ? ''
        : read(spelt(text))
}
