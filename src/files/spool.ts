import { DatabaseSync, type StatementSync } from 'node:sqlite'

/** Keeps values on disk until they are needed, since a study's replies need not fit in memory. It leaves no file. */
export class Spool {
  readonly #database = new DatabaseSync('')
  readonly #insert: StatementSync
  readonly #select: StatementSync

  constructor() {
    // It is never committed, which would take longer than the insert.
    this.#database.exec('PRAGMA journal_mode = OFF; CREATE TABLE held (json TEXT); BEGIN')
    this.#insert = this.#database.prepare('INSERT INTO held VALUES (?)')
    this.#select = this.#database.prepare('SELECT json FROM held WHERE rowid = ?')
  }

  /** Takes plain data, and returns the way to a copy of it. */
  hold<T>(value: T): () => T {
    const { lastInsertRowid } = this.#insert.run(JSON.stringify(value))
    return () => JSON.parse(String(this.#select.get(lastInsertRowid)!.json))
  }

  [Symbol.dispose](): void {
    this.#database[Symbol.dispose]()
  }
}
