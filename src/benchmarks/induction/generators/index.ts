import { inputError } from '../../../base/errors.ts'
import { field } from '../../../base/terms.ts'
import type { Sandbox } from '../../../sandbox/types.ts'
import { toJsonLines } from '../dataset.ts'
import { findScript, listScripts } from '../scripts.ts'
import { arithmetic } from './arithmetic.ts'
import { atbash, caesar, keyboard } from './ciphers.ts'
import { countsFor, type Generator } from './generator.ts'
import { listFunctions } from './lists.ts'
import { ownGenerator } from './own.ts'

export const GENERATORS: Record<string, Generator> = {
  base7: arithmetic(7),
  base8: arithmetic(8),
  base9: arithmetic(9),
  base11: arithmetic(11),
  base16: arithmetic(16),
  caesar,
  atbash,
  keyboard,
  list_functions: listFunctions,
}

const MOST_ROWS = 100_000
/** Two-digit sums in base 7 have no more to offer. */
const MOST_EXAMPLES = 100

export interface Draw {
  seed: number
  size?: number
  examples?: number
}

/** A bundled generator by its name, or one of the user's by its file, if it can make this draw. */
export function generatorFor(name: string, { seed, size, examples = 10 }: Draw): Generator {
  const generator = generatorNamed(name)
  const { mostRows = MOST_ROWS, fewestExamples = 10 } = generator
  const refuse = (problem: string): never => {
    throw inputError(`${name}: ${problem}`)
  }
  const isWithin = (value: number, low: number, high: number): boolean =>
    Number.isInteger(value) && value >= low && value <= high
  if (!Number.isSafeInteger(seed)) refuse(`the seed is ${seed}. Use a whole number.`)
  if (size !== undefined && !isWithin(size, 1, mostRows))
    refuse(`cannot generate ${size} rows. Use a whole number from 1 to ${mostRows}.`)
  if (!isWithin(examples, fewestExamples, MOST_EXAMPLES))
    refuse(
      `a row cannot have ${examples} examples. Use a whole number from ${fewestExamples} to ${MOST_EXAMPLES}. A study's ${field('n_train')} can show fewer.`,
    )
  return generator
}

function generatorNamed(name: string): Generator {
  if (Object.hasOwn(GENERATORS, name)) return GENERATORS[name]!
  const script = findScript('generators', name)
  if (script) return ownGenerator(script)
  const names = [...Object.keys(GENERATORS), ...listScripts('generators').map((one) => one.name)]
  throw inputError(
    `There is no generator called "${name}". Use one of ${names.join(', ')}, or a Python file.`,
  )
}

/** The text of a dataset's file. The same seed gives the same bytes, and seed 0 gives the bundled file. */
export async function generateDataset(name: string, options: Draw & { sandbox: Sandbox }): Promise<string> {
  const generator = generatorFor(name, options)
  const { seed, size = generator.size, examples, sandbox } = options
  return toJsonLines(await generator.generate({ seed, size, counts: countsFor(examples), sandbox }))
}
