import { existsSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { strToU8, Zip, ZipDeflate } from 'fflate/browser'
import { writeChunks, writeWhole } from '../../base/disk.ts'
import { inputError, messageOf, RulelabError, systemCodeOf } from '../../base/errors.ts'
import { prepareFolder, textOf, type OutputFile } from '../../files/output-files.ts'
import { copyStudy } from '../../store/bundle.ts'
import type { Study } from '../../store/studies.ts'
import { Workspace } from '../../store/workspace.ts'
import { exportFiles } from './export.ts'

/** What the sizes of a plain ZIP can count. */
const MOST_BYTES = 2 ** 32 - 1

function refuseExisting(path: string): void {
  if (existsSync(path))
    throw inputError(
      `${path} exists, and may hold replies that were paid for. Remove it, or name another file.`,
    )
}

/** One study as a workspace of its own, in a single file that appears whole or not at all. */
export function writeBundle(workspace: Workspace, study: Study, path: string): void {
  refuseExisting(path)
  prepareFolder(dirname(path))
  try {
    const folder = mkdtempSync(join(tmpdir(), 'rulelab-bundle-'))
    using cleanUp = new DisposableStack()
    cleanUp.defer(() => rmSync(folder, { recursive: true, force: true }))
    using bundle = new Workspace(join(folder, 'draft.db'))
    workspace.read(() => bundle.write(() => copyStudy(workspace, bundle, study)))
    writeWhole(path, (draft) => {
      bundle.run('VACUUM INTO ?', draft)
      refuseExisting(path)
    })
  } catch (thrown) {
    // The draft is a workspace too, but not one that the user knows of.
    const error = thrown instanceof RulelabError ? thrown.cause : thrown
    if (!/^(?:SQLITE_(?:FULL|IOERR|CANTOPEN)|E[A-Z]+$)/.test(systemCodeOf(error) ?? '')) throw thrown
    throw inputError(
      `${path} was not written (${messageOf(error)}). Check that there is room for it there, and in ${tmpdir()}.`,
      error,
    )
  }
}

function* zipped(files: OutputFile[]): Generator<Uint8Array> {
  const ready: Uint8Array[] = []
  let written = 0
  const zip = new Zip((error, chunk) => {
    if (error) throw error
    ready.push(chunk)
    written += chunk.length
  })
  for (const { name, lines } of files) {
    const text = textOf(lines())
    if (!text) continue
    const entry = new ZipDeflate(name.replaceAll('\\', '/'), { level: 4 })
    zip.add(entry)
    for (const piece of text) {
      entry.push(strToU8(piece))
      if (Math.max(entry.size, written) > MOST_BYTES)
        throw inputError('A ZIP file holds 4 GB at most, and this study has more. Export a bundle instead.')
      yield* ready.splice(0)
    }
    entry.push(new Uint8Array(), true)
  }
  zip.end()
  yield* ready
}

/** What `rulelab export` writes, as one ZIP file. */
export function zipStudy(workspace: Workspace, study: Study, path: string): void {
  workspace.read(() => writeChunks(path, zipped(exportFiles(workspace, study))))
}
