import type { Command } from 'commander'
import { inputError } from '../../base/errors.ts'
import { benchmarkNamed } from '../../engine/contract/registry.ts'
import { flagsOfMarking } from '../../engine/results/compare-runs.ts'
import { disagreementsOf, type Disagreements } from '../../engine/results/disagreements.ts'
import { studyResult } from '../../engine/results/study-result.ts'
import { scoreStudy } from '../../engine/run/start.ts'
import { designOf, type Design } from '../../figures/design.ts'
import { count, counted } from '../../figures/format.ts'
import { tabulate, toText } from '../../figures/table.ts'
import type { Scoring } from '../../sandbox/types.ts'
import { findStudy, setStudyMarking } from '../../store/studies.ts'
import { addMarkingFlags } from '../../terminal/flags.ts'
import { followColumns, updateVerdicts } from '../../terminal/rescoring.ts'
import { stopWithWorkLeft, watch, wordStudy } from '../../terminal/study.ts'
import { onRun } from '../../terminal/terminal.ts'

export function rescore(program: Command): void {
  const command = program
    .command('rescore')
    .description(
      'score stored answers again, offline, and list the trials on which the two scorings disagree',
    )
    .argument('[study]', 'its id or name (default: the latest)')
  addMarkingFlags(command)
  onRun(command, async (terminal, { scoring, ...options }: { scoring?: Scoring }, wanted?: string) => {
    const workspace = await updateVerdicts(terminal, terminal.lab.existingWorkspace)
    const stored = findStudy(workspace, wanted)
    const benchmark = benchmarkNamed(stored.benchmark)
    const stray = Object.keys(options).find((flag) => !(flag in benchmark.options))
    if (stray)
      throw inputError(
        `--${stray} does not apply to "${stored.name}", a study of ${benchmark.about.label}. Leave it out, or name another study.`,
      )
    const rules = benchmark.scorer.rules(options)
    const marking = { ...stored.marking, scoring: scoring ?? stored.marking.scoring, rules }
    const study = { ...stored, marking }

    const before = flagsOfMarking({ ...stored.marking, scoring: marking.scoring })
    if (Object.keys(Object(stored.marking.rules)).length > 0 && before !== flagsOfMarking(marking))
      terminal.notify(`The study's earlier rules no longer hold. To keep them, give: ${before}`)
    const runner = await scoreStudy(terminal.lab, study, 'rescore')
    const ending = await watch(terminal, runner)
    // A study keeps its old marking until every answer has a verdict under the new one.
    if (runner.isStopping || runner.progress.failed > 0)
      stopWithWorkLeft(terminal, ending, `rescore ${study.id} ${flagsOfMarking(marking)}`)
    else setStudyMarking(workspace, study.id, marking)

    await followColumns(terminal)
    const result = studyResult(workspace, study)
    const differences = disagreementsOf(workspace, study)
    terminal.print({ ...result, ...differences }, () =>
      [wordStudy(result), ...wordDisagreements(differences, designOf(benchmark.name))].join('\n\n'),
    )
  })
}

function wordDisagreements({ compared, disagreements }: Disagreements, design: Design): string[] {
  if (compared === 0) return []
  const title = `The two scorings disagree on ${count(disagreements.length)} of ${counted(compared, 'trial')}`
  if (disagreements.length === 0) return [`${title}.`]
  const table = tabulate(title, disagreements, [
    { label: 'Run', cell: ({ run }) => run },
    { label: 'Model', cell: ({ model }) => model },
    { label: 'Item', cell: ({ item }) => item },
    { label: 'Repeat', numeric: true, cell: ({ repeat }) => String(repeat) },
    { label: 'standard', cell: ({ standard }) => design.wordOutcome(standard.diagnosis) },
    { label: 'reference', cell: ({ reference }) => design.wordOutcome(reference.diagnosis) },
  ])
  return [toText(table)]
}
