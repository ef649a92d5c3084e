// What out/ holds and what it was built from. Paths are relative to the project's root.
import { createHash } from 'node:crypto'
import * as fs from 'node:fs'
import { dirname, join, relative, sep } from 'node:path'
import { rename } from '../src/base/rename.ts'

interface Stamp {
  hash: string
  files: string[]
}

const stampFile = (target: string): string => join('out', `.${target}.json`)

export const stagingFolder = (target: string): string => join('out', `.${target}.next`)

export function filesUnder(path: string): string[] {
  const stats = fs.statSync(path, { throwIfNoEntry: false })
  if (!stats?.isDirectory()) return stats ? [path] : []
  return fs
    .readdirSync(path)
    .filter((name) => !name.startsWith('.') && name !== '__pycache__')
    .toSorted()
    .flatMap((name) => filesUnder(join(path, name)))
}

/** A hash of names and contents, since a checkout or a copy changes the times of files that are the same. */
export function fingerprint(inputs: string[], except?: string): string {
  const hash = createHash('sha256')
  for (const file of inputs.flatMap(filesUnder)) {
    if (!except || !file.startsWith(except + sep)) hash.update(`\0${file}\0`).update(fs.readFileSync(file))
  }
  return hash.digest('hex')
}

function readStamp(target: string): Stamp | undefined {
  try {
    return JSON.parse(fs.readFileSync(stampFile(target), 'utf8'))
  } catch {
    return undefined
  }
}

export function isFresh(target: string, hash: string): boolean {
  const stamp = readStamp(target)
  return stamp?.hash === hash && stamp.files.every((file) => fs.existsSync(file))
}

export function forget(target: string): void {
  fs.rmSync(stampFile(target), { force: true })
}

export function record(target: string, hash: string, files: string[]): void {
  fs.writeFileSync(stampFile(target), JSON.stringify({ hash, files } satisfies Stamp))
}

/** Moves a staged build into place, chunks before the entries that load them, so that out/ always runs. */
export function publish(target: string): string[] {
  const staging = stagingFolder(target)
  const deepestFirst = filesUnder(staging).toSorted((a, b) => b.split(sep).length - a.split(sep).length)
  const published = deepestFirst.map((staged) => {
    const file = join('out', target, relative(staging, staged))
    fs.mkdirSync(dirname(file), { recursive: true })
    rename(staged, file)
    return file
  })
  fs.rmSync(staging, { recursive: true })
  return published
}

/** Removes the files of earlier builds, once the current one is `afterMs` old. */
export function prune(target: string, afterMs: number): void {
  if (afterMs > 0 && Date.now() - fs.statSync(stampFile(target)).mtimeMs < afterMs) return
  const current = new Set(readStamp(target)?.files)
  for (const file of filesUnder(join('out', target))) if (!current.has(file)) fs.rmSync(file)
}
