import { canonicalJson } from '../../base/hash.ts'
import { distinctBy, sumOf } from '../../base/lists.ts'
import { str, typeName, type Example, type Value } from '../../python/value.ts'
import { repeatedWords } from './examples/wrong.ts'
import type { Item, Settings, Task } from './types.ts'

/** The task of a dataset that was given none. It looks at training examples only. */
export function inferTask(items: Item[]): Task {
  const { input, output } = inferTypes(items)
  if (input === 'list[int]' && output === 'list[int]') return 'list_function'
  if (input !== 'str' || output !== 'str') return 'other'
  if (items.every(isOfSums)) return 'arithmetic'
  return items.filter(({ train }) => isCipher(train.normal)).length * 2 > items.length ? 'crypto' : 'other'
}

/** Leaves room for a few mistakes. */
export const CIPHER_SHARE = 0.85

export const ALPHABET = 'abcdefghijklmnopqrstuvwxyz'
export const lettersOf = (value: Value): string[] => str(value).toLowerCase().match(/[a-z]/g) ?? []

export type LetterPairs = [from: string, to: string][]

/** What each letter of the inputs became, in the examples that have as many letters on both sides. */
export const letterPairsOf = (examples: Example[]): LetterPairs =>
  examples.flatMap(({ input, output }) => {
    const [from, to] = [lettersOf(input), lettersOf(output)]
    return from.length === to.length ? from.map((letter, i): LetterPairs[number] => [letter, to[i]!]) : []
  })

/** For each letter, what it most often became. */
export function commonestKey(pairs: LetterPairs): Map<string, string> {
  const votes = [...Map.groupBy(pairs, (pair) => pair.join()).values()]
  return new Map(votes.toSorted((a, b) => a.length - b.length).map(([pair]) => pair!))
}

export const agreement = (key: Map<string, string>, pairs: LetterPairs): number =>
  sumOf(pairs, ([from, to]) => Number(key.get(from) === to))

/** Whether nearly all letters follow one table from letters to letters, which keeps their case and all else. */
export function isCipher(examples: Example[]): boolean {
  const skeleton = (value: Value): string => str(value).replace(/[a-z]/g, 'a').replace(/[A-Z]/g, 'A')
  const pairs = letterPairsOf(examples.filter(({ input, output }) => skeleton(input) === skeleton(output)))
  const all = sumOf(examples, ({ input }) => lettersOf(input).length)
  // Text that is mostly unchanged follows a table too, but its rule lies in the rest.
  const isChanged = pairs.filter(([from, to]) => from !== to).length * 2 > all
  return isChanged && agreement(commonestKey(pairs), pairs) > CIPHER_SHARE * all
}

export function taskOfCases(cases: Example[]): Task {
  return inferTask([{ train: { normal: cases, ood: [], noise: [] }, test: [] }])
}

export const BASES = Array.from({ length: 35 }, (_, i) => i + 2)

export const isOfSums = ({ train }: Item): boolean =>
  train.normal.every((example) => typeof example.output === 'string' && isSumInSomeBase(example))

const isSumInSomeBase = ({ input, output }: Example): boolean =>
  BASES.some((base) => sumIn(input, base) === str(output).toLowerCase())

/** Undefined for what is no sum in that base. */
export function sumIn(input: Value, base: number): string | undefined {
  const [, ...operands] = /^\s*([0-9a-z]+)\s*\+\s*([0-9a-z]+)\s*$/i.exec(str(input)) ?? []
  const [a, b] = operands.map((operand) => numberIn(base, operand))
  return a === undefined || b === undefined ? undefined : (a + b).toString(base)
}

export function numberIn(base: number, text: string): bigint | undefined {
  const digits = Array.from(text, (digit) => Number.parseInt(digit, base))
  if (digits.some(Number.isNaN)) return undefined
  return digits.reduce((total, digit) => total * BigInt(base) + BigInt(digit), 0n)
}

export function inferTypes(items: Item[]): Settings['types'] {
  const examples = items.flatMap((item) => item.train.normal)
  return {
    input: typeHint(examples.map(({ input }) => input)),
    output: typeHint(examples.map(({ output }) => output)),
  }
}

function typeHint(values: Value[]): string {
  const members = values.filter((value) => Array.isArray(value)).flat()
  const names = [...new Set(values.map(typeName))].toSorted()
  const hints = names.map((name) =>
    name === 'list' && members.length > 0 ? `list[${typeHint(members)}]` : name,
  )
  return hints.join(' | ') || 'object'
}

// A run's settings sum up its whole file. A trial goes by its own item, whatever else the file holds.

/** Sums are arithmetic among other tasks too. Only then does a run of another task carry the hint. */
export const taskOfItem = ({ task, templates }: Settings, item: Item): Task =>
  task !== 'arithmetic' && 'arithmetic-hint' in templates && isOfSums(item) ? 'arithmetic' : task

/** Without noise, an item that has fewer examples than the run asks for shows those that it has. */
const shownOf = ({ nTrain, noisy, ood }: Settings, { train }: Item): number =>
  noisy + ood === 0 ? Math.min(nTrain, train.normal.length) : nTrain

/** Outputs that are all empty lists say nothing of their members, so they take the inputs' type. */
function typesOf(item: Item): Settings['types'] {
  const { input, output } = inferTypes([item])
  return { input, output: output === 'list' && /^list\[\w+\]$/.test(input) ? input : output }
}

/** An item's own settings, and then the others that its calls were paid under in workspaces of formats 1 and 2. */
export function settingsOfItem(settings: Settings, item: Item, ofOtherFiles: Settings[]): Settings[] {
  const own: Settings = {
    ...settings,
    task: taskOfItem(settings, item),
    types: typesOf(item),
    nTrain: shownOf(settings, item),
    labels: settings.noiseKind && repeatedWords(item.train.normal.map(({ output }) => output)),
  }
  const former = [settings, ...ofOtherFiles]
    .filter((other) => other.noiseKind === settings.noiseKind && shownOf(other, item) === own.nTrain)
    .map(({ types, nTrain, labels }) => ({ ...settings, types, nTrain, labels }))
  return distinctBy([own, ...former], ({ task, types, nTrain, labels }) =>
    canonicalJson([task, types, nTrain, labels]),
  )
}
