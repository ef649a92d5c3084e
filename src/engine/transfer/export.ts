import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { headOf } from '../../base/disk.ts'
import { count, counted } from '../../figures/format.ts'
import { holdsOthers, prepareFolder, writeFiles, type OutputFile } from '../../files/output-files.ts'
import { labelsOf, loadMarkedEntry } from '../../store/datasets.ts'
import { standingDecisions } from '../../store/decisions.ts'
import { findRequest } from '../../store/journal.ts'
import { runsOfStudy } from '../../store/runs.ts'
import { shardOf } from '../../store/shards.ts'
import type { Study } from '../../store/studies.ts'
import { findAnswered, findDetail } from '../../store/trials.ts'
import type { Workspace } from '../../store/workspace.ts'
import type { ExportedRun } from '../contract/formats.ts'
import { benchmarkNamed } from '../contract/registry.ts'
import { progressOf, distinctRuns } from '../results/progress.ts'
import { measureRuns, type Measured } from '../results/run-result.ts'
import { csvLines } from './csv-lines.ts'
import { manifestFile, sourceFiles } from './study-sources.ts'
import { tidyTrials } from './tidy-trials.ts'

const TRIALS = 'trials.csv'

/** Everything that a study exports. */
export function exportFiles(workspace: Workspace, study: Study): OutputFile[] {
  const lines = (): Iterable<string> => csvLines(tidyTrials(workspace, study))
  const files: OutputFile[] = [
    ...scriptFiles(workspace, study),
    { name: TRIALS, kind: 'derived', lines },
    ...sourceFiles(workspace, study),
  ]
  return [
    ...files,
    manifestFile(
      workspace,
      study,
      files.map(({ name }) => name),
    ),
  ]
}

/** Writes them to a folder. Where that holds another study's export, nothing of it is replaced. */
export function exportTo(
  folder: string,
  workspace: Workspace,
  study: Study,
  notify: (notice: string) => void,
): string[] {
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
export function scriptFiles(workspace: Workspace, study: Study): OutputFile[] {
  const measured = measureRuns(workspace, distinctRuns(runsOfStudy(workspace, study)))
  const runs = measured.filter(({ scored }) => scored.length > 0).map((one) => exported(workspace, one))
  const files = benchmarkNamed(study.benchmark).reference.write(runs, study.spec)
  // In the script's log of results, a shard's scores would pass for the whole study's.
  return shardOf(study) ? files.filter(({ kind }) => kind !== 'log') : files
}

function exported(workspace: Workspace, { run, result, scored }: Measured): ExportedRun {
  const scores = scored.toSorted((a, b) => a.repeat - b.repeat || a.ordinal - b.ordinal)
  return {
    result,
    settings: run.settings,
    rules: run.marking.rules,
    entries: () =>
      labelsOf(workspace, run.dataset).map(({ id }, ordinal) => ({
        ...loadMarkedEntry(workspace, run, ordinal),
        decisions: standingDecisions(workspace, id),
      })),
    scores,
    trials: (only) =>
      scores
        .values()
        .filter(({ repeat }) => repeat === (only ?? repeat))
        .map(({ id, ordinal, repeat }) => {
          const { drawn, answer, steps } = findAnswered(workspace, { run: run.id, ordinal, repeat })!
          const promptOf = (wanted: string): string | undefined => {
            const key = steps.find(({ step }) => step === wanted)?.key
            return key && findRequest(workspace, key)?.messages.at(-1)?.content
          }
          const detail = findDetail(workspace, id, run.marking)
          return { entry: loadMarkedEntry(workspace, run, ordinal), repeat, drawn, answer, detail, promptOf }
        }),
  }
}
