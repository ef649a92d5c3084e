import { holdsFraction, isClose } from '../../python/close.ts'
import { equalityKey, type Value } from '../../python/value.ts'
import type { Outcome, Scoring } from '../../sandbox/types.ts'
import { asCompared } from './check.ts'
import type { Task } from './types.ts'

/** One candidate's outcome on each input, or null where its reply held no code. */
export type Ballot = Outcome[] | null

const NO_CODE: Outcome = { status: 'error', message: 'The reply held no function.' }

/**
 * Each input takes the commonest outcome, and a tie goes to the earliest. Under `standard` scoring errors
 * abstain; under `reference` they vote. `voice` is the ballot that sides with the vote most often.
 */
export function vote(
  ballots: Ballot[],
  scoring: Scoring,
  task: Task,
): { outcomes: Outcome[]; voice: number } {
  const firstWithCode = ballots.findIndex((ballot) => ballot !== null)
  if (firstWithCode === -1) return { outcomes: [], voice: 0 }

  const choiceOf = (outcome: Outcome, voter: number, earlier: Value[]): string | undefined => {
    const compared = scoring === 'standard' ? asCompared(outcome, task) : outcome
    if (compared.status !== 'ok') return scoring === 'reference' ? JSON.stringify(compared) : undefined
    const { value } = compared
    // Floats that differ by rounding error are one choice.
    const alike = earlier.find((other) => isClose(value, other, false) && isClose(other, value, false))
    if (scoring === 'standard' && alike === undefined && holdsFraction(value)) earlier.push(value)
    return equalityKey(alike ?? value) ?? `unequalled ${voter}`
  }
  const wins = ballots.map(() => 0)
  const outcomes = ballots[firstWithCode]!.map((fallback, input) => {
    const floats: Value[] = []
    const cast = ballots
      .map((ballot, voter) => ({ voter, outcome: ballot?.[input] ?? NO_CODE }))
      .map((entry) => ({ ...entry, choice: choiceOf(entry.outcome, entry.voter, floats) }))
      .filter(({ choice }) => choice !== undefined)
    const parties = [...Map.groupBy(cast, ({ choice }) => choice).values()]
    const winners = parties.reduce((largest, party) => (party.length > largest.length ? party : largest), [])
    for (const { voter } of winners) wins[voter]!++
    return winners[0]?.outcome ?? fallback
  })
  const most = Math.max(...wins)
  return { outcomes, voice: most === 0 ? firstWithCode : wins.indexOf(most) }
}
