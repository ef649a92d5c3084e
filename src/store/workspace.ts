import {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  realpathSync,
  rmSync,
  statfsSync,
  statSync,
} from 'node:fs'
import { dirname } from 'node:path'
import { inputError, messageOf, RulelabError, systemCodeOf, workspaceError } from '../base/errors.ts'
import { isCompanion, isHardLinked, noteClosed, noteOpened } from '../base/disk.ts'
import { term } from '../base/terms.ts'
import { Database } from './database.ts'
import { APPLICATION_ID, MIGRATIONS } from './migrations.ts'
import { keepToThisMachine } from './one-machine.ts'
import { packOldRows, unpacked } from './texts.ts'

const PATIENCE_MS = 30_000
const SPENT_PATIENCE_MS = 100

/** The one SQLite file that holds studies, trials, calls and verdicts. Several processes may have it open. */
export class Workspace {
  readonly path: string
  /** What to tell the user, if opening it changed its format. */
  readonly upgradeNotice: string | undefined
  readonly #database: Database
  readonly #machineLock: Disposable | undefined
  #wasLocked = false

  constructor(path: string, { migrations = MIGRATIONS, isTemporary = false } = {}) {
    let database: Database | undefined
    try {
      mkdirSync(dirname(path), { recursive: true })
      refuseReadOnly(path)
      refuseCompanion(path)
      refuseSecondName(path)
      database = new Database(path, { timeout: PATIENCE_MS })
      this.#machineLock = keepToThisMachine(realpathSync(path))
      this.upgradeNotice = migrate(database, path, migrations, !isTemporary)
    } catch (error) {
      database?.close()
      this.#machineLock?.[Symbol.dispose]()
      throw workspaceFault(error, path) ?? workspaceError(cannotOpen(path, error), error)
    }
    this.#database = database
    this.path = realpathSync(path)
    noteOpened(this, this.path)
    if (!isTemporary) this.#compress()
  }

