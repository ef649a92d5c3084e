import { Command, CommanderError } from 'commander'
import { z } from 'zod'
import manifest from '../../package.json' with { type: 'json' }
import { TrialFault } from '../base/errors.ts'
import { workspacePath } from '../base/paths.ts'
import { BENCHMARKS } from '../benchmarks/index.ts'
import { numeric } from '../files/options.ts'
import { check } from '../files/schema.ts'
import type { Sandbox } from '../sandbox/types.ts'
import { workspaceFault } from '../store/workspace.ts'
import { withKnownSpellings } from '../terminal/flags.ts'
import { EXIT, type GlobalOptions } from '../terminal/terminal.ts'
import { compare } from './commands/compare.ts'
import { contrast } from './commands/contrast.ts'
import { datasets } from './commands/datasets.ts'
import { measure } from './commands/measure.ts'
import { models } from './commands/models.ts'
import { report } from './commands/report.ts'
import { rescore } from './commands/rescore.ts'
import { doctor, packages } from './commands/set-up.ts'
import { benchmarkCommand, demo, list, resume, run } from './commands/study.ts'
import { exportCommand, importCommand } from './commands/transfer.ts'

const COMMANDS = [
  run,
  resume,
  list,
  report,
  compare,
  contrast,
  measure,
  rescore,
  importCommand,
  exportCommand,
  datasets,
  models,
  packages,
  serve,
  doctor,
]

const serveSchema = z.object({ port: numeric(z.int().min(0).max(65_535)).optional() })

function serve(program: Command): void {
  const command = program
    .command('serve')
    .description('offer the workbench to a browser on this machine')
    .option('--port <n>', '0 picks a free one (default: 0)')
  command.action(async () => {
    const { workspace, json } = command.optsWithGlobals<GlobalOptions>()
    const server = await import('./serve.ts')
    await server.serve({ workspace, json, ...check(serveSchema, command.opts()) })
  })
}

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

// A lent sandbox must be this build's own, or its errors would be of other classes.
export { SandboxPool } from '../sandbox/pool.ts'

/** Runs one command, and sets the exit code. A process that runs many can lend them all one sandbox. */
export async function runCommand(args: string[], sandbox?: Sandbox): Promise<void> {
  const program = createProgram().setOptionValue('sandbox', sandbox)
  try {
    await program.parseAsync(withKnownSpellings(program, args), { from: 'user' })
  } catch (error) {
    process.exitCode = exitCodeFor(error, program.opts<{ workspace?: string }>().workspace)
  }
}

function exitCodeFor(error: unknown, workspace: string | undefined): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.badInput
  const fault = error instanceof TrialFault ? error : workspaceFault(error, workspacePath(workspace))
  if (fault) {
    console.error(`rulelab: ${fault.message}`)
    return fault instanceof TrialFault ? EXIT.stopped : EXIT.badInput
  }
  console.error('rulelab: this is a bug in Rulelab. Replies that were paid for are stored.\n', error)
  return EXIT.bug
}
