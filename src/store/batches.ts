import type { Intent } from '../models/batch-api.ts'
import type { Request } from '../models/types.ts'
import type { Payer } from './journal.ts'
import { judgePayer } from './judges.ts'
import type { Workspace } from './workspace.ts'

export interface StoredBatch extends Intent {
  /** The one that pays for it. */
  study: string
  /** The provider's id. Null until its answer to the submission has come. */
  remote: string | null
  /** Whether the provider did not know it when it was last asked. */
  isMissing: 0 | 1
}

/** A call that waits for a batch, or is in one. It leaves the table when its reply is stored. */
export interface ParkedCall {
  key: string
  payer: Payer
  batch: string | null
  /** In billionths of a dollar. */
  reserved: number
  request: Request
  /** The request as it went to the provider. */
  sent: unknown
}

export function parkCall(workspace: Workspace, key: string, payer: Payer, request: Request): void {
  const { id: run, generation } = payer
  workspace.insert('parked_calls', { key, run, generation, request: JSON.stringify(request) })
}

export function findParked(workspace: Workspace, key: string): ParkedCall | undefined {
  return workspace.parsed<ParkedCall>(
    ['payer', 'request', 'sent'],
    `SELECT key, json_object('id', run, 'generation', generation) AS payer, batch, reserved, request, sent
     FROM parked_calls WHERE key = ?`,
    key,
  )[0]
}

export function batchOf(workspace: Workspace, key: string): string | undefined {
  return workspace.value('SELECT batch FROM parked_calls WHERE key = ? AND batch IS NOT NULL', key)
}

/** Whether a call is parked, and in no batch yet. */
export function awaitsBatch(workspace: Workspace, key: string): boolean {
  return Boolean(workspace.get('SELECT 1 FROM parked_calls WHERE key = ? AND batch IS NULL', key))
}

/** Puts a call in a batch or, with none, takes it out. */
export function placeCall(
  workspace: Workspace,
  key: string,
  place?: Pick<ParkedCall, 'batch' | 'reserved' | 'sent'>,
): void {
  workspace.run(
    'UPDATE parked_calls SET batch = ?, reserved = ?, sent = ? WHERE key = ?',
    place?.batch ?? null,
    place?.reserved ?? 0,
    place ? JSON.stringify(place.sent) : null,
    key,
  )
}

export function keysIn(workspace: Workspace, batch: string): string[] {
  return workspace.column('SELECT key FROM parked_calls WHERE batch = ?', batch)
}

export function saveBatch(workspace: Workspace, batch: StoredBatch): void {
  workspace.run(
    `INSERT INTO batches (id, study, remote, size, is_missing, created_at)
     VALUES (@id, @study, @remote, @size, @isMissing, @createdAt)
     ON CONFLICT (id) DO UPDATE SET remote = @remote, is_missing = @isMissing`,
    batch,
  )
}

export function findBatch(workspace: Workspace, id: string): StoredBatch {
  return workspace.get<StoredBatch>(
    'SELECT id, study, remote, size, is_missing AS isMissing, created_at AS createdAt FROM batches WHERE id = ?',
    id,
  )!
}

/** Its row stays, so that the provider's batch is never taken for one whose id was lost. */
export function endBatch(workspace: Workspace, id: string): void {
  workspace.run('UPDATE batches SET ended_at = ? WHERE id = ?', Date.now(), id)
}

export function isKnownRemote(workspace: Workspace, remote: string): boolean {
  return workspace.has('SELECT 1 FROM batches WHERE remote = ?', remote)
}

const CALLS_OUT = 'batches JOIN parked_calls ON batch = batches.id WHERE ended_at IS NULL AND study = @study'

export function countBatched(workspace: Workspace, study: string): number {
  return workspace.value(`SELECT count(*) FROM ${CALLS_OUT}`, { study })!
}

/** A call from each batch that a study has out for one of its models, which is enough to find the batch by. */
export function keysOfBatchesOut(workspace: Workspace, study: string, modelName: string): string[] {
  return workspace.column(
    `SELECT min(key) FROM ${CALLS_OUT}
       AND (run IN (SELECT run FROM study_runs WHERE study = @study AND model_name = @modelName) OR run LIKE @judges)
     GROUP BY batch`,
    { study, modelName, judges: judgePayer('%') },
  )
}

/** In billionths of a dollar. */
export function reservedInBatches(workspace: Workspace, study: string): number {
  return workspace.value(`SELECT total(reserved) FROM ${CALLS_OUT}`, { study })!
}

/** The study, the latest used, that holds the run which needed a call, stored or parked. */
export function askerOf(workspace: Workspace, key: string): { study: string; model: string } | undefined {
  return workspace.get(
    `SELECT study, model FROM study_runs JOIN studies ON studies.id = study JOIN runs ON runs.id = run
     WHERE run IN (SELECT run FROM parked_calls WHERE key = @key UNION SELECT run FROM calls WHERE key = @key)
     ORDER BY used_at DESC`,
    { key },
  )
}
