import type { Command } from 'commander'
import { z } from 'zod'
import { count } from '../../../figures/format.ts'
import { toText } from '../../../figures/table.ts'
import { numeric } from '../../../files/options.ts'
import { check } from '../../../files/schema.ts'
import { printAdded } from '../../../terminal/datasets.ts'
import { onRun } from '../../../terminal/terminal.ts'
import { auditDataset, auditTargets, type Audit } from '../datasets/audit/index.ts'
import { auditTable, FINDING_LABELS } from '../figures/audit.ts'

/** Findings of one kind that are shown for each file, without `--all`. */
const EXAMPLES = 2

const generateSchema = z.object({
  seed: numeric(z.int()).default(0),
  size: numeric(z.int()).optional(),
  examples: numeric(z.int()).optional(),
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
      .option('--name <name>', 'what --dataset will call it (default: such as caesar-seed7)')
      .option('--out <folder>', 'write files there instead of keeping them under names')
      .option('--replace', 'overwrite a different dataset of that name'),
    async (terminal, options: object, ...names) => {
      const { generateDatasets } = await import('../datasets/generate.ts')
      printAdded(
        terminal,
        await generateDatasets(names, check(generateSchema, options), terminal.lab.sandbox),
      )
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
  const lines = [...Map.groupBy(findings, ({ kind }) => kind)].flatMap(([kind, found]) => {
    const shown = all ? found : found.slice(0, EXAMPLES)
    const more =
      shown.length < found.length
        ? [`    and ${count(found.length - shown.length)} more (--all lists them)`]
        : []
    return [
      `  ${FINDING_LABELS[kind]}`,
      ...shown.map(({ place, message }) => `    ${place}: ${message}`),
      ...more,
    ]
  })
  return lines.length + notices.length > 0
    ? [[name, ...notices.map((notice) => `  ${notice}`), ...lines].join('\n')]
    : []
}