  /** The migration's last step. Rows read the same without it, so on a full disk it waits for a later start. */
  #compress(): void {
    try {
      packOldRows(this)
      if (!this.upgradeNotice || !hasRoomFor(this.path, 2 * statSync(this.path).size)) return
      this.run('VACUUM')
      this.get('PRAGMA wal_checkpoint(TRUNCATE)')
    } catch (error) {
      if (!workspaceFault(error, this.path)) throw error
    }
  }

  /** Opens a workspace to read results from, so that a mistyped path does not leave an empty file behind. */
  static existing(path: string): Workspace {
    if (existsSync(path)) return new Workspace(path)
    throw inputError(
      `There is no workspace at ${path} yet. Run a study first (try "rulelab demo"), or name another with --workspace.`,
    )
  }

  // oxlint-disable-next-line typescript/no-unnecessary-type-parameters -- only the SQL knows its rows
  get<Row>(sql: string, ...parameters: unknown[]): Row | undefined {
    const statement = this.#database.statement(sql)
    const values = statement.first(parameters)
    return values && statement.named(values)
  }

  all<Row>(sql: string, ...parameters: unknown[]): Row[] {
    const statement = this.#database.statement(sql)
    return statement.all(parameters).map(statement.named)
  }

  has(sql: string, ...parameters: unknown[]): boolean {
    return this.get(sql, ...parameters) !== undefined
  }

  /** Rows with these columns of JSON parsed, whether they are packed or not. A null stays null. */
  parsed<Row>(json: (keyof Row & string)[], sql: string, ...parameters: unknown[]): Row[] {
    const rows = this.all<Row>(sql, ...parameters)
    for (const row of rows)
      for (const name of json) if (typeof row[name] === 'string') row[name] = unpacked(this, row[name])
    return rows
  }

  /** The first column of each row. */
  column<Value>(sql: string, ...parameters: unknown[]): Value[] {
    return this.#database
      .statement(sql)
      .all(parameters)
      .map(([value]) => value)
  }

  /** The first column of the first row. */
  // oxlint-disable-next-line typescript/no-unnecessary-type-parameters -- only the SQL knows its rows
  value<Value>(sql: string, ...parameters: unknown[]): Value | undefined {
    return this.#database.statement(sql).first(parameters)?.[0]
  }

  /** Row by row, for more rows than memory holds. Write nothing here until the last is read. */
  // oxlint-disable-next-line typescript/no-unnecessary-type-parameters -- only the SQL knows its rows
  each<Row>(sql: string, ...parameters: unknown[]): IterableIterator<Row> {
    const statement = this.#database.statement(sql)
    return statement.each(parameters).map(statement.named)
  }

  run(sql: string, ...parameters: unknown[]): void {
    this.#awaitingLock(() => this.#database.statement(sql).run(parameters))
  }

  /** Inserts a row by its own column names, so that a copied row takes a new column along with no change here. */
  insert(table: string, row: object, onConflict = 'DO NOTHING'): void {
    const columns = Object.keys(row)
    const values = columns.map((name) => `@${name}`).join()
    this.run(`INSERT INTO ${table} (${columns.join()}) VALUES (${values}) ON CONFLICT ${onConflict}`, row)
  }

  /** All of the work's writes, or none. It takes the write lock first, so it never fails halfway on a busy file. */
  write<T>(work: () => T): T {
    return this.#awaitingLock(() => this.#database.transaction('IMMEDIATE', work))
  }

  /**
   * The same, and on the disk when it returns, with all that was committed before. Other commits outlast a crash, but a
   * power cut may undo the last ones. This waits for the disk, so it is for what costs money to lose.
   */
  writeDurably<T>(work: () => T): T {
    this.#database.exec('PRAGMA synchronous = FULL')
    try {
      return this.write(work)
    } finally {
      this.#database.exec('PRAGMA synchronous = NORMAL')
    }
  }

  /** Reads from one snapshot, whatever other processes write meanwhile. */
  read<T>(work: () => T): T {
    return this.#database.transaction('DEFERRED', work)
  }

  /** Changes whenever any process has written to the workspace. */
  version(): string {
    const changes = this.value<number>('SELECT total_changes()')
    return `${this.value<number>('PRAGMA data_version')}.${changes}`
  }

  /** What SQLite's own check says of the file: nothing when it is sound. */
  damage(): string[] {
    return this.column<string>('PRAGMA quick_check').filter((line) => line !== 'ok')
  }

  close(): void {
    this.#database[Symbol.dispose]()
    this.#machineLock?.[Symbol.dispose]()
    noteClosed(this)
  }

  [Symbol.dispose](): void {
    this.close()
  }

  /** A wait blocks the process. After one in vain, the writes behind it fail soon, until one gets through. */
  #awaitingLock<T>(write: () => T): T {
    try {
      const result = write()
      if (this.#wasLocked) this.#database.exec(`PRAGMA busy_timeout = ${PATIENCE_MS}`)
      this.#wasLocked = false
      return result
    } catch (error) {
      if (systemCodeOf(error) === 'SQLITE_BUSY') {
        this.#wasLocked = true
        this.#database.exec(`PRAGMA busy_timeout = ${SPENT_PATIENCE_MS}`)
      }
      throw error
    }
  }
}

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK)
    return true
  } catch {
    return false
  }
}

/** SQLite would open it all the same, and leave read-only files beside it that outlast the cure. */
function refuseReadOnly(path: string): void {
  if (existsSync(path) && !isWritable(path)) throw workspaceError(`The workspace ${path} ${READ_ONLY}`)
}

/** SQLite would take an empty log or lease for a new database. */
function refuseCompanion(path: string): void {
  if (isCompanion(path))
    throw workspaceError(`${path} is a log or a lock of a workspace.${term('otherWorkspace')}`)
}

/**
 * SQLite keeps a log for each name of a file, and two logs overwrite each other's pages. A name that has a log is the
 * one in use. Of any other, nothing tells whether a log lies elsewhere.
 */
export function refuseSecondName(path: string): void {
  if (isHardLinked(path) && isWritable(path) && !existsSync(`${realpathSync(path)}-wal`))
    throw workspaceError(
      `The workspace ${path} has a second name (a hard link), and using both would lose replies. ` +
        'Use the name that has a -wal file beside it. If none has, remove the other name, or work on a copy.',
    )
}

