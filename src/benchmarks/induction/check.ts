import { holdsFraction, isClose } from '../../python/close.ts'
import { equal, str, type Example } from '../../python/value.ts'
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

export function inputsOf(cases: Example[]): Example['input'][] {
  return cases.map(({ input }) => input)
}
