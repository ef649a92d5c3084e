import { existsSync } from 'node:fs'
import { basename, extname, join } from 'node:path'
import { z } from 'zod'
import { isFolder } from '../../../base/disk.ts'
import { inputError } from '../../../base/errors.ts'
import { hashOf } from '../../../base/hash.ts'
import { packagePath } from '../../../base/paths.ts'
import { field, flag, term } from '../../../base/terms.ts'
import { DatasetStore, type NewDataset } from '../../../engine/contract/dataset-store.ts'
import { readPinned } from '../../../files/download.ts'
import { check } from '../../../files/schema.ts'
import { options as declared, type Options } from '../options.ts'
import type { Task } from '../types.ts'
import { openDataset, readDataset, toJsonLines, placesOf, type DatasetFile } from './dataset.ts'
import type { TaskRow } from './flat-rows.ts'
import { holdsExamples, taskFilesIn, rowsAt, isTableOfExamples, rowsInBytes, rowsInText } from './read.ts'

interface Subset {
  name: string
  task: Task
  /** The path under `datasets/`, here and in the paper's repository alike. */
  file: string
}

export const SUBSETS: Subset[] = [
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

const pathOf = (file: string): string => packagePath('datasets', file)
const textOf = (rows: TaskRow<object>[], source: string): string =>
  toJsonLines(rows.map((row) => ({ ...row.data, places: placesOf(row, source) })))
const hashOfText = (text: string): string => hashOf(rowsInText(text, '').map(({ data }) => data))

const choiceSchema = z
  .object(declared)
  .pick({ dataset: true, data_path: true, task: true, task_type: true, n_test: true })

export const datasetStore = new DatasetStore<Task>({
  noun: 'dataset',
  bundled: () =>
    SUBSETS.map(({ name, task, file }) => ({ name, origin: 'bundled', task, path: pathOf(file) })),
  folders: (['published', 'added', 'import'] as const).map((origin) => ({ origin, folder: origin })),
  reserved: ['published'],
  read: readDataset,
  open(options) {
    const choice = check(choiceSchema, options)
    return Promise.all(chooseDatasets(choice).map((file) => openDataset(file, choice.n_test)))
  },
  write: (entries) => toJsonLines(entries.map(({ item, notes }) => ({ ...notes, ...Object(item) }))),
  holds: async (path) => (isFolder(path) ? (await taskFilesIn(path)).length > 0 : holdsExamples(path)),
  recognises: isTableOfExamples,
  convert: async (bytes, source, nTest) => textOf(await rowsInBytes(bytes, source, nTest), source),
  convertFolder: async (folder, nTest) => textOf(await rowsAt(folder, nTest), folder),
  isSame: (stored, text) => hashOfText(stored) === hashOfText(text),
  collections: { published: fetchPublished },
})

export function datasetNamed(name: string): DatasetFile {
  if (SUBSETS.some((subset) => name === `published/${subset.name}`) && !datasetStore.holderOf(name))
    throw inputError(`"${name}" has not been added yet. Fetch it ${term('published')}`)
  return datasetStore.named(name)
}

type DatasetChoice = Pick<Options, 'dataset' | 'data_path' | 'task' | 'task_type'>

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

/** The files of Li, Wang, Zheng and Song (Apache-2.0), at a pinned commit. */
const REPOSITORY =
  'https://raw.githubusercontent.com/HKUST-KnowComp/Robust-Rule-Induction/abc7bb76cb6f4b53b958151e963872cfb6d78693/datasets'

const SHA256: Record<string, string> = {
  base7: '5f0a94ac4f33412e412d7b8c38b5d4a498a53d1b0810501e24351e72444ed4cc',
  base8: 'efd0d1e6c7b1547828993bf30e1107a187ab904414409de0a3436f8aac2bc912',
  base9: '79d6dcf707127d816682869a2af54be3c464cd129029ad44a6163f293b269fdb',
  base11: '4e0280225ae2a2e4de4c709c7f839bf868e5c3a7816c03f4930c358bc8791623',
  base16: 'fab43813b7b957481842045dc92e2360f0c9d671de586d5b80827d035afc61cf',
  caesar: 'cc7e0535271f8603bb2ab53378595d5bba491230ba95de307cb0fffcd3aef213',
  atbash: '64af4d05b0d872a3f835f986c39dee1d036b62eec39346da2834c9fd888861e3',
  keyboard: '2b65b9ca8af88b40dc9d232113d97cb2ff719ad002dafcaed1ea87f2e1f3b7fd',
  list_functions: '442e5495394191b4f06e5078d9dc7a89d356c5f712b442a531f15fcb244bc3cc',
}

/** The paper keeps them in a file of their own. They are no part of an item's identity. */
const DIFFICULTIES = {
  file: 'list_functions/index2diff.json',
  sha256: '38e4f88f1113a67de5c16299e29c7320df5598292cbd0b55f107609fb47d8f9f',
}

async function fetchPublished(
  from = process.env.RULELAB_PUBLISHED_MIRROR || REPOSITORY,
): Promise<NewDataset[]> {
  const datasets: NewDataset[] = []
  for (const { name, file } of SUBSETS) {
    let text = await readPinned(from, file, SHA256[name]!)
    if (name === 'list_functions') {
      const levels: string[] = JSON.parse(await readPinned(from, DIFFICULTIES.file, DIFFICULTIES.sha256))
      text = toJsonLines(rowsInText(text, file).map(({ data }, i) => ({ ...data, difficulty: levels[i] })))
    }
    datasets.push({ name, origin: 'published', text })
  }
  return datasets
}
