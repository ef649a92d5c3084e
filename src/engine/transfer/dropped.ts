import { isFolder } from '../../base/disk.ts'
import { RulelabError } from '../../base/errors.ts'
import { hasColumn } from '../../files/table.ts'
import { readText } from '../../files/text-file.ts'
import { benchmarks } from '../contract/registry.ts'
import { findImports } from './find-imports.ts'

/** An import knows a table of replies only once it is told their dataset. */
const isOtherTable = (path: string): boolean =>
  /\.[ct]sv$/i.test(path) && !hasColumn(readText(path), 'response')

/** Whether an import would know it, and with `needsReplies`, find anything in it to take. */
function isForImport(path: string, needsReplies: boolean): boolean {
  try {
    const { files, results, workspaces } = findImports([path], {}, '', () => {})
    return !needsReplies || files.size + results.length + workspaces.length > 0
  } catch (error) {
    if (error instanceof RulelabError) return false
    throw error
  }
}

/**
 * The benchmark of which a dropped file or folder is a dataset. Null is for an import. What nobody knows goes to the
 * benchmark whose screen is `open`, or, if it is a table, to the first, to be told what it lacks.
 */
export async function ownerOf(path: string, open?: string): Promise<string | null> {
  if (isFolder(path) && isForImport(path, true)) return open ?? null
  const owners = benchmarks().filter(({ datasets }) => datasets)
  const inOrder = [...owners.filter(({ name }) => name === open), ...owners]
  for (const { name, datasets } of inOrder) if (await datasets!.kind.holds(path)) return name
  return open ?? (isOtherTable(path) && !isForImport(path, false) ? (owners[0]?.name ?? null) : null)
}
