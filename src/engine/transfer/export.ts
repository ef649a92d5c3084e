import { existsSync } from 'node:fs'
import { basename, join } from 'node:path'
import manifest from '../../../package.json' with { type: 'json' }
import { headOf } from '../../base/disk.ts'
import { distinctBy } from '../../base/lists.ts'
import { wordRater } from '../../figures/columns.ts'
import { designOf, methodOf } from '../../figures/design.ts'
import { tableAsCsv } from '../../figures/csv.ts'
import { count, counted } from '../../figures/format.ts'
import { summaryTable } from '../../figures/summary.ts'
import { distinct } from '../../figures/series.ts'
import { DEFAULT_PROMPTS } from '../../files/options.ts'
import {
  holdsOthers,
  prepareFolder,
  safeFileName,
  writeFiles,
  type OutputFile,
} from '../../files/output-files.ts'
import type { StudyResult } from '../../stats/results.ts'
import { listColumns, ratersOf } from '../../store/columns.ts'
import { entryReader, labelsOf, type EntryAt } from '../../store/datasets.ts'
import { standingDecisions } from '../../store/decisions.ts'
import { findRequest } from '../../store/journal.ts'
import { runsOfStudy } from '../../store/runs.ts'
import { shardOf } from '../../store/shards.ts'
import { shareableModel, shareableName, shareableSpec } from '../../store/shareable.ts'
import type { Study } from '../../store/studies.ts'
import { findDetail, transcriptOf, trialsOfRun } from '../../store/trials.ts'
import type { Workspace } from '../../store/workspace.ts'
import type { ExportedRun } from '../contract/formats.ts'
import { benchmarkNamed, factorsOf } from '../contract/registry.ts'
import { studyFileText } from '../plan/study-file.ts'
import { distinctRuns, progressOf, type Notify } from '../results/progress.ts'
import { measureRuns, type Measured } from '../results/run-result.ts'
import { studyResult } from '../results/study-result.ts'
import { scorersOf } from '../trial/verdict.ts'
import { callLines } from './call-lines.ts'
import { csvLines } from './csv-lines.ts'
import { tidyTrials } from './tidy-trials.ts'

const TRIALS = 'trials.csv'

/** Everything that a study exports. */
export function exportFiles(workspace: Workspace, study: Study): OutputFile[] {
  const lines = (): Iterable<string> => csvLines(tidyTrials(workspace, study))
  const result = studyResult(workspace, study)
  const table = summaryTable(result.summary, result.runs)
  const files: OutputFile[] = [
    ...referenceFiles(workspace, study),
    { name: TRIALS, kind: 'derived', lines },
    { name: 'calls.jsonl', kind: 'derived', lines: () => callLines(workspace, study) },
    ...(table.rows.length > 0
      ? [{ name: 'summary.csv', kind: 'derived' as const, lines: () => [tableAsCsv(table).trimEnd()] }]
      : []),
    ...sourceFiles(workspace, study),
    ...measureFiles(workspace, study),
  ]
  return [...files, manifestFile(workspace, study, result, files)]
}

/** From one snapshot, so that the files agree while the study runs. That also spares each query a lock. */
export const exportTo = (folder: string, workspace: Workspace, study: Study, notify: Notify): string[] =>
  workspace.read(() => writeExport(folder, workspace, study, notify))

/** Where the folder holds another study's export, nothing of that is replaced. */
function writeExport(folder: string, workspace: Workspace, study: Study, notify: Notify): string[] {
  prepareFolder(folder)
  const { planned, scored } = progressOf(workspace, study)
  if (scored < planned)
    notify(
      `The study is unfinished: ${count(scored)} of ${counted(planned, 'trial')} are scored. ${TRIALS} lists the others, and a run that lacks some is left out of the summaries.`,
    )
  const files = exportFiles(workspace, study)
  const owner = ownerOf(folder)
  if (owner === undefined || owner === study.id) return writeFiles(folder, files, notify)

  const own = `study-${study.id}`
  notify(
    `${folder} holds the export of study ${owner}, so the files that would replace its own go in ${own}.`,
  )
  const isInTheWay = ({ name, kind, lines }: OutputFile): boolean =>
    kind === 'derived' ||
    (kind === 'replies' && (existsSync(join(folder, own, name)) || holdsOthers(join(folder, name), lines)))
  return writeFiles(
    folder,
    files.map((file) => (isInTheWay(file) ? { ...file, name: `${own}/${file.name}` } : file)),
    notify,
  )
}

