import { readStored } from '../../../engine/contract/stored.ts'
import { scoredTrials } from '../../../engine/results/run-result.ts'
import { meanOf } from '../../../stats/intervals.ts'
import type { StudyRun } from '../../../store/runs.ts'
import { findDetail } from '../../../store/trials.ts'
import type { Workspace } from '../../../store/workspace.ts'
import type { GameMeasures } from '../analysis.ts'
import { schemas, type Course, type Detail } from '../types.ts'
import { isByPerson } from './person.ts'

/** A summary of what a run's verdicts store. A value is null where no game has one. */
export interface RunAnalysis {
  run: string
  games: number
  pool: number
  /** The median count of hypotheses left after each test. A game that has ended keeps its last count. */
  remaining: number[]
  /** Games with a valid guess, and those of them whose guess contradicts a result that the player saw. */
  guesses: number
  contradicting: number
  /** Medians over the valid guesses. */
  length: number | null
  operators: number | null
  sizeRatio: number | null
  /** The mean for each turn, over the games that reached it. */
  novelty: { turn: number; mean: number; games: number }[]
  /** The mean over all turns after the first. */
  meanNovelty: number | null
}

type Game = Course & GameMeasures

/** A person writes no reasoning, so there are no words to compare. */
export const courseOf = (run: StudyRun, detail?: Detail): Course | undefined =>
  detail?.course && isByPerson(run) ? { ...detail.course, novelty: [] } : detail?.course

export function analyseRuns(workspace: Workspace, runs: StudyRun[]): RunAnalysis[] {
  return workspace.read(() =>
    runs.flatMap((run) => {
      const games = scoredTrials(workspace, run).flatMap(({ id, measures }): Game[] => {
        const course = courseOf(run, readStored(schemas.detail, findDetail(workspace, id, run.marking)))
        return course ? [{ ...course, ...JSON.parse(measures!) }] : []
      })
      return games.length > 0 ? summarise(run.id, games) : []
    }),
  )
}

function medianOf(values: number[]): number | null {
  const sorted = values.toSorted((a, b) => a - b)
  const middle = (sorted.length - 1) / 2
  return sorted.length === 0 ? null : (sorted[Math.floor(middle)]! + sorted[Math.ceil(middle)]!) / 2
}

function summarise(run: string, games: Game[]): RunAnalysis {
  const valuesOf = (name: keyof GameMeasures): number[] => games.flatMap((game) => game[name] ?? [])
  const longest = (field: 'remaining' | 'novelty'): number[] =>
    Array.from({ length: games.reduce((most, game) => Math.max(most, game[field].length), 0) }, (_, i) => i)
  const laterTurns = games.flatMap(({ novelty }) => novelty.slice(1).filter((value) => value !== null))
  return {
    run,
    games: games.length,
    pool: games[0]!.pool,
    remaining: longest('remaining').map((test) =>
      medianOf(games.map(({ remaining, hypothesesLeft }) => remaining[test] ?? hypothesesLeft))!,
    ),
    guesses: valuesOf('contradicting').length,
    contradicting: valuesOf('contradicting').filter(Boolean).length,
    length: medianOf(valuesOf('guessLength')),
    operators: medianOf(valuesOf('operators')),
    sizeRatio: medianOf(valuesOf('sizeRatio')),
    novelty: longest('novelty').flatMap((turn) => {
      const values = games.flatMap(({ novelty }) => novelty[turn] ?? [])
      return values.length === 0 ? [] : { turn: turn + 1, mean: meanOf(values), games: values.length }
    }),
    meanNovelty: laterTurns.length > 0 ? meanOf(laterTurns) : null,
  }
}
