import { accountOf } from './judges.ts'
import { spentBy, type Spent } from './ledger.ts'
import { markingKey } from './markings.ts'
import type { Marking } from './records.ts'
import type { StudyRun } from './runs.ts'
import { inShareSql } from './shards.ts'
import type { Study } from './studies.ts'
import type { Slot, TrialRow } from './trials.ts'
import type { Workspace } from './workspace.ts'

/** The columns that users add to a study's trials. Each comes from a rater: a file of Python, a CSV file or a person. */

export type Cell = number | boolean | string
/** One rater's values for one trial, by column. */
export type Cells = Record<string, Cell>

export interface StoredColumn {
  name: string
  kind: 'number' | 'truth' | 'label'
  /** `name` is the judge's for `model`, and the file's for `code` and `file`. */
  rater: { by: 'code' | 'model' | 'person' | 'file'; name: string }
  /** By the trial's id. */
  values: Map<number, Cell>
}

export interface Rater extends Readonly<StoredColumn['rater']> {
  study: string
  file: string
  /** The text of a file of Python. */
  source: string | null
  /** JSON: what a judge's stored replies are found by. */
  judge: string | null
  /** Null for a column that was removed, and that the file still returns. */
  columns: Record<string, StoredColumn['kind'] | null>
}

export type StoredRater = Rater & { id: number }

/** A trial's id, and its values. They are null where a judge has yet to answer. */
export type Rating = [trial: number, cells: Cells | null]

/** Where several give a column, the first counts: Python, then a CSV file, then a person, and the latest of each. */
export function ratersOf(workspace: Workspace, ...studies: string[]): StoredRater[] {
  return workspace.parsed<StoredRater>(
    ['columns'],
    `SELECT * FROM raters WHERE study IN (SELECT value FROM json_each(?))
     ORDER BY source IS NULL, "by" = 'person', id DESC`,
    JSON.stringify(studies),
  )
}

export const isSameRater = (a: Rater, b: Rater): boolean =>
  a.by === b.by && a.name === b.name && a.file === b.file

/** Python sees a trial's verdict, so its values hold under one marking, and go when that verdict is replaced. */
export const markingTag = (marking: Marking): string => Object.values(markingKey(marking)).join('')

export interface ListedColumn extends Omit<StoredColumn, 'values'> {
  /** The rater's. */
  id: number
  file: string
  /** Those that have a value, and those that a judge has yet to be asked about. */
  trials: number
  unjudged: number
  /** What its judge has cost with its file, apart from the study. */
  spent?: Spent
}

export function listColumns(workspace: Workspace, study: Study): ListedColumn[] {
  const raters = ratersOf(workspace, study.id)
  const trials = JSON.stringify(raters.length > 0 ? scoredSlots(workspace, study).map(({ id }) => id) : [])
  return raters.flatMap((rater) =>
    Object.entries(rater.columns).flatMap(([name, kind]) => {
      const { id, by, file } = rater
      if (!kind) return []
      const counts = workspace.get<Pick<ListedColumn, 'trials' | 'unjudged'>>(
        `SELECT count(cells -> @path) AS trials, count(*) - count(cells) AS unjudged
         FROM json_each(@trials) CROSS JOIN ratings ON trial = value AND rater = @id AND marking IN ('', @marking)`,
        { path: `$."${name}"`, trials, id, marking: markingTag(study.marking) },
      )!
      const spent = by === 'model' ? spentBy(workspace, accountOf(rater)) : undefined
      return { name, kind, rater: { by, name: rater.name }, id, file, ...counts, spent }
    }),
  )
}

/** From each study that it is taken from. A rater that several have is one rater, with the latest version of its file. */
export function columnsOfRun(workspace: Workspace, run: StudyRun): StoredColumn[] {
  const raters = ratersOf(workspace, run.study, ...(run.sharedWith ?? []))
  const found = new Map<string, StoredColumn>()
  for (const rater of raters) {
    const latest = raters.find((one) => isSameRater(one, rater))!
    if (latest.source !== rater.source || latest.judge !== rater.judge) continue
    const ratings = ratingsOfRun(workspace, run, rater.id)
    for (const [name, kind] of Object.entries(rater.columns)) {
      if (!kind) continue
      const key = `${latest.id} ${name}`
      const column = found.get(key) ?? {
        name,
        kind,
        rater: { by: rater.by, name: rater.name },
        values: new Map(),
      }
      found.set(key, column)
      for (const { trial, cells } of column.kind === kind ? ratings : [])
        if (Object.hasOwn(cells, name) && !column.values.has(trial))
          column.values.set(trial, kind === 'number' ? Number(cells[name]) : cells[name]!)
    }
  }
  return [...found.values()]
}

function ratingsOfRun(workspace: Workspace, run: StudyRun, rater: number): { trial: number; cells: Cells }[] {
  return workspace.parsed(
    ['cells'],
    `SELECT trial, cells FROM trials CROSS JOIN ratings ON trial = trials.id AND rater = @rater
     WHERE run = @id AND ordinal < @items AND repeat < @repeats AND ${inShareSql('@share')}
       AND cells IS NOT NULL AND marking IN ('', @marking)`,
    { ...run, rater, share: run.share ? Buffer.from(run.share) : null, marking: markingTag(run.marking) },
  )
}

