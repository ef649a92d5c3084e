import { readdirSync, statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { inputError } from '../../base/errors.ts'
import { headOf, isCompanion, isDatabase, isSameFile, partOfOpenWorkspace } from '../../base/disk.ts'
import { term } from '../../base/terms.ts'
import { readBytes } from '../../files/text-file.ts'
import { APPLICATION_ID } from '../../store/migrations.ts'
import type { Benchmark } from '../contract/benchmark.ts'
import { benchmarks } from '../contract/registry.ts'
import type { Notify } from '../results/progress.ts'
import { batchFileKind } from '../run/batches/by-hand.ts'

interface Found {
  /** The files of replies. */
  files: Map<Benchmark, string[]>
  /** The providers' files of batch results. */
  results: string[]
  /** Files that were recognised, but hold no replies. */
  summaries: string[]
  workspaces: string[]
}

const MAX_DEPTH = 8

const NOT_MERGED = {
  workspace: 'is the workspace that you are importing into. Leave it out, or name another with --workspace.',
  foreign: "is another program's database, not a Rulelab workspace. Leave it out.",
  unknown:
    'cannot be read as a workspace: it is empty, damaged at its start, or not yours to read. Copy it again.',
}

const HEADER_BYTES = 100
/** Where SQLite's header counts changes to the schema, and where it names the file's program. */
const SCHEMA_VERSION_AT = 40
const APPLICATION_ID_AT = 68

const DATABASE_NAME = /\.(?:db|sqlite3?)$/i

/**
 * What a file is by its content, if it is SQLite's. A `companion` is a log or a lock beside a database.
 * A young workspace has its whole schema, and its mark too, only in its log.
 */
function databaseKind(path: string): 'workspace' | 'foreign' | 'companion' | undefined {
  const part = partOfOpenWorkspace(path)
  if (part) return part
  if (!isDatabase(path)) return isCompanion(path) ? 'companion' : undefined
  const header = Buffer.concat([headOf(path, HEADER_BYTES)], HEADER_BYTES)
  const isYoung = header.readUInt32BE(SCHEMA_VERSION_AT) === 0
  return isYoung || header.readUInt32BE(APPLICATION_ID_AT) === APPLICATION_ID ? 'workspace' : 'foreign'
}

function filesIn(folder: string, depth = 0): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !name.startsWith('.') && name !== 'node_modules')
    .toSorted((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }))
    .flatMap((entry) => {
      const path = join(folder, entry.name)
      return !entry.isDirectory() ? [path] : depth < MAX_DEPTH ? filesIn(path, depth + 1) : []
    })
}

/** Sorts files and folders by whose they are. A strange file is passed over in a folder, and refused when named. */
export function findImports(
  paths: string[],
  options: Record<string, unknown>,
  workspace: string,
  notify: Notify,
): Found {
  const found: Found = { files: new Map(), results: [], summaries: [], workspaces: [] }
  const expected = `Files of replies are named ${benchmarks()
    .flatMap(({ reference }) => reference.names ?? [])
    .join(', or ')}.`
  const met = new Set<string>()
  const strangers: string[] = []

  for (const given of paths) {
    const isFolder = statSync(given, { throwIfNoEntry: false })?.isDirectory()
    // This says why, if it is missing or cannot be read.
    if (isFolder === undefined) readBytes(given)
    for (const path of isFolder ? filesIn(given) : [given]) {
      if (met.has(resolve(path))) continue
      met.add(resolve(path))
      const kind = databaseKind(path)
      if (kind === 'companion') continue
      if (kind === 'workspace' && !isSameFile(path, workspace)) {
        found.workspaces.push(path)
        continue
      }
      if (kind || DATABASE_NAME.test(path)) {
        const why = `${path} ${NOT_MERGED[kind ?? 'unknown']}`
        if (!isFolder) throw inputError(why)
        if (kind !== 'workspace') notify(`Skipped: ${why}`)
        continue
      }
      const owner = benchmarks().find(({ reference }) => reference.recognise(path, options))
      const batchKind = owner ? undefined : batchFileKind(path)
      if (batchKind) found[batchKind === 'results' ? 'results' : 'summaries'].push(path)
      else if (owner?.reference.recognise(path, options) === 'replies')
        found.files.set(owner, [...(found.files.get(owner) ?? []), path])
      else if (owner) found.summaries.push(path)
      else if (!isFolder)
        throw inputError(
          `${path}: Rulelab cannot tell from this name what the file holds. ${expected}${term('asDataset')}`,
        )
      else if (/\.(?:jsonl?|csv)$/i.test(path)) strangers.push(path)
    }
  }
  if (found.files.size + found.results.length + found.summaries.length + found.workspaces.length === 0) {
    throw inputError(`${paths.join(', ')}: there is nothing here to import. ${expected}`)
  }
  const some = (names: string[]): string =>
    names.slice(0, 5).join(', ') + (names.length > 5 ? ` and ${names.length - 5} more` : '')
  if (found.summaries.length > 0) notify(`Skipped, as they hold no replies: ${some(found.summaries)}.`)
  if (strangers.length > 0) notify(`Skipped, as their names are not known: ${some(strangers)}.`)
  return found
}
