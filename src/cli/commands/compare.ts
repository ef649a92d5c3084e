import type { Command } from 'commander'
import { compareRuns, type RunComparison } from '../../engine/results/compare-runs.ts'
import { wordCell } from '../../figures/cell.ts'
import { conditionsAmong } from '../../figures/factors.ts'
import * as word from '../../figures/format.ts'
import { changeCell, consistencyCell, kappaCell } from '../../figures/run-tables.ts'
import { toText } from '../../figures/table.ts'
import type { Scoring } from '../../sandbox/types.ts'
import type { RunResult } from '../../stats/results.ts'
import { scoringOption } from '../../terminal/flags.ts'
import { updateVerdicts } from '../../terminal/rescoring.ts'
import { onRun } from '../../terminal/terminal.ts'

export function compare(program: Command): void {
  const command = program
    .command('compare')
    .description('pair two runs item by item, and test whether they differ')
    .argument('<first>', "a run's id, or the start of it")
    .argument('<second>', 'another')
    .addOption(scoringOption())
  onRun(command, async (terminal, { scoring }: { scoring?: Scoring }, first, second) => {
    const workspace = await updateVerdicts(terminal, terminal.lab.workspaceToRead)
    const comparison = compareRuns(workspace, first, second, scoring)
    terminal.print(comparison, () => wordComparison(comparison))
  })
}

function describe(run: RunResult, { first, second }: RunComparison): string {
  return (
    `${run.id}  ${word.modelName(run)} · ${conditionsAmong([first, second])(run)}: ` +
    `${word.percent(run.accuracy)}% ${word.range(run.interval)} of ${word.counted(run.trials, 'trial')}`
  )
}

function wordComparison(comparison: RunComparison): string {
  const { pairs, bothRight, bothWrong, onlyFirst, onlySecond, kappa, pValue, test } = comparison
  const table = toText({
    title: '',
    columns: [
      { label: '' },
      { label: 'Second right', numeric: true },
      { label: 'Second wrong', numeric: true },
    ],
    rows: [
      ['First right', bothRight, onlyFirst],
      ['First wrong', onlySecond, bothWrong],
    ],
    notes: [],
  })
  return [
    `First   ${describe(comparison.first, comparison)}`,
    `Second  ${describe(comparison.second, comparison)}`,
    '',
    table,
    '',
    `Change       ${wordCell(changeCell(comparison))} points over ${word.counted(pairs, 'pair')}, ${comparison.scoring} scoring`,
    `Consistency  ${wordCell(consistencyCell(comparison))} (kappa ${kappa === null ? 'undefined: no trial varies' : wordCell(kappaCell(comparison))})`,
    `p            ${word.pValue(pValue)} (${test === 'mcnemar' ? 'exact McNemar test' : 'sign-flip test over items'})`,
  ].join('\n')
}
