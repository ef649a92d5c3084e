import type { ReportData, RunResult } from '../stats/results.ts'
import type { Figure } from './charts/figure.ts'
import { namesAmong } from './factors.ts'
import * as word from './format.ts'
import { runsTable } from './run-tables.ts'
import type { Table } from './table.ts'

/** How one benchmark's results are shown, in the terminal, the app and the reports. */
export interface Presentation<Analysis = unknown> {
  /** What the terminal prints when a study ends. */
  summary(runs: RunResult[]): Table[]
  /** The report's tables, in every format. `analysis` is what the benchmark's `analyse` gave. */
  tables(runs: RunResult[], analysis: Analysis): Table[]
  /** Its charts. They load on demand, so that a command that draws nothing starts quickly. */
  figures(data: Pick<ReportData, 'comparison' | 'breakdown'>, analysis: Analysis): Promise<Figure[]>
  wordOutcome(diagnosis: string | null): string
  /** What it calls an item, if not "Item". */
  item?: string
}

/** A table of runs and a bar for each: what a benchmark has until it brings its own. */
export const plainPresentation: Presentation = {
  summary: (runs) => [runsTable(runs)],
  tables: (runs) => [runsTable(runs)],
  async figures({ comparison }) {
    if (!comparison.runs.some(({ trials }) => trials > 0)) return []
    const { scoreBarsOf } = await import('./charts/score-bars.ts')
    const bars = scoreBarsOf(comparison.runs, {
      name: 'accuracy',
      title: 'Accuracy',
      caption: "Each run's share of correct trials, with its 95% interval over items.",
      axis: 'Accuracy (%)',
      nameOf: namesAmong(comparison.runs),
    })
    return [bars]
  },
  wordOutcome: word.verdict,
}
