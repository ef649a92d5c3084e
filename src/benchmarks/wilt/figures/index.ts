import type { Presentation } from '../../../figures/presentation.ts'
import type { WiltAnalysis } from '../queries/analyses.ts'
import { analysesTable, difficultyTable, leaderboard, swapTable } from './tables.ts'

export const presentation: Presentation<WiltAnalysis> = {
  summary: (runs) => [leaderboard(runs), swapTable(runs)],
  tables: (runs, { byDifficulty, analyses }) => [
    leaderboard(runs),
    difficultyTable(runs, byDifficulty),
    swapTable(runs),
    analysesTable(runs, analyses),
  ],
  async figures(runs, { analyses }) {
    const { analysisFigures, scoreBars } = await import('./charts.ts')
    return [...scoreBars(runs), ...analysisFigures(runs, analyses)]
  },
  item: 'Rule',
}
