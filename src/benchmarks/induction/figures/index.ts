import type { Presentation } from '../../../figures/presentation.ts'
import { runsTable } from '../../../figures/run-tables.ts'
import { accuracyTable, roundsTable, studyTables } from './tables.ts'
import * as wording from './wording.ts'

/** Beyond this many runs, a row for each is too long to take in, and the grid is shown instead. */
const MOST_ROWS = 24

export const presentation: Presentation = {
  summary(runs) {
    if (runs.length > MOST_ROWS) return [accuracyTable(runs)]
    const hasRounds = runs.some((run) => (run.accuracyByRound?.length ?? 0) > 1)
    return [runsTable(runs), ...(hasRounds ? [roundsTable(runs)] : [])]
  },
  tables: studyTables,
  figures: async (data) => (await import('./report-figures.ts')).inductionFigures(data),
  wordOutcome: wording.verdict,
}
