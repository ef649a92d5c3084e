import type { CsvRow } from '../../../figures/csv.ts'
import { doseOf, methodOf, placeOf } from '../../../figures/design.ts'
import type { Presentation } from '../../../figures/presentation.ts'
import { runAsCsv } from '../../../figures/run-csv.ts'
import type { InductionResult } from '../types.ts'
import { NOISE_FACTORS, seriesOf } from './series.ts'
import { accuracyTable, roundsTable, runsTable, studyTables } from './tables.ts'
import * as wording from './wording.ts'
import { DIAGNOSIS_LABELS } from './wording.ts'

/** Beyond this many runs, a row for each is too long to take in, and the grid is shown instead. */
const MOST_ROWS = 24

export const presentation: Presentation = {
  summary(runs) {
    if (runs.length > MOST_ROWS) return [accuracyTable(runs)]
    const hasRounds = runs.some((run) => (run.accuracyByRound?.length ?? 0) > 1)
    return [runsTable(runs), ...(hasRounds ? [roundsTable(runs)] : [])]
  },
  tables: studyTables,
  csvRow: runCsvRow,
  figures: async (data) => (await import('./report-figures.ts')).inductionFigures(data),
  terms: (run) => [methodOf(run)!, wording.condition(run)],
  factorsInTerms: NOISE_FACTORS,
  seriesNames: (runs) =>
    new Map(seriesOf(runs).map(({ id, dataset, plainMethod }) => [id, `${dataset}, ${plainMethod}`])),
  wordOutcome: wording.verdict,
  wordTrial: (run, item) => `Item ${item}, ${wording.condition(run)}`,
}

export function runCsvRow(run: InductionResult): CsvRow {
  const { mode, oodRatio, nTrain, versusClean: pair, accuracyByRound = [], diagnoses } = run
  return runAsCsv(
    run,
    { mode, noiseRatio: doseOf(run), position: placeOf(run), oodRatio, nTrain },
    {
      itemAccuracy: run.itemAccuracy,
      cleanRun: pair?.run,
      change: pair?.change,
      bothRight: pair?.bothRight,
      onlyClean: pair?.onlyFirst,
      onlyNoisy: pair?.onlySecond,
      bothWrong: pair?.bothWrong,
      consistency: pair?.consistency,
      consistencyFloor: pair?.consistencyFloor,
      kappa: pair?.kappa,
      pValue: pair?.pValue,
      adjustedPValue: pair?.adjustedPValue,
      ...Object.fromEntries(accuracyByRound.map((accuracy, round) => [`round${round}`, accuracy])),
      ...Object.fromEntries(Object.keys(DIAGNOSIS_LABELS).map((name) => [name, diagnoses[name] ?? 0])),
    },
  )
}
