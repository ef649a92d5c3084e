import { canonicalJson, hashOf } from '../../base/hash.ts'
import { loadEntries, loadEntry, saveDataset, datasetHash } from '../../store/datasets.ts'
import type { Entry } from '../../store/records.ts'
import { generationsOf, saveRun, shortId, datasetNamesOf, type Extent, type Run } from '../../store/runs.ts'
import { findAnswered, repeatsOf, saveTrial } from '../../store/trials.ts'
import type { Workspace } from '../../store/workspace.ts'
import type { Benchmark } from '../contract/benchmark.ts'
import type { ImportedRun, ImportedTrial } from '../contract/formats.ts'

export interface Merged {
  file: ImportedRun
  run: Run & Extent
  entries: Entry[]
  added: number
}

/** A file has the answers, but neither the calls behind them nor their tokens. */
const NOT_JOURNALED = { failure: null, steps: [], inputTokens: null, outputTokens: null }

interface Fit {
  generation: number
  entries: Entry[]
  /** The trials that the stored run lacks, each with its item's place. */
  news: (ImportedTrial & { ordinal: number })[]
}

/**
 * Adds a file's trials to the run that an earlier import of it made. A file of the same name with other
 * replies, or on another dataset, is another experiment, and becomes a run of its own. `earlier` are this import's so far.
 */
export function mergeImport(
  workspace: Workspace,
  benchmark: Benchmark,
  imported: ImportedRun,
  earlier: Merged[],
): Merged {
  const { source, settings } = imported
  const { sampling = {}, seed = 0, promptsName } = imported.asked ?? {}
  const definition = {
    benchmark: benchmark.name,
    model: { imported: imported.model },
    sampling,
    settings,
    seed,
  }
  const fingerprint = hashOf({ ...definition, promptsName, source: imported.origin ?? source })
  const { continues = () => false } = benchmark.reference
  const stored = generationsOf(workspace, fingerprint)

  /** Two datasets may share some items, and one dataset may come under two names. */
  const isOfOtherDataset = (id: string, items: Map<string, number>): boolean => {
    const views = [
      ...earlier.map(({ run }) => run).filter((run) => run.id === id),
      ...datasetNamesOf(workspace, id),
    ]
    if (views.length === 0 || views.some(({ datasetName }) => datasetName === imported.dataset)) return false
    return new Set(imported.trials.map(({ entry }) => hashOf(entry.item))).symmetricDifference(items).size > 0
  }
  const fitTo = (generation: number, dataset?: string): Fit | undefined => {
    const entries: Entry[] = dataset === undefined ? [] : loadEntries(workspace, dataset)
    const ordinals = new Map(entries.map(({ item }, ordinal) => [hashOf(item), ordinal]))
    const news: Fit['news'] = []
    const id = shortId(fingerprint, generation)
    // With no row in common, nothing says that it is the same file.
    let isSameFile = dataset === undefined
    if (dataset !== undefined && isOfOtherDataset(id, ordinals)) return undefined
    for (const trial of imported.trials) {
      const hash = hashOf(trial.entry.item)
      if (!ordinals.has(hash)) ordinals.set(hash, entries.push(trial.entry) - 1)
      const ordinal = ordinals.get(hash)!
      const old = findAnswered(workspace, { run: id, ordinal, repeat: trial.repeat })
      if (old) isSameFile = true
      const answer = old && trial.answer()
      if (!old || continues(old.answer, answer)) news.push({ ...trial, ordinal })
      else if (canonicalJson(old.answer) !== canonicalJson(answer) && !continues(answer, old.answer))
        return undefined
    }
    return isSameFile ? { generation, entries, news } : undefined
  }
  const { generation, entries, news } =
    stored
      .values()
      .map((run) => fitTo(run.generation, run.dataset))
      .find((fit) => fit) ?? fitTo((stored.at(-1)?.generation ?? -1) + 1)!

  const id = shortId(fingerprint, generation)
  const run = { ...definition, id, fingerprint, generation, source, dataset: datasetHash(entries) }
  saveDataset(workspace, benchmark.name, run.dataset, entries)
  saveRun(workspace, run)
  for (const trial of news) {
    const { id: item } = loadEntry(workspace, run.dataset, trial.ordinal)
    saveTrial(workspace, { ...trial, ...NOT_JOURNALED, answer: trial.answer(), run: id, item })
  }
  const extent: Extent = {
    modelName: imported.model,
    datasetName: imported.dataset,
    datasetOrigin: 'import',
    promptsName,
    items: entries.length,
    repeats: repeatsOf(workspace, run.id),
    price: null,
  }
  return { file: imported, run: { ...run, ...extent }, entries, added: news.length }
}
