import type { Command } from 'commander'
import { createRouter } from '../../workbench/trpc.ts'
import { induction } from './benchmark.ts'
import { addDatasetCommands } from './commands/datasets.ts'
import { addReferenceSteps } from './commands/reference-steps.ts'
import { addVerifyCommand } from './commands/verify.ts'
import { annotate } from './queries/trial.ts'
import { datasets } from './routes/datasets.ts'
import { playground } from './routes/playground.ts'
import { tryGenerator } from './routes/scripts.ts'
import { screens } from './screens.ts'

export const routes = createRouter({ datasets, playground, tryGenerator })

function commands(program: Command, own: Command): void {
  addReferenceSteps(own)
  addVerifyCommand(program)
  addDatasetCommands(program.commands.find((command) => command.name() === 'datasets')!)
}

export default { ...induction, report: { ...induction.report, annotate }, commands, routes, screens }
