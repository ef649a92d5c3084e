import { existsSync } from 'node:fs'
import type { Command } from 'commander'
import { inputError } from '../../base/errors.ts'
import type { Benchmark } from '../../engine/contract/benchmark.ts'
import { benchmarks, isRegistered } from '../../engine/contract/registry.ts'
import { promptsOption } from '../../engine/contract/templates.ts'
import { estimateResume } from '../../engine/plan/estimate.ts'
import { commonSpecSchema, optionsOf, limitsSchema } from '../../engine/plan/spec.ts'
import { readStudyFile } from '../../engine/plan/study-file.ts'
import { progressOf } from '../../engine/results/progress.ts'
import { studySummaries, type StudySummary } from '../../engine/results/study-result.ts'
import { resumeStudy } from '../../engine/run/start.ts'
import { count } from '../../figures/format.ts'
import { listing } from '../../figures/table.ts'
import { describeOptions } from '../../files/options.ts'
import { check } from '../../files/schema.ts'
import { findStudy, listStudies } from '../../store/studies.ts'
import { addFlags, dryRunOption } from '../../terminal/flags.ts'
import { runSpec, follow, printEstimate } from '../../terminal/study.ts'
import { onRun } from '../../terminal/terminal.ts'

export function benchmarkCommand(program: Command, benchmark: Benchmark): Command {
  const { name } = benchmark
  const { label, summary, example } = benchmark.about
  const { own, common } = optionsOf(benchmark)
  const command = program.command(name).description(`run a study of ${summary}`)
  if (example) command.addHelpText('after', `\n${example}`)
  addFlags(command.optionsGroup(`${label}:`), own)
  addFlags(command.optionsGroup('Any study:'), common).addOption(dryRunOption())
  onRun(command, (terminal, flags: object) => runSpec(terminal, { ...flags, benchmark: name }))
  return command
}

export function run(program: Command): void {
  const command = program
    .command('run')
    .description('run a study from a file; flags override its fields')
    .argument('<file>', "YAML, with the flags' names as fields")
  addFlags(command, describeOptions({ ...commonSpecSchema.shape, prompts: promptsOption }))
  command.addOption(dryRunOption())
  onRun(command, async (terminal, flags: Record<string, unknown>, path) => {
    const file = readStudyFile(path)
    try {
      await runSpec(terminal, { ...file.spec, ...flags })
    } catch (error) {
      throw file.locate(error)
    }
  })
}

export function demo(program: Command): void {
  const benchmark = benchmarks().find(({ about }) => about.sample)
  if (!benchmark) return
  const command = program.command('demo').description('run the sample study: no key, no network')
  onRun(command.addOption(dryRunOption()), (terminal, flags: object) =>
    runSpec(terminal, { benchmark: benchmark.name, ...benchmark.about.sample, ...flags }),
  )
}

export function resume(program: Command): void {
  const command = program
    .command('resume')
    .description('finish a stored study')
    .argument('[study]', 'its id or name (default: the latest that has stopped)')
    .addOption(dryRunOption())
  addFlags(command, describeOptions(limitsSchema.shape))
  onRun(command, async (terminal, options: { dryRun?: boolean }, wanted?: string) => {
    const limits = check(limitsSchema, options)
    const workspace = terminal.lab.existingWorkspace
    const stopped = (wanted === undefined ? listStudies(workspace) : []).filter(
      (study) => isRegistered(study.benchmark) && progressOf(workspace, study).status === 'stopped',
    )
    if ('budget' in limits && stopped.length > 1)
      throw inputError(
        `${stopped.length} studies have stopped. Name the one whose budget is to change: ${stopped.map(({ id, name }) => `${id} ("${name}")`).join(', ')}.`,
      )
    const study = stopped[0] ?? findStudy(workspace, wanted)
    if (options.dryRun) return printEstimate(terminal, await estimateResume(workspace, study, limits))
    await follow(terminal, await resumeStudy(terminal.lab, study, limits, terminal.notify))
  })
}

export function list(program: Command): void {
  onRun(program.command('list').description('list the stored studies, the latest first'), (terminal) => {
    const { lab } = terminal
    const studies = existsSync(lab.path) ? studySummaries(lab.workspaceToRead) : []
    terminal.print({ studies }, () =>
      studies.length === 0
        ? `No study yet in ${lab.path}. Try: ${terminal.suggest('demo')}`
        : wordList(studies),
    )
  })
}

function wordList(studies: StudySummary[]): string {
  return listing(studies, [
    { label: 'Study', cell: ({ study }) => study },
    { label: 'Name', cell: ({ name }) => name },
    { label: 'Benchmark', cell: ({ benchmark }) => benchmark },
    { label: 'Status', cell: ({ status }) => status },
    { label: 'Runs', numeric: true, cell: ({ runs }) => count(runs) },
    { label: 'Trials', numeric: true, cell: ({ scored, planned }) => `${count(scored)}/${count(planned)}` },
    { label: 'Failed', numeric: true, cell: ({ failed }) => count(failed) },
    // Swedish dates are in ISO order, and this keeps the local time.
    { label: 'Started', cell: ({ createdAt }) => new Date(createdAt).toLocaleString('sv').slice(0, 16) },
  ])
}
