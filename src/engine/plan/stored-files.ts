import { basename } from 'node:path'
import { z } from 'zod'
import { isFolder } from '../../base/disk.ts'
import { inputError } from '../../base/errors.ts'
import { hashOf } from '../../base/hash.ts'
import { distinctBy } from '../../base/lists.ts'
import { designOf } from '../../figures/design.ts'
import { DEFAULT_PROMPTS, listOf } from '../../files/options.ts'
import { safeFileName } from '../../files/output-files.ts'
import { readText } from '../../files/text-file.ts'
import { labelsOf, loadMarkedEntry } from '../../store/datasets.ts'
import type { Entry } from '../../store/records.ts'
import type { StudyRun } from '../../store/runs.ts'
import type { Study } from '../../store/studies.ts'
import type { Workspace } from '../../store/workspace.ts'
import { benchmarkNamed } from '../contract/registry.ts'
import { templatePath } from '../contract/templates.ts'
import { scriptOfOption } from '../scripts/files.ts'

/** What a study took from a file or a folder of the user's, as the workspace has it. */
export interface StoredFile {
  name: string
  /** What its copy is called. */
  path: string
  /** The texts of its copy, by their paths. */
  texts(): [string, string][]
}

/** One value of an option that names files. */
export interface Source {
  field: string
  value: string
  /** What it holds today: each with the stored file that is the same, if one is. It throws if that cannot be read. */
  read(): Promise<{ name: string; same?: StoredFile }[]>
}

/** A study's datasets, its methods or its prompts. */
export interface FileKind {
  /** The option that takes the paths of copies. */
  field: string
  stored: StoredFile[]
  sources: Source[]
  /** An option that does not apply to the copies. */
  narrowedBy?: string
}

export function fileKindsOf(workspace: Workspace, study: Study, runs: StudyRun[]): FileKind[] {
  return [datasetsOf(workspace, study, runs), scriptsOf(study, runs), promptsOf(study, runs)].flat()
}

const valuesOf = ({ spec }: Study, field: string): string[] =>
  listOf(z.string(), 'paths').safeParse(spec[field]).data ?? []

/** The answer keys count: a corrected answer scores the same replies differently. */
const contentOf = (entries: Entry[]): string => hashOf(entries.map(({ item, key }) => [item, key ?? null]))

function datasetsOf(workspace: Workspace, study: Study, runs: StudyRun[]): FileKind[] {
  const store = benchmarkNamed(study.benchmark).datasets
  if (!store) return []
  const { kind } = store
  const own = runs.filter(({ datasetOrigin }) => datasetOrigin !== 'bundled')
  const stored = distinctBy(own, (run) => `${run.datasetName} ${run.dataset}`).map((run) => {
    const entries = labelsOf(workspace, run.dataset).map((_, i) => loadMarkedEntry(workspace, run, i))
    const path = `${safeFileName(run.datasetName.replaceAll('/', '-'))}.jsonl`
    const texts: StoredFile['texts'] = () => [[path, kind.write(entries)]]
    return { name: run.datasetName, path, texts, content: contentOf(entries) }
  })
  const fields = [store.option, 'data_path']
  const none = Object.fromEntries(fields.map((field) => [field, undefined]))
  const sources = fields.flatMap((field) =>
    valuesOf(study, field).map((value) => ({
      field,
      value,
      read: async () =>
        (await kind.open({ ...study.spec, ...none, [field]: [value] }))
          .filter(({ origin }) => origin !== 'bundled')
          .map(({ name, entries }) => {
            const content = contentOf(entries)
            const alike = stored.filter((file) => file.content === content)
            return { name, same: alike.find((file) => file.name === name) ?? alike[0] }
          }),
    })),
  )
  return [{ field: 'data_path', stored, sources, narrowedBy: kind.narrowedBy }]
}

function scriptsOf(study: Study, runs: StudyRun[]): FileKind[] {
  const benchmark = benchmarkNamed(study.benchmark)
  const { method: field } = designOf(study.benchmark)
  const [[kind, builtIn] = []] = Object.entries(benchmark.scripts ?? {})
  if (!field || !kind || !builtIn) return []
  const scripts = runs.flatMap(({ settings }) => benchmark.settings.script?.(settings) ?? [])
  const stored = distinctBy(scripts, ({ file, text }) => hashOf([file, text])).map(({ file, text }) => {
    const path = safeFileName(file)
    const texts: StoredFile['texts'] = () => [[path, text]]
    return { name: file, path, texts, text }
  })
  const sources = valuesOf(study, field).map((value) => ({
    field,
    value,
    async read() {
      if (builtIn.includes(value)) return []
      const { file, text } = scriptOfOption(field, kind, value, builtIn)
      return [{ name: file, same: stored.find((one) => one.name === file && one.text === text) }]
    },
  }))
  return [{ field, stored, sources }]
}

function promptsOf(study: Study, runs: StudyRun[]): FileKind[] {
  const folders = Map.groupBy(
    runs.filter(({ promptsName }) => promptsName),
    ({ promptsName }) => promptsName!,
  )
  const stored = Array.from(folders, ([folder, own]) => {
    const templates = new Map(
      own.flatMap(({ settings }) => Object.entries<string>(Object(settings).templates ?? {})),
    )
    const name = basename(folder)
    const path = safeFileName(name)
    const texts: StoredFile['texts'] = () =>
      Array.from(templates, ([one, text]) => [`${path}/${one}.txt`, text])
    return { name, path, texts, templates }
  })
  const sources = valuesOf(study, 'prompts').map((value) => ({
    field: 'prompts',
    value,
    async read() {
      if (value === DEFAULT_PROMPTS) return []
      if (!isFolder(value)) throw inputError(`${value}: no such folder.`)
      const name = basename(value)
      const isAsStored = ([template, text]: [string, string]): boolean =>
        readText(templatePath(study.benchmark, template, value)).trim() === text
      return [
        { name, same: stored.find((one) => one.name === name && one.templates.entries().every(isAsStored)) },
      ]
    },
  }))
  return [{ field: 'prompts', stored, sources }]
}
