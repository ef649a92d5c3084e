import { doseOf } from '../../../figures/design.ts'
import { namesAmong } from '../../../figures/factors.ts'
import * as word from '../../../figures/format.ts'
import { ranked, scoreColumns, wordTally } from '../../../figures/leaderboard.ts'
import { caveats, lossNotes } from '../../../figures/notes.ts'
import { distinct } from '../../../figures/series.ts'
import { tabulate, numberColumn, type Table, type WordedColumn } from '../../../figures/table.ts'
import type { RunAnalysis, DifficultyTally } from '../queries/analyses.ts'
import type { WiltResult } from '../types.ts'

/** A table that knows the run behind each cell, so that a screen can lead to its games. */
export interface RunTable<Run = WiltResult> extends Table {
  runAt(row: number, column: string): Run | undefined
  modelAt(row: number): string
}

type Cell<Row> = WordedColumn<Row> | false

/** Points per game break a tie. */
export const rankedByPoints = <Run extends WiltResult>(runs: Run[]): Run[] =>
  ranked(runs, (run) => (run.points ?? 0) / (run.trials || 1))

/** The columns that name a run. A term that no run departs from is left out. */
function names(runs: WiltResult[]): Cell<WiltResult>[] {
  return [
    { label: 'Model', cell: namesAmong(runs, ['lie_rate', 'max_tests', 'swap']) },
    { label: 'Split', cell: (run) => run.dataset },
    runs.some((run) => run.swap) && { label: 'Tests of', cell: (run) => run.swap ?? 'its own' },
    runs.some((run) => doseOf(run) > 0) && numberColumn('Lie rate', (run) => word.ratio(doseOf(run))),
    distinct(runs.map((run) => run.maxTests)).length > 1 &&
      numberColumn('Budget', (run) => String(run.maxTests)),
  ]
}

function byRun<Run extends WiltResult>(
  title: string,
  runs: Run[],
  columns: Cell<WiltResult>[],
  notes: string[],
): RunTable<Run> {
  const table = tabulate<WiltResult>(title, runs, [...names(runs), ...columns], [...notes, ...caveats(runs)])
  return { ...table, runAt: (row) => runs[row], modelAt: (row) => runs[row]!.model }
}

export function leaderboard<Run extends WiltResult>(runs: Run[], { withIds = false } = {}): RunTable<Run> {
  return byRun(
    'Leaderboard',
    rankedByPoints(runs),
    [
      ...scoreColumns('%'),
      numberColumn('Approximate', (run) => word.count(run.approximate ?? 0)),
      numberColumn('Invalid', (run) => word.count(run.invalid ?? 0)),
      numberColumn('No guess', (run) => word.count(run.noGuess ?? 0)),
      numberColumn('Average tests', (run) => run.averageTests?.toFixed(1) ?? word.NONE),
      numberColumn('Repeated tests', (run) => word.count(run.repeatedTests ?? 0)),
      numberColumn('Points', (run) => word.count(Math.round(run.points ?? 0))),
      numberColumn('Failed', (run) => word.count(run.failed)),
      numberColumn('Cost', ({ baseline, cost }) =>
        baseline || cost === 0 ? 'Free' : cost === null ? word.NONE : word.dollars(cost),
      ),
      withIds && { label: 'Run', cell: (run) => run.id },
    ],
    [
      'A correct guess earns 1,000 points, and up to 100 more for unused tests. An approximate one earns none.',
      ...(runs.some(({ invalid, noGuess }) => invalid || noGuess)
        ? [
            'Invalid: the guess does not run as Python. No guess: the game ended without one. Both count as wrong.',
          ]
        : []),
      ...lossNotes(runs),
    ],
  )
}

export function difficultyTable<Run extends WiltResult>(
  runs: Run[],
  tallies: DifficultyTally[],
): RunTable<Run> {
  return byRun(
    'Correct by difficulty',
    rankedByPoints(runs).filter(({ id }) => tallies.some(({ run }) => run === id)),
    distinct(tallies.map(({ difficulty }) => difficulty)).map((level) =>
      numberColumn(level.charAt(0).toUpperCase() + level.slice(1), ({ id }) => {
        const found = tallies.find(({ run, difficulty }) => run === id && difficulty === level)
        return found ? wordTally(found) : word.NONE
      }),
    ),
    [],
  )
}

