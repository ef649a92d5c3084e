import { existsSync, mkdirSync } from 'node:fs'
import { dirname } from 'node:path'
import { z, type ZodType } from 'zod'
import { inputError, messageOf } from '../base/errors.ts'
import { writeFile, writeWhole } from '../base/files.ts'
import { readDocument } from './rows.ts'
import { check } from './schema.ts'

export function readPrivateFile<T>(path: string, schema: ZodType<T>): Map<string, T> {
  if (!existsSync(path)) return new Map()
  return new Map(Object.entries(check(z.record(z.string(), schema), readDocument(path), path)))
}

/** Replaces the file in one step, with one that only the user can read. */
export function writePrivateFile(path: string, entries: Map<string, unknown>): void {
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
    const text = `${JSON.stringify(Object.fromEntries(entries), null, 2)}\n`
    writeWhole(path, (draft) => writeFile(draft, text, { mode: 0o600, flag: 'wx' }))
  } catch (error) {
    throw inputError(
      `${path}: the file cannot be written (${messageOf(error)}). Check the folder's permissions and free space.`,
      error,
    )
  }
}
