import { lstatSync, mkdirSync, readdirSync, rmdirSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { RulelabError, unlessFault } from '../base/errors.ts'
import { readFile, writeFile, writeWhole } from '../base/disk.ts'
import { dataFolder } from '../base/paths.ts'
import type { Reply } from '../models/types.ts'
import { saveCall, type Call, type Payer } from './journal.ts'
import type { Run } from './runs.ts'
import { workspaceFault, type Workspace } from './workspace.ts'

interface Rescued extends Call {
  key: string
  payer: Payer
}

/** Read ahead of any fault, since a damaged workspace may no longer tell. */
const identities = new WeakMap<Workspace, string>()

/**
 * Where a workspace's rescued replies may be, the most lasting first. The data folder is often on the disk that is
 * full, and memory is not. They are named by identity, so that a workspace may move to a larger disk.
 */
function foldersOf(workspace: Workspace): string[] {
  if (!identities.has(workspace)) identities.set(workspace, workspace.value('SELECT id FROM identity')!)
  const places = [dataFolder(), tmpdir(), ...(process.platform === 'linux' ? ['/dev/shm'] : [])]
  return places.map((place) => join(place, `rulelab-rescued-${identities.get(workspace)}`))
}

/** Anyone may make a folder in a shared place, and a planted reply would be scored. */
function isOwnFolder(folder: string): boolean {
  const stats = unlessFault(() => lstatSync(folder))
  return stats !== undefined && stats.isDirectory() && stats.uid === (process.getuid?.() ?? stats.uid)
}

function keptIn(folder: string, rescued: Rescued): boolean {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 })
    if (!isOwnFolder(folder)) return false
    writeWhole(join(folder, `${rescued.key}.json`), (draft) => writeFile(draft, JSON.stringify(rescued)))
    return true
  } catch {
    return false
  }
}

/** Commits a paid reply. If the workspace cannot take it, it goes to a file of its own, and the fault is thrown. */
export function saveOrRescue(workspace: Workspace, key: string, payer: Run, call: Call): Reply {
  const save = (): Reply => saveCall(workspace, key, payer, call)
  try {
    return 'baseline' in payer.model ? save() : workspace.writeDurably(save)
  } catch (error) {
    const fault = workspaceFault(error, workspace.path)
    if (!fault) throw error
    const rescued = { ...call, key, payer: { id: payer.id, generation: payer.generation } }
    const folder = foldersOf(workspace).find((one) => keptIn(one, rescued))
    const fate = folder
      ? `Replies that it could not take are kept in ${folder}, and the next start takes them in.`
      : 'Some replies could not be kept anywhere else either, and will be asked for again.'
    throw new RulelabError('workspace', `${fault.message}\n${fate}`, { cause: error })
  }
}

/** Stores the replies that were rescued from this workspace. A file goes only once its reply is committed. */
export function takeInRescued(workspace: Workspace, notify: (notice: string) => void): void {
  for (const folder of foldersOf(workspace).filter(isOwnFolder)) {
    let taken = 0
    for (const name of readdirSync(folder).filter((one) => one.endsWith('.json'))) {
      // Another process may have taken it in just now.
      const rescued = unlessFault((): Rescued => JSON.parse(readFile(join(folder, name)).toString()))
      if (!rescued) continue
      workspace.writeDurably(() => saveCall(workspace, rescued.key, rescued.payer, rescued))
      rmSync(join(folder, name), { force: true })
      taken++
    }
    if (taken > 0) notify(`Took in the paid replies that were kept in ${folder}: ${taken}.`)
    // What is left in it is another process's to finish, or cannot be read.
    unlessFault(() => rmdirSync(folder))
  }
}
