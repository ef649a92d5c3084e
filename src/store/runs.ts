import { inputError } from '../base/errors.ts'
import { canonicalJson, hashOf } from '../base/hash.ts'
import { term } from '../base/terms.ts'
import { TEMPERATURE_DROPPED, type ModelIdentity, type Price, type Sampling } from '../models/types.ts'
import { loadMarking, type MarkingKey } from './markings.ts'
import type { DatasetOrigin, Marking } from './records.ts'
import { isInShare, itemsInShare } from './shards.ts'
import { shareableModel, shareableSampling } from './shareable.ts'
import type { Workspace } from './workspace.ts'

/** Everything that shapes a run's prompts and replies. Its hash is the run's fingerprint. */
export interface RunDefinition {
  benchmark: string
  model: ModelIdentity
  sampling: Sampling
  /** The dataset's hash. */
  dataset: string
  settings: unknown
  seed: number
}

export interface Run extends RunDefinition {
  id: string
  fingerprint: string
  /** Runs of one fingerprint that differ in this are independent samples. */
  generation: number
  /** The name of the file that an imported run came from. */
  source: string | null
}

/** What a study adds to a run, which other studies may share: its names for things, and how much of it to take. */
export interface Extent {
  modelName: string
  datasetName: string
  datasetOrigin: DatasetOrigin
  /** The name of its folder of templates, if it has one. */
  promptsName?: string | null
  /** The first so many items of the dataset. */
  items: number
  repeats: number
  price: Price | null
  /** Its answers came from requests without the temperature, which the model refuses or ignores. */
  isTemperatureDropped?: 0 | 1 | null
  /** In a shard, a digit for each of those items: 1 where it is this shard's. */
  share?: string | null
}

/** A run as one study sees it. */
export interface StudyRun extends Run, Extent {
  study: string
  ordinal: number
  marking: Marking
  /** The other studies whose trials and columns of it are taken too. */
  sharedWith?: string[]
}

export function shortId(fingerprint: string, generation: number): string {
  return hashOf([fingerprint, generation]).slice(0, 12)
}

/** A run from a bundle has only the shareable form of its model and sampling, until it is saved here again. */
export const sharedForms = ({ model, sampling }: Pick<Run, 'model' | 'sampling'>): object => ({
  sharedModel: canonicalJson(shareableModel(model)),
  sharedSampling: canonicalJson(shareableSampling(sampling)),
})

export function withJsonFields(run: RunDefinition): object {
  const { model, sampling, settings } = run
  return {
    ...run,
    model: canonicalJson(model),
    sampling: canonicalJson(sampling),
    ...sharedForms(run),
    settings: canonicalJson(settings),
  }
}

export function saveRun(workspace: Workspace, run: Run): void {
  workspace.run(
    `INSERT INTO runs (id, fingerprint, generation, benchmark, model, sampling, dataset, settings, seed, source)
     VALUES (@id, @fingerprint, @generation, @benchmark, @model, @sampling, @dataset, @settings, @seed, @source)
     ON CONFLICT (id) DO UPDATE SET dataset = @dataset, source = @source, model = @model, sampling = @sampling`,
    withJsonFields(run),
  )
}

/**
 * The generation that leaves the least to pay for: that of the run with the most answers to these items, among
 * those that ask in the same way, whatever their dataset.
 */
export function fullestGeneration(
  workspace: Workspace,
  run: RunDefinition & { fingerprint: string },
): number {
  const fullest = workspace.value<number>(
    `SELECT generation FROM runs
     WHERE model IN (@model, @sharedModel) AND sampling IN (@sampling, @sharedSampling) AND settings = @settings AND seed = @seed
     ORDER BY (SELECT count(*) FROM trials WHERE run = runs.id AND failure IS NULL
                 AND item IN (SELECT item FROM dataset_items WHERE dataset = @dataset)) DESC,
              fingerprint = @fingerprint DESC, generation DESC`,
    withJsonFields(run),
  )
  return fullest ?? 0
}

export function generationsOf(
  workspace: Workspace,
  fingerprint: string,
): Pick<Run, 'generation' | 'dataset'>[] {
  return workspace.all(
    'SELECT generation, dataset FROM runs WHERE fingerprint = ? ORDER BY generation',
    fingerprint,
  )
}

