import { mkdirSync } from 'node:fs'
import { basename, dirname, extname } from 'node:path'
import { explained, inputError } from '../base/errors.ts'
import { writeFile, writeWhole } from '../base/disk.ts'
import { isUrl } from './download.ts'

export const LONGEST_NAME = 80
/** Windows keeps these names for devices, whatever the ending. */
const DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)/i

/** The nearest text that works both as a file's name and in a comma list. */
export function usableName(text: string): string {
  const plain = text.normalize().replace(/[^\p{L}\p{M}\p{N}_.-]+/gu, '-')
  const short = Array.from(plain.replace(/^[.-]+/, '')).slice(0, LONGEST_NAME)
  return (
    short
      .join('')
      .replace(/[.-]+$/, '')
      .replace(DEVICE, '$1-data') || 'dataset'
  )
}

/** What to call a dataset from a path or an address. */
export function nameOfSource(source: string): string {
  const path = isUrl(source) ? new URL(source).pathname : source
  return usableName(basename(path, extname(path)))
}

export function checkName(name: string): void {
  if (name !== usableName(name)) {
    throw inputError(
      `A dataset cannot be called "${name}". Use up to ${LONGEST_NAME} letters, digits, dots, hyphens and underscores, as in "${usableName(name)}".`,
    )
  }
}

interface NewFile {
  path: string
  text: string | Uint8Array
  /** Only the user can read it, and a folder that is made for it. */
  isPrivate?: boolean
}

/** No file takes its place until all are written, so a full disk leaves neither half a file nor half a set. */
export function writeFiles([first, ...others]: NewFile[]): void {
  if (!first) return
  const { path, text, isPrivate } = first
  try {
    mkdirSync(dirname(path), { recursive: true, mode: isPrivate ? 0o700 : 0o777 })
    writeWhole(path, (draft) => {
      writeFile(draft, text, { mode: isPrivate ? 0o600 : 0o666, flag: 'wx', flush: true })
      writeFiles(others)
    })
  } catch (error) {
    throw explained(
      error,
      `${path}: the file cannot be written`,
      "Check the folder's permissions and free space.",
    )
  }
}
