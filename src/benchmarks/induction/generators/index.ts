import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { inputError } from '../../../base/errors.ts'
import { field } from '../../../base/terms.ts'
import { usableName, checkName, writeFiles } from '../../../files/dataset-files.ts'
import { readText } from '../../../files/text-file.ts'
import type { Sandbox } from '../../../sandbox/types.ts'
import { datasetStore } from '../datasets/catalogue.ts'
import { toJsonLines, type DatasetSummary } from '../datasets/dataset.ts'
import { findScript, listScripts, stemOf } from '../scripts.ts'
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
function generatorFor(name: string, { seed, size, examples = 10 }: Draw): Generator {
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

export interface GenerateOptions extends Draw {
  name?: string
  replace?: boolean
  /** A folder to write to, in the layout of `datasets/`, instead of saving them under names. */
  out?: string
}

/** Draws fresh datasets: from the generators named, or from all of them. */
export async function generateDatasets(
  generators: string[],
  options: GenerateOptions,
  sandbox: Sandbox,
): Promise<DatasetSummary[]> {
  const { seed, size, examples, name, out, replace } = options
  const names = generators.length > 0 ? [...new Set(generators)] : Object.keys(GENERATORS)
  if (name !== undefined && (names.length > 1 || out !== undefined)) {
    throw inputError('--name fits one dataset that is kept. Name one generator, and leave out --out.')
  }
  if (name !== undefined) checkName(name)
  const files = names.map((generator) => ({ generator, file: generatorFor(generator, options).file }))
  const drawn = await Promise.all(
    files.map(async (one) => ({
      ...one,
      text: await generateDataset(one.generator, { seed, size, examples, sandbox }),
    })),
  )
  if (out === undefined) {
    const suffix = `-seed${seed}${size === undefined ? '' : `-${size}rows`}${examples === undefined ? '' : `-${examples}examples`}`
    const datasets = drawn.map(({ generator, text }) => ({
      name: name ?? usableName(stemOf(generator) + suffix),
      text,
    }))
    return datasetStore
      .save(datasets, { replace, hasNameFlag: true })
      .map((file) => datasetStore.summarise(file))
  }

  const placed = drawn.map(({ generator, file, text }) => {
    const path = join(out, file)
    const status = !existsSync(path) ? 'added' : readText(path) === text ? 'unchanged' : 'replaced'
    if (status === 'replaced' && !replace)
      throw inputError(`${path} holds other rows. Overwrite it with --replace, or name another folder.`)
    return { generator, path, text, status } as const
  })
  writeFiles(placed)
  return placed.map(({ generator: stem, path, status }) =>
    datasetStore.summarise({ name: stemOf(stem), origin: 'file', path, status }),
  )
}
