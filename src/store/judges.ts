import { hashOf } from '../base/hash.ts'
import type { Price } from '../models/types.ts'
import type { Workspace } from './workspace.ts'

/**
 * A judge pays from an account of its own: a row of `studies` that has no runs, and that no list shows. So it has a
 * ledger, a lease and batches as a study does, and its cost stays apart.
 */

export interface Terms {
  price: Price | null
  budget?: number
  batch?: boolean
}

/** A model, as it judges one study with one file. */
type Judge = Record<'study' | 'file' | 'name', string>

export const accountOf = ({ study, file, name }: Judge): string => hashOf([study, file, name]).slice(0, 16)

/** What the journal files a judge's calls about a run under. */
export const judgePayer = (run: string): string => `${run}:judge`

export function termsOf(workspace: Workspace, account: string): Terms | undefined {
  return workspace.parsed<{ spec: Terms }>(['spec'], 'SELECT spec FROM studies WHERE id = ?', account)[0]
    ?.spec
}

export function openAccount(workspace: Workspace, judge: Judge, terms: Terms): string {
  const { study, file, name } = judge
  return workspace.value(
    `INSERT INTO studies (id, fingerprint, generation, name, benchmark, spec, scoring, revision, created_at, used_at, judged)
     SELECT @id, @id, 0, @name, benchmark, @spec, scoring, revision, @now, @now, id FROM studies WHERE id = @study
     ON CONFLICT DO UPDATE SET spec = @spec RETURNING id`,
    { id: accountOf(judge), study, name, spec: JSON.stringify({ ...terms, file }), now: Date.now() },
  )!
}

/** Of the replies that it has paid for. */
export const meanReplyTokens = (workspace: Workspace, account: string): number | null =>
  workspace.value(
    "SELECT total(output) / sum(entries) FROM ledger WHERE study = ? AND kind = 'paid'",
    account,
  )!

export function accountsOf(workspace: Workspace, study: string): Judge[] {
  return workspace.all(
    "SELECT judged AS study, spec ->> 'file' AS file, name FROM studies WHERE judged = ?",
    study,
  )
}
