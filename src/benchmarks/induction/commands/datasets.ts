import { existsSync, statSync } from 'node:fs'
import { relative } from 'node:path'
import type { Command } from 'commander'
import { z } from 'zod'
import { inputError } from '../../../base/errors.ts'
import { term } from '../../../base/terms.ts'
import { fileOptionsSchema } from '../../../engine/scripts/options.ts'
import { count } from '../../../figures/format.ts'
import { toText } from '../../../figures/table.ts'
import { numeric } from '../../../files/options.ts'
import { check } from '../../../files/schema.ts'
import { printAdded } from '../../../terminal/datasets.ts'
import { onRun } from '../../../terminal/terminal.ts'
import { auditDataset, type Audit } from '../datasets/audit/index.ts'
import { datasetNamed, datasetStore } from '../datasets/catalogue.ts'
import type { DatasetFile } from '../datasets/dataset.ts'
import { filesByFolder } from '../datasets/read.ts'
import { auditTable, FINDING_LABELS } from '../figures/audit.ts'

/** Findings of one kind that are shown for each file, without `--all`. */
const EXAMPLES = 2

const generateSchema = z.object({
  seed: numeric(z.int()).default(0),
  size: numeric(z.int()).optional(),
  examples: numeric(z.int()).optional(),
  option: fileOptionsSchema.optional(),
  name: z.string().optional(),
  out: z.string().optional(),
  replace: z.boolean().optional(),
})

export function addDatasetCommands(group: Command): void {
  onRun(
    group
      .command('generate')
      .description('draw fresh rows; the same seed gives the same bytes')
      .argument(
        '[generators...]',
        'Python files of your own, or names of bundled datasets (default: all those)',
      )
      .option('--seed <n>', 'seed 0 gives the bundled files (default: 0)')
      .option('--size <n>', 'rows in each (default: as bundled, or 100)')
      .option('--examples <n>', 'clean examples in each row, beside half as many noisy ones (default: 10)')
      .option(
        '--option <name=list>',
        "values of your generator's OPTIONS, as in k=2,3,4; each gets --size rows",
        (text: string, earlier: string[] | undefined) => [...(earlier ?? []), text],
      )
      .option('--name <name>', 'what --dataset will call it (default: such as caesar-seed7)')
      .option('--out <folder>', 'write files there instead of keeping them under names')
      .option('--replace', 'overwrite a different dataset of that name'),
    async (terminal, options: object, ...names) => {
      const { generateDatasets } = await import('../generators/index.ts')
      const given = check(generateSchema, options)
      printAdded(terminal, await generateDatasets(names, given, terminal.lab.sandbox))
    },
  )

  onRun(
    group
      .command('audit')
      .description('look for faults that would bias a study')
      .argument('[targets...]', 'names, files, folders or "published" (default: the bundled datasets)')
      .option('--all', 'list every finding'),
    async (terminal, { all }: { all?: boolean }, ...targets) => {
      const audits: Audit[] = []
      for (const file of auditTargets(targets)) audits.push(await auditDataset(file, terminal.lab.sandbox))
      terminal.print({ audits }, () =>
        [toText(auditTable(audits)), ...audits.flatMap((audit) => wordFindings(audit, all))].join('\n\n'),
      )
    },
  )
}

function wordFindings({ name, findings, notices }: Audit, all = false): string[] {
  const lines = notices.map((notice) => `  ${notice}`)
  for (const [kind, found] of Map.groupBy(findings, (flaw) => flaw.kind)) {
    const shown = all ? found : found.slice(0, EXAMPLES)
    lines.push(`  ${FINDING_LABELS[kind]}`)
    for (const { place, message } of shown) lines.push(`    ${place}: ${message}`)
    if (shown.length < found.length)
      lines.push(`    and ${count(found.length - shown.length)} more (--all lists them)`)
  }
  return lines.length > 0 ? [[name, ...lines].join('\n')] : []
}

/** The files that names, paths and folders mean. With none, the bundled ones. */
function auditTargets(targets: string[]): DatasetFile[] {
  if (targets.length === 0) return datasetStore.kind.bundled()
  const known = datasetStore.files()
  const files = targets.flatMap((target): DatasetFile[] => {
    const named = known.filter(
      ({ name, origin }) => name === target || (target === 'published' && origin === target),
    )
    if (named.length > 0) return named
    if (existsSync(target)) return statSync(target).isDirectory() ? filesIn(target) : [fileAt(target)]
    if (target === 'published')
      throw inputError(`The published files have not been added yet. Fetch them ${term('published')}`)
    return /^published\/|^[^./\\]*$/.test(target) ? [datasetNamed(target)] : [fileAt(target)]
  })
  return [...new Map(files.map((file) => [file.path, file])).values()]
}

const fileAt = (path: string, name = path): DatasetFile => ({ name, origin: 'file', path })

/** Each file of JSON Lines is a dataset. Where most files are of another kind, they are the tasks of one. */
function filesIn(folder: string): DatasetFile[] {
  const all = filesByFolder(folder).flat()
  const datasets = all.filter((path) => /\.jsonl$/i.test(path))
  if (datasets.length === 0 || datasets.length * 2 < all.length) return [fileAt(folder)]
  return datasets.map((path) => fileAt(path, relative(folder, path)))
}
