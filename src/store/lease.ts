import { randomUUID } from 'node:crypto'
import { rmSync } from 'node:fs'
import { DatabaseSync } from 'node:sqlite'
import { RulelabError, systemCodeOf } from '../base/errors.ts'
import { inShareSql } from './shards.ts'
import type { Workspace } from './workspace.ts'

/**
 * A lease is a lock on a small file beside the workspace. The system drops it the moment its process dies,
 * so there is no heartbeat to wait for, and neither a reused process id nor a sleeping laptop can fool it.
 */
export interface Lease {
  token: string
  release(): void
}

/** Leased studies with a run that asks one model, in one way, about an item that this study has too. */
const RIVALS = `
  SELECT id, name, lease, judged FROM studies WHERE lease IS NOT NULL AND (id = @study OR EXISTS (
    SELECT 1 FROM study_runs mine JOIN runs a ON a.id = mine.run
    JOIN runs b USING (settings, model, sampling, seed, generation)
    JOIN study_runs theirs ON theirs.run = b.id AND theirs.study = studies.id
    WHERE mine.study = @study AND EXISTS (
      SELECT 1 FROM dataset_items WHERE dataset = a.dataset AND ordinal < mine.items AND ${inShareSql('mine.share')}
        AND item IN (SELECT item FROM dataset_items WHERE dataset = b.dataset AND ordinal < theirs.items
                       AND ${inShareSql('theirs.share')}))))`

type Rival = Record<'id' | 'name' | 'lease', string> & { judged: string | null }

const lockPath = (workspace: Workspace, token: string): string => `${workspace.path}-lease-${token}`

function removeLock(workspace: Workspace, token: string): void {
  try {
    rmSync(lockPath(workspace, token), { force: true })
  } catch {
    // Windows refuses while another process is looking at it. Unlocked, the file holds nothing.
  }
}

export function isHeld(workspace: Workspace, token: string | null): boolean {
  if (token === null) return false
  let lock: DatabaseSync | undefined
  try {
    lock = new DatabaseSync(lockPath(workspace, token), { readOnly: true })
    lock.exec('PRAGMA schema_version')
    return false
  } catch (error) {
    return systemCodeOf(error) === 'SQLITE_BUSY'
  } finally {
    lock?.close()
  }
}

/** As of the reader's snapshot. A lease is `abandoned` when its process has died. */
export function leaseOf(workspace: Workspace, study: string): 'held' | 'abandoned' | undefined {
  const sql = 'SELECT lease FROM studies WHERE id = ?'
  const token = workspace.value<string | null>(sql, study)
  if (!token) return undefined
  if (isHeld(workspace, token)) return 'held'
  // The lock is newer than the snapshot, so the work may have ended in order since.
  using latest = new DatabaseSync(workspace.path, { readOnly: true, timeout: 1000 })
  return latest.prepare(sql).get(study)?.lease === token ? 'abandoned' : 'held'
}

export function heldLeases(workspace: Workspace): string[] {
  const rows = workspace.all<{ lease: string }>('SELECT lease FROM studies WHERE lease IS NOT NULL')
  return rows.map(({ lease }) => lease).filter((lease) => isHeld(workspace, lease))
}

/** Throws what `takeLease` would, and takes nothing. */
export function refuseIfBusy(workspace: Workspace, study: string): void {
  const rivals = workspace.all<Rival>(RIVALS, { study })
  const rival = rivals.find(({ lease }) => isHeld(workspace, lease))
  if (rival) throw busy(rival, rival.id === study)
}

/** Takes the study, unless it is being worked on, or another is that would pay for the same calls. */
export function takeLease(workspace: Workspace, study: string): Lease {
  const token = randomUUID().slice(0, 8)
  const lock = workspace.write(() => {
    refuseIfBusy(workspace, study)
    for (const rival of workspace.all<{ id: string; lease: string }>(RIVALS, { study })) {
      removeLock(workspace, rival.lease)
      workspace.run('UPDATE studies SET lease = NULL WHERE id = ?', rival.id)
    }
    workspace.run(
      'UPDATE studies SET lease = ?, message = NULL, used_at = ? WHERE id = ?',
      token,
      Date.now(),
      study,
    )
    workspace.run('DELETE FROM claims WHERE lease NOT IN (SELECT lease FROM studies WHERE lease IS NOT NULL)')
    const file = new DatabaseSync(lockPath(workspace, token), { timeout: 5000 })
    file.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE')
    return file
  })
  return {
    token,
    release(): void {
      // The row goes first: a token without its lock tells of a killed process.
      try {
        workspace.run('UPDATE studies SET lease = NULL WHERE lease = ?', token)
      } catch {
        // Without its lock the lease is void anyway, and the next taker tidies up.
      }
      lock[Symbol.dispose]()
      removeLock(workspace, token)
    },
  }
}

function busy({ id, name, judged }: Rival, isSame: boolean): RulelabError {
  const same = judged ? `The judge ${name} of study ${judged} is` : `Study ${id} is`
  const subject = isSame ? same : `Study ${id} ("${name}") shares calls with this one, and is`
  return new RulelabError(
    'workspace',
    `${subject} already running, in the app or in another terminal. Wait for it, or stop it there.`,
  )
}

/**
 * Studies that differ in their settings can still need the same call. Whoever sends one claims its key first, and
 * a claim lasts as long as its lease, so a killed process holds nothing up.
 */

/** Whether a study under another lease is sending this call, alone or in a batch that is still being uploaded. */
export function isBeingSent(workspace: Workspace, key: string, ownLease: string): boolean {
  const senders = workspace.all<{ lease: string | null }>(
    `SELECT lease FROM claims WHERE key = @key
     UNION ALL
     SELECT lease FROM parked_calls JOIN batches ON batches.id = batch JOIN studies ON studies.id = study
     WHERE key = @key AND remote IS NULL`,
    { key },
  )
  return senders.some(({ lease }) => lease !== ownLease && isHeld(workspace, lease))
}

export function claim(workspace: Workspace, key: string, lease: string): void {
  workspace.run('INSERT OR REPLACE INTO claims (key, lease) VALUES (?, ?)', key, lease)
}

export function releaseClaim(workspace: Workspace, key: string): void {
  workspace.run('DELETE FROM claims WHERE key = ?', key)
}
