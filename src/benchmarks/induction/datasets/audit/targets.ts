import { existsSync, statSync } from 'node:fs'
import { relative } from 'node:path'
import { inputError } from '../../../../base/errors.ts'
import { term } from '../../../../base/terms.ts'
import { datasetNamed, datasetStore } from '../../catalogue.ts'
import type { DatasetFile } from '../../dataset.ts'
import { filesByFolder } from '../folder.ts'

/** The files that names, paths and folders mean. With none, the bundled ones. */
export function auditTargets(targets: string[]): DatasetFile[] {
  if (targets.length === 0) return datasetStore.kind.bundled()
  const known = datasetStore.files()
  const files = targets.flatMap((target): DatasetFile[] => {
    const named = known.filter(
      ({ name, origin }) => name === target || (target === 'published' && origin === target),
    )
    if (named.length > 0) return named
    if (existsSync(target)) return statSync(target).isDirectory() ? filesIn(target) : [fileAt(target, target)]
    if (target === 'published')
      throw inputError(`The published files have not been added yet. Fetch them ${term('published')}`)
    return /^published\/|^[^./\\]*$/.test(target) ? [datasetNamed(target)] : [fileAt(target, target)]
  })
  return [...new Map(files.map((file) => [file.path, file])).values()]
}

function fileAt(path: string, name: string): DatasetFile {
  return { name, origin: 'file', path }
}

/** Each file of JSON Lines is a dataset. Where most files are of another kind, they are the tasks of one. */
function filesIn(folder: string): DatasetFile[] {
  const all = filesByFolder(folder).flat()
  const datasets = all.filter((path) => /\.jsonl$/i.test(path))
  if (datasets.length === 0 || datasets.length * 2 < all.length) return [fileAt(folder, folder)]
  return datasets.map((path) => fileAt(path, relative(folder, path)))
}
