import { holdsFraction, isClose } from '../../python/close.ts'
import { equal, str, equalityKey, repr, type Example, type Value } from '../../python/value.ts'
import type { Outcome, Scoring } from '../../sandbox/types.ts'
import type { Checked, Task } from './types.ts'

/** An outcome as it is compared. In arithmetic, a result that is not a string counts as `str(result)`. */
export function asCompared(outcome: Outcome, task?: Task): Outcome {
  return task === 'arithmetic' && outcome.status === 'ok'
    ? { ...outcome, value: str(outcome.value) }
    : outcome
}

/** `standard` allows the rounding error of floats. `reference` is Python's `==`. */
export function checkOutcomes(
  outcomes: Outcome[],
  cases: Example[],
  task?: Task,
  scoring: Scoring = 'standard',
): Checked[] {
  // Beside 98.6, a file's 212 is a float that was saved without its point.
  const intsAreFloats = cases.some(({ output }) => holdsFraction(output))
  return outcomes.map((outcome, i) => {
    const compared = asCompared(outcome, task)
    const { output } = cases[i]!
    const expected = task === 'arithmetic' ? str(output) : output
    const passed =
      compared.status === 'ok' &&
      (equal(compared.value, expected) ||
        (scoring === 'standard' && isClose(compared.value, expected, intsAreFloats)))
    return { outcome, passed }
  })
}

export const passesAmong = (checked: Checked[]): number => checked.filter(({ passed }) => passed).length

/** Text that equal values share, even those that equal nothing in Python, such as NaN. */
export const keyOfValue = (value: Value): string => equalityKey(value) ?? repr(value)

export function inputsOf(cases: Example[]): Example['input'][] {
  return cases.map(({ input }) => input)
}

/** One candidate's outcome on each input, or null where its reply held no code. */
type Ballot = Outcome[] | null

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
