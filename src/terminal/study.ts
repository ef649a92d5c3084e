import { benchmarks, benchmarkNamed } from '../engine/contract/registry.ts'
import { estimatePlan } from '../engine/plan/estimate.ts'
import { planStudy } from '../engine/plan/plan.ts'
import { studyResult } from '../engine/results/study-result.ts'
import { startStudy } from '../engine/run/start.ts'
import type { Ending, StudyRunner } from '../engine/run/study-runner.ts'
import { writeOutput } from '../engine/transfer/output.ts'
import { estimateNotes, estimateTable, wordCost, wordIdentical, wordSpent } from '../figures/cost.ts'
import { count, counted, span, studyHeadline } from '../figures/format.ts'
import { closingTables } from '../figures/presentation.ts'
import { filled } from '../figures/run-tables.ts'
import { headlineOf } from '../figures/headline.ts'
import { summaryTable } from '../figures/summary.ts'
import { toText } from '../figures/table.ts'
import { prepareFolder } from '../files/output-files.ts'
import type { Estimate } from '../stats/estimates.ts'
import type { StudyResult } from '../stats/results.ts'
import { EXIT, onStopSignal, type ReadProgress, type Terminal } from './terminal.ts'
import { updateVerdicts } from './rescoring.ts'

export async function runSpec(
  terminal: Terminal,
  { dryRun, ...spec }: Record<string, unknown>,
): Promise<void> {
  const { lab, notify } = terminal
  if (!dryRun && benchmarks().some(({ name, scorer }) => name === spec.benchmark && !scorer.runsNoCode))
    terminal.startSandbox()
  const plan = await planStudy(spec, lab)
  if (dryRun) return printEstimate(terminal, await estimatePlan(lab, plan))
  if (plan.spec.output_path) prepareFolder(plan.spec.output_path)
  await follow(terminal, await startStudy(lab, plan, notify))
}

export function printEstimate(terminal: Terminal, estimate: Estimate, stored = 'already stored'): void {
  const { runs, trials, storedTrials, calls, notices } = estimate
  for (const notice of notices) terminal.notify(notice)
  terminal.print({ dryRun: true, ...estimate }, () =>
    [
      `${counted(runs, 'run')}, ${counted(trials, 'trial')} (${count(storedTrials)} ${stored}). ` +
        `New calls: ${span(calls)}. Cost: ${wordCost(estimate).toLowerCase()}.`,
      toText(estimateTable(estimate)),
      [
        ...wordIdentical(estimate),
        ...estimateNotes(estimate),
        'This was a dry run: nothing was sent or stored.',
      ].join('\n'),
    ].join('\n\n'),
  )
}

/** Shows the work's progress until it ends, and lets Ctrl-C stop it. */
export function watch(terminal: Terminal, runner: StudyRunner): Promise<Ending> {
  const stopListening = onStopSignal(() => {
    const now = runner.isStopping
    if (!now) terminal.warn('Stopping once the calls in flight have landed. Ctrl-C again abandons them.')
    runner.stop('Interrupted.', { now })
  })
  const read: ReadProgress = () => {
    const { scored, failed, planned } = runner.progress
    return { done: scored + failed, total: planned, failed }
  }
  return terminal.during(runner.ended, 'trials', read).finally(stopListening)
}

/** Sees a study to its end, then shows its results and writes the files that it asks for. */
export async function follow(terminal: Terminal, runner: StudyRunner): Promise<void> {
  const ending = await watch(terminal, runner)
  const workspace = await updateVerdicts(terminal, terminal.lab.workspace)
  const study = { ...runner.study, message: ending.message }
  const result = { ...studyResult(workspace, study), newCalls: ending.newCalls }
  terminal.print(result, () => wordStudy(result))
  const { spent } = result
  const money = spent.paid + spent.reserved > 0 ? ` ${wordSpent(spent)}` : ''
  terminal.notify(
    `\n${counted(ending.newCalls, 'new call')}.${money} For all tables: ${terminal.suggest(`report ${study.id}`)}`,
  )

  const { shard } = result
  const isDone = ending.status === 'done'
  if (shard && isDone)
    terminal.notify(
      `Shard ${shard.index}/${shard.count} is done. "rulelab import" merges the shards' workspaces.`,
    )

  const { warnings, wrote = [] } = writeOutput(workspace, study)
  for (const notice of warnings.concat(wrote)) terminal.notify(notice)
  if (!isDone) stopWithWorkLeft(terminal, ending, `resume ${study.id}`)
}

export function stopWithWorkLeft(
  terminal: Terminal,
  { message, planned, scored, isOutOfBudget }: Ending,
  command: string,
): void {
  const way = isOutOfBudget
    ? `: ${terminal.suggest(`${command} --budget USD`)}`
    : `, run the same command again, or: ${terminal.suggest(command)}`
  terminal.warn(`${message ?? 'Stopped.'}\n${counted(planned - scored, 'trial')} left. To go on${way}`)
  process.exitCode = EXIT.stopped
}

export function wordStudy(result: StudyResult): string {
  const { summary, runs } = result
  const own = closingTables(benchmarkNamed(runs[0]!.benchmark).report, runs)
  const tables = filled([summaryTable(summary, runs), ...own])
  return [studyHeadline(result), headlineOf(summary, runs), ...tables.map(toText)].join('\n\n')
}
