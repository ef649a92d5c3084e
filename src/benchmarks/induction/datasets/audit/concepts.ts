import { hashOf } from '../../../../base/hash.ts'
import { memo } from '../../../../base/memo.ts'
import { Random } from '../../../../base/random.ts'
import type { Example } from '../../../../python/value.ts'
import type { Sandbox } from '../../../../sandbox/types.ts'
import { inputsOf, checkOutcomes, keyOfValue, passesAmong } from '../../check.ts'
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
  // Inputs from all over the file, so that every function meets some that it was not shown with.
  const known = rows.flatMap(({ train, test }) => inputsOf([...train.normal, ...test]))
  const inputs = new Random('audit').sample(known, PROBES)
  const behaviourOf = memo(async (code: string) => {
    const outcomes = await sandbox.run({ code, inputs, scoring: 'standard' })
    return hashOf(outcomes.map((outcome) => (outcome.status === 'ok' ? keyOfValue(outcome.value) : null)))
  })
  const behaviours = await Promise.all(rows.map((row) => behaviourOf(row.function!)))
  const groups = [...Map.groupBy(rows, (_, i) => behaviours[i]).values()]
  const alike = groups.flatMap(([first, ...others]) => {
    const message = `The function behaves as that of ${first!.places.task} on ${inputs.length} inputs.`
    return others.map((row) => flawIn(row, 'alike', message))
  })

  const splits = rows.map(({ train, test }) => ({ shown: train.normal, test }))
  const undetermined = (await findRivals(splits, [...users.keys()], sandbox)).flatMap(([rival], i) => {
    if (rival === undefined) return []
    const message = `The normal examples also fit the function of ${users.get(rival)![0]!.places.task}, which misses a test.`
    return flawIn(rows[i]!, 'undetermined', message)
  })
  return { behaviours: groups.length, findings: [...alike, ...undetermined] }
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
      const fits = async (part: (split: Split) => Example[], among?: boolean[]): Promise<boolean[]> => {
        const sets = splits.map((split, i) => (among?.[i] === false ? undefined : part(split)))
        const examples = sets.flatMap((set) => set ?? [])
        const outcomes = await sandbox.run({ code, inputs: inputsOf(examples), scoring: 'standard' })
        const checked = checkOutcomes(outcomes, examples)
        return sets.map(
          (set) => set !== undefined && passesAmong(checked.splice(0, set.length)) === set.length,
        )
      }
      // One example rules out nearly every function, so the others are run only where that one fits.
      const fitsFirst = await fits(({ shown }) => shown.slice(0, 1))
      const fitsShown = await fits(({ shown }) => shown.slice(1), fitsFirst)
      const fitsTest = await fits(({ test }) => test, fitsShown)
      return fitsShown.map((fit, i) => fit && !fitsTest[i])
    }),
  )
  return splits.map((_, split) => functions.filter((_code, i) => isRival[i]![split]))
}