const SPARE_BYTES = 16e6

/** Whether the disk of a file can take so many more bytes. */
function hasRoomFor(path: string, bytes: number): boolean {
  const { bavail, bsize } = statfsSync(dirname(path))
  return bavail * bsize > bytes + SPARE_BYTES
}

/** A migration is one commit, so it is safe without a copy. That only lets the user go back to the older Rulelab. */
function backUp(database: Database, path: string, version: number): string {
  const backup = `${path}.format-${version}.backup`
  rmSync(backup, { force: true })
  if (!hasRoomFor(path, statSync(path).size))
    return `The disk has no room for a copy in format ${version}, so none is kept.`
  database.prepare('VACUUM INTO ?').run(backup)
  return `Its copy in format ${version}, which you may delete, is ${backup}.`
}

function migrate(
  database: Database,
  path: string,
  migrations: readonly string[],
  keepsBackup: boolean,
): string | undefined {
  const setting = (name: string): number => Number(database.statement(`PRAGMA ${name}`).first([])![0])
  const [owner, version, tables] = database.transaction('DEFERRED', () => [
    setting('application_id'),
    setting('user_version'),
    setting('schema_version'),
  ])
  if (owner !== APPLICATION_ID && tables !== 0) {
    throw workspaceError(`${path} is another program's database.${term('otherWorkspace')}`)
  }
  if (version > migrations.length) {
    throw workspaceError(
      `${path} was written by a newer Rulelab (format ${version}; this one reads up to ${migrations.length}). ` +
        'Update Rulelab to open it.',
    )
  }
  useWriteAheadLog(database)
  database.exec('PRAGMA synchronous = NORMAL')
  // On macOS a plain sync stops at the drive's cache.
  database.exec('PRAGMA fullfsync = ON')
  database.exec('PRAGMA foreign_keys = ON')
  // 16 MB, where the default is 2.
  database.exec('PRAGMA cache_size = -16000')
  if (version === migrations.length) return undefined

  const backup = version !== 0 && keepsBackup ? backUp(database, path, version) : undefined
  database.transaction('IMMEDIATE', () => {
    // Another process may have migrated since the version was read.
    for (const migration of migrations.slice(setting('user_version'))) database.exec(migration)
    database.exec(`PRAGMA application_id = ${APPLICATION_ID}`)
    database.exec(`PRAGMA user_version = ${migrations.length}`)
  })
  return backup && `The workspace ${path} now has format ${migrations.length}. ${backup}`
}

/** SQLite skips its busy timeout when two processes switch a new file's journal at once, so this waits itself. */
function useWriteAheadLog(database: Database, tries = 100): void {
  try {
    database.exec('PRAGMA journal_mode = WAL')
  } catch (error) {
    if (systemCodeOf(error) !== 'SQLITE_BUSY' || tries === 0) throw error
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20)
    useWriteAheadLog(database, tries - 1)
  }
}

function cannotOpen(path: string, error: unknown): string {
  return `The workspace ${path} cannot be opened (${messageOf(error)}).${term('otherWorkspace')}`
}

const READ_ONLY = 'is read-only. Make it and its folder writable, or use a copy.'

const CURES: Record<string, string> = {
  SQLITE_NOTADB: `is not a Rulelab workspace, or its start is damaged.${term('otherWorkspace')}`,
  SQLITE_CORRUPT: 'is damaged. Keep a copy, then restore a backup or salvage it with sqlite3\'s ".recover".',
  SQLITE_FULL: 'is on a full disk. Free some space, then try again.',
  SQLITE_IOERR: 'cannot be read or written: its disk may be full or gone. Check the disk, then try again.',
  SQLITE_READONLY: READ_ONLY,
  SQLITE_BUSY: 'is locked by another program. Close that program, then try again.',
}

/** The error in the user's terms, where it is the file's or the disk's fault and not a bug. */
export function workspaceFault(error: unknown, path: string): RulelabError | undefined {
  if (error instanceof RulelabError) return error
  const cure = CURES[systemCodeOf(error) ?? '']
  return cure ? workspaceError(`The workspace ${path} ${cure}`, error) : undefined
}
