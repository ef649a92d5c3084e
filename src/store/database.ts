import { DatabaseSync, type SQLInputValue, type StatementSync } from 'node:sqlite'
import { systemCodeOf } from '../base/errors.ts'

/** A row's values. */
// oxlint-disable-next-line typescript/no-explicit-any -- only the SQL knows its rows
type Values = any[]

const NAMED = /(?<=@)\w+/g

/** Parameters are values for each `?` in turn, and at most one object with a value for each `@name`. */
class Statement {
  readonly #statement: StatementSync
  readonly #columns: string[]
  /** Rows are copies of this. An object that gets its fields one by one takes several times the memory. */
  readonly #blank: Record<string, unknown>
  readonly #names: string[]
  readonly #writes: boolean

  constructor(statement: StatementSync, sql: string) {
    // Node's own rows have no prototype, and take longer to make.
    statement.setReturnArrays(true)
    this.#statement = statement
    this.#columns = statement.columns().map(({ name }) => name)
    this.#blank = Object.fromEntries(this.#columns.map((name) => [name, null]))
    this.#names = [...new Set(sql.match(NAMED))]
    this.#writes = sql.includes('RETURNING')
  }

  /** A write commits after its last row, and only `all` goes on to hear whether that failed. */
  first(parameters: unknown[]): Values | undefined {
    return this.#writes ? this.all(parameters)[0] : this.#call('get', parameters, true)?.map(plain)
  }

  /** Node refuses to read an integer above 2 ** 53 as a number, but to read all as BigInts takes twice as long. */
  all(parameters: unknown[]): Values[] {
    try {
      if (!this.#writes) return this.#call('all', parameters)
    } catch (error) {
      if (systemCodeOf(error) !== 'ERR_OUT_OF_RANGE') throw error
    }
    return this.#call('all', parameters, true).map((values: Values) => values.map(plain))
  }

  each(parameters: unknown[]): IteratorObject<Values> {
    return this.#call('iterate', parameters, true).map((values: Values) => values.map(plain))
  }

  run(parameters: unknown[]): void {
    this.#call('run', parameters)
  }

  /** A row by the names of its columns. */
  // oxlint-disable-next-line typescript/no-explicit-any -- only the SQL knows its rows
  readonly named = (values: Values): any => {
    const row = { ...this.#blank }
    for (let i = 0; i < values.length; i++) row[this.#columns[i]!] = values[i]
    return row
  }

  // oxlint-disable-next-line typescript/no-explicit-any -- Node's types do not know that rows are arrays
  #call(method: 'get' | 'all' | 'iterate' | 'run', parameters: any[], asBigInts = false): any {
    this.#statement.setReadBigInts(asBigInts)
    const named: Record<string, SQLInputValue> = {}
    const source = parameters.find(isNamed) ?? {}
    for (const name of this.#names) {
      // SQLite would take it for null.
      if (!(name in source)) throw new Error(`No value for @${name} in: ${this.#statement.sourceSQL}`)
      named[name] = source[name] ?? null
    }
    return this.#statement[method](
      named,
      ...parameters.filter((one) => !isNamed(one)).map((one) => one ?? null),
    )
  }
}

const isNamed = (parameter: unknown): boolean =>
  typeof parameter === 'object' &&
  parameter !== null &&
  !Array.isArray(parameter) &&
  !ArrayBuffer.isView(parameter)

const plain = (value: unknown): unknown => (typeof value === 'bigint' ? Number(value) : value)

/** Node's own SQLite, which runs wherever Node does. This adds transactions, and prepares each statement once. */
export class Database extends DatabaseSync {
  readonly #statements = new Map<string, Statement>()

  statement(sql: string): Statement {
    if (!this.#statements.has(sql)) this.#statements.set(sql, new Statement(this.prepare(sql), sql))
    return this.#statements.get(sql)!
  }

  /** All of the work, or none. Inside another transaction, a failure undoes this work alone. */
  transaction<T>(kind: 'DEFERRED' | 'IMMEDIATE', work: () => T): T {
    const [begin, commit, undo] = this.isTransaction
      ? ['SAVEPOINT part', 'RELEASE part', 'ROLLBACK TO part; RELEASE part']
      : [`BEGIN ${kind}`, 'COMMIT', 'ROLLBACK']
    this.statement(begin).run([])
    try {
      const result = work()
      this.statement(commit).run([])
      return result
    } catch (error) {
      // After some faults, such as a full disk, SQLite has undone it all already.
      if (this.isTransaction) this.exec(undo)
      throw error
    }
  }
}
