import { inputError } from '../../../base/errors.ts'
import { distinctBy } from '../../../base/lists.ts'
import { Random } from '../../../base/random.ts'
import { equal } from '../../../python/value.ts'
import type { Sandbox } from '../../../sandbox/types.ts'
import { findRivals } from '../datasets/audit/concepts.ts'
import { ALWAYS_SHOWN, collect, type Counts, type GeneratedRow, type Generator } from './generator.ts'
import { loadConcepts, SHAPES, type Concept } from './list-concepts.ts'

const CONCEPTS = 250
/** The inputs that one attempt at a row chooses from. */
const POOL_PER_EXAMPLE = 8
const LONGEST_OUTPUT = 18
const LARGEST_VALUE = 999
const MOST_ATTEMPTS = 100

interface Pair {
  input: number[]
  output: number[]
}

export const listFunctions: Generator = {
  mostRows: CONCEPTS,
  async generate({ seed, size, counts, sandbox }) {
    const concepts = loadConcepts()
    const functions = concepts.map(({ code }) => code)
    const wanted = concepts.slice(0, size)
    const rows = new Map<Concept, GeneratedRow>()

    for (let attempt = 0; rows.size < size; attempt++) {
      const pending = wanted.filter((concept) => !rows.has(concept))
      if (attempt === MOST_ATTEMPTS)
        throw inputError(
          `list_functions: ${pending[0]!.id} has too few distinct inputs for ${counts.normal} examples. Ask for fewer.`,
        )
      const attempts = await Promise.all(
        pending.map(async (concept) => {
          const random = new Random('dataset', concept.id, seed, attempt)
          const row = await drawRow(concept, counts, random, sandbox)
          return row ? [{ concept, row }] : []
        }),
      )
      const drafts = attempts.flat()
      const splits = drafts.map(({ row }) => ({
        shown: row.train.normal.slice(0, ALWAYS_SHOWN),
        test: row.test,
      }))
      const rivals = await findRivals(splits, functions, sandbox)
      drafts.forEach(({ concept, row }, i) => {
        if (rivals[i]!.length === 0) rows.set(concept, row)
      })
    }
    return wanted.map((concept) => rows.get(concept)!)
  },
}

async function drawRow(
  concept: Concept,
  counts: Counts,
  random: Random,
  sandbox: Sandbox,
): Promise<GeneratedRow | undefined> {
  const pools = await drawBranches(concept, POOL_PER_EXAMPLE * counts.normal, random, sandbox)
  const branches = pools.map(mostTelling)
  const take = (count: number, allows: (pair: Pair) => boolean = () => true): Pair[] =>
    Array.from({ length: count }, (_, i) => branches[i % branches.length]!).flatMap((branch) => {
      const at = branch.findIndex(allows)
      return at === -1 ? [] : branch.splice(at, 1)
    })

  const normal = take(counts.normal)
  // What a rule does with a length that was never shown may be anyone's guess.
  const test = take(counts.test, ({ input }) => normal.some((seen) => seen.input.length === input.length))
  const spoiled = take(counts.noise)
  if (normal.length + test.length + spoiled.length < counts.normal + counts.test + counts.noise)
    return undefined

  const largest = Math.max(1, ...[...normal, ...spoiled].flatMap(({ output }) => output))
  const noise = spoiled.map(({ input, output }) => ({ input, output: corrupt(output, largest, random) }))
  const { id, difficulty, description, code } = concept
  // Shuffled, or the order of the examples would show the branches taking turns.
  const mixed = [normal.slice(0, ALWAYS_SHOWN), normal.slice(ALWAYS_SHOWN)].flatMap((part) =>
    random.shuffle(part),
  )
  return { id, difficulty, description, function: code, train: { normal: mixed, ood: [], noise }, test }
}

/** Right examples with different inputs: a list for each branch of a conditional, or else one list. */
async function drawBranches(
  { code, branchCode, shape }: Concept,
  poolSize: number,
  random: Random,
  sandbox: Sandbox,
): Promise<Pair[][]> {
  const lists = collect(poolSize, () => SHAPES[shape]!(random))
  const inputs = distinctBy(lists, String)
  const valuesOf = async (source: string): Promise<unknown[]> =>
    (await sandbox.run({ code: source, inputs, scoring: 'standard' })).map((outcome) => {
      // Passing over a failure, such as a timeout, would make the bytes depend on the machine.
      if (outcome.status !== 'ok') throw new Error(`A list concept ended with ${outcome.status}:\n${source}`)
      return outcome.value
    })
  const outputs = await valuesOf(code)
  const sides = branchCode ? await valuesOf(branchCode) : []
  return (branchCode ? random.shuffle([true, false]) : [undefined]).map((side) =>
    inputs.flatMap((input, i) => {
      const output = outputs[i]
      return sides[i] === side && isReadable(output) ? [{ input, output }] : []
    }),
  )
}

function isReadable(output: unknown): output is number[] {
  return (
    Array.isArray(output) &&
    output.length <= LONGEST_OUTPUT &&
    output.every((value) => typeof value === 'number' && value >= 0 && value <= LARGEST_VALUE)
  )
}

/** An empty or unchanged list says little, so it is kept only where the rule gives nothing else. */
function mostTelling(pairs: Pair[]): Pair[] {
  const telling = pairs.filter(({ input, output }) => output.length > 0 && !equal(input, output))
  return telling.length > 0 ? telling : pairs
}

/** Wrong values stay within the range of the right ones, so that their size does not give them away. */
function corrupt(output: number[], largest: number, random: Random): number[] {
  if (output.length === 0) return [random.between(0, 99)]
  const count = random.between(1, Math.floor(output.length / 3) + 1)
  const struck = random.sample([...output.keys()], count)
  return output.map((value, i) =>
    struck.includes(i) ? (value + random.between(1, largest)) % (largest + 1) : value,
  )
}
