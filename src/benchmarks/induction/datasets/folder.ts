import { readdirSync, realpathSync } from 'node:fs'
import { basename, extname, join, relative, sep } from 'node:path'
import { isFolder } from '../../../base/disk.ts'
import { inputError, messageOf } from '../../../base/errors.ts'
import { readBytes } from '../../../files/text-file.ts'
import type { TaskRow } from './flat-rows.ts'
import { holdsExamples, rowsInBytes, type DatasetRow } from './read.ts'

/** The data files of a folder, and then those of each folder in it. */
export function filesByFolder(folder: string, met = new Set<string>()): string[][] {
  let names: string[]
  try {
    if (met.has(realpathSync(folder))) return []
    met.add(realpathSync(folder))
    names = readdirSync(folder)
  } catch (error) {
    throw inputError(`${folder}: the folder cannot be read (${messageOf(error)}). Check its permissions.`)
  }
  const paths = names
    .filter((name) => !name.startsWith('.') && name !== 'node_modules')
    .toSorted((a, b) => a.localeCompare(b, 'en', { numeric: true }))
    .map((name) => join(folder, name))
  return [
    paths.filter((path) => /\.(?:jsonl?|csv|tsv)$/i.test(path) && !isFolder(path)),
    ...paths.filter(isFolder).flatMap((inner) => filesByFolder(inner, met)),
  ]
}

/** The files of the folders that hold examples. One that holds none, such as a folder of results, is passed over. */
export async function taskFilesIn(folder: string): Promise<string[]> {
  const found: string[][] = []
  for (const files of filesByFolder(folder)) {
    for (const file of files) {
      if (!(await holdsExamples(file))) continue
      found.push(files)
      break
    }
  }
  return found.flat()
}

/** A file, or a folder of them. A task that has a file to itself is named after it, and after its folders if need be. */
export async function rowsAt(path: string, nTest?: number): Promise<TaskRow<DatasetRow>[]> {
  if (!isFolder(path)) return rowsInBytes(readBytes(path), path, nTest)
  const tasks = await taskFilesIn(path)
  // Without any, the first file is told what it lacks.
  const files = tasks.length > 0 ? tasks : filesByFolder(path).flat()
  if (files.length === 0)
    throw inputError(
      `${path}: this folder holds no .json, .jsonl, .csv or .tsv file. Name the folder that holds the tasks.`,
    )
  const stemOf = (file: string): string => basename(file, extname(file))
  const namesakes = Map.groupBy(files, stemOf)
  const rows: TaskRow<DatasetRow>[][] = []
  for (const file of files) {
    const own = await rowsInBytes(readBytes(file), file, nTest)
    const folders =
      namesakes.get(stemOf(file))!.length > 1 ? relative(path, file).split(sep).slice(0, -1) : []
    if (own.length === 1) own[0]!.data.id ??= [...folders, stemOf(file)].join('/')
    rows.push(own)
  }
  return rows.flat()
}
