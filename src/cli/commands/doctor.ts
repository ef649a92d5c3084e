import type { Command } from 'commander'
import { checkSetUp } from '../../engine/lab/doctor.ts'
import { listing } from '../../figures/table.ts'
import { EXIT } from '../../terminal/exit-codes.ts'
import { onRun } from '../../terminal/terminal.ts'

export function doctor(program: Command): void {
  const command = program
    .command('doctor')
    .description("check the sandbox's guards and packages, the workspace and the keys; it calls no model")
    .option('--config_path <file>', 'a JSON file of models and keys')
  onRun(command, async (terminal, options: { config_path?: string }) => {
    const checks = await checkSetUp(terminal.lab, options.config_path)
    const ok = checks.every(({ status }) => status !== 'fault')
    terminal.print({ ok, checks }, () =>
      listing(checks, [
        { label: 'Check', cell: ({ name }) => name },
        { label: 'Status', cell: ({ status }) => status },
        { label: 'Detail', cell: ({ detail }) => detail },
      ]),
    )
    if (!ok) process.exitCode = EXIT.badInput
  })
}
