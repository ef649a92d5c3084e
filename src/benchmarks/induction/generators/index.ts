import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { inputError } from '../../../base/errors.ts'
import { field } from '../../../base/terms.ts'
import { usableName, checkName, writeFiles } from '../../../files/dataset-files.ts'
import { readText } from '../../../files/text-file.ts'
import type { Sandbox } from '../../../sandbox/types.ts'
import { datasetStore, SUBSETS } from '../datasets/catalogue.ts'
import { toJsonLines, type DatasetSummary } from '../datasets/dataset.ts'
import { findScript, listScripts, stemOf } from '../../../engine/scripts/files.ts'
import { arithmetic } from './arithmetic.ts'
import { CIPHERS } from './ciphers.ts'
import { countsFor, MOST_ROWS, type Draw, type Generator } from './generator.ts'
import { listFunctions } from './lists.ts'
import { ownGenerator } from './own.ts'

export const GENERATORS: Record<string, Generator> = {
  ...Object.fromEntries([7, 8, 9, 11, 16].map((base) => [`base${base}`, arithmetic(base)])),
  ...CIPHERS,
  list_functions: listFunctions,
}

const USUAL_ROWS = 100
/** Two-digit sums in base 7 have no more to offer. */
const USUAL_EXAMPLES: [number, number] = [10, 100]

/** A bundled generator by its name, or one of the user's by its file, if it can make this draw. */
function generatorFor(name: string, { seed, size, examples = 10, option }: Draw): Generator {
  const generator = generatorNamed(name)
  const { mostRows = MOST_ROWS, examples: [fewest, most] = USUAL_EXAMPLES } = generator
  const refuse = (problem: string): never => {
    throw inputError(`${name}: ${problem}`)
  }
  const isWithin = (value: number, low: number, high: number): boolean =>
    Number.isInteger(value) && value >= low && value <= high
  if (!Number.isSafeInteger(seed)) refuse(`the seed is ${seed}. Use a whole number.`)
  if (size !== undefined && !isWithin(size, 1, mostRows))
    refuse(`cannot generate ${size} rows. Use a whole number from 1 to ${mostRows}.`)
  if (!isWithin(examples, fewest, most))
    refuse(
      `a row cannot have ${examples} examples. Use a whole number from ${fewest} to ${most}. A study's ${field('n_train')} can show fewer.`,
    )
  if (option?.size && !generator.hasOptions) refuse('only a generator in Python has options. Leave them out.')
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
  const { seed, size = generator.mostRows ?? USUAL_ROWS, examples, option, sandbox } = options
  return toJsonLines(await generator.generate({ seed, size, option, counts: countsFor(examples), sandbox }))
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
  const { seed, size, examples, option = [], name, out, replace } = options
  const names = generators.length > 0 ? [...new Set(generators)] : Object.keys(GENERATORS)
  if (name !== undefined && (names.length > 1 || out !== undefined)) {
    throw inputError('--name fits one dataset that is kept. Name one generator, and leave out --out.')
  }
  if (name !== undefined) checkName(name)
  // All are checked before any is drawn.
  for (const generator of names) generatorFor(generator, options)
  const texts = await Promise.all(
    names.map((generator) => generateDataset(generator, { ...options, sandbox })),
  )
  if (out === undefined) {
    const chosen = Array.from(option, ([one, values]) => `-${one}${values.join('-')}`).join('')
    const suffix = `${chosen}-seed${seed}${size === undefined ? '' : `-${size}rows`}${examples === undefined ? '' : `-${examples}examples`}`
    const datasets = texts.map((text, i) => ({ name: name ?? usableName(stemOf(names[i]!) + suffix), text }))
    return datasetStore
      .save(datasets, { replace, hasNameFlag: true })
      .map((file) => datasetStore.summarise(file))
  }

  const placed = texts.map((text, i) => {
    const stem = stemOf(names[i]!)
    const path = join(out, SUBSETS.find((subset) => subset.name === names[i])?.file ?? `${stem}.jsonl`)
    const status = !existsSync(path) ? 'added' : readText(path) === text ? 'unchanged' : 'replaced'
    if (status === 'replaced' && !replace)
      throw inputError(`${path} holds other rows. Overwrite it with --replace, or name another folder.`)
    return { name: stem, origin: 'file', path, status, text } as const
  })
  writeFiles(placed)
  return placed.map(({ text: _text, ...file }) => datasetStore.summarise(file))
}
