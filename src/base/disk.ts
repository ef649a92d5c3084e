import { randomUUID } from 'node:crypto'
import * as fs from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { inputError, unlessFault } from './errors.ts'
import { rename } from './rename.ts'

/**
 * The one way to a file's content, other than SQLite's. On POSIX, closing any descriptor of a file drops all of the
 * process's locks on it, in every thread. The next process then takes itself for the last, and deletes the log to which
 * paid replies still go. So the files of an open workspace are told by `stat`, and never opened.
 */

/** What SQLite and Rulelab's locks add to a database's name. */
const COMPANION = /-(?:wal|shm|journal|lease-[0-9a-f]{8}|open-on-[\w.-]+)$/
const SQLITE_MAGIC = 'SQLite format 3\0'

export interface OpenWorkspace {
  path: string
  /** Of the database, its log and the log's index. They outlast a move of the folder. */
  ids: string[]
}

const openHere = new Map<object, OpenWorkspace>()
let openInParent: OpenWorkspace[] = []

export const openWorkspaces = (): OpenWorkspace[] => [...openInParent, ...openHere.values()]

/** Locks belong to the process, so a worker thread must know what its parent has open. */
export function inheritWorkspaces(workspaces: OpenWorkspace[]): void {
  openInParent = workspaces
}

export function noteOpened(owner: object, path: string): void {
  openHere.set(owner, { path, ids: ['', '-wal', '-shm'].flatMap((part) => idOf(path + part) ?? []) })
}

export function noteClosed(owner: object): void {
  openHere.delete(owner)
}

/** Whoever opens the file next says why it cannot be reached. */
const statOf = (path: string): fs.BigIntStats | undefined =>
  unlessFault(() => fs.statSync(path, { bigint: true, throwIfNoEntry: false }))

/** Some network drives give every file the number 0. */
function idOf(path: string): string | undefined {
  const stats = statOf(path)
  return stats?.ino ? `${stats.dev}:${stats.ino}` : undefined
}

export function isSameFile(first: string, second: string): boolean {
  const id = idOf(first)
  return id !== undefined && id === idOf(second)
}

export function isHardLinked(path: string): boolean {
  const stats = statOf(path)
  return stats !== undefined && stats.isFile() && stats.nlink > 1
}

/** The file that this one would be a log or a lock of, by its real name. */
function databaseBeside(path: string): string | undefined {
  const real = unlessFault(() => fs.realpathSync.native(path)) ?? path
  return COMPANION.test(real) ? real.replace(COMPANION, '') : undefined
}

function companionsOf(database: string): string[] {
  const folder = dirname(database)
  return (unlessFault(() => fs.readdirSync(folder)) ?? [])
    .filter((name) => name.startsWith(`${basename(database)}-`) && COMPANION.test(name))
    .map((name) => join(folder, name))
}

/** What a file is to a workspace that this process has open, under any name. */
export function partOfOpenWorkspace(path: string): 'workspace' | 'companion' | undefined {
  const [id, beside] = [idOf(path), databaseBeside(path)]
  if (id === undefined) return undefined
  for (const { path: database, ids } of openWorkspaces()) {
    if (id === ids[0]) return 'workspace'
    if (ids.includes(id) || (beside && idOf(beside) === ids[0])) return 'companion'
    // Leases come and go, so a second name of one is found only by looking at them all.
    if (isHardLinked(path) && companionsOf(database).some((one) => idOf(one) === id)) return 'companion'
  }
  return undefined
}

function refuseOpenWorkspace(path: string): void {
  if (partOfOpenWorkspace(path))
    throw inputError(`${path} is the open workspace, or a part of it. Name another file.`)
}

export function readFile(path: string): Buffer {
  refuseOpenWorkspace(path)
  return fs.readFileSync(path)
}

/** A file of any size, a piece at a time. */
export function* chunksOf(path: string, chunkBytes = 2 ** 20): Generator<Buffer> {
  refuseOpenWorkspace(path)
  const file = fs.openSync(path, 'r')
  try {
    for (;;) {
      const chunk = Buffer.allocUnsafe(chunkBytes)
      const length = fs.readSync(file, chunk)
      if (length === 0) return
      yield chunk.subarray(0, length)
    }
  } finally {
    fs.closeSync(file)
  }
}

/** The bytes of each part, one part at a time. */
export function* partsOf<Part extends { from: number; to: number }>(
  path: string,
  parts: Part[],
): Generator<[Part, Buffer]> {
  refuseOpenWorkspace(path)
  const file = fs.openSync(path, 'r')
  try {
    for (const part of parts) {
      const bytes = Buffer.allocUnsafe(part.to - part.from)
      yield [part, bytes.subarray(0, fs.readSync(file, bytes, { position: part.from }))]
    }
  } finally {
    fs.closeSync(file)
  }
}

/** Up to `length` bytes. It has none of a file that cannot or must not be read, or that reading would use up. */
export function headOf(path: string, length: number): Buffer {
  if (!statOf(path)?.isFile()) return Buffer.alloc(0)
  return Buffer.concat(unlessFault(() => chunksOf(path, length).take(1).toArray()) ?? [])
}

export function isDatabase(path: string): boolean {
  return (
    partOfOpenWorkspace(path) === 'workspace' ||
    headOf(path, SQLITE_MAGIC.length).toString('latin1') === SQLITE_MAGIC
  )
}

/** A log or a lock of any database, or the name that one would have. */
export function isCompanion(path: string): boolean {
  const beside = databaseBeside(path)
  return partOfOpenWorkspace(path) === 'companion' || (beside !== undefined && isDatabase(beside))
}

/** Writing destroys a workspace whichever process has it open, and if none has. */
export function refuseToReplaceDatabase(path: string): void {
  if (isDatabase(path) || isCompanion(path))
    throw inputError(
      `${path} belongs to a workspace or another database, which writing there would destroy. Choose another place.`,
    )
}

export function writeFile(path: string, content: string | Uint8Array, options?: fs.WriteFileOptions): void {
  refuseToReplaceDatabase(path)
  // Its other name may be that of another process's log.
  if (isHardLinked(path)) fs.rmSync(path)
  fs.writeFileSync(path, content, options)
}

/** The same, a piece at a time. */
export function writeChunks(path: string, chunks: Iterable<string | Uint8Array>): void {
  writeFile(path, '')
  const file = fs.openSync(path, 'a')
  try {
    for (const chunk of chunks) fs.appendFileSync(file, chunk)
  } finally {
    fs.closeSync(file)
  }
}

/** To a name that is free. */
export function copyFile(from: string, to: string): void {
  refuseOpenWorkspace(from)
  fs.copyFileSync(from, to, fs.constants.COPYFILE_FICLONE | fs.constants.COPYFILE_EXCL)
}

export function renameFile(from: string, to: string): void {
  refuseToReplaceDatabase(to)
  rename(from, to)
}

/** Has a hidden file written, which takes the name only once it is whole and on the disk. */
export function writeWhole(path: string, write: (draft: string) => void): void {
  refuseToReplaceDatabase(path)
  const draft = join(dirname(path), `.rulelab-${randomUUID().slice(0, 8)}.part`)
  try {
    write(draft)
    fs.appendFileSync(draft, '', { flush: true })
    renameFile(draft, path)
  } finally {
    fs.rmSync(draft, { force: true })
  }
}

export const isFolder = (path: string): boolean =>
  fs.statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false
