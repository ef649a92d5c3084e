import { inputError, messageOf, RulelabError } from '../../base/errors.ts'
import { headOf, isCompanion, isDatabase, partOfOpenWorkspace } from '../../base/disk.ts'
import { term } from '../../base/terms.ts'
import { WorkspaceCopy } from '../../store/copy.ts'
import { APPLICATION_ID } from '../../store/migrations.ts'
import { workspaceFault } from '../../store/workspace.ts'

const HEADER_BYTES = 100
/** Where SQLite's header counts changes to the schema, and where it names the file's program. */
const SCHEMA_VERSION_AT = 40
const APPLICATION_ID_AT = 68

export const DATABASE_NAME = /\.(?:db|sqlite3?)$/i

/**
 * What a file is by its content, if it is SQLite's. A `companion` is a log or a lock beside a database.
 * A young workspace has its whole schema, and its mark too, only in its log.
 */
export function databaseKind(path: string): 'workspace' | 'foreign' | 'companion' | undefined {
  const part = partOfOpenWorkspace(path)
  if (part) return part
  if (!isDatabase(path)) return isCompanion(path) ? 'companion' : undefined
  const header = Buffer.concat([headOf(path, HEADER_BYTES)], HEADER_BYTES)
  const isYoung = header.readUInt32BE(SCHEMA_VERSION_AT) === 0
  return isYoung || header.readUInt32BE(APPLICATION_ID_AT) === APPLICATION_ID ? 'workspace' : 'foreign'
}

/** A copy of a workspace that is to be merged, once it is known to be sound. */
export function openSource(path: string): WorkspaceCopy {
  let copy: WorkspaceCopy | undefined
  try {
    copy = WorkspaceCopy.of(path)
    const [damage] = copy.damage()
    if (damage)
      throw inputError(
        `The workspace ${path} is damaged. Copy it again, with its -wal file if it has one, or salvage it with sqlite3's ".recover".`,
      )
    return copy
  } catch (error) {
    copy?.close()
    const fault = workspaceFault(error, path)
    if (!fault) throw error
    const message = messageOf(fault).replace(term('otherWorkspace'), '')
    throw new RulelabError('input', `${message} Nothing was imported.`, { cause: error })
  }
}
