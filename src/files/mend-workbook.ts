import { unzipSync, zipSync } from 'fflate/browser'
import { rowCounter } from './row-limit.ts'

/** XLSX is a ZIP archive, which a small file can make vast. */
const MAX_UNPACKED_MB = 200

/** Starts the text of a cell that holds a date in ISO form. Unicode keeps it for a program's own use. */
export const ISO_DATE_MARK = '\uFDD0'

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
export function mended(bytes: Uint8Array, file: string): Buffer {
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
