import { methodOf } from '../../../figures/design.ts'
import type { Presentation } from '../../../figures/presentation.ts'
import { NOISE_FACTORS, seriesOf } from './series.ts'
import { accuracyTable, roundsTable, runsTable, studyTables } from './tables.ts'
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
  terms: (run) => [methodOf(run)!, wording.condition(run)],
  factorsInTerms: NOISE_FACTORS,
  seriesNames: (runs) =>
    new Map(seriesOf(runs).map(({ id, dataset, plainMethod }) => [id, `${dataset}, ${plainMethod}`])),
  wordOutcome: wording.verdict,
  wordTrial: (run, item) => `Item ${item}, ${wording.condition(run)}`,
}
