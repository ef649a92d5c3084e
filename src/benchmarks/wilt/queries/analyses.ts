import { setImmediate as nextTurn } from 'node:timers/promises'
import { inputError } from '../../../base/errors.ts'
import { hashOf } from '../../../base/hash.ts'
import { readTrial, storedTrial, type StoredTrial } from '../../../engine/contract/stored.ts'
import type { Lab } from '../../../engine/lab/lab.ts'
import { scoredTrials } from '../../../engine/results/run-result.ts'
import { meanOf } from '../../../stats/intervals.ts'
import type { StudyRun } from '../../../store/runs.ts'
import type { Workspace } from '../../../store/workspace.ts'
import { analyseGame, type GameAnalysis } from '../analysis.ts'
import { wilt } from '../benchmark.ts'
import { asJudged } from '../score.ts'
import { schemas, type Answer, type Item, type Judgement } from '../types.ts'
import { isByPerson } from './person.ts'

const MOST_CACHED = 20_000
const AT_ONCE = 4

/** A run's games, analysed. A value is null where no game has one. */
export interface RunAnalysis {
  run: string
  games: number
  pool: number
  /** The median count of hypotheses left after each test. A game that has ended keeps its last count. */
  remaining: number[]
  /** The share of tests that ruled out no hypothesis, of those run while some were left. */
  idleTests: number | null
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

interface StoredGame {
  item: Item
  /** As it was judged. Null for a game that failed. */
  answer: Answer | null
  byPerson: boolean
  judgement: Judgement | null
}

export function storedGame(workspace: Workspace, run: StudyRun, ordinal: number, repeat: number): StoredGame {
  if (run.benchmark !== wilt.name) throw inputError('Only games of WILT open here.')
  const trial = storedTrial(workspace, run, { ordinal, repeat })
  if (!trial) throw inputError('This game has not been played yet.')
  return gameOf(trial, run)
}

export function gameOf(trial: StoredTrial, run: StudyRun): StoredGame {
  const { entry, answer, detail } = readTrial(schemas, trial)
  return {
    item: entry.item,
    answer: answer && asJudged(answer, detail),
    byPerson: isByPerson(run),
    judgement: detail?.judgement ?? null,
  }
}

// A running study's screen asks for every analysis again whenever a game ends.
const cache = new Map<string, GameAnalysis>()

export async function analysisOf(
  game: StoredGame,
  { sandbox, threads }: Pick<Lab, 'sandbox' | 'threads'>,
): Promise<GameAnalysis | null> {
  const { item, answer, judgement } = game
  if (!answer) return null
  const key = hashOf([item, answer, judgement])
  const analysis = cache.get(key) ?? (await analyseGame(item, answer, judgement, sandbox, threads))
  if (cache.size >= MOST_CACHED) cache.delete(cache.keys().next().value!)
  cache.set(key, analysis)
  // A person writes no reasoning, so there are no words to compare.
  return game.byPerson ? { ...analysis, novelty: [] } : analysis
}

export async function analyseRuns(lab: Lab, runs: StudyRun[]): Promise<RunAnalysis[]> {
  const { workspace } = lab
  const analyses: RunAnalysis[] = []
  for (const run of runs) {
    const games: GameAnalysis[] = []
    const waiting = scoredTrials(workspace, run)
    while (waiting.length > 0) {
      const batch = waiting
        .splice(0, AT_ONCE)
        .map(({ ordinal, repeat }) => storedGame(workspace, run, ordinal, repeat))
      games.push(...(await Promise.all(batch.map(async (game) => (await analysisOf(game, lab))!))))
      // Lets the window, which shares this process, have its turn.
      await nextTurn()
    }
    if (games.length > 0) analyses.push(summarise(run.id, games))
  }
  return analyses
}

function medianOf(values: number[]): number | null {
  const sorted = values.toSorted((a, b) => a - b)
  const middle = (sorted.length - 1) / 2
  return sorted.length === 0 ? null : (sorted[Math.floor(middle)]! + sorted[Math.ceil(middle)]!) / 2
}

function summarise(run: string, games: GameAnalysis[]): RunAnalysis {
  const mean = (values: number[]): number | null => (values.length === 0 ? null : meanOf(values))
  const longest = (field: 'remaining' | 'novelty'): number[] =>
    Array.from({ length: games.reduce((most, game) => Math.max(most, game[field].length), 0) }, (_, i) => i)
  const guessed = games.flatMap(({ occam, contradicted }) => (occam ? [{ ...occam, contradicted }] : []))
  const idle = games.flatMap(({ pool, remaining }) =>
    remaining.flatMap((left, i) => {
      const before = remaining[i - 1] ?? pool
      return before === 0 ? [] : Number(left === before)
    }),
  )
  return {
    run,
    games: games.length,
    pool: games[0]!.pool,
    remaining: longest('remaining').map((test) =>
      medianOf(games.map(({ pool, remaining }) => remaining[test] ?? remaining.at(-1) ?? pool))!,
    ),
    idleTests: mean(idle),
    guesses: guessed.length,
    contradicting: guessed.filter(({ contradicted }) => contradicted.length > 0).length,
    length: medianOf(guessed.map(({ length }) => length)),
    operators: medianOf(guessed.map(({ operators }) => operators)),
    sizeRatio: medianOf(guessed.flatMap(({ sizeRatio }) => sizeRatio ?? [])),
    novelty: longest('novelty').flatMap((turn) => {
      const values = games.flatMap(({ novelty }) => novelty[turn] ?? [])
      return values.length === 0 ? [] : { turn: turn + 1, mean: meanOf(values), games: values.length }
    }),
    meanNovelty: mean(games.flatMap(({ novelty }) => novelty.slice(1).filter((value) => value !== null))),
  }
}
