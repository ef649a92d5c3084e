import { basename } from 'node:path'
import manifest from '../../../package.json' with { type: 'json' }
import { designOf, methodOf } from '../../figures/design.ts'
import { distinct } from '../../figures/series.ts'
import { DEFAULT_PROMPTS } from '../../files/options.ts'
import { safeFileName, type OutputFile } from '../../files/output-files.ts'
import { runsOfStudy } from '../../store/runs.ts'
import { shareableModel, shareableName, shareableSpec } from '../../store/shareable.ts'
import type { Study } from '../../store/studies.ts'
import { trialsOfRun } from '../../store/trials.ts'
import type { Workspace } from '../../store/workspace.ts'
import { benchmarkNamed, factorsOf } from '../contract/registry.ts'
import { studyFileText } from '../plan/study-file.ts'
import { progressOf } from '../results/progress.ts'
import { studyResult } from '../results/study-result.ts'
import { scorersOf } from '../trial/verdict.ts'

/** What an export says of how its study was made. */

export const MANIFEST = 'manifest.json'

const fileOf = (name: string, text: string): OutputFile => ({
  name,
  kind: 'derived',
  lines: () => [text.trimEnd()],
})

/** The prompts and scripts as the study stored them, and a study file that runs from those. */
export function sourceFiles(workspace: Workspace, study: Study): OutputFile[] {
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
  const exported = (value: string): string => {
    const script = scripts.find(
      ({ file }) =>
        [basename(value), `${value}.py`].includes(file) &&
        (value.endsWith('.py') ||
          !runs.some(
            (run) =>
              methodOf({ benchmark: run.benchmark, factors: factorsOf(run) }) === value &&
              !benchmark.settings.script?.(run.settings),
          )),
    )
    return script ? `scripts/${script.file}` : basename(value)
  }
  const { method = '' } = designOf(study.benchmark)
  const methods = [study.spec[method]].flat().flatMap((names) => String(names).split(','))
  const own = {
    name: shareableName(study.name),
    scoring: study.marking.scoring,
    ...(scripts.length > 0 && { [method]: methods.map((name) => exported(name.trim())) }),
    prompts:
      spec.prompts &&
      distinct(runs.map(({ promptsName }) => (promptsName ? folderOf(promptsName) : DEFAULT_PROMPTS))),
  }
  return [
    fileOf('study.yaml', studyFileText({ benchmark: study.benchmark, ...spec, ...own })),
    ...Array.from(texts, ([name, text]) => fileOf(name, text)),
  ]
}

export function manifestFile(workspace: Workspace, study: Study, files: string[]): OutputFile {
  const { runs, ...head } = studyResult(workspace, study)
  const { planned, scored, failed } = progressOf(workspace, study)
  const models = new Map(
    runsOfStudy(workspace, study).map((run) => [shareableName(run.modelName), shareableModel(run.model)]),
  )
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
    scorer: scorersOf(
      runsOfStudy(workspace, study).flatMap((run) => trialsOfRun(workspace, run)),
      benchmarkNamed(study.benchmark),
    ),
    models: Object.fromEntries(models),
    runs: runs.map(({ id, factors, datasetHash, trials, ...run }) => ({
      id,
      factors,
      datasetHash,
      planned: run.planned,
      trials,
      failed: run.failed,
    })),
    files,
  }
  return fileOf(MANIFEST, JSON.stringify(content, null, 2))
}
