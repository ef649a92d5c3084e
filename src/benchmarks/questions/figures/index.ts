import { verdict } from '../../../figures/format.ts'
import type { Presentation } from '../../../figures/presentation.ts'
import { leaderboard, passRates } from './tables.ts'

const LABELS: Record<string, string> = { format: 'Format failure', rejected: 'Rejected by a person' }

export const wordOutcome = (diagnosis: string | null): string => LABELS[diagnosis ?? ''] ?? verdict(diagnosis)

export const presentation: Presentation = {
  summary: (runs) => [leaderboard(runs)],
  tables: (runs) => [leaderboard(runs), ...passRates(runs)],
  figures: async ({ comparison }) => (await import('./charts.ts')).questionFigures(comparison.runs),
  wordOutcome,
  item: 'Question',
}
