import { readdirSync, statfsSync } from 'node:fs'
import { hostname } from 'node:os'
import { basename, dirname } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { systemCodeOf, workspaceError } from '../base/errors.ts'
import { term } from '../base/terms.ts'

/** By Linux's numbers for them. A cluster's home folders, and so the default workspace, lie on one of these. */
const NETWORK_FILE_SYSTEMS = Object.values({
  nfs: 0x6969,
  cifs: 0xff534d42,
  smb2: 0xfe534d42,
  lustre: 0x0bd00bd0,
  gpfs: 0x47504653,
  beegfs: 0x19830326,
  ceph: 0x00c36400,
  panfs: 0xaad7aaea,
})

function isInUse(lockPath: string): boolean {
  try {
    using lock = new DatabaseSync(lockPath)
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE')
    return false
  } catch (error) {
    return systemCodeOf(error) === 'SQLITE_BUSY'
  }
}

/**
 * The index of SQLite's log is shared memory, so two machines would overwrite each other's commits. On a network drive
 * the processes of a machine therefore share a lock on an empty file of its name, which ends when they do.
 */
export function keepToThisMachine(path: string): Disposable | undefined {
  if (!NETWORK_FILE_SYSTEMS.includes(statfsSync(path).type)) return undefined
  const [prefix, here] = [`${path}-open-on-`, hostname().replace(/[^\w.-]/g, '_')]
  using unlessRefused = new DisposableStack()
  // It is taken before the others are tried, so that two machines that start at once do not both go on.
  unlessRefused
    .use(new DatabaseSync(prefix + here, { timeout: 5000 }))
    .exec('BEGIN; SELECT 1 FROM sqlite_schema')
  const other = readdirSync(dirname(path))
    .filter((name) => name.startsWith(basename(prefix)))
    .map((name) => name.slice(basename(prefix).length))
    .find((machine) => machine !== here && isInUse(prefix + machine))
  if (other === undefined) return unlessRefused.move()
  throw workspaceError(
    `The workspace ${path} is on a network drive and is open on ${other}. Using it from two machines would lose replies, so close it there first.${term('otherWorkspace')}`,
  )
}
