import type { RunResult } from '../stats/results.ts'
import { doseOf } from './design.ts'
import * as word from './format.ts'
import { numberColumn, type WordedColumn } from './table.ts'

export const wordTally = ({ correct, trials }: Pick<RunResult, 'correct' | 'trials'>): string =>
  `${correct}/${trials}`

/** By dataset and noise, then the best first. */
export function ranked<Run extends RunResult>(runs: Run[], tieBreak: (run: Run) => number = () => 0): Run[] {
  return [...Map.groupBy(runs, ({ dataset }) => dataset).values()].flatMap((members) =>
    members.toSorted(
      (a, b) => doseOf(a) - doseOf(b) || (b.accuracy ?? -1) - (a.accuracy ?? -1) || tieBreak(b) - tieBreak(a),
    ),
  )
}

export const scoreColumns = (percentLabel: string): WordedColumn<RunResult>[] => [
  numberColumn<RunResult>('Correct', wordTally),
  numberColumn(percentLabel, (run) => word.percent(run.accuracy)),
  numberColumn('95% interval', (run) => word.range(run.interval)),
]
