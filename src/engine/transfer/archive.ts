import { strToU8, Zip, ZipDeflate } from 'fflate/browser'
import { inputError } from '../../base/errors.ts'
import { writeChunks } from '../../base/disk.ts'
import { textOf, type OutputFile } from '../../files/output-files.ts'
import type { Study } from '../../store/studies.ts'
import type { Workspace } from '../../store/workspace.ts'
import { exportFiles } from './export.ts'

/** What the sizes of a plain ZIP can count. */
const MOST_BYTES = 2 ** 32 - 1

function* zipped(files: OutputFile[]): Generator<Uint8Array> {
  const ready: Uint8Array[] = []
  let written = 0
  const zip = new Zip((error, chunk) => {
    if (error) throw error
    ready.push(chunk)
    written += chunk.length
  })
  for (const { name, lines } of files) {
    const text = textOf(lines())
    if (!text) continue
    const entry = new ZipDeflate(name.replaceAll('\\', '/'), { level: 4 })
    zip.add(entry)
    for (const piece of text) {
      entry.push(strToU8(piece))
      if (Math.max(entry.size, written) > MOST_BYTES)
        throw inputError('A ZIP file holds 4 GB at most, and this study has more. Export a bundle instead.')
      yield* ready.splice(0)
    }
    entry.push(new Uint8Array(), true)
  }
  zip.end()
  yield* ready
}

/** What `rulelab export` writes, as one ZIP file. */
export function zipStudy(workspace: Workspace, study: Study, path: string): void {
  writeChunks(path, zipped(exportFiles(workspace, study)))
}
