import { hash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { hashOf } from '../base/hash.ts'
import { dataFolder } from '../base/paths.ts'
import { writeFiles } from './dataset-files.ts'
import { readBytes } from './text-file.ts'

/**
 * Keeps files, given by their relative paths, in a folder of their own under `copies` in the data folder, and returns
 * that folder. The same files get the same folder, unless the user has edited one there.
 */
export function keepCopies(files: Map<string, Buffer>, attempt = 0): string {
  const contents = Array.from(files, ([name, bytes]) => [name, hash('sha256', bytes)])
  const folder = join(dataFolder(), 'copies', hashOf([contents, attempt]).slice(0, 8))
  const all = Array.from(files, ([name, text]) => ({ path: join(folder, name), text, isPrivate: true }))
  if (all.some(({ path, text }) => existsSync(path) && !readBytes(path).equals(text)))
    return keepCopies(files, attempt + 1)
  for (const file of all) if (!existsSync(file.path)) writeFiles([file])
  return folder
}
