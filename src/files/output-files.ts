import { createHash, hash } from 'node:crypto'
import { accessSync, constants, existsSync, mkdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { explained, systemCodeOf } from '../base/errors.ts'
import {
  chunksOf,
  refuseToReplaceDatabase,
  renameFile,
  writeChunks,
  writeFile,
  writeWhole,
} from '../base/disk.ts'
import { readText } from './text-file.ts'

export interface OutputFile {
  /** Relative to the output folder. */
  name: string
  /**
   * - `replies`: may have been paid for elsewhere, so a file in its way is kept unless the new one holds all its lines.
   * - `log`: gains the lines that it lacks.
   * - `derived`: can be made again, and is replaced.
   */
  kind: 'replies' | 'log' | 'derived'
  /** Made as they are asked for, since a file may be larger than memory. One may hold line breaks. */
  lines(): Iterable<string>
}

const PIECE_CHARACTERS = 65_536

/** A name that every system accepts, with a slash spelt as the references spell it. */
export function safeFileName(name: string): string {
  return name.replaceAll('/', '__').replace(/[\\:*?"<>|\p{Cc}]/gu, '-')
}

/** Makes sure that results can be written, before anything is paid for. */
export function prepareFolder(folder: string): void {
  refuseToReplaceDatabase(folder)
  try {
    mkdirSync(folder, { recursive: true })
    accessSync(folder, constants.W_OK)
  } catch (error) {
    throw explained(error, `${folder}: Rulelab cannot write there`, 'Name another folder.')
  }
}

/** A file's text in pieces of a good size to write. Undefined if it has no line. */
export function textOf(lines: Iterable<string>): Iterable<string> | undefined {
  const rest = Iterator.from(lines)
  const first = rest.next()
  if (first.done) return undefined
  return (function* pieces() {
    let piece = `${first.value}\n`
    for (const line of rest) {
      if (piece.length > PIECE_CHARACTERS) {
        yield piece
        piece = ''
      }
      piece += `${line}\n`
    }
    yield piece
  })()
}

/** Writes the files that have any line, and returns their paths. */
export function writeFiles(folder: string, files: OutputFile[], notify: (notice: string) => void): string[] {
  return files.flatMap(({ name, kind, lines }) => {
    const path = join(folder, name)
    const text = textOf(kind === 'log' ? withEarlierLines(path, [...lines()]) : lines())
    if (!text) return []
    refuseToReplaceDatabase(path)
    prepareFolder(dirname(path))
    try {
      writeWhole(path, (draft) => {
        writeChunks(draft, text)
        if (kind === 'replies' && holdsOthers(path, () => linesIn(draft)))
          notify(`${path} held other replies, and is kept as ${setAside(path)}.`)
      })
    } catch (error) {
      if (!systemCodeOf(error)?.startsWith('E')) throw error
      throw explained(error, `${path} cannot be written`, 'The results are safe in the workspace.')
    }
    return [path]
  })
}

function withEarlierLines(path: string, lines: string[]): string[] {
  if (lines.length === 0 || !existsSync(path)) return lines
  const fresh = new Set(lines)
  return [
    ...readText(path)
      .split('\n')
      .filter((line) => line.trim() && !fresh.has(line)),
    ...lines,
  ]
}

function* linesIn(path: string): Generator<string> {
  const decoder = new TextDecoder()
  let open = ''
  for (const chunk of chunksOf(path)) {
    const [first, ...others] = decoder.decode(chunk, { stream: true }).split('\n')
    const lines = [open + first, ...others]
    open = lines.pop()!
    yield* lines
  }
  yield open
}

/** Whether there is a file with some line that is not among these. */
export function holdsOthers(path: string, lines: () => Iterable<string>): boolean {
  if (!existsSync(path)) return false
  const keyOf = (line: string): string => hash('sha1', line.trimEnd(), 'base64')
  const fresh = new Set(Iterator.from(lines()).flatMap((line) => line.split('\n').map(keyOf)))
  return linesIn(path).some((line) => line.trim() && !fresh.has(keyOf(line)))
}

function hashOfFile(path: string): string {
  return chunksOf(path)
    .reduce((sum, chunk) => sum.update(chunk), createHash('sha256'))
    .digest('hex')
}

function setAside(path: string, attempt = 1): string {
  const backup = `${path}.backup-${attempt}`
  if (existsSync(backup) && hashOfFile(backup) !== hashOfFile(path)) return setAside(path, attempt + 1)
  renameFile(path, backup)
  return backup
}

/** One file that the user has named. */
export function writeOut(path: string, content: string | Uint8Array): void {
  refuseToReplaceDatabase(path)
  prepareFolder(dirname(path))
  try {
    writeFile(path, content)
  } catch (error) {
    throw explained(error, `${path} cannot be written`, 'Name another file.')
  }
}
