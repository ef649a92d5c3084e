import { hashOf } from '../../../../base/hash.ts'
import { Random } from '../../../../base/random.ts'
import { equalityKey, repr, type Value, type Example } from '../../../../python/value.ts'
import type { Sandbox } from '../../../../sandbox/types.ts'
import { inputsOf, checkOutcomes } from '../../check.ts'
import { flawIn, type AuditedRow, type Flaw } from './flaw.ts'

const PROBES = 500
/** Each function is run on every row, so the work grows with the square of their number. */
export const MOST_CONCEPTS = 1000

/** For rows that each have a rule of their own: those that behave alike, or that another row's rule fits. */
export async function auditConcepts(
  rows: AuditedRow[],
  sandbox: Sandbox,
): Promise<{ behaviours: number; findings: Flaw[] }> {
  const users = Map.groupBy(rows, (row) => row.function!)
  const functions = [...users.keys()]
  const probes = probesFor(rows)
  const behaviourOf = new Map(
    await Promise.all(functions.map(async (code) => [code, await behaviour(code, probes, sandbox)] as const)),
  )
  const groups = [...Map.groupBy(rows, (row) => behaviourOf.get(row.function!)).values()]
  const alike = groups.flatMap(([first, ...others]) =>
    others.map((row) =>
      flawIn(
        row,
        'alike',
        `The function behaves as that of ${first!.places.task} on ${probes.length} inputs.`,
      ),
    ),
  )

  const rivals = await findRivals(
    rows.map(({ train, test }) => ({ shown: train.normal, test })),
    functions,
    sandbox,
  )
  const undetermined = rows.flatMap((row, i) =>
    rivals[i]!.slice(0, 1).map((code) =>
      flawIn(
        row,
        'undetermined',
        `The normal examples also fit the function of ${users.get(code)![0]!.places.task}, which misses a test.`,
      ),
    ),
  )
  return { behaviours: groups.length, findings: [...alike, ...undetermined] }
}

/** Inputs from all over the file, so that every function meets some that it was not shown with. */
function probesFor(rows: AuditedRow[]): Value[] {
  const inputs = rows.flatMap(({ train, test }) => inputsOf([...train.normal, ...test]))
  return new Random('audit').sample(inputs, PROBES)
}

async function behaviour(code: string, inputs: Value[], sandbox: Sandbox): Promise<string> {
  const outcomes = await sandbox.run({ code, inputs, scoring: 'standard' })
  return hashOf(
    outcomes.map((outcome) =>
      outcome.status === 'ok' ? (equalityKey(outcome.value) ?? repr(outcome.value)) : null,
    ),
  )
}

interface Split {
  shown: Example[]
  test: Example[]
}

/** For each split, the functions that reproduce all that is shown and still miss a test. */
export async function findRivals(
  splits: Split[],
  functions: string[],
  sandbox: Sandbox,
): Promise<string[][]> {
  const isRival = await Promise.all(
    functions.map(async (code) => {
      const fits = (part: (split: Split) => Example[], among?: boolean[]): Promise<boolean[]> =>
        fitsEach(
          code,
          splits.map((split, i) => (among?.[i] === false ? undefined : part(split))),
          sandbox,
        )
      // One example rules out nearly every function, so the others are run only where that one fits.
      const fitsFirst = await fits(({ shown }) => shown.slice(0, 1))
      const fitsShown = await fits(({ shown }) => shown.slice(1), fitsFirst)
      const fitsTest = await fits(({ test }) => test, fitsShown)
      return fitsShown.map((fit, i) => fit && !fitsTest[i])
    }),
  )
  return splits.map((_, split) => functions.filter((_code, i) => isRival[i]![split]))
}

async function fitsEach(code: string, sets: (Example[] | undefined)[], sandbox: Sandbox): Promise<boolean[]> {
  const examples = sets.flatMap((set) => set ?? [])
  const outcomes = await sandbox.run({ code, inputs: inputsOf(examples), scoring: 'standard' })
  const checked = checkOutcomes(outcomes, examples)
  return sets.map((set) => set !== undefined && checked.splice(0, set.length).every(({ passed }) => passed))
}
