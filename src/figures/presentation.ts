import type { ReportData, RunResult } from '../stats/results.ts'
import type { Figure } from './charts/figure.ts'
import { designOf, doseOf } from './design.ts'
import { accuracyTable, doseTables, roundsTable, studyTables } from './dose-tables.ts'
import { filled, runsTable } from './run-tables.ts'
import type { Table } from './table.ts'

/** A benchmark's own tables and charts. They take the place of the plain ones, and those of its dose follow them. */
export interface Presentation<Analysis = unknown> {
  /** What the terminal prints when a study ends. */
  summary?(runs: RunResult[]): Table[]
  /** The report's tables, in every format. `analysis` is what the benchmark's `analyse` gave. */
  tables?(runs: RunResult[], analysis: Analysis): Table[]
  /** They load on demand, so that a command that draws nothing starts quickly. */
  figures?(runs: RunResult[], analysis: Analysis): Promise<Figure[]>
  /** What it calls an item, if not "Item". */
  item?: string
}

/** Beyond this many runs, a row for each is too long to take in, and the grid is shown instead. */
const MOST_ROWS = 24

const hasDose = (runs: RunResult[]): boolean => designOf(runs[0]).dose !== undefined

export function closingTables(own: Presentation, runs: RunResult[]): Table[] {
  if (own.summary) return filled(own.summary(runs))
  if (hasDose(runs) && runs.length > MOST_ROWS) return [accuracyTable(runs)]
  const hasRounds = runs.some((run) => (run.accuracyByRound?.length ?? 0) > 1)
  return [runsTable(runs), ...(hasRounds ? [roundsTable(runs)] : [])]
}

export function tablesOf(own: Presentation, runs: RunResult[], analysis: unknown): Table[] {
  if (own.tables)
    return filled([...own.tables(runs, analysis), ...(runs.some(doseOf) ? doseTables(runs) : [])])
  return [...(hasDose(runs) ? studyTables(runs) : []), runsTable(runs)]
}

/** Its own charts, or else a bar for each run. */
export async function leadingFigures(
  own: Presentation,
  runs: RunResult[],
  analysis: unknown,
): Promise<Figure[]> {
  return own.figures?.(runs, analysis) ?? (await import('./charts/score-bars.ts')).scoreBarsOf(runs)
}

/** Every chart of a report. */
export async function figuresOf(own: Presentation, data: ReportData): Promise<Figure[]> {
  const { forestPlot } = await import('./charts/forest.ts')
  const { doseFigures } = await import('./charts/dose-figures.ts')
  const { breakdownFigures, measureFigures } = await import('./charts/breakdowns.ts')
  const { runs } = data.comparison
  const isLed = own.figures !== undefined || !hasDose(runs)
  return [
    ...(isLed ? await leadingFigures(own, runs, data.analysis) : []),
    ...(!isLed || runs.some(doseOf) ? doseFigures(data, isLed) : []),
    ...breakdownFigures(data.comparison, data.breakdown),
    ...measureFigures(runs, data.breakdown),
    ...(data.findings.length > 0 ? [forestPlot(data.findings)] : []),
  ]
}
