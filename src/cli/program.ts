import { Command } from 'commander'
import { BENCHMARKS } from '../benchmarks/index.ts'
import type { GlobalOptions } from '../terminal/terminal.ts'
import { compare } from './commands/compare.ts'
import { contrast } from './commands/contrast.ts'
import { datasets } from './commands/datasets.ts'
import { doctor } from './commands/doctor.ts'
import { list } from './commands/list.ts'
import { models } from './commands/models.ts'
import { packages } from './commands/packages.ts'
import { report } from './commands/report.ts'
import { rescore } from './commands/rescore.ts'
import { serve } from './commands/serve.ts'
import { resume, benchmarkCommand, demo, run } from './commands/study.ts'
import { exportCommand, importCommand } from './commands/transfer.ts'

import manifest from '../../package.json' with { type: 'json' }

const COMMANDS = [
  run,
  resume,
  list,
  report,
  compare,
  contrast,
  rescore,
  importCommand,
  exportCommand,
  datasets,
  models,
  packages,
  serve,
  doctor,
]

export function createProgram(): Command {
  const program = new Command('rulelab')
    .description(
      'Does a language model find the rule, or only match a pattern?\nWith no command, it opens the app.',
    )
    .version(manifest.version)
    .option('--workspace <file>', 'the file that holds all results (or RULELAB_WORKSPACE)')
    .option('--json', 'print only JSON on stdout')
    .option('--quiet', 'no progress and no notices')
    .addHelpText('after', '\nEvery flag takes both spellings: --max_tokens and --max-tokens.')
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError('Add --help to see the commands and flags.')
    .helpCommand(true)
    .exitOverride()
  demo(program)
  const studyCommands = BENCHMARKS.map((benchmark) => benchmarkCommand(program, benchmark))
  for (const register of COMMANDS) register(program)
  BENCHMARKS.forEach(({ commands }, i) => commands?.(program, studyCommands[i]!))

  return program.allowExcessArguments().action(async (options: GlobalOptions) => {
    const [stray] = program.args
    if (stray !== undefined) program.error(`error: unknown command '${stray}'`)
    const { openApp } = await import('./open.ts')
    await openApp({ workspace: options.workspace })
  })
}
