import type { ReportData, RunResult } from '../stats/results.ts'
import type { Figure } from './charts/figure.ts'
import type { CsvRow } from './csv.ts'
import { COMMON_FACTORS } from './design.ts'
import { namesAmong } from './factors.ts'
import * as word from './format.ts'
import { scoreColumns } from './leaderboard.ts'
import { caveats, lossNotes } from './notes.ts'
import { distinct } from './series.ts'
import { tabulate, type Table } from './table.ts'

/** How one benchmark's results are shown, in the terminal, the app and the reports. */
export interface Presentation<Analysis = unknown> {
  /** What the terminal prints when a study ends. */
  summary(runs: RunResult[]): Table[]
  /** The report's tables, in every format. `analysis` is what the benchmark's `analyse` gave. */
  tables(runs: RunResult[], analysis: Analysis): Table[]
  /** Its charts. They load on demand, so that a command that draws nothing starts quickly. */
  figures(data: Pick<ReportData, 'comparison' | 'breakdown'>, analysis: Analysis): Promise<Figure[]>
  /** What sets a run apart, beside its model and dataset. */
  terms(run: RunResult): string[]
  /** The factors that those terms name. */
  factorsInTerms?: string[]
  /** A heading for each series of runs, by its id, where its terms would not do. */
  seriesNames?(runs: RunResult[]): Map<string, string>
  wordOutcome(diagnosis: string | null): string
  /** The heading of a reply in the HTML report, up to its outcome. */
  wordTrial(run: RunResult, item: string): string
}

const ownFactors = ({ factors }: RunResult): CsvRow =>
  Object.fromEntries(Object.entries(factors).filter(([name]) => !Object.hasOwn(COMMON_FACTORS, name)))

function runsTable(runs: RunResult[]): Table[] {
  const factors = distinct(runs.flatMap((run) => Object.keys(ownFactors(run))))
  const table = tabulate(
    'Runs',
    runs,
    [
      { label: 'Run', cell: (run) => run.id },
      { label: 'Model', cell: namesAmong(runs, factors) },
      { label: 'Dataset', cell: (run) => run.dataset },
      ...factors.map((label) => ({
        label,
        cell: (run: RunResult) => String(run.factors[label] ?? word.NONE),
      })),
      ...scoreColumns('Accuracy %'),
    ],
    [...lossNotes(runs), ...caveats(runs)],
  )
  return [table]
}

/** A table of runs and a bar for each: what a benchmark has until it brings its own. */
export const plainPresentation: Presentation = {
  summary: runsTable,
  tables: runsTable,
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
  terms: () => [],
  wordOutcome: word.verdict,
  wordTrial: (_run, item) => `Item ${item}`,
}
