import { existsSync } from 'node:fs'
import { basename, extname, join } from 'node:path'
import { inputError } from '../../base/errors.ts'
import { hashOf } from '../../base/hash.ts'
import { packagePath } from '../../base/paths.ts'
import { field, flag, term } from '../../base/terms.ts'
import { DatasetStore } from '../../engine/contract/dataset-store.ts'
import { readDataset, toJsonLines, type DatasetFile } from './dataset.ts'
import { rowsAt } from './datasets/folder.ts'
import type { TaskRow } from './datasets/hold-out.ts'
import { placesOf } from './datasets/places.ts'
import { fetchPublished } from './datasets/published.ts'
import { isTableOfExamples, rowsInBytes, rowsInText } from './datasets/read.ts'
import type { Task } from './types.ts'

interface Subset {
  name: string
  task: Task
  /** The path under `datasets/`, here and in the paper's repository alike. */
  file: string
}

const SUBSETS: Subset[] = [
  ...[7, 8, 9, 11, 16].map((base): Subset => ({
    name: `base${base}`,
    task: 'arithmetic',
    file: `arithmetic/arithmetic_base${base}_digits2.jsonl`,
  })),
  ...['caesar', 'atbash', 'keyboard'].map((name): Subset => ({
    name,
    task: 'crypto',
    file: `crypto/${name}.jsonl`,
  })),
  { name: 'list_functions', task: 'list_function', file: 'list_functions/list_functions.jsonl' },
]

const textOf = (rows: TaskRow<object>[], source: string): string =>
  toJsonLines(rows.map((row) => ({ ...row.data, places: placesOf(row, source) })))
const hashOfText = (text: string): string => hashOf(rowsInText(text, '').map(({ data }) => data))

export const datasetStore = new DatasetStore<Task>({
  noun: 'dataset',
  bundled: () =>
    SUBSETS.map(({ name, task, file }) => ({
      name,
      origin: 'bundled',
      task,
      path: packagePath('datasets', file),
    })),
  folders: (['published', 'added', 'import'] as const).map((origin) => ({ origin, folder: origin })),
  read: readDataset,
  recognises: isTableOfExamples,
  convert: async (bytes, source, nTest) => textOf(await rowsInBytes(bytes, source, nTest), source),
  convertFolder: async (folder, nTest) => textOf(await rowsAt(folder, nTest), folder),
  isSame: (stored, text) => hashOfText(stored) === hashOfText(text),
  collections: { published: (from) => fetchPublished(SUBSETS, from) },
})

export function datasetNamed(name: string): DatasetFile {
  if (SUBSETS.some((subset) => name === `published/${subset.name}`) && !datasetStore.holderOf(name))
    throw inputError(`"${name}" has not been added yet. Fetch it ${term('published')}`)
  return datasetStore.named(name)
}

export interface DatasetChoice {
  dataset?: string[]
  data_path?: string[]
  task?: Task
  task_type?: string[]
}

/** The files that a spec means, whether it names them, gives their paths, or gives a task as the script does. */
export function chooseDatasets(choice: DatasetChoice): DatasetFile[] {
  const named = (choice.dataset ?? [])
    .map(datasetNamed)
    .map((file) => ({ ...file, task: file.task ?? choice.task }))
  const files = (choice.data_path ?? []).flatMap((path): DatasetFile[] =>
    // The research script takes the folder that holds its subsets.
    SUBSETS.some(({ file }) => existsSync(join(path, file)))
      ? subsetsOf(choice, `${path} is a folder of several datasets`).map(({ file, task }) =>
          fileAt(join(path, file), task),
        )
      : [fileAt(path, choice.task)],
  )
  if (named.length + files.length > 0) return [...named, ...files]
  return subsetsOf(choice, 'No dataset was given').map(({ name }) => datasetNamed(name))
}

function fileAt(path: string, task?: Task): DatasetFile {
  return { name: basename(path, extname(path)), origin: 'file', path, task }
}

function subsetsOf({ task, task_type: types }: DatasetChoice, problem: string): Subset[] {
  const ofTask = SUBSETS.filter((subset) => task === undefined || subset.task === task)
  if (ofTask.length === 1) return ofTask
  const names = ofTask.map(({ name }) => name).join(', ')
  if (!types)
    throw inputError(
      `${problem}. Use ${flag('data_path')} FILE, or ${flag('dataset')} with one of: ${names}.`,
    )
  return types.map((type) => {
    const subset = ofTask.find(({ name }) => name === type)
    if (!subset) throw inputError(`${field('task_type')} cannot be "${type}". Use one of: ${names}.`)
    return subset
  })
}
