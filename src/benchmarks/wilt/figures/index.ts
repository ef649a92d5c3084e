import type { Presentation } from '../../../figures/presentation.ts'
import type { RunAnalysis } from '../queries/analyses.ts'
import { analysesTable, difficultyTable, leaderboard, swapTable } from './tables.ts'

export const presentation: Presentation<RunAnalysis[]> = {
  summary: (runs) => [leaderboard(runs), swapTable(runs)],
  tables: (runs, analyses) => [
    leaderboard(runs),
    difficultyTable(runs),
    swapTable(runs),
    analysesTable(runs, analyses),
  ],
  async figures(runs, analyses) {
    const { analysisFigures, scoreBars } = await import('./charts.ts')
    return [...scoreBars(runs), ...analysisFigures(runs, analyses)]
  },
  item: 'Rule',
}
