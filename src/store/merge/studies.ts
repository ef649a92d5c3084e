import { shortId } from '../runs.ts'
import { shardOf, wholeFingerprint, wholeName } from '../shards.ts'
import type { Workspace } from '../workspace.ts'
import type { Pair, Row } from './rows.ts'

type StudyRow = { id: string; fingerprint: string; generation: number; name: string; spec: string }

interface MergedStudies {
  /** Our study for each of theirs. A shard's is the whole study. */
  ids: Map<string, string>
  /** The names of those that hold another sample of some run here. */
  apart: string[]
  /** Our studies whose budget is not the one that they have there. */
  otherBudgets: { id: string; name: string; ours: number | null; theirs: number }[]
}

/** Brings studies. One that is here already keeps its name, settings and marking. */
export function mergeStudies(pair: Pair, clashingRuns: Set<string>): MergedStudies {
  const merged: MergedStudies = { ids: new Map(), apart: [], otherBudgets: [] }
  for (const row of pair.theirs.all<StudyRow>(
    'SELECT * FROM studies WHERE judged IS NULL ORDER BY used_at, rowid',
  )) {
    const runs = pair.theirs.all<{ run: string }>(
      'SELECT * FROM study_runs WHERE study = ? ORDER BY ordinal',
      row.id,
    )
    if (runs.some(({ run }) => clashingRuns.has(run))) continue
    const study = asWhole(row)
    const known = pair.ours.get<{ id: string; name: string; ours: number | null }>(
      "SELECT id, name, spec ->> 'budget' AS ours FROM studies WHERE id = ?",
      study.id,
    )
    const theirs: number | undefined = JSON.parse(study.spec).budget
    if (known && theirs !== undefined && theirs !== known.ours) merged.otherBudgets.push({ ...known, theirs })
    pair.ours.insert(
      'studies',
      { ...study, lease: null, used_at: Date.now() },
      'DO UPDATE SET used_at = excluded.used_at',
    )
    const placed = runs.map((run) => ({ ...run, study: study.id, share: null }))
    if (!known) for (const run of placed) pair.ours.insert('study_runs', run)
    else if (!placed.map((run) => joinRun(pair, run)).every(Boolean)) merged.apart.push(row.name)
    merged.ids.set(row.id, study.id)
  }
  return merged
}

function asWhole(row: StudyRow): StudyRow & Row {
  // A resume here must not write to a folder that another machine named.
  const { shard: _shard, output_path: _folder, ...spec }: Record<string, unknown> = JSON.parse(row.spec)
  const shard = shardOf(row)
  if (!shard) return { ...row, spec: JSON.stringify(spec) }
  const fingerprint = wholeFingerprint(row.fingerprint)
  if (typeof spec.budget === 'number') spec.budget = Number((spec.budget * shard.count).toPrecision(12))
  return {
    ...row,
    id: shortId(fingerprint, row.generation),
    fingerprint,
    name: wholeName(row.name),
    spec: JSON.stringify(spec),
    message: null,
  }
}

/** Imports and a person's games grow under one id. Returns false where our study holds another sample of the run. */
function joinRun({ ours }: Pair, run: Row): boolean {
  const samples = ours.all<{ id: string }>(
    `SELECT id FROM study_runs JOIN runs ON id = run
     WHERE study = @study AND fingerprint = (SELECT fingerprint FROM runs WHERE id = @run)`,
    run,
  )
  if (samples.length === 0) {
    const place = ours.get<Row>('SELECT count(*) AS ordinal FROM study_runs WHERE study = @study', run)
    ours.insert('study_runs', { ...run, ...place })
    return true
  }
  ours.run(
    'UPDATE study_runs SET items = max(items, @items), repeats = max(repeats, @repeats) WHERE study = @study AND run = @run',
    run,
  )
  return samples.some(({ id }) => id === run.run)
}

const OF_ORIGIN = 'FROM ledger WHERE study = ? AND origin = ?'

const entriesIn = (workspace: Workspace, study: string, origin: string): number =>
  workspace.value(`SELECT coalesce(sum(entries), -1) ${OF_ORIGIN}`, study, origin)!

/** Counts each start of a study once, by whichever way it comes. Of two copies of its rows, the later one stands. */
export function mergeLedgers({ ours, theirs }: Pair, studies: Map<string, string>): void {
  for (const [from, study] of studies) {
    for (const origin of theirs.column<string>('SELECT DISTINCT origin FROM ledger WHERE study = ?', from)) {
      if (entriesIn(theirs, from, origin) <= entriesIn(ours, study, origin)) continue
      ours.run(`DELETE ${OF_ORIGIN}`, study, origin)
      for (const row of theirs.all<Row>(`SELECT * ${OF_ORIGIN}`, from, origin))
        ours.insert('ledger', { ...row, study })
    }
  }
}

/** Brings the calls that wait, with their batches, so that a resume collects them and does not send them again. */
export function mergeBatches({ ours, theirs }: Pair, studies: Map<string, string>): void {
  for (const batch of theirs.each<{ study: string }>('SELECT * FROM batches')) {
    const own = { ...batch, study: studies.get(batch.study) ?? batch.study }
    ours.insert('batches', own, 'DO UPDATE SET remote = coalesce(remote, excluded.remote)')
  }
  for (const call of theirs.each<Row>('SELECT * FROM parked_calls')) {
    if (ours.has('SELECT 1 FROM batches WHERE id = ? AND ended_at IS NOT NULL', call.batch)) continue
    ours.insert(
      'parked_calls',
      call,
      'DO UPDATE SET batch = excluded.batch, reserved = excluded.reserved, sent = excluded.sent WHERE batch IS NULL',
    )
  }
  ours.run('DELETE FROM parked_calls WHERE key IN (SELECT key FROM calls)')
}
