import { z } from 'zod'
import { answerOf } from '../../models/reply.ts'
import type { Sandbox } from '../../sandbox/types.ts'
import { meanOf } from '../../stats/intervals.ts'
import { pointOf } from './grammar/expression.ts'
import { poolOf } from './grammar/pool.ts'
import { isOnBoard, program } from './oracle.ts'
import {
  evidenceOf,
  type Answer,
  type Board,
  type Course,
  type Evidence,
  type Item,
  type Judgement,
} from './types.ts'

/** A game lacks those that it has no test or no measurable guess for. */
export interface GameMeasures {
  hypothesesLeft: number
  /** The share of tests that ruled out no hypothesis, of those run while some were left. */
  idleTests?: number
  /** The share of the player's own tests on which the guess is true. */
  positiveTests?: number
  /** 1 if the guess goes against a result that the player was told. */
  contradicting?: number
  /** Characters of the lambda's body, without white space or needless brackets. */
  guessLength?: number
  /** Arithmetic, comparisons, `and`, `or`, `not`, conditionals and calls. */
  operators?: number
  /** The size of the guess's true set against the rule's. */
  sizeRatio?: number
}

const DEADLINE_SECONDS = 5

const measuredSchema = z.tuple([z.int(), z.int(), z.array(z.boolean().nullable())])
type Measured = z.infer<typeof measuredSchema>

const shareOf = (truths: boolean[]): number | undefined =>
  truths.length === 0 ? undefined : meanOf(truths.map(Number))

/** What a verdict stores about how its game was played. */
export async function analyseGame(
  { board }: Item,
  answer: Answer,
  judgement: Judgement | null,
  sandbox: Sandbox,
): Promise<{ course: Course; measures: GameMeasures }> {
  const evidence = evidenceOf(answer)
  const counts = countsLeft(board, evidence)
  const texts = answer.turns.map(({ reply }) => answerOf(reply).trim())
  const novelty = noveltyOf(texts).map((value, i) => (texts[i] ? value : null))
  const course = { pool: counts[0]!, remaining: counts.slice(1), novelty, contradicted: [] }
  const ofTests = {
    hypothesesLeft: counts.at(-1)!,
    idleTests: shareOf(course.remaining.flatMap((left, i) => (counts[i] === 0 ? [] : left === counts[i]))),
  }

  const guess = judgement?.verdict === 'invalid' ? null : answer.guess
  const measured = guess !== null && (await measure(guess, evidence, sandbox))
  if (!measured) return { course, measures: ofTests }
  const [guessLength, operators, results] = measured
  const contradicted = evidence.flatMap(({ input, result }, i) =>
    isOnBoard(board, input) && results[i] !== result ? i : [],
  )
  return {
    course: { ...course, contradicted },
    measures: {
      ...ofTests,
      // In a swap, the player who guesses chose none of the tests.
      positiveTests: answer.given ? undefined : shareOf(results.map(Boolean)),
      contradicting: Number(contradicted.length > 0),
      guessLength,
      operators,
      sizeRatio: judgement?.sizeRatio,
    },
  }
}

/** The guess computes exactly, as the oracle did. Where it raises it disagrees, as before the judge. */
async function measure(guess: string, tests: Evidence[], sandbox: Sandbox): Promise<Measured | undefined> {
  // One case for all the tests, since each case pays for a namespace of its own.
  const [outcome] = await sandbox.run({
    code: `${program('oracle')}\n${program('analyse')}`,
    evaluates: guess,
    inputs: [[guess, tests.map(({ input }) => input)]],
    scoring: 'standard',
    timeoutSeconds: DEADLINE_SECONDS,
  })
  return measuredSchema.safeParse(outcome?.status === 'ok' && outcome.value).data
}

/** The size of the board's pool, and how many of its hypotheses agree with the evidence after each test. */
function countsLeft(board: Board, evidence: Evidence[]): number[] {
  let alive = poolOf(board)
  const counts = [alive.length]
  for (const { input, result } of evidence) {
    // Off the board every rule is false, so such a test tells none from another.
    if (isOnBoard(board, input)) {
      const point = pointOf(input)
      alive = alive.filter(({ holds }) => holds(point) === result)
    }
    counts.push(alive.length)
  }
  return counts
}

/**
 * For each turn, one minus its greatest likeness to an earlier one. Likeness is lexical: the cosine of the counts
 * of words and of pairs of words. The paper used embeddings, so the two are not comparable.
 */
function noveltyOf(replies: string[]): number[] {
  const earlier = new Map<string, { turn: number; weight: number }[]>()
  return replies.map((reply, turn) => {
    const cosines = new Float64Array(turn)
    for (const [term, weight] of bagOf(reply)) {
      const uses = earlier.get(term) ?? []
      for (const use of uses) cosines[use.turn]! += use.weight * weight
      uses.push({ turn, weight })
      earlier.set(term, uses)
    }
    return Number((1 - Math.max(0, ...cosines)).toFixed(6)) + 0
  })
}

/** The count of each term, scaled to a vector of length one. */
function bagOf(text: string): Map<string, number> {
  const words = text.toLowerCase().match(/-?\d+(?:\.\d+)?|\p{L}+/gu) ?? ['']
  const bag = new Map<string, number>()
  for (const term of [...words, ...words.slice(1).map((word, i) => `${words[i]} ${word}`)])
    bag.set(term, (bag.get(term) ?? 0) + 1)
  const length = Math.sqrt(bag.values().reduce((sum, count) => sum + count * count, 0))
  for (const [term, count] of bag) bag.set(term, count / length)
  return bag
}
