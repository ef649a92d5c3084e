import { existsSync } from 'node:fs'
import { basename, dirname, join, sep } from 'node:path'
import { z } from 'zod'
import { hashOf } from '../../../base/hash.ts'
import { dataToJson, valueWritten } from '../../../files/exact-json.ts'
import { readRows, type Row } from '../../../files/rows.ts'
import { readText } from '../../../files/text-file.ts'
import { str, equal } from '../../../python/value.ts'
import type { Dataset, Entry } from '../../../store/records.ts'
import { inferTypes, inferTask } from '../task.ts'
import type { Item, Task } from '../types.ts'
import type { TaskRow } from './flat-rows.ts'
import { rowsAt } from './folder.ts'
import { rowsInText, type DatasetRow } from './read.ts'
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
  const leaks = places.filter(
    (_, i) =>
      ['file', 'added'].includes(origin) && items[i]!.train.noise.length === 0 && showsATest(items[i]!),
  )
  const notice = (where: string[], what: string): string[] =>
    where
      .slice(0, 1)
      .map((first) => `${first}: ${what}.${where.length > 1 ? ` So do ${where.length - 1} more.` : ''}`)
  return {
    name,
    origin,
    path,
    entries,
    task,
    taskOfRuns: !given && task === 'other' && input === 'str' && output === 'str' ? 'crypto' : task,
    places,
    firstCopy: copies[0],
    notices: [
      ...notice(
        [...copies, ...all.flatMap(({ flat }) => flat?.repeats ?? [])].map(({ where }) => where),
        'this row repeats an earlier one, and counts once',
      ),
      ...notice(leaks, "this item has a test's input among its examples, so the model is shown that answer"),
    ],
  }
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

/** For each row of an added dataset, its places in the file that it is a copy of. */
export function originalPlaces({ origin, path }: DatasetFile): (Places | undefined)[] {
  if (origin !== 'added') return []
  const schema = z.object({ places: placesSchema.optional().catch(undefined) })
  return readRows(path, schema).map(({ data }) => data.places)
}

export const lineIn = (place: string): number =>
  Number(/(?:^|, )(?:line|row) (\d+)(?:, task .*)?$/s.exec(place)?.[1])
