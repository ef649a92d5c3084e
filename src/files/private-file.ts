import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { z, type ZodType } from 'zod'
import { dataFolder } from '../base/paths.ts'
import { writeFiles } from './dataset-files.ts'
import { readDocument } from './rows.ts'
import { check } from './schema.ts'

/** Named entries in a JSON file of the user's own folder, which only the user can read. Any process may change it. */
export class PrivateFile<Entry> {
  readonly #name: string
  readonly #schema: ZodType<Entry>

  constructor(name: string, schema: ZodType<Entry>) {
    this.#name = name
    this.#schema = schema
  }

  get path(): string {
    return join(dataFolder(), this.#name)
  }

  read(): Map<string, Entry> {
    const { path } = this
    if (!existsSync(path)) return new Map()
    return new Map(Object.entries(check(z.record(z.string(), this.#schema), readDocument(path), path)))
  }

  /** Replaces the file in one step. An entry that is `undefined` is left out. */
  write(entries: Iterable<readonly [string, Entry | undefined]>): void {
    const text = `${JSON.stringify(Object.fromEntries(entries), null, 2)}\n`
    writeFiles([{ path: this.path, text, isPrivate: true }])
  }

  set(name: string, entry: Entry | undefined): void {
    this.write([...this.read(), [name, entry]])
  }
}
