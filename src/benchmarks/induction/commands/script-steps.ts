import type { Command } from 'commander'
import { inputError } from '../../../base/errors.ts'
import { scriptFiles } from '../../../engine/transfer/export.ts'
import { writeFiles } from '../../../files/output-files.ts'
import type { Scoring } from '../../../sandbox/types.ts'
import { importAndScore } from '../../../terminal/import.ts'
import { writeRequests } from '../../../terminal/request-files.ts'
import { runSpec } from '../../../terminal/study.ts'
import { onRun, type Terminal } from '../../../terminal/terminal.ts'
import { findOutputs } from '../reference/find-outputs.ts'

/** Adds the research script's own flags to the benchmark's command. */
export function addScriptSteps(command: Command): void {
  command
    .optionsGroup("The research script's steps (--output_path then defaults to outputs):")
    .option('--do_infer', 'ask the model, and score its replies')
    .option('--do_eval', 'without --do_infer: score the matching file under --output_path; it needs no key')
    .option('--do_batch <n>', "call nothing, and write OpenAI's batch file of requests for N repeats")
    .option('--do_parallel', 'accepted, but calls always run in parallel: see --concurrency')
  onRun(command, runFlags)
}

interface Flags extends Record<string, unknown> {
  do_infer?: boolean
  do_eval?: boolean
  do_batch?: string
  output_path?: string
  scoring?: Scoring
}

async function runFlags(terminal: Terminal, flags: Flags): Promise<void> {
  const { do_infer: infers, do_eval: evaluates, do_parallel: _parallel, do_batch: batched, ...rest } = flags
  // The script's default is 0, which asks for no file.
  const repeats = Number(batched) === 0 ? undefined : batched
  const folder = flags.output_path ?? (infers || evaluates || repeats ? 'outputs' : undefined)
  // A look at an earlier round must not replace the files that hold all the rounds.
  const output_path = flags.eval_round === undefined ? folder : undefined
  const spec = { ...rest, benchmark: 'induction', task_type: flags.task_type || undefined, output_path }
  if (repeats) {
    if (flags.repeats !== undefined && flags.repeats !== repeats)
      throw inputError(`--do_batch ${repeats} is the number of repeats. Leave out --repeats.`)
    if (infers || evaluates)
      terminal.notify('With --do_batch, no model is called: importing the results scores them.')
    return writeRequests(terminal, { ...spec, repeats, output_path: folder })
  }
  if (infers || !evaluates) return runSpec(terminal, spec)
  if (flags.dryRun)
    throw inputError('--do_eval alone calls no model, so --dry-run has nothing to estimate. Remove one.')

  const paths = findOutputs(folder!, spec)
  const [study] = await importAndScore(terminal, {
    paths,
    scoring: flags.scoring,
    isOwnStudy: true,
    options: spec,
  })
  if (!study || !output_path) return
  const summaries = scriptFiles(terminal.lab.workspace, study).filter(({ kind }) => kind === 'log')
  writeFiles(output_path, summaries, terminal.notify)
  if (!flags.scoring && study.marking.scoring === 'standard')
    terminal.notify("For the research script's own verdicts, add --scoring reference.")
}
