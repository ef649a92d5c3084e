import { RulelabError } from '../../../base/errors.ts'
import { isFolder } from '../../../base/disk.ts'
import { findImports } from '../../../engine/transfer/find-imports.ts'
import { taskFilesIn } from './folder.ts'
import { holdsExamples } from './read.ts'

/** Whether a dropped file or folder is a dataset. A folder that also holds replies or a workspace is imported. */
export async function isDataset(path: string): Promise<boolean> {
  if (!isFolder(path)) return holdsExamples(path)
  try {
    const { files, results, workspaces } = findImports([path], {}, '', () => {})
    if (files.size + results.length + workspaces.length > 0) return false
  } catch (error) {
    if (!(error instanceof RulelabError)) throw error
  }
  return (await taskFilesIn(path)).length > 0
}