/** A scored trial, with its item's hash and label. */
export interface ScoredSlot
  extends
    Slot,
    Pick<
      TrialRow,
      | 'id'
      | 'calls'
      | 'correct'
      | 'credit'
      | 'diagnosis'
      | 'measures'
      | 'inputTokens'
      | 'outputTokens'
      | 'reasoningTokens'
    > {
  hash: string
  label: string
}

/**
 * A study's scored trials, or those that a file of Python has not seen as they are. They come item by item across the
 * runs, so that a judge who stops early has labelled the same items in every condition.
 */
export function scoredSlots(
  workspace: Workspace,
  study: Pick<Study, 'id' | 'marking'>,
  unseenBy?: number,
): ScoredSlot[] {
  return workspace.all(
    `SELECT trials.id, run, ordinal, repeat, hash, label, calls, correct, credit, diagnosis, measures,
            input_tokens AS inputTokens, output_tokens AS outputTokens, reasoning_tokens AS reasoningTokens
     FROM (SELECT run, dataset, min(ordinal) AS place, items, repeats, share FROM study_runs JOIN runs ON id = run
           WHERE study = @study GROUP BY run)
     CROSS JOIN trials USING (run) CROSS JOIN dataset_items USING (dataset, ordinal) JOIN items ON items.id = trials.item
     JOIN verdicts ON trial = trials.id AND scoring = @scoring AND revision = @revision
     WHERE ordinal < items AND repeat < repeats AND ${inShareSql('share')} AND NOT EXISTS (
       SELECT 1 FROM ratings WHERE trial = trials.id AND rater = @unseenBy AND marking = @scoring || @revision)
     ORDER BY repeat, ordinal, place`,
    { study: study.id, unseenBy: unseenBy ?? null, ...markingKey(study.marking) },
  )
}

/** Stores a rater with these values. One that is there keeps its others. */
export function saveRatings(
  workspace: Workspace,
  rater: Rater,
  ratings: Iterable<Rating>,
  marking: Marking,
): void {
  workspace.write(() => {
    const id = saveRater(workspace, rater)
    const tag = rater.source === null ? '' : markingTag(marking)
    for (const [trial, cells] of ratings)
      workspace.run(
        'INSERT OR REPLACE INTO ratings SELECT id, ?, ?, ? FROM trials WHERE id = ?',
        id,
        tag,
        cells && JSON.stringify(cells),
        trial,
      )
  })
}

export function saveRater(workspace: Workspace, rater: Rater): number {
  return workspace.value(
    `INSERT INTO raters (study, "by", name, file, source, judge, columns)
     VALUES (@study, @by, @name, @file, @source, @judge, @columns)
     ON CONFLICT DO UPDATE SET columns = @columns RETURNING id`,
    { ...rater, columns: JSON.stringify(rater.columns) },
  )!
}

/** Removes a file's columns, or one column of the rater that counts for it. Returns the raters that it was taken from. */
export function removeColumn(workspace: Workspace, study: string, name: string, only?: number): Rater[] {
  const raters = ratersOf(workspace, study).filter(({ id }) => id === (only ?? id))
  const ofFile = raters.filter(({ file }) => file !== '' && file === name)
  const rater = raters.find(({ columns }) => Object.hasOwn(columns, name) && columns[name])
  for (const one of ofFile) deleteRater(workspace, one)
  if (!rater) return ofFile
  const columns = { ...rater.columns, [name]: null }
  workspace.run('UPDATE ratings SET cells = json_remove(cells, ?) WHERE rater = ?', `$."${name}"`, rater.id)
  if (Object.values(columns).some(Boolean)) saveRater(workspace, { ...rater, columns })
  else deleteRater(workspace, rater)
  return [rater]
}

/** With its values. */
export function deleteRater(workspace: Workspace, rater: Rater): void {
  workspace.run('DELETE FROM raters WHERE study = @study AND "by" = @by AND name = @name AND file = @file', {
    ...rater,
    columns: null,
  })
}

/** Adds values that no Python gives again, and keeps the rater's others. */
export function saveColumn(workspace: Workspace, study: string, column: StoredColumn): void {
  const { name, kind, values } = column
  const rater = { ...column.rater, study, file: '', source: null, judge: null, columns: {} }
  workspace.write(() => {
    const { columns } = ratersOf(workspace, study).find((one) => isSameRater(one, rater)) ?? rater
    const id = saveRater(workspace, { ...rater, columns: { ...columns, [name]: kind } })
    for (const [trial, value] of values)
      workspace.insert(
        'ratings',
        { trial, rater: id, marking: '', cells: JSON.stringify({ [name]: value }) },
        'DO UPDATE SET cells = json_patch(cells, excluded.cells)',
      )
  })
}

/** A study that holds every run of an earlier one is that study grown, so it starts with its columns. */
export function inheritColumns(workspace: Workspace, study: string): void {
  const earlier = workspace.value<string>(
    `SELECT id FROM studies WHERE id IN (SELECT study FROM raters) AND NOT EXISTS (
       SELECT 1 FROM study_runs WHERE study = studies.id AND run NOT IN (SELECT run FROM study_runs WHERE study = ?))
     ORDER BY used_at DESC`,
    study,
  )
  for (const rater of earlier ? ratersOf(workspace, earlier).toReversed() : [])
    workspace.run(
      'INSERT OR IGNORE INTO ratings SELECT trial, ?, marking, cells FROM ratings WHERE rater = ?',
      saveRater(workspace, { ...rater, study }),
      rater.id,
    )
}
