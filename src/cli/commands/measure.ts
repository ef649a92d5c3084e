import type { Command } from 'commander'
import { inputError } from '../../base/errors.ts'
import { takeLabels } from '../../engine/measures/labels-file.ts'
import { judgeSchema, Measuring, type Measured } from '../../engine/measures/measuring.ts'
import { findScript } from '../../engine/scripts/files.ts'
import { columnsTable, wordRater } from '../../figures/columns.ts'
import { counted } from '../../figures/format.ts'
import { toText } from '../../figures/table.ts'
import { describeOptions } from '../../files/options.ts'
import { check } from '../../files/schema.ts'
import type { Estimate } from '../../stats/estimates.ts'
import { listColumns, removeColumn } from '../../store/columns.ts'
import { findStudies, type Study } from '../../store/studies.ts'
import { addFlags, dryRunOption } from '../../terminal/flags.ts'
import { followColumns, updateVerdicts } from '../../terminal/rescoring.ts'
import { printEstimate } from '../../terminal/study.ts'
import { EXIT, onRun, onStopSignal, type Terminal } from '../../terminal/terminal.ts'

export function measure(program: Command): void {
  const command = program
    .command('measure')
    .description(
      'add columns to stored trials: from a Python file, with or without a judge, or from a CSV file of labels',
    )
    .argument('[file]', 'FILE.py or FILE.csv (default: list the columns)')
    .argument('[studies...]', 'their ids or names (default: the latest)')
    .option(
      '--remove',
      'remove the column, or all the columns of the file, that is named in the place of FILE',
    )
  addFlags(command, describeOptions(judgeSchema.shape)).addOption(dryRunOption())
  onRun(
    command,
    async (terminal, flags: { remove?: boolean; dryRun?: boolean }, file?: string, ...wanted) => {
      const asked = check(judgeSchema, flags)
      const script = file === undefined || flags.remove ? undefined : findScript('measures', file)
      const [stray] = Object.keys(asked)
      if (stray && !(script && asked.model))
        throw inputError(`--${stray} is for a judge. Give a Python file and --model, or leave it out.`)
      if (script) terminal.startSandbox()
      const workspace = await updateVerdicts(terminal, terminal.lab.existingWorkspace, { follows: !file })
      const studies = findStudies(workspace, wanted)

      if (script) {
        const measuring = new Measuring(terminal.lab, terminal.notify)
        if (flags.dryRun) return tellOfDryRun(terminal, await measuring.estimate(script, studies, asked))
        const stopListening = onStopSignal(() => {
          if (!measuring.isStopping)
            terminal.warn('Stopping once the calls in flight have landed. Ctrl-C again abandons them.')
          measuring.stop({ now: measuring.isStopping })
        })
        const work = terminal.during(
          measuring.run(script, studies, asked),
          'trials',
          () => measuring.progress,
        )
        const outcome = await work.finally(stopListening)
        // A judge that was stopped has stored replies for trials that it did not come to.
        if (measuring.isStopping) await followColumns(terminal)
        return tellOf(terminal, studies, outcome)
      }
      if (file === undefined) return printColumns(terminal, studies, {})
      if (flags.remove) return remove(terminal, studies, file, flags.dryRun)
      const measured = takeLabels(workspace, file, studies, { notify: terminal.notify, isDry: flags.dryRun })
      printColumns(terminal, studies, { measured })
      terminal.notify(
        `${file} labels ${counted(measured, 'trial')}.${flags.dryRun ? ' This was a dry run: nothing was stored.' : ''}`,
      )
    },
  )
}

function printColumns(terminal: Terminal, studies: Study[], outcome: object): void {
  const all = studies.map((study) => ({ study, columns: listColumns(terminal.lab.workspace, study) }))
  const listed = all.flatMap(({ study, columns }) =>
    columns.map(({ id: _id, ...column }) => ({ study: study.id, ...column })),
  )
  terminal.print({ ...outcome, columns: listed }, () =>
    all
      .map(({ study: { name }, columns }) =>
        columns.length > 0 ? toText(columnsTable(name, columns)) : `"${name}" has no column of yours.`,
      )
      .join('\n\n'),
  )
}

function tellOfDryRun(terminal: Terminal, estimate: Estimate): void {
  if (estimate.models.length > 0) return printEstimate(terminal, estimate, 'with no new call')
  terminal.print(
    { dryRun: true, ...estimate },
    () =>
      `The file runs without a mistake on ${counted(estimate.trials, 'trial')}. This was a dry run: nothing was stored.`,
  )
}

function tellOf(terminal: Terminal, studies: Study[], outcome: Measured): void {
  const { measured, left, newCalls, message, isOutOfBudget } = outcome
  printColumns(terminal, studies, { status: left === 0 ? 'done' : 'stopped', ...outcome })
  terminal.notify(`\n${counted(measured, 'trial')} measured, with ${counted(newCalls, 'new call')}.`)
  if (left === 0) return
  terminal.warn(
    `${message}\n${counted(left, 'trial')} left. To go on, run the same command again${isOutOfBudget ? ' with a higher --budget' : ''}.`,
  )
  process.exitCode = EXIT.stopped
}

function remove(terminal: Terminal, studies: Study[], name: string, isDry?: boolean): void {
  if (isDry) throw inputError('--remove has no dry run. "rulelab measure" lists the columns.')
  const raters = studies.flatMap(({ id }) =>
    terminal.lab.workspace.write(() => removeColumn(terminal.lab.workspace, id, name)),
  )
  if (raters.length === 0)
    throw inputError(
      `There is no column or file "${name}" of yours. "rulelab measure" lists those that there are.`,
    )
  for (const rater of raters) terminal.notify(`Removed ${name} (${wordRater(rater)}).`)
  printColumns(terminal, studies, {})
}
