import type { Presentation } from '../../../figures/presentation.ts'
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
  async figures({ comparison: { runs } }, { analyses }) {
    const { analysisFigures, scoreBars } = await import('./charts.ts')
    return [scoreBars(runs), ...analysisFigures(runs, analyses)]
  },
  terms: (run: WiltResult) => [`${run.maxTests} tests`, ...termsOf(run)],
  factorsInTerms: ['max_tests', 'lie_rate', 'swap'],
  wordOutcome,
  wordTrial: (run, item) => [`Rule ${item}`, ...termsOf(run)].join(', '),
}
