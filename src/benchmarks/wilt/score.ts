import type { Solved } from '../../engine/contract/benchmark.ts'
import type { Sandbox, Scoring } from '../../sandbox/types.ts'
import type { Marking, Verdict } from '../../store/records.ts'
import { analyseGame } from './analysis.ts'
import { judge } from './judge/index.ts'
import { parseAction } from './parse.ts'
import { hasLambda } from './read/guess.ts'
import { literalAction, literalGuess } from './read/literal.ts'
import {
  arityOf,
  evidenceOf,
  type Action,
  type Answer,
  type Board,
  type Detail,
  type Settings,
  type Turn,
  type WiltShapes,
} from './types.ts'

type WiltDiagnosis = 'cut-off' | 'refused' | 'no-guess' | 'invalid' | 'approximate' | 'wrong-rule'

export async function score(
  { item, settings, answer: stored }: Solved<WiltShapes>,
  { scoring }: Marking,
  sandbox: Sandbox,
): Promise<Verdict<Detail>> {
  const ending = endingOf(stored, item.board, scoring)
  const answer = asJudged(stored, { ending })
  const { guess, turns } = answer
  const judgement = guess === null ? null : await judge(item, guess, scoring, sandbox)
  const correct = judgement?.verdict === 'correct'
  const { course, measures } = await analyseGame(item, answer, judgement, sandbox)
  return {
    correct,
    credit: Number(correct),
    diagnosis: correct ? null : diagnose(judgement?.verdict, turns.at(-1)?.finish),
    isUnanswered: guess === null,
    measures: {
      ...measuresOf(answer, settings, correct),
      approximate: scoring === 'standard' ? Number(judgement?.verdict === 'approximate') : undefined,
      ...measures,
    },
    detail: { judgement, ending, course },
  }
}

export function measuresOf(
  answer: Answer,
  { budget }: Settings,
  correct: boolean,
): Record<'tests' | 'repeatedTests' | 'points', number> {
  const inputs = evidenceOf(answer).map(({ input }) => input.join())
  return {
    tests: answer.testsUsed,
    repeatedTests: inputs.length - new Set(inputs).size,
    points: correct ? 1000 + 100 * (1 - answer.testsUsed / budget) : 0,
  }
}

function diagnose(verdict?: string, finish = 'stop'): WiltDiagnosis {
  if (verdict === 'approximate') return verdict
  if (verdict === 'wrong') return 'wrong-rule'
  if (finish === 'cut-off' || finish === 'refused') return finish
  return verdict ? 'invalid' : 'no-guess'
}

/**
 * How a stored game ends when its replies are read anew. Undefined where it ends as stored. Earlier tests stand,
 * since the player went on from what the referee made of them.
 */
export function endingOf(answer: Answer, board: Board, scoring: Scoring): Detail['ending'] {
  const { turns, given, guess, testsUsed } = answer
  const last = turns.at(-1)
  // A strategy may pass over any guess, and its own move is no reply to be read.
  if (last?.step && !last.reply) return undefined
  const missed = scoring === 'standard' && !last?.step && missedGuess(answer, arityOf(board))
  if (missed) return missed
  if (!last || last.result !== undefined) return undefined
  if (scoring === 'reference' && guess === null && !wasTakenAsGuess(last)) return undefined
  const read =
    scoring === 'reference'
      ? literalGuess(last.reply)
      : parseAction(last.reply, arityOf(board), evidenceOf(answer))
  if ((read.kind === 'guess' ? read.code : null) === guess) return undefined

  const action: Action =
    read.kind === 'test' ? { kind: 'none', problem: 'the game ended before this test' } : read
  // The reply cost a test if it was held to be unusable, and a guess costs none.
  const isRefunded = guess === null && !given
  return { action, testsUsed: isRefunded ? Math.min(testsUsed, turns.length - 1) : testsUsed }
}

/** A player has one guess, so the first ends the game, even if the referee misread it and played on. */
function missedGuess({ turns, given }: Answer, arity: number): Detail['ending'] {
  for (const [i, { reply }] of turns.slice(0, -1).entries()) {
    if (!hasLambda(reply)) continue
    const action = parseAction(reply, arity, evidenceOf({ given, turns: turns.slice(0, i) }))
    // A guess in plain sight was not misread: the reference's referee declined it.
    if (action.kind === 'guess' && literalAction(reply, arity).kind !== 'guess')
      return { action, testsUsed: given?.length ?? i, turns: i + 1 }
  }
  return undefined
}

/** The game that a verdict is about. */
export function asJudged(answer: Answer, { ending }: Pick<Detail, 'ending'> = {}): Answer {
  if (!ending) return answer
  const { action, testsUsed, turns: count } = ending
  const { step, reply, finish, response } = answer.turns.at(count ? count - 1 : -1)!
  const last = { step, reply, finish, action, response: count ? undefined : response }
  const turns = [...answer.turns.slice(0, count ? count - 1 : -1), last]
  return { ...answer, turns, testsUsed, guess: action.kind === 'guess' ? action.code : null }
}

/** How the reference answers a reply that it cannot use. */
export const NOT_TAKEN = /^(?:Aborting|Please make sure|Unable to parse test)/

export const REFUSED = { kind: 'none', problem: 'the referee did not take it' } as const

/** An imported last reply that ends in a test, and yet got no result and no complaint: the reference took its guess. */
const wasTakenAsGuess = ({ action, response = '' }: Turn): boolean =>
  action.kind === 'none' && action.problem === REFUSED.problem && !NOT_TAKEN.test(response)
