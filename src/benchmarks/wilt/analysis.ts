import { z } from 'zod'
import { threadTasks, type Threads } from '../../engine/lab/threads.ts'
import { answerOf } from '../../models/reply.ts'
import type { Sandbox } from '../../sandbox/types.ts'
import { pointOf } from './grammar/expression.ts'
import { poolOf } from './grammar/pool.ts'
import { isOnBoard, program } from './oracle.ts'
import { evidenceOf, type Answer, type Board, type Evidence, type Item, type Judgement } from './types.ts'

threadTasks({ courseOfGame })

interface Occam {
  /** Characters of the lambda's body, without white space or needless brackets. */
  length: number
  /** Arithmetic, comparisons, `and`, `or`, `not`, conditionals and calls. */
  operators: number
  /** The size of the guess's true set against the rule's. Null where the judge gave none. */
  sizeRatio: number | null
}

export interface GameAnalysis extends Course {
  /** The indices of the evidence that the final guess contradicts. */
  contradicted: number[]
  /** Null without a guess, with an invalid one, or with one that does not finish on the game's tests. */
  occam: Occam | null
}

const DEADLINE_SECONDS = 5

const measuredSchema = z.tuple([z.int(), z.int(), z.array(z.boolean().nullable())])
type Measured = z.infer<typeof measuredSchema>

/** With `threads`, the work that grows with the game's text stays off this thread. */
export async function analyseGame(
  { board }: Item,
  answer: Answer,
  judgement: Judgement | null,
  sandbox: Sandbox,
  threads?: Threads,
): Promise<GameAnalysis> {
  const evidence = evidenceOf(answer)
  const replies = answer.turns.map(({ reply }) => reply)
  const places = [...evidence.keys()].filter((place) => isOnBoard(board, evidence[place]!.input))
  const inputs = places.map((place) => evidence[place]!.input)
  const guess = judgement?.verdict === 'invalid' ? null : answer.guess
  const [course, measured] = await Promise.all([
    threads?.run(courseOfGame, board, evidence, replies) ?? courseOfGame(board, evidence, replies),
    guess === null ? null : measure(guess, inputs, sandbox),
  ])
  if (!measured) return { ...course, contradicted: [], occam: null }
  const [length, operators, results] = measured
  const contradicted = places.filter((place, i) => results[i] !== evidence[place]!.result)
  return { ...course, contradicted, occam: { length, operators, sizeRatio: judgement?.sizeRatio ?? null } }
}

/** The guess computes exactly, as the oracle did. Where it raises it disagrees, as before the judge. */
async function measure(guess: string, inputs: string[][], sandbox: Sandbox): Promise<Measured | undefined> {
  // One case for all the tests, since each case pays for a namespace of its own.
  const [outcome] = await sandbox.run({
    code: `${program('oracle')}\n${program('analyse')}`,
    evaluates: guess,
    inputs: [[guess, inputs]],
    scoring: 'standard',
    timeoutSeconds: DEADLINE_SECONDS,
  })
  return measuredSchema.safeParse(outcome?.status === 'ok' && outcome.value).data
}

interface Course {
  /** How many hypotheses the board's fixed pool holds. */
  pool: number
  /** How many of them agree with the evidence after each test of `evidenceOf(answer)`. */
  remaining: number[]
  /** For each turn. Null for a turn without text. */
  novelty: (number | null)[]
}

/** The analyses that need no sandbox. */
function courseOfGame(board: Board, evidence: Evidence[], replies: string[]): Course {
  const pool = poolOf(board)
  let alive = pool
  const remaining = evidence.map(({ input, result }) => {
    // Off the board every rule is false, so such a test tells none from another.
    if (isOnBoard(board, input)) {
      const point = pointOf(input)
      alive = alive.filter(({ holds }) => holds(point) === result)
    }
    return alive.length
  })
  const texts = replies.map((reply) => answerOf(reply).trim())
  const novelty = noveltyOf(texts).map((value, i) => (texts[i] ? value : null))
  return { pool: pool.length, remaining, novelty }
}

/**
 * For each turn, one minus its greatest likeness to an earlier one. Likeness is lexical: the cosine of the counts
 * of words and of pairs of words. The paper used embeddings, so the two are not comparable.
 */
export function noveltyOf(replies: string[]): number[] {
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
