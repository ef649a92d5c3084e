import iconv from 'iconv-lite'
import { chardet } from 'jschardet'

/** What spreadsheets and editors save. */
const ENCODINGS = `ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be gb18030 big5hkscs cp932 euc_jis_2004 cp949
  cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp874 cp866 koi8-r iso8859-2 mac-roman`.split(/\s+/)

export function decode(bytes: Buffer): { text: string; encoding: string } {
  const found = chardet.detect(bytes, { includeEncodings: ENCODINGS, maxBytes: bytes.length + 1 })
  // It names none for what starts like a binary format, as `BMI,age` does like a bitmap.
  const encoding = found.encoding?.replace('-SIG', '') ?? 'utf-8'
  return { text: iconv.decode(bytes, encoding), encoding }
}
