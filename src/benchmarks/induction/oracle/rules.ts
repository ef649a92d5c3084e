import { inputError } from '../../../base/errors.ts'
import { definesFunction } from '../../../models/code/index.ts'
import type { Sandbox } from '../../../sandbox/types.ts'
import { checkOutcomes, inputsOf } from '../check.ts'
import { guesserFor } from '../datasets/audit/guesses.ts'
import type { InductionDataset } from '../datasets/dataset.ts'
import { keyOfItem } from '../examples/draw.ts'
import type { Settings } from '../types.ts'

/**
 * Each row's function, or else its base or its cipher, where that gives all of the row's outputs. They are found for
 * every row, whatever a study's limit, so that a pilot and its main study share their runs.
 */
export async function oraclesOf(
  { entries, places, task }: InductionDataset,
  limit: number | undefined,
  sandbox: Sandbox,
): Promise<Settings['oracles']> {
  const rows = entries.map(({ item }, i) => ({ ...item, item: i, places: { task: '' } }))
  const guessFor = guesserFor(task, rows)
  const found = entries.map(async ({ item, notes: { function: own } }, ordinal) => {
    const isGiven = typeof own === 'string' && definesFunction(own)
    const code = isGiven ? own : guessFor?.(rows[ordinal]!)?.code
    const cases = [...item.train.normal, ...item.test]
    const outcomes = code ? await sandbox.run({ code, inputs: inputsOf(cases), scoring: 'standard' }) : []
    const misses = checkOutcomes(outcomes, cases, task).some(({ passed }) => !passed)
    return { key: keyOfItem(item), code: misses ? undefined : code, isGiven }
  })
  const oracles = await Promise.all(found)
  const lacking = oracles.slice(0, limit).findIndex(({ code }) => !code)
  if (lacking === -1)
    return Object.fromEntries(oracles.flatMap(({ key, code }) => (code ? [[key, code]] : [])))
  const fault = oracles[lacking]!.isGiven
    ? 'its "function" misses one of its normal examples or tests. Mend the row'
    : 'that is not known. Give the row a "function" in Python that fits its examples'
  throw inputError(
    `${places[lacking]}: queries are answered by this row's rule, but ${fault}, or use a method that does not query.`,
  )
}
