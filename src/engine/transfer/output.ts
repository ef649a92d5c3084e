import { z } from 'zod'
import { counted } from '../../figures/format.ts'
import { writeFiles } from '../../files/output-files.ts'
import { check } from '../../files/schema.ts'
import type { Study } from '../../store/studies.ts'
import type { Workspace } from '../../store/workspace.ts'
import { outputFolder } from '../plan/shard.ts'
import { progressOf } from '../results/progress.ts'
import { referenceFiles } from './export.ts'

const outputSchema = z.object({ output_path: z.string().optional(), shard: z.string().optional() })

/** Writes the research script's files, if the study has an `output_path`. */
export function writeOutput(workspace: Workspace, study: Study): { warnings: string[]; wrote?: string } {
  const { output_path: output, shard } = check(outputSchema, study.spec)
  if (!output) return { warnings: [] }
  const folder = outputFolder(output, shard)
  const isDone = progressOf(workspace, study).status === 'done'
  // An unfinished study's scores must not enter the script's log of results.
  const files = referenceFiles(workspace, study).filter(({ kind }) => kind !== 'log' || isDone)
  const warnings: string[] = []
  const written = writeFiles(folder, files, (warning) => warnings.push(warning))
  return { warnings, wrote: `Wrote ${counted(written.length, 'file')} to ${folder}.` }
}
