import { existsSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { inputError, messageOf, RulelabError, systemCodeOf } from '../../base/errors.ts'
import { writeWhole } from '../../base/disk.ts'
import { prepareFolder } from '../../files/output-files.ts'
import { copyStudy } from '../../store/bundle.ts'
import type { Study } from '../../store/studies.ts'
import { Workspace } from '../../store/workspace.ts'

function inScratch<T>(work: (folder: string) => T): T {
  const folder = mkdtempSync(join(tmpdir(), 'rulelab-bundle-'))
  try {
    return work(folder)
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}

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
    inScratch((folder) => {
      const bundle = new Workspace(join(folder, 'draft.db'))
      try {
        workspace.read(() => bundle.write(() => copyStudy(workspace, bundle, study)))
        writeWhole(path, (draft) => {
          bundle.run('VACUUM INTO ?', draft)
          refuseExisting(path)
        })
      } finally {
        bundle.close()
      }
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
