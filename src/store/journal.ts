import { canonicalJson } from '../base/hash.ts'
import type { ModelIdentity, Reply, Request } from '../models/types.ts'
import { lackedAPackage } from '../sandbox/packages.ts'
import type { Outcome } from '../sandbox/types.ts'
import { releaseClaim } from './lease.ts'
import { shareableModel } from './shareable.ts'
import { packed } from './texts.ts'
import type { Workspace } from './workspace.ts'

export interface Call {
  request: Request
  reply: Reply
}

/** The run that first needed an entry. Other runs may share it. */
export interface Payer {
  id: string
  generation: number
}

export const hasCall = (workspace: Workspace, key: string): boolean =>
  workspace.has('SELECT 1 FROM calls WHERE key = ?', key)

/** Calls are numbered as they are stored. 0 if there is none, or none under this key. */
export function callNumber(workspace: Workspace, key?: string): number {
  if (!key) return workspace.value('SELECT max(rowid) FROM calls') ?? 0
  return workspace.value('SELECT rowid FROM calls WHERE key = ?', key) ?? 0
}

export const findReply = (workspace: Workspace, key: string): Reply | undefined =>
  workspace.parsed<Call>(['reply'], 'SELECT reply FROM calls WHERE key = ?', key)[0]?.reply

/** A model's last replies to studies, the latest first, each read when it is asked for. */
export function lastReplies(
  workspace: Workspace,
  model: ModelIdentity,
  count: number,
): IteratorObject<Reply> {
  const keys = workspace.column<string>(
    'SELECT key FROM calls WHERE run IN (SELECT id FROM runs WHERE model IN (?, ?)) ORDER BY rowid DESC LIMIT ?',
    canonicalJson(model),
    canonicalJson(shareableModel(model)),
    count,
  )
  return keys.values().flatMap((key) => [findReply(workspace, key) ?? []].flat())
}

export const findRequest = (workspace: Workspace, key: string): Request | undefined =>
  workspace.parsed<Call>(['request'], 'SELECT request FROM calls WHERE key = ?', key)[0]?.request

export const findCall = (workspace: Workspace, key: string): Call | undefined =>
  workspace.parsed<Call>(['request', 'reply'], 'SELECT request, reply FROM calls WHERE key = ?', key)[0]

/** Commits a reply, and returns the one that stands: the first, should two processes have asked at once. */
export function saveCall(workspace: Workspace, key: string, payer: Payer, call: Call): Reply {
  const { hints: _hints, ...request } = call.request
  const { reply } = call
  return workspace.write(() => {
    const first = findReply(workspace, key)
    if (!first)
      workspace.run(
        'INSERT INTO calls (key, run, generation, request, reply, received_at) VALUES (?, ?, ?, ?, ?, ?)',
        key,
        payer.id,
        payer.generation,
        packed(workspace, request),
        packed(workspace, reply),
        Date.now(),
      )
    workspace.run('DELETE FROM parked_calls WHERE key = ?', key)
    releaseClaim(workspace, key)
    return first ?? reply
  })
}

/** One that lacked a package is forgotten once that is there, so that no call is paid for on its feedback. */
export function findExecution(workspace: Workspace, key: string): Outcome[] | undefined {
  const row = workspace.get<{ outcomes: string }>('SELECT outcomes FROM executions WHERE key = ?', key)
  const outcomes: Outcome[] | undefined = row && JSON.parse(row.outcomes)
  return outcomes && !lackedAPackage(outcomes) ? outcomes : undefined
}

export function saveExecution(
  workspace: Workspace,
  key: string,
  payer: Payer,
  outcomes: Outcome[],
): Outcome[] {
  const row = { key, run: payer.id, outcomes: JSON.stringify(outcomes) }
  return workspace.write(() => {
    const first = findExecution(workspace, key)
    if (!first) workspace.insert('executions', row, 'DO UPDATE SET run = @run, outcomes = @outcomes')
    return first ?? outcomes
  })
}