/** Every release has begun each row of this file with its study's id. */
function ownerOf(folder: string): string | undefined {
  const path = join(folder, TRIALS)
  return existsSync(path)
    ? (/\n"?([\da-f]{12})\b/.exec(headOf(path, 65_536).toString())?.[1] ?? 'unknown')
    : undefined
}

/** A study in the file formats of its benchmark's research script. */
export function referenceFiles(workspace: Workspace, study: Study): OutputFile[] {
  const measured = measureRuns(workspace, distinctRuns(runsOfStudy(workspace, study)))
  const entryAt = entryReader(workspace)
  const runs = measured
    .filter(({ scored }) => scored.length > 0)
    .map((one) => exported(workspace, one, entryAt))
  const files = benchmarkNamed(study.benchmark).reference.write(runs, study.spec)
  // In the script's log of results, a shard's scores would pass for the whole study's.
  return shardOf(study) ? files.filter(({ kind }) => kind !== 'log') : files
}

function exported(workspace: Workspace, { run, result, scored }: Measured, entryAt: EntryAt): ExportedRun {
  const scores = scored.toSorted((a, b) => a.repeat - b.repeat || a.ordinal - b.ordinal)
  return {
    result,
    settings: run.settings,
    rules: run.marking.rules,
    entries: () =>
      labelsOf(workspace, run.dataset).map(({ id }, ordinal) => ({
        ...entryAt(run, ordinal),
        decisions: standingDecisions(workspace, id),
      })),
    scores,
    trials: (only) =>
      scores
        .values()
        .filter(({ repeat }) => repeat === (only ?? repeat))
        .map(({ id, ordinal, repeat }) => {
          const stored = transcriptOf(workspace, id)
          const promptOf = (wanted: string): string | undefined => {
            const key = stored.steps.find(({ step }) => step === wanted)?.key
            return key && findRequest(workspace, key)?.messages.at(-1)?.content
          }
          const { drawn, answer } = stored
          const detail = findDetail(workspace, id, run.marking)
          return { entry: entryAt(run, ordinal), repeat, drawn, answer, detail, promptOf }
        }),
  }
}

const fileOf = (name: string, text: string): OutputFile => ({
  name,
  kind: 'derived',
  lines: () => [text.trimEnd()],
})

/** The prompts and scripts as the study stored them, and a study file that runs from those. */
function sourceFiles(workspace: Workspace, study: Study): OutputFile[] {
  if (!study.spec.model) return []
  const benchmark = benchmarkNamed(study.benchmark)
  const runs = runsOfStudy(workspace, study)
  const folderOf = (name?: string | null): string =>
    `prompts/${safeFileName(shareableName(name ?? DEFAULT_PROMPTS))}`
  const scripts = runs.flatMap(({ settings }) => benchmark.settings.script?.(settings) ?? [])
  const texts = new Map([
    ...runs.flatMap(({ settings, promptsName }) =>
      Object.entries<string>(Object(settings).templates ?? {}).map(
        ([name, text]) => [`${folderOf(promptsName)}/${name}.txt`, text] as const,
      ),
    ),
    ...scripts.map(({ file, text }) => [`scripts/${file}`, text] as const),
  ])
  const { fresh: _fresh, ...spec } = shareableSpec(study.spec)
  const isBuiltIn = (method: string): boolean =>
    runs.some(
      (run) =>
        methodOf({ benchmark: run.benchmark, factors: factorsOf(run) }) === method &&
        !benchmark.settings.script?.(run.settings),
    )
  const pathInExport = (value: string): string => {
    const script = scripts.find(({ file }) => [basename(value), `${value}.py`].includes(file))
    return script && (value.endsWith('.py') || !isBuiltIn(value)) ? `scripts/${script.file}` : basename(value)
  }
  const { method = '' } = designOf(study.benchmark)
  const methods = [study.spec[method]].flat().flatMap((names) => String(names).split(','))
  const own = {
    name: shareableName(study.name),
    scoring: study.marking.scoring,
    ...(scripts.length > 0 && { [method]: methods.map((name) => pathInExport(name.trim())) }),
    prompts:
      spec.prompts &&
      distinct(runs.map(({ promptsName }) => (promptsName ? folderOf(promptsName) : DEFAULT_PROMPTS))),
  }
  return [
    fileOf('study.yaml', studyFileText({ benchmark: study.benchmark, ...spec, ...own })),
    ...Array.from(texts, ([name, text]) => fileOf(name, text)),
  ]
}

function measureFiles(workspace: Workspace, study: Study): OutputFile[] {
  return distinctBy(ratersOf(workspace, study.id), ({ file }) => file).flatMap(({ file, source }) =>
    source === null ? [] : fileOf(`measures/${safeFileName(file)}`, source),
  )
}

/** What an export says of how its study was made. */
function manifestFile(
  workspace: Workspace,
  study: Study,
  { runs, ...head }: StudyResult,
  files: OutputFile[],
): OutputFile {
  const { planned, scored, failed } = progressOf(workspace, study)
  const stored = runsOfStudy(workspace, study)
  const models = stored.map((run) => [shareableName(run.modelName), shareableModel(run.model)])
  const verdicts = stored.flatMap((run) => trialsOfRun(workspace, run))
  const content = {
    ...head,
    // It may quote a provider.
    message: null,
    benchmark: study.benchmark,
    complete: scored === planned && !head.shard,
    planned,
    scored,
    failed,
    rulelab: manifest.version,
    scorer: scorersOf(verdicts, benchmarkNamed(study.benchmark)),
    models: Object.fromEntries(models),
    runs: runs.map(({ id, factors, datasetHash, trials, ...run }) => ({
      id,
      factors,
      datasetHash,
      planned: run.planned,
      trials,
      failed: run.failed,
    })),
    columns: listColumns(workspace, study).map(({ id: _id, ...column }) => ({
      ...column,
      source: wordRater(column.rater),
    })),
    files: files.map(({ name }) => name),
  }
  return fileOf('manifest.json', JSON.stringify(content, null, 2))
}
