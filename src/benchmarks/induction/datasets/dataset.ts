import { existsSync } from 'node:fs'
import { basename, dirname, join, sep } from 'node:path'
import { z } from 'zod'
import { hashOf } from '../../../base/hash.ts'
import { memo } from '../../../base/memo.ts'
import { dataToJson, valueWritten } from '../../../files/exact-json.ts'
import { fieldsBeside } from '../../../files/fields.ts'
import { readRows, type Row } from '../../../files/rows.ts'
import { readText } from '../../../files/text-file.ts'
import { str, equal } from '../../../python/value.ts'
import type { Dataset, Entry } from '../../../store/records.ts'
import { inferTypes, inferTask } from '../task.ts'
import type { Item, Task } from '../types.ts'
import type { TaskRow } from './flat-rows.ts'
import { ROW_FIELDS, rowsAt, rowsInText, type DatasetRow } from './read.ts'
import type * as store from '../../../engine/contract/dataset-store.ts'

export type DatasetFile = store.DatasetFile<Task>
export type DatasetSummary = store.DatasetSummary<Task>
export type DatasetList = store.DatasetList<Task>

export interface InductionDataset extends Dataset<Item> {
  task: Task
  /** As a run's settings have it, which its id depends on. There, `crypto` is any task from text to text. */
  taskOfRuns: Task
  /** Each entry's file and line. */
  places: string[]
  /** The first row that repeats an earlier one. From there on, an entry's number is not its row's. */
  firstCopy?: { where: string; ordinal: number }
  notices: string[]
}

export function entryOf({ train, test, ...notes }: DatasetRow, ordinal: number): Entry<Item> {
  return { item: { train, test }, label: String(notes.id ?? notes.index ?? ordinal), notes }
}

/** In a row of replies, an item's own fields go under `fields`, as one may be called `model` or `response`. */
export function exportedNotes(notes: Entry['notes']): object {
  const fields = fieldsBeside(notes, ROW_FIELDS)
  const known = Object.entries(notes).filter(([name]) => ROW_FIELDS.includes(name))
  return { ...Object.fromEntries(known), ...(Object.keys(fields).length > 0 && { fields }) }
}

export const toJsonLines = (rows: unknown[]): string => rows.map((row) => `${dataToJson(row)}\n`).join('')

/** One that Rulelab has stored, and so is JSON Lines. */
export const readDataset = (file: DatasetFile): InductionDataset =>
  datasetOf(file, rowsInText(readText(file.path), file.path))

/** Any file or folder. */
export const openDataset = async (file: DatasetFile, nTest?: number): Promise<InductionDataset> =>
  datasetOf(file, withDifficulties(await rowsAt(file.path, nTest), file.path))

/** The published list functions have theirs in a file beside them, in the order of the rows. */
function withDifficulties(rows: Row<DatasetRow>[], path: string): Row<DatasetRow>[] {
  const beside = join(dirname(path), 'index2diff.json')
  if (basename(path) !== 'list_functions.jsonl' || !existsSync(beside)) return rows
  const levels = valueWritten(readText(beside))
  if (!Array.isArray(levels) || levels.length !== rows.length) return rows
  return rows.map((row, i) => ({ ...row, data: { difficulty: str(levels[i]!), ...row.data } }))
}

function datasetOf(
  { name, origin, path, task: given }: DatasetFile,
  all: TaskRow<DatasetRow>[],
): InductionDataset {
  const rows = new Map<string, Row<DatasetRow>>()
  const copies: { where: string; ordinal: number }[] = []
  for (const row of all) {
    const hash = hashOf(entryOf(row.data, 0).item)
    if (rows.has(hash)) copies.push({ where: row.where, ordinal: rows.size })
    else rows.set(hash, row)
  }
  const entries = [...rows.values()].map(({ data }, ordinal) => entryOf(data, ordinal))
  const items = entries.map(({ item }) => item)
  const places = [...rows.values()].map(({ where }) => where)
  const task = given ?? inferTask(items)
  const { input, output } = inferTypes(items)
  const isOwn = origin === 'file' || origin === 'added'
  const leaks = places.filter((_, i) => isOwn && showsATest(items[i]!))
  const repeats = [...copies, ...all.flatMap(({ flat }) => flat?.repeats ?? [])].map(({ where }) => where)
  const notice = ([first, ...more]: string[], what: string): string[] =>
    first === undefined ? [] : [`${first}: ${what}.${more.length > 0 ? ` So do ${more.length} more.` : ''}`]
  const notices = [
    ...notice(repeats, 'this row repeats an earlier one, and counts once'),
    ...notice(leaks, "this item has a test's input among its examples, so the model is shown that answer"),
  ]
  const taskOfRuns = !given && task === 'other' && input === 'str' && output === 'str' ? 'crypto' : task
  return { name, origin, path, entries, task, taskOfRuns, places, firstCopy: copies[0], notices }
}

const showsATest = ({ train, test }: Item): boolean =>
  test.some(({ input }) => train.normal.some((example) => equal(example.input, input)))

/** Where a task and its examples are in the user's own file: `line 7`, `row 7`, or in a folder `a/b.json, line 1`. */
const placesSchema = z.object({
  task: z.string(),
  normal: z.array(z.string()).optional(),
  test: z.array(z.string()).optional(),
  repeats: z.array(z.object({ where: z.string(), of: z.string() })).optional(),
})

export type Places = z.infer<typeof placesSchema>

export function placesOf({ where, flat }: TaskRow, source: string): Places {
  const starts = [`${source}, `, join(source, sep), '']
  const within = (place: string): string =>
    place.slice(starts.find((start) => place.startsWith(start))!.length)
  return {
    task: within(where),
    normal: flat?.normal.map(within),
    test: flat?.test.map(within),
    repeats: flat?.repeats.map((repeat) => ({ where: within(repeat.where), of: within(repeat.of) })),
  }
}

/** Each row with its item's number, and its places: of an added dataset, those in the file that it is a copy of. */
export function placed<T extends DatasetRow>(
  { origin, path }: DatasetFile,
  rows: TaskRow<T>[],
): (T & { item: number; places: Places })[] {
  const schema = z.object({ places: placesSchema.optional().catch(undefined) })
  const originals = origin === 'added' ? readRows(path, schema) : []
  let items = 0
  const numberOf = memo(() => items++)
  return rows.map((row, i) => ({
    ...row.data,
    item: numberOf(hashOf([row.data.train, row.data.test])),
    places: originals[i]?.data.places ?? placesOf(row, path),
  }))
}
