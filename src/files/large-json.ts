import { statSync } from 'node:fs'
import type { ZodType } from 'zod'
import { inputError } from '../base/errors.ts'
import { chunksOf, headOf, partsOf } from '../base/disk.ts'
import { rowCounter } from './row-limit.ts'
import { parseRows, readRows, type Row, type RowOptions } from './rows.ts'
import { check } from './schema.ts'
import { decodeText } from './text-file.ts'

/** A smaller file is read whole, by readers that forgive more. */
const LARGE_BYTES = 16 * 2 ** 20
const LONGEST_ROW_MB = 200
const [QUOTE, BACKSLASH, OPEN, CLOSE, NEWLINE] = Buffer.from('"\\{}\n')

/** Whether a file is JSON that is too large to hold in memory. */
export function isLargeJson(path: string): boolean {
  const head = headOf(path, 256).toString()
  return /^\s*(?:\[\s*)?\{\s*"/.test(head) && statSync(path).size > LARGE_BYTES
}

/** Space, an array's marks, comments and a Markdown fence. */
const BETWEEN_ROWS = /^(?:[\s,[\]]|(?:#|\/\/|```).*(?!.))*$/
const LAST_NAME = /("(?:[^"\\]|\\.)*")\s*:\s*$/

/**
 * The objects of such a file, one at a time. At `depth` 0 those are the rows of JSON Lines or of an array. At 1 they
 * are the members of an outer object, each with the name that last stood before it.
 */
export function* objectsIn(
  path: string,
  depth: 0 | 1,
  options: RowOptions = {},
): Generator<Row & { name: string }> {
  for (const [{ firstLine, name }, bytes] of partsOf(path, placesIn(path, depth, options)))
    yield { ...parseRows(decodeText(bytes, path), path, { firstLine })[0]!, name }
}

type Place = Record<'from' | 'to' | 'firstLine', number> & { name: string }

/** Where each object stands. All are found first, so that a file with too many is refused before any is used. */
function placesIn(path: string, depth: 0 | 1, { warnOfCutOff }: RowOptions): Place[] {
  const places: Place[] = []
  const countRow = rowCounter(path)
  let [level, line, firstLine] = [0, 1, 1]
  // The offsets in the file of the chunk, and of the row or gap that is being read.
  let [offset, from] = [0, 0]
  let [isInString, isEscaped] = [false, false]
  const gapParts: Buffer[] = []
  let name = ''
  const refuse = (why: string, at = firstLine): Error =>
    inputError(`${path}, line ${at}: this is not valid JSON: ${why}. Mend or remove the row.`)
  const passGap = (): void => {
    const gap = Buffer.concat(gapParts.splice(0))
    if (depth === 1) name = JSON.parse(LAST_NAME.exec(decodeText(gap, path))?.[1] ?? '""')
    else if (!BETWEEN_ROWS.test(gap.toString())) throw refuse('something stands between two rows', line)
  }

  for (const chunk of chunksOf(path)) {
    const upTo = (end: number): Buffer => chunk.subarray(Math.max(0, from - offset), end)
    for (let at = 0; at < chunk.length; at++) {
      const byte = chunk[at]
      if (isInString) {
        if (byte === NEWLINE) throw refuse('a string has no closing quote on its line', line)
        isInString = isEscaped || byte !== QUOTE
        isEscaped = !isEscaped && byte === BACKSLASH
      } else if (byte === QUOTE) isInString = level > 0
      else if (byte === NEWLINE) line++
      else if (byte === OPEN && level++ === depth) {
        gapParts.push(upTo(at))
        passGap()
        ;[from, firstLine] = [offset + at, line]
      } else if (byte === CLOSE && --level === depth) {
        countRow()
        places.push({ from, to: offset + at + 1, firstLine, name })
        from = offset + at + 1
      }
    }
    if (level <= depth) gapParts.push(upTo(chunk.length))
    offset += chunk.length
    if (offset - from > LONGEST_ROW_MB * 2 ** 20)
      throw refuse(`the row does not end within ${LONGEST_ROW_MB} MB`)
  }
  if (level === 0) passGap()
  else if (!warnOfCutOff || places.length === 0 || line > firstLine + 1)
    throw refuse('the row ends too early')
  else warnOfCutOff(`${path}, line ${firstLine}: the last row was cut off, and is left out.`)
  return places
}

/** What `readRows` gives, one row at a time, from a file of any size. */
export function eachRow<T>(path: string, schema: ZodType<T>, options?: RowOptions): IteratorObject<Row<T>> {
  if (!isLargeJson(path)) return readRows(path, schema, options).values()
  return objectsIn(path, 0, options).map(({ where, data }) => ({ where, data: check(schema, data, where) }))
}
