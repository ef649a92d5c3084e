import { inputError } from '../base/errors.ts'
import { term } from '../base/terms.ts'
import { loadMarking, saveMarking, type MarkingKey } from './markings.ts'
import type { Marking } from './records.ts'
import { saveRun, type Extent, type Run } from './runs.ts'
import type { Workspace } from './workspace.ts'

export interface Study {
  id: string
  /** The hash of what was asked for. Asking again finds the study by it. */
  fingerprint: string
  generation: number
  name: string
  benchmark: string
  /** As it was given, with absolute paths. It never holds a key. */
  spec: Record<string, unknown>
  marking: Marking
  /** Why it last stopped. */
  message: string | null
  lease: string | null
  createdAt: number
}

type NewStudy = Omit<Study, 'message' | 'lease' | 'createdAt'>

const STUDIES = `
  SELECT id, fingerprint, generation, name, benchmark, spec, scoring, revision, message, lease, created_at AS createdAt
  FROM studies`

function selectStudies(workspace: Workspace, clauses: string, ...values: unknown[]): Study[] {
  return workspace
    .parsed<Study & MarkingKey>(['spec'], `${STUDIES} ${clauses}`, ...values)
    .map(({ scoring, revision, ...study }) => ({
      ...study,
      // Format 2 stored a pause in words.
      message: study.message?.replace(/^Paused\./, term('paused')) ?? null,
      marking: loadMarking(workspace, { scoring, revision }),
    }))
}

/** Stores a study, or brings a stored one up to date. */
export function saveStudy(workspace: Workspace, study: NewStudy, runs: (Run & Extent)[]): void {
  workspace.run(
    `INSERT INTO studies (id, fingerprint, generation, name, benchmark, spec, scoring, revision, created_at, used_at)
     VALUES (@id, @fingerprint, @generation, @name, @benchmark, @spec, @scoring, @revision, @now, @now)
     ON CONFLICT (id) DO UPDATE SET name = @name, spec = @spec, scoring = @scoring, revision = @revision, used_at = @now`,
    { ...study, ...saveMarking(workspace, study.marking), spec: JSON.stringify(study.spec), now: Date.now() },
  )
  workspace.run('DELETE FROM study_runs WHERE study = ?', study.id)
  runs.forEach((run, ordinal) => {
    saveRun(workspace, run)
    const { share = null, promptsName = null } = run
    workspace.run(
      `INSERT INTO study_runs (study, ordinal, run, model_name, dataset_name, dataset_origin, prompts_name, items,
                               repeats, price, share)
       VALUES (@study, @ordinal, @id, @modelName, @datasetName, @datasetOrigin, @promptsName, @items,
               @repeats, @price, @share)`,
      { ...run, study: study.id, ordinal, price: run.price && JSON.stringify(run.price), share, promptsName },
    )
  })
}

/** The latest used comes first. */
export function listStudies(workspace: Workspace): Study[] {
  return selectStudies(workspace, 'WHERE judged IS NULL ORDER BY used_at DESC, rowid DESC')
}

export function latestWithFingerprint(workspace: Workspace, fingerprint: string): Study | undefined {
  return selectStudies(workspace, 'WHERE fingerprint = ? ORDER BY generation DESC LIMIT 1', fingerprint)[0]
}

/** The latest generation among a whole study and its shards. Within one generation, the whole comes first. */
export function latestWithShards(workspace: Workspace, whole: string): Study | undefined {
  const where = `WHERE fingerprint = @whole OR fingerprint LIKE @whole || ':%'`
  return selectStudies(workspace, `${where} ORDER BY generation DESC, fingerprint LIMIT 1`, { whole })[0]
}

/** A study by its id, the start of its id, or its name. The latest used, when none is given. */
export function findStudy(workspace: Workspace, wanted?: string): Study {
  const studies = listStudies(workspace)
  if (studies.length === 0) throw inputError(`${workspace.path} holds no study yet. Try "rulelab demo".`)
  if (wanted === undefined) return studies[0]!
  const named = studies.filter(({ name }) => name === wanted)
  const matches =
    named.length > 0 ? named : studies.filter(({ id }) => wanted !== '' && id.startsWith(wanted))
  if (matches.length === 1) return matches[0]!
  throw inputError(
    matches.length === 0
      ? `There is no study "${wanted}". ${term('listStudies')}`
      : `"${wanted}" fits ${matches.length} studies. Use one of their ids: ${matches.map(({ id }) => id).join(', ')}.`,
  )
}

export function renameStudy(workspace: Workspace, id: string, name: string): void {
  workspace.run('UPDATE studies SET name = ? WHERE id = ?', name, id)
}

export function setStudySpec(workspace: Workspace, id: string, spec: Study['spec']): void {
  workspace.run('UPDATE studies SET spec = ? WHERE id = ?', JSON.stringify(spec), id)
}

export function deleteStudy(workspace: Workspace, id: string): void {
  workspace.run('DELETE FROM studies WHERE id = ?', id)
}

export function setStudyMessage(workspace: Workspace, id: string, message: string | null): void {
  workspace.run('UPDATE studies SET message = ? WHERE id = ?', message, id)
}

export function setStudyMarking(workspace: Workspace, id: string, marking: Marking): void {
  workspace.run('UPDATE studies SET scoring = @scoring, revision = @revision WHERE id = @id', {
    id,
    ...saveMarking(workspace, marking),
  })
}

/** Each once. With none named, the latest. */
export function findStudies(workspace: Workspace, wanted: string[]): Study[] {
  const found = wanted.length > 0 ? wanted.map((one) => findStudy(workspace, one)) : [findStudy(workspace)]
  return [...new Map(found.map((study) => [study.id, study])).values()]
}
