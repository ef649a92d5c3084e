import { isUtf8 } from 'node:buffer'
import { statSync } from 'node:fs'
import { resolve } from 'node:path'
import iconv from 'iconv-lite'
import { chardet } from 'jschardet'
import { inputError, messageOf, RulelabError, systemCodeOf } from '../base/errors.ts'
import { noteOfFile } from '../base/file-notices.ts'
import { readFile } from '../base/disk.ts'

export const MAX_FILE_BYTES = 500 * 2 ** 20

/** Reads a text file however it was saved, with `\n` for line ends. Every user's file comes in through here. */
export function readText(path: string): string {
  return decodeText(readBytes(path), path)
}

export function readBytes(path: string): Buffer {
  let size: number
  try {
    size = statSync(path).size
    if (size <= MAX_FILE_BYTES) return readFile(path)
  } catch (error) {
    if (error instanceof RulelabError) throw error
    throw inputError(`${path}: ${whyUnreadable(error)}`, error)
  }
  const megabytes = (bytes: number): number => Math.ceil(bytes / 2 ** 20)
  throw inputError(
    `${path}: the file has ${megabytes(size)} MB, and the limit is ${megabytes(MAX_FILE_BYTES)} MB. Split it.`,
  )
}

function whyUnreadable(error: unknown): string {
  const code = systemCodeOf(error)
  if (code === 'ENOENT' || code === 'ENOTDIR')
    return 'no such file. Check the path, and the folder that you are in.'
  if (code === 'EISDIR') return 'this is a folder. Name a file in it.'
  if (code === 'EACCES' || code === 'EPERM')
    return 'you may not read this file. Change its permissions, or use a copy.'
  return `the file cannot be read (${messageOf(error)}).`
}

/** What spreadsheets and editors save. */
const ENCODINGS = `ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be gb18030 big5hkscs cp932 euc_jis_2004 cp949
  cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp874 cp866 koi8-r iso8859-2 mac-roman`.split(/\s+/)
const SAVE_AS_UTF8 = 'save the file as UTF-8 ("CSV UTF-8" in Excel).'
const WORDS_BEYOND_ASCII = /\w{0,20}[^\0-\x7f](?:\w|[^\0-\x7f]){0,20}/gu

export function decodeText(bytes: Uint8Array, name: string): string {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)
  // ced and chardetng guess more of the older encodings right, but each misreads some Unicode sheets.
  const found = chardet.detect(buffer, { includeEncodings: ENCODINGS, maxBytes: bytes.length + 1 })
  // It names none for what starts like a binary format, as `BMI,age` does like a bitmap.
  const encoding = found.encoding?.replace('-SIG', '') ?? 'utf-8'
  const raw = iconv.decode(buffer, encoding)
  if (raw.includes('\0')) throw inputError(`${name}: this is not a text file. Save it as UTF-8 text.`)
  // Files joined with `cat` or `copy` carry a byte-order mark at the start of each part.
  const text = raw.replace(/\r\n?/g, '\n').replace(/^\uFEFF+/gm, '')
  // A file that was cut off may end in half a character.
  const lost = text.search(/\uFFFD(?!\uFFFD*$)/)
  if (lost !== -1 && !isUtf8(bytes) && !/^utf-16/i.test(encoding)) {
    const line = text.slice(0, lost).split('\n').length
    throw inputError(
      `${name}, line ${line}: a character here is not ${encoding}. Type it again, and ${SAVE_AS_UTF8}`,
    )
  }
  if (!/^(?:utf|ascii)/i.test(encoding)) noteEncoding(name, encoding, text)
  return text
}

function noteEncoding(name: string, encoding: string, text: string): void {
  const first = text.matchAll(WORDS_BEYOND_ASCII).take(3)
  const words = new Set(first.map(([word]) => `“${word}”`))
  if (words.size === 0) return
  noteOfFile({
    file: resolve(name),
    text: `${name} is not Unicode, and was read as ${encoding}, which gives ${[...words].join(' and ')}. If that is wrong, ${SAVE_AS_UTF8}`,
  })
}