export function unusedGeneration(workspace: Workspace): number {
  return workspace.value(
    `SELECT 1 + max(coalesce((SELECT max(generation) FROM runs), 0),
                    coalesce((SELECT max(generation) FROM calls), 0))`,
  )!
}

const STUDY_RUNS = `
  SELECT runs.*, study, ordinal, model_name AS modelName, dataset_name AS datasetName,
         dataset_origin AS datasetOrigin, prompts_name AS promptsName, items, repeats, share,
         price, scoring, revision,
         (SELECT instr(remarks, '"${TEMPERATURE_DROPPED}"') > 0 FROM trials WHERE trials.run = runs.id AND failure IS NULL
          ORDER BY trials.ordinal LIMIT 1) AS isTemperatureDropped
  FROM study_runs JOIN runs ON runs.id = run JOIN studies ON studies.id = study`

function runsWhere(workspace: Workspace, where: string, values: object, marking?: Marking): StudyRun[] {
  const sql = `${STUDY_RUNS} WHERE ${where}`
  return workspace
    .parsed<StudyRun & MarkingKey>(['model', 'sampling', 'settings', 'price'], sql, values)
    .map(({ scoring, revision, ...run }) => ({
      ...run,
      marking: marking ?? loadMarking(workspace, { scoring, revision }),
    }))
}

/** A study's runs, under the marking that the caller's copy of it has. */
export function runsOfStudy(workspace: Workspace, study: { id: string; marking: Marking }): StudyRun[] {
  return runsWhere(workspace, 'study = @id ORDER BY ordinal', { id: study.id }, study.marking)
}

/** `ref` is `STUDY:RUN`, as screens name a run, and then `:STUDY` for each other study whose trials count. */
export function runAt(workspace: Workspace, ref: string): StudyRun {
  const [first = '', id = '', ...others] = ref.split(':')
  const views = [first, ...others].map((study) => {
    const [run] = runsWhere(workspace, 'study = @study AND run = @id', { study, id })
    if (!run) throw inputError('This run is no longer in the workspace. Its study may have been deleted.')
    return run
  })
  return joinViews(views)
}

export const datasetNamesOf = (workspace: Workspace, id: string): Pick<Extent, 'datasetName'>[] =>
  workspace.all('SELECT dataset_name AS datasetName FROM study_runs WHERE run = ?', id)

/** A run by its id or the start of it, as each study that holds it sees it, the latest used first. */
export function findRun(workspace: Workspace, id: string): StudyRun[] {
  const where = `@id != '' AND substr(run, 1, length(@id)) = @id ORDER BY used_at DESC`
  const runs = runsWhere(workspace, where, { id })
  const ids = [...new Set(runs.map((run) => run.id))]
  if (ids.length === 0) throw inputError(`There is no run "${id}". ${term('listRuns')}`)
  if (ids.length > 1) throw inputError(`"${id}" is the start of ${ids.length} runs' ids. Give more of it.`)
  return runs
}

const sizeOf = (view: StudyRun): number => itemsInShare(view) * view.repeats

/** For each item of a run, the most repeats that any of the studies which share it takes. */
export function repeatsByItem(views: StudyRun[]): number[] {
  return Array.from({ length: Math.max(...views.map(({ items }) => items)) }, (_, ordinal) =>
    Math.max(...views.map((view) => (ordinal < view.items && isInShare(view, ordinal) ? view.repeats : 0))),
  )
}

/** A run that several studies share brings the trials of them all, whichever study comes first. */
export function joinViews(views: StudyRun[]): StudyRun {
  const [largest, ...others] = views.toSorted(
    (a, b) => sizeOf(b) - sizeOf(a) || a.study.localeCompare(b.study),
  )
  if (others.length === 0) return largest!
  const repeats = repeatsByItem(views)
  const joined = {
    ...largest!,
    items: repeats.length,
    repeats: Math.max(...views.map((view) => view.repeats)),
    share: repeats.includes(0) ? repeats.map((own) => Number(own > 0)).join('') : null,
  }
  const sharedWith = [...new Set(others.map(({ study }) => study))].filter((study) => study !== joined.study)
  return sharedWith.length > 0 ? { ...joined, sharedWith } : joined
}
