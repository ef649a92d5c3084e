import { doseOf } from '../../../figures/design.ts'
import type { Presentation } from '../../../figures/presentation.ts'
import { runAsCsv } from '../../../figures/run-csv.ts'
import type { WiltAnalysis } from '../queries/analyses.ts'
import type { WiltResult } from '../types.ts'
import { analysesTable, difficultyTable, filled, leaderboard, lieTable, swapTable } from './tables.ts'
import { termsOf, wordOutcome } from './wording.ts'

export const presentation: Presentation<WiltAnalysis> = {
  summary: (runs) => filled([leaderboard(runs, { withIds: true }), lieTable(runs), swapTable(runs)]),
  tables: (runs, { byDifficulty, analyses }) =>
    filled([
      leaderboard(runs, { withIds: true }),
      difficultyTable(runs, byDifficulty),
      lieTable(runs),
      swapTable(runs),
      analysesTable(runs, analyses),
    ]),
  csvRow: (run: WiltResult) =>
    runAsCsv(
      run,
      { maxTests: run.maxTests, lieRate: doseOf(run), swap: run.swap },
      {
        approximate: run.approximate,
        invalid: run.invalid,
        noGuess: run.noGuess,
        averageTests: run.averageTests,
        repeatedTests: run.repeatedTests,
        points: run.points,
        truthfulRun: run.versusClean?.run,
        change: run.versusClean?.change,
        onlyTruthful: run.versusClean?.onlyFirst,
        onlyLying: run.versusClean?.onlySecond,
        pValue: run.versusClean?.pValue,
        adjustedPValue: run.versusClean?.adjustedPValue,
      },
    ),
  async figures({ comparison: { runs } }, { analyses }) {
    const { analysisFigures, scoreBars } = await import('./charts.ts')
    return [scoreBars(runs), ...analysisFigures(runs, analyses)]
  },
  terms: (run: WiltResult) => [`${run.maxTests} tests`, ...termsOf(run)],
  factorsInTerms: ['max_tests', 'lie_rate', 'swap'],
  wordOutcome,
  wordTrial: (run, item) => [`Rule ${item}`, ...termsOf(run)].join(', '),
}
