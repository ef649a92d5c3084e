import type { Command } from 'commander'
import { inputError } from '../../base/errors.ts'
import { writeBundle } from '../../engine/transfer/bundle.ts'
import { exportTo } from '../../engine/transfer/export.ts'
import type { Scoring } from '../../sandbox/types.ts'
import { findStudy } from '../../store/studies.ts'
import { addMarkingFlags } from '../../terminal/flags.ts'
import { importAndScore } from '../../terminal/import.ts'
import { updateVerdicts } from '../../terminal/rescoring.ts'
import { onRun } from '../../terminal/terminal.ts'

type ImportFlags = { scoring?: Scoring; keep_mine?: boolean }

export function importCommand(program: Command): void {
  const command = program
    .command('import')
    .description(
      'take in replies from the research scripts, from batches or from any other program, and merge other workspaces, such as shards',
    )
    .argument('<paths...>', 'files or folders')
    .option('--keep_mine', 'where a workspace has other replies for a trial, keep those that are here')
  addMarkingFlags(command, { isImport: true })
  onRun(command, async (terminal, { scoring, keep_mine, ...options }: ImportFlags, ...paths) => {
    await importAndScore(terminal, { paths, scoring, options, keepMine: keep_mine })
  })
}

export function exportCommand(program: Command): void {
  const command = program
    .command('export')
    .description("write a study's trials, settings and research script's files, or a workspace of it alone")
    .argument('[study]', 'its id or name (default: the latest)')
    .option('--out <folder>', 'where to write the files')
    .option('--bundle <file>', 'write the study as one file, which "import" takes')
  onRun(command, async (terminal, { out, bundle }: { out?: string; bundle?: string }, wanted?: string) => {
    if (!out && !bundle) throw inputError('Say where to write: --out FOLDER, --bundle FILE, or both.')
    const workspace = await updateVerdicts(terminal, terminal.lab.workspaceToRead)
    const study = findStudy(workspace, wanted)
    if (bundle) writeBundle(workspace, study, bundle)
    const files = out ? exportTo(out, workspace, study, terminal.notify) : []
    if (bundle) files.push(bundle)
    terminal.print({ study: study.id, files }, () => files.join('\n'))
  })
}
