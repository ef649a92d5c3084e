import Database from 'better-sqlite3'

/** Keeps values on disk until they are needed, since a study's replies need not fit in memory. It leaves no file. */
export class Spool {
  // It is never committed, which would take longer than the insert.
  readonly #database = new Database('').exec(
    'PRAGMA journal_mode = OFF; CREATE TABLE held (json TEXT); BEGIN',
  )
  readonly #insert = this.#database.prepare('INSERT INTO held VALUES (?)')
  readonly #select = this.#database
    .prepare<[unknown], string>('SELECT json FROM held WHERE rowid = ?')
    .pluck()

  /** Takes plain data, and returns the way to a copy of it. */
  hold<T>(value: T): () => T {
    const { lastInsertRowid } = this.#insert.run(JSON.stringify(value))
    return () => JSON.parse(this.#select.get(lastInsertRowid)!)
  }

  [Symbol.dispose](): void {
    this.#database.close()
  }
}
