import type { Presentation } from '../../../figures/presentation.ts'
import { consistencyTable, filled } from '../../../figures/run-tables.ts'
import type { WiltAnalysis } from '../queries/analyses.ts'
import { analysesTable, difficultyTable, leaderboard, swapTable } from './tables.ts'
import { wordOutcome } from './wording.ts'

export const presentation: Presentation<WiltAnalysis> = {
  summary: (runs) => filled([leaderboard(runs), swapTable(runs)]),
  tables: (runs, { byDifficulty, analyses }) =>
    filled([
      leaderboard(runs),
      difficultyTable(runs, byDifficulty),
      consistencyTable(runs),
      swapTable(runs),
      analysesTable(runs, analyses),
    ]),
  async figures({ comparison: { runs } }, { analyses }) {
    const { analysisFigures, scoreBars } = await import('./charts.ts')
    return [scoreBars(runs), ...analysisFigures(runs, analyses)]
  },
  wordOutcome,
  item: 'Rule',
}
