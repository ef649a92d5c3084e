import { readFileSync } from 'node:fs'
import { TrialFault } from '../../base/errors.ts'
import { memo } from '../../base/memo.ts'
import { packagePath } from '../../base/paths.ts'
import type { Execute } from '../../engine/contract/benchmark.ts'
import type { Outcome } from '../../sandbox/types.ts'
import { showInput } from './prompts.ts'
import type { Board, Item } from './types.ts'

/** A program of `resources/wilt`, to run in the sandbox. */
export const program = memo((name: 'oracle' | 'evaluate' | 'analyse'): string =>
  readFileSync(packagePath('resources/wilt', `${name}.py`), 'utf8'),
)

export const isOnBoard = (board: Board, input: string[]): boolean =>
  board === 'numbers' || input.every((number) => /^(?:[1-9]\d?|100)$/.test(number))

const isFault = ({ status }: Outcome): boolean => status !== 'ok'

/** What the rule gives, exactly. A number outside its domain is not in its set. No answer is ever made up. */
export async function consult({ rule, board }: Item, input: string[], execute: Execute): Promise<boolean> {
  if (!isOnBoard(board, input)) return false
  const run = async (code: string): Promise<Outcome> => (await execute(code, [[rule, input]], isFault))[0]!
  let outcome = await run(program('oracle'))
  // A journal of format 1 may hold a failure, and would replay it for ever: the second try has a key of its own.
  if (isFault(outcome)) outcome = await run(`${program('oracle')}# Second try\n`)
  if (outcome.status === 'ok') return outcome.value === true
  const reason =
    outcome.status === 'error'
      ? `${outcome.message.replace(/ \(line \d+\)$/, '')}. A rule must give true or false for every input`
      : `it ran out of ${outcome.status === 'timeout' ? 'time' : 'memory'}`
  throw new TrialFault(`The oracle has no answer to the test ${showInput(input)}: ${reason}.`)
}
