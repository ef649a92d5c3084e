import { amount, type Cell } from '../../../figures/cell.ts'
import { capital } from '../../../figures/design.ts'
import { byRun, ranked, runsTable, tally, type RunTable } from '../../../figures/run-tables.ts'
import { distinct } from '../../../figures/series.ts'
import { numberColumn, type WordedColumn } from '../../../figures/table.ts'
import type { RunAnalysis } from '../queries/analyses.ts'
import type { WiltResult } from '../types.ts'

/** Points per game break a tie. */
export const rankedByPoints = <Run extends WiltResult>(runs: Run[]): Run[] =>
  ranked(runs, (run) => (run.points ?? 0) / (run.trials || 1))

export function leaderboard<Run extends WiltResult>(runs: Run[]): RunTable<Run> {
  return runsTable(rankedByPoints(runs), {
    title: 'Leaderboard',
    own: [
      numberColumn('Approximate', (run) => run.approximate ?? null),
      numberColumn('Invalid', (run) => run.invalid ?? 0),
      numberColumn('No guess', (run) => run.noGuess ?? 0),
      numberColumn('Average tests', (run) => amount('tenths', run.averageTests)),
      numberColumn('Repeated tests', (run) => run.repeatedTests ?? 0),
      numberColumn('Points', (run) => amount('whole', run.points ?? 0)),
    ],
    notes: [
      'A correct guess earns 1,000 points, and up to 100 more for unused tests. An approximate one earns none.',
      ...(runs.some(({ invalid, noGuess }) => invalid || noGuess)
        ? [
            'Invalid: the guess does not run as Python. No guess: the game ended without one. Both count as wrong.',
          ]
        : []),
    ],
  })
}

export function difficultyTable<Run extends WiltResult>(all: Run[]): RunTable<Run> {
  const runs = rankedByPoints(all).filter(({ difficulties }) => difficulties?.length)
  const levels = distinct(all.flatMap(({ difficulties = [] }) => difficulties.map((one) => one.difficulty)))
  const columns = levels.map((level) =>
    numberColumn(capital(level), (run: Run) =>
      tally(run.difficulties!.find((one) => one.difficulty === level)),
    ),
  )
  return byRun('Correct by difficulty', runs, columns, [])
}

export type ByCell<Run> = { runAt: (row: number, column: string) => Run | undefined }

export function swapTable<Run extends WiltResult>(runs: Run[]): RunTable<Run> & ByCell<Run> {
  const swaps = runs.filter((run) => run.swap)
  const rows = [...Map.groupBy(swaps, (run) => JSON.stringify({ ...run.factors, swap: undefined })).values()]
  const runAt = (row: number, column: string): Run | undefined =>
    rows[row]!.find(({ swap }) => `Tests of ${swap}` === column)
  const guessers = rows.map(([first]) => first!)
  const columns = distinct(swaps.map(({ swap }) => `Tests of ${swap}`)).map((label) =>
    numberColumn(label, (guesser: Run) => tally(runAt(guessers.indexOf(guesser), label))),
  )
  const note = "Correct guesses of the row's model, from the tests that the column's model ran."
  return { ...byRun('Test swap', guessers, columns, [note], { all: swaps, named: ['swap'] }), runAt }
}

export function analysesTable<Run extends WiltResult>(runs: Run[], analyses: RunAnalysis[]): RunTable<Run> {
  const byId = new Map(analyses.map((analysis) => [analysis.run, analysis]))
  const of = (label: string, cell: (analysis: RunAnalysis) => Cell): WordedColumn<Run> =>
    numberColumn(label, ({ id }) => cell(byId.get(id)!))
  return byRun(
    'Analyses',
    rankedByPoints(runs).filter(({ id }) => byId.has(id)),
    [
      of('Hypotheses left', ({ pool, remaining }) => amount('count', remaining.at(-1) ?? pool, { of: pool })),
      numberColumn('Idle tests %', ({ idleTests }) => amount('percent', idleTests)),
      numberColumn('Positive tests %', ({ positiveTests }) => amount('percent', positiveTests)),
      of('Contradicting', ({ contradicting, guesses }) => amount('plain', contradicting, { of: guesses })),
      of('Length', ({ length }) => length),
      of('Operators', ({ operators }) => operators),
      of('Set size', ({ sizeRatio }) => amount('times', sizeRatio)),
      of('Lexical novelty', ({ meanNovelty }) => amount('decimal', meanNovelty)),
    ],
    [
      'Hypotheses left: those of a fixed pool that fit every result, as a median. An idle test ruled out none of them.',
      "A positive test is one on which the player's final guess is true. Both shares are means over games.",
      'Contradicting: valid guesses that go against a result that the player was told, true or not.',
      "Length, operators and set size (the guess's true set against the rule's) are medians over valid guesses.",
      'Lexical novelty compares words with earlier turns, and is not comparable with the embeddings of the paper.',
    ],
  )
}
