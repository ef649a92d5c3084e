import { z } from 'zod'
import { isFolder } from '../../base/disk.ts'
import { inputError } from '../../base/errors.ts'
import { term } from '../../base/terms.ts'
import { DatasetStore } from '../../engine/contract/dataset-store.ts'
import type { OptionValues } from '../../engine/contract/define.ts'
import { listOf, option, wholeNumbers } from '../../files/options.ts'
import { check } from '../../files/schema.ts'
import { readBytes } from '../../files/text-file.ts'
import type { Dataset, Entry } from '../../store/records.ts'
import { looksLikeRules, parseRules, readOwnRules, readStoredRules } from './own-rules.ts'
import { SPLITS } from './splits.ts'
import type { Item } from './types.ts'

/** The options that choose a study's rules. */
export const ruleOptions = {
  split: option(listOf(z.string()).optional(), {
    help: `${Object.keys(SPLITS).join(', ')}, or rules from "datasets add"`,
    argument: 'names',
    default: 'lite',
    isAxis: true,
  }),
  data_path: option(listOf(z.string(), 'paths').optional(), {
    help: 'your own rules, as Python lambdas',
    argument: 'files',
    isAxis: true,
  }),
  single: option(wholeNumbers(z.int().min(1)).optional(), {
    label: 'Only these rules',
    help: 'only these rules, counted from 1, such as 1,5..9',
    argument: 'numbers',
    default: 'all',
    isList: true,
  }),
}

const asJsonLines = (entries: Entry[]): string =>
  entries
    .map(({ item, label, notes }) => `${JSON.stringify({ id: label, rule: Object(item).rule, ...notes })}\n`)
    .join('')

/** The rules that users have added, which `split` names as it does the built-in ones. */
export const ruleStore: DatasetStore = new DatasetStore<string>({
  noun: 'set of rules',
  option: 'split',
  narrowedBy: 'single',
  reserved: Object.keys(SPLITS),
  bundled: () => [],
  folders: [{ origin: 'added', folder: 'rules' }],
  read: ({ path }) => ({ task: 'wilt', entries: readStoredRules(path) }),
  open: (options) => rulesOf(check(z.object(ruleOptions), options), 0),
  write: asJsonLines,
  holds: (path) =>
    /\.(?:jsonl?|csv|tsv|txt|xlsx|py)$/i.test(path) &&
    !isFolder(path) &&
    looksLikeRules(readBytes(path), path),
  recognises: looksLikeRules,
  convert: async (bytes, source) => asJsonLines(await parseRules(bytes, source)),
  collections: {},
})

export function splitNamed(name: string, seed: number): Dataset<Item> {
  if (Object.hasOwn(SPLITS, name))
    return {
      name: name === 'fresh' ? `fresh-seed${seed}` : name,
      origin: 'bundled',
      entries: SPLITS[name]!(seed),
    }
  const added = ruleStore.files()
  const file = added.find((one) => one.name === name)
  if (file) return { ...file, entries: readStoredRules(file.path) }
  const names = [...Object.keys(SPLITS), ...added.map((one) => one.name)].join(', ')
  throw inputError(
    `There is no split called "${name}". Use one of ${names}, or ${term('ownFile', 'your own rules')}.`,
  )
}

/** Only these rules of a dataset, counted from 1. */
export function narrowed(dataset: Dataset<Item>, numbers: number[]): Dataset<Item> {
  const entries = numbers.map((number) => {
    const entry = dataset.entries[number - 1]
    if (!entry) throw inputError(`${dataset.name} has no rule ${number}. Use 1 to ${dataset.entries.length}.`)
    return entry
  })
  return { ...dataset, entries }
}

export async function rulesOf(
  given: OptionValues<typeof ruleOptions>,
  seed: number,
): Promise<Dataset<Item>[]> {
  const { single, data_path: paths = [], split: splits = paths.length > 0 ? [] : ['lite'] } = given
  const datasets = [
    ...splits.map((name) => splitNamed(name, seed)),
    ...(await Promise.all(paths.map(readOwnRules))),
  ]
  return single ? datasets.map((whole) => narrowed(whole, single)) : datasets
}