export function lieTable<Run extends WiltResult>(runs: Run[]): RunTable<Run> {
  const rows = [...Map.groupBy(runs, ({ series }) => series).values()]
    .filter((members) => members.some((run) => doseOf(run) > 0))
    .flatMap((members) => members.toSorted((a, b) => doseOf(a) - doseOf(b)))
  const versus = (label: string, cell: (pair: NonNullable<Run['versusClean']>) => string): Cell<WiltResult> =>
    numberColumn(label, ({ versusClean }) => (versusClean ? cell(versusClean) : word.NONE))
  return byRun(
    'Correct by lie rate',
    rows,
    [
      numberColumn('Correct', wordTally),
      numberColumn('95% interval', (run) => word.range(run.interval)),
      versus('Change', ({ change, interval }) => `${word.points(change)} ${word.changeRange(interval)}`),
      versus('Broke', ({ onlyFirst }) => word.count(onlyFirst)),
      versus('Mended', ({ onlySecond }) => word.count(onlySecond)),
      versus('p', ({ adjustedPValue }) => word.pValue(adjustedPValue)),
    ],
    [
      'Change: percentage points against the same games without lies. Broke: correct only without lies. Mended: the reverse.',
      'p: exact McNemar test (with repeats, a sign-flip test over rules), Holm-adjusted.',
    ],
  )
}

export function swapTable<Run extends WiltResult>(runs: Run[]): RunTable<Run> {
  const swaps = runs.filter((run) => run.swap)
  const keyOf = (run: Run): string => JSON.stringify({ ...run.factors, swap: undefined })
  const rows = [...Map.groupBy(swaps, keyOf).values()]
  const testers = new Map(swaps.map(({ swap }) => [`Tests of ${swap}`, swap]))
  const runAt = (row: number, column: string): Run | undefined =>
    rows[row]!.find(({ swap }) => swap === testers.get(column))
  const guessers = rows.map(([first], row) => ({ ...first!, swap: undefined, row }))
  const cells = [...testers.keys()].map((label) =>
    numberColumn(label, ({ row }: { row: number }) => {
      const run = runAt(row, label)
      return run ? wordTally(run) : word.NONE
    }),
  )
  const note = "Correct guesses of the row's model, from the tests that the column's model ran."
  return {
    ...tabulate('Test swap', guessers, [...names(guessers), ...cells], [note, ...caveats(swaps)]),
    runAt,
    modelAt: (row) => guessers[row]!.model,
  }
}

export function analysesTable<Run extends WiltResult>(runs: Run[], analyses: RunAnalysis[]): RunTable<Run> {
  const byId = new Map(analyses.map((analysis) => [analysis.run, analysis]))
  const of = (label: string, cell: (analysis: RunAnalysis) => string): Cell<WiltResult> =>
    numberColumn(label, ({ id }) => cell(byId.get(id)!))
  const median = (value: number | null): string => (value === null ? word.NONE : word.count(value))
  return byRun(
    'Analyses',
    rankedByPoints(runs).filter(({ id }) => byId.has(id)),
    [
      of(
        'Hypotheses left',
        ({ pool, remaining }) => `${median(remaining.at(-1) ?? pool)} of ${median(pool)}`,
      ),
      of('Idle tests %', ({ idleTests }) => word.percent(idleTests)),
      of('Contradicting', ({ contradicting, guesses }) => `${contradicting}/${guesses}`),
      of('Length', ({ length }) => median(length)),
      of('Operators', ({ operators }) => median(operators)),
      of('Set size', ({ sizeRatio }) => (sizeRatio === null ? word.NONE : `${word.decimal(sizeRatio)}×`)),
      of('Lexical novelty', ({ meanNovelty }) => word.decimal(meanNovelty)),
    ],
    [
      'Hypotheses left: those of a fixed pool that fit every result, as a median. An idle test ruled out none of them.',
      'Contradicting: valid guesses that go against a result that the player was told, true or not.',
      "Length, operators and set size (the guess's true set against the rule's) are medians over valid guesses.",
      'Lexical novelty compares words with earlier turns, and is not comparable with the embeddings of the paper.',
    ],
  )
}

/** Leaves out the tables that these runs have nothing to say in. */
export const filled = <T extends Table>(tables: T[]): T[] => tables.filter(({ rows }) => rows.length > 0)
