import { chmodSync, existsSync, mkdtempSync, realpathSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { inputError, messageOf, RulelabError, unlessFault } from '../base/errors.ts'
import { copyFile, partOfOpenWorkspace } from '../base/disk.ts'
import { refuseSecondName, Workspace, workspaceFault } from './workspace.ts'

/** A rollback journal is left only by a process that died as it made the file. */
const PARTS = ['', '-wal', '-journal']
const TRIES = 3

/**
 * A private copy of a workspace, with its write-ahead log. SQLite writes beside a file even to read it, so a file
 * that must not or cannot be changed is never opened.
 */
export class WorkspaceCopy extends Workspace {
  readonly original: string
  readonly #folder: string

  private constructor(original: string, folder: string) {
    super(join(folder, 'copy.db'), { isTemporary: true })
    this.original = original
    this.#folder = folder
  }

  static of(path: string): WorkspaceCopy {
    let folder: string | undefined
    try {
      folder = mkdtempSync(join(tmpdir(), 'rulelab-copy-'))
      const copy = partOfOpenWorkspace(path) === 'workspace' ? copyThroughSqlite : copyAtRest
      copy(path, join(folder, 'copy.db'))
      return new WorkspaceCopy(path, folder)
    } catch (error) {
      if (folder) rmSync(folder, { recursive: true, force: true })
      if (folder && error instanceof RulelabError)
        throw new RulelabError(
          error.code,
          messageOf(error).replaceAll(join(folder, 'copy.db'), () => path),
        )
      throw inputError(
        `${path} cannot be copied to ${tmpdir()} to be read (${messageOf(error)}). Check that you may read it, and that there is room; TMPDIR names another place.`,
        error,
      )
    }
  }

  override close(): void {
    super.close()
    rmSync(this.#folder, { recursive: true, force: true })
  }
}

/** The workspace itself or, where it cannot be written, a copy. For commands that store nothing. */
export function openToRead(path: string): Workspace {
  // A copy would lack what is in the other name's log.
  refuseSecondName(path)
  try {
    return Workspace.existing(path)
  } catch (error) {
    if (!existsSync(path) || !workspaceFault(error, path)) throw error
    const copy = unlessFault(() => WorkspaceCopy.of(path))
    if (!copy) throw error
    return copy
  }
}

function copyThroughSqlite(path: string, to: string): void {
  const source = new Workspace(path)
  try {
    source.run('VACUUM INTO ?', to)
  } finally {
    source.close()
  }
}

function copyAtRest(path: string, to: string): void {
  const from = realpathSync(path)
  const state = (): string =>
    PARTS.map((part) => {
      const stats = statSync(from + part, { bigint: true, throwIfNoEntry: false })
      return `${stats?.size} ${stats?.mtimeNs}`
    }).join()

  for (let tries = 0; tries < TRIES; tries++) {
    const before = state()
    for (const part of PARTS) {
      rmSync(to + part, { force: true })
      if (!existsSync(from + part)) continue
      copyFile(from + part, to + part)
      chmodSync(to + part, 0o600)
    }
    if (state() === before) return
  }
  throw inputError(`${path} is being written. Wait for its study to end, or stop it, then try again.`)
}
