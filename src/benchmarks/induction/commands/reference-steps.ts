import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import type { Command } from 'commander'
import { z } from 'zod'
import { inputError } from '../../../base/errors.ts'
import { combinations } from '../../../base/lists.ts'
import { referenceFiles } from '../../../engine/transfer/export.ts'
import { listOf, wholeNumbers } from '../../../files/options.ts'
import { writeFiles } from '../../../files/output-files.ts'
import { check } from '../../../files/schema.ts'
import type { Scoring } from '../../../sandbox/types.ts'
import { importAndScore } from '../../../terminal/import.ts'
import { writeRequests } from '../../../terminal/request-files.ts'
import { runSpec } from '../../../terminal/study.ts'
import { onRun, type Terminal } from '../../../terminal/terminal.ts'
import { chooseDatasets, datasetStore } from '../datasets/catalogue.ts'
import { options as declared } from '../options.ts'
import { fileName, parseFileName, taskTypeOf } from '../reference/file-name.ts'

/** Adds the research script's own flags to the benchmark's command. */
export function addReferenceSteps(command: Command): void {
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
  const summaries = referenceFiles(terminal.lab.workspace, study).filter(({ kind }) => kind === 'log')
  writeFiles(output_path, summaries, terminal.notify)
  if (!flags.scoring && study.marking.scoring === 'standard')
    terminal.notify("For the research script's own verdicts, add --scoring reference.")
}

const flagsSchema = z
  .object(declared)
  .pick({ task: true, task_type: true, dataset: true, mode: true, noise_ratio: true, ood_ratio: true })
  .extend({ model: listOf(z.string()), position: wholeNumbers(z.int()).optional() })

/** The files of replies that a command line means, as the script's `--do_eval` would name them. */
function findOutputs(folder: string, flags: Record<string, unknown>): string[] {
  const options = check(flagsSchema, flags)
  const present = existsSync(folder) ? readdirSync(folder).filter((name) => parseFileName(name)) : []
  const subjects = options.dataset
    ? options.dataset.map((name) => ({
        task: datasetStore.summarise(chooseDatasets({ dataset: [name], task: options.task })[0]!).task,
        taskType: taskTypeOf(name),
      }))
    : (options.task_type ?? ['']).map((taskType) => ({ task: options.task ?? 'arithmetic', taskType }))
  const { model, mode, ood_ratio: oodRatio, noise_ratio: noiseRatio } = options
  const runs = combinations({ model, subject: subjects, mode, oodRatio, noiseRatio })
  return runs.flatMap(({ subject, ...run }) => {
    const label = { ...subject, ...run }
    const names = (options.position ?? [undefined]).map((position) => fileName({ ...label, position }))
    // A grid has one clean run, without a position, and leaves out the blocks that do not fit.
    if (run.noiseRatio === 0 && names.length > 1) names.push(fileName(label))
    const found = names.filter((name) => present.includes(name))
    if (found.length > 0) return found.map((name) => join(folder, name))
    const others = ` The folder holds: ${present.slice(0, 5).join(', ')}${present.length > 5 ? ', …' : '.'}`
    throw inputError(
      `${join(folder, names[0]!)}: no such file to score. Check the flags that name it, or add --do_infer.${present.length > 0 ? others : ''}`,
    )
  })
}
