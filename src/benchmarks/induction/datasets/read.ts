import { readdirSync, realpathSync } from 'node:fs'
import { basename, extname, join, relative, sep } from 'node:path'
import { z } from 'zod'
import { isFolder } from '../../../base/disk.ts'
import { inputError, messageOf } from '../../../base/errors.ts'
import { fieldsBeside } from '../../../files/fields.ts'
import { numeric } from '../../../files/options.ts'
import { checkedRows, isJson, type Row } from '../../../files/rows.ts'
import { check, exampleSchema, valueSchema } from '../../../files/schema.ts'
import { hasColumn, isWorkbook, parseTable } from '../../../files/table.ts'
import { decodeText, readBytes } from '../../../files/text-file.ts'
import { FLAT_COLUMNS, NO_FIELDS, typedRows, itemsOfRows, type TaskRow } from './flat-rows.ts'

/** Reads a user's examples, in any of the shapes that they come in, as rows of the paper's layout. */

const examples = z.array(exampleSchema).min(1)
const optionalExamples = z
  .array(exampleSchema)
  .nullish()
  .transform((some) => some ?? [])

export const datasetRowSchema = z.object({
  id: z.union([z.string(), z.number()]).nullish(),
  index: numeric(z.number()).nullish(),
  function: z.string().nullish(),
  difficulty: z.union([z.string(), z.number(), z.boolean()], 'must be text or a number.').nullish(),
  train: z.object({ normal: examples, ood: optionalExamples, noise: optionalExamples }),
  test: examples,
})

/** A row also holds any other plain values that it came with. */
export type DatasetRow = z.infer<typeof datasetRowSchema>

export const ROW_FIELDS = Object.keys(datasetRowSchema.shape)

const plainRowSchema = datasetRowSchema
  .extend({ idx: numeric(z.number()).optional().catch(undefined), train: examples })
  .transform(({ idx, train, test, ...notes }) => ({
    ...notes,
    index: notes.index ?? idx,
    train: { normal: train, ood: [], noise: [] },
    test,
  }))

const flatRowSchema = z.object({
  task: z.union([z.string(), z.number()]).nullish(),
  split: z
    .unknown()
    .optional()
    .transform((split) => (typeof split === 'string' ? split : '')),
  input: valueSchema,
  output: valueSchema,
})

const SHAPES = 'A row has "input" and "output", or else "train" and "test", which are lists of such.'

const has = (data: unknown, field: string): boolean => Object.hasOwn(Object(data), field)
/** `nTest` is how many of each task's flat rows are held out. */
export function rowsInText(text: string, source: string, nTest?: number): TaskRow<DatasetRow>[] {
  // A cell "train" is a header above cells of examples, and otherwise a row's split.
  const isNested =
    isJson(text) || (hasColumn(text, 'train') && !hasColumn(text, 'output') && /\binput["']+\s*:/.test(text))
  if (!isNested) return fromTable(parseTable(text, source, FLAT_COLUMNS), source, nTest)

  const rows = namedTasks(checkedRows(text, source, z.unknown()), text, source)
  const stranger = rows.find(
    ({ data }) => !['train', 'test', 'input', 'output'].some((field) => has(data, field)),
  )
  if (stranger)
    throw inputError(`${stranger.where}: this row holds no examples that Rulelab knows. ${SHAPES}`)
  if (has(rows[0]!.data, 'train') || has(rows[0]!.data, 'test')) return rows.map(checked)
  const flat = rows.map(({ where, data }) => ({
    where,
    data: { ...check(flatRowSchema, data, where), fields: fieldsBeside(data, NO_FIELDS) },
  }))
  return itemsOfRows(flat, nTest).map(checked)
}

/** ARC is also published as one object, with a task under each name. */
function namedTasks(rows: Row[], text: string, source: string): Row[] {
  return rows.flatMap((row) => {
    const members = Object.entries<object>(Object(row.data))
    if (members.length === 0 || !members.every(([, task]) => has(task, 'train'))) return [row]
    const lines = rows.length === 1 ? linesOfNames(text) : undefined
    return members.map(([id, task]) => ({
      where: `${lines?.has(id) ? `${source}, line ${lines.get(id)}` : row.where}, task ${id}`,
      data: { id, ...task },
    }))
  })
}

function linesOfNames(text: string): Map<string, number> {
  const namesIn = (line: string): string[] =>
    Array.from(line.matchAll(/"([^"]*)"\s*:\s*\{/g), ([, name]) => name!)
  return new Map(text.split('\n').flatMap((line, i) => namesIn(line).map((name) => [name, i + 1] as const)))
}

function checked({ data, ...row }: TaskRow): TaskRow<DatasetRow> {
  const isPlain = Array.isArray(Object(data).train)
  const known = isPlain ? check(plainRowSchema, data, row.where) : check(datasetRowSchema, data, row.where)
  return { ...row, data: { ...fieldsBeside(data, [...ROW_FIELDS, 'idx']), ...known } }
}

function fromTable(
  rows: Parameters<typeof typedRows>[0] | undefined,
  source: string,
  nTest?: number,
): TaskRow<DatasetRow>[] {
  if (!rows)
    throw inputError(
      `${source}: this is neither JSON nor a table with the columns "input" and "output". Add that header row.`,
    )
  if (rows.length === 0) throw inputError(`${source}: the table has no rows under its header. Add some.`)
  return itemsOfRows(typedRows(rows), nTest).map(checked)
}

async function sheetsOf(bytes: Uint8Array, source: string): Promise<Parameters<typeof typedRows>[0][]> {
  const { parseWorkbook } = await import('../../../files/workbook.ts')
  return parseWorkbook(bytes, source, FLAT_COLUMNS)
}

export async function rowsInBytes(
  bytes: Uint8Array,
  source: string,
  nTest?: number,
): Promise<TaskRow<DatasetRow>[]> {
  if (!isWorkbook(bytes)) return rowsInText(decodeText(bytes, source), source, nTest)
  const sheets = (await sheetsOf(bytes, source)).filter((rows) => rows.length > 0)
  if (sheets.length > 1)
    throw inputError(
      `${source}: ${sheets.length} sheets hold examples. Put them on one, with a "task" column.`,
    )
  return fromTable(sheets[0], source, nTest)
}

/** Whether a file is a table of inputs and outputs, whatever words its cells hold. */
export async function isTableOfExamples(bytes: Uint8Array, source: string): Promise<boolean> {
  if (!isWorkbook(bytes)) {
    const text = decodeText(bytes, source)
    return !isJson(text) && FLAT_COLUMNS.key.every((name) => hasColumn(text, name))
  }
  return (await sheetsOf(bytes, source)).some(([row]) => has(row?.data, 'input') && has(row?.data, 'output'))
}

/** Whether a file looks like examples, and not like results. It says nothing of their faults. */
export async function holdsExamples(path: string): Promise<boolean> {
  if (!/\.(?:jsonl?|csv|tsv|txt|xlsx)$/i.test(path)) return false
  const bytes = readBytes(path)
  if (isWorkbook(bytes)) return isTableOfExamples(bytes, path)
  const text = decodeText(bytes, path)
  const [start = ''] = text.slice(0, 65_536).split(/\n(?=\{)/)
  if (isJson(start))
    return /"(?:train|output)"+\s*:/.test(start) && !/"(?:response|custom_id)"+\s*:/.test(start)
  const [header] = start.split('\n', 1)
  return !/\bresponse\b/.test(header!) && (hasColumn(start, 'output') || hasColumn(start, 'train'))
}

/** The data files of a folder, and then those of each folder in it. */
export function filesByFolder(folder: string, met = new Set<string>()): string[][] {
  let names: string[]
  try {
    if (met.has(realpathSync(folder))) return []
    met.add(realpathSync(folder))
    names = readdirSync(folder)
  } catch (error) {
    throw inputError(`${folder}: the folder cannot be read (${messageOf(error)}). Check its permissions.`)
  }
  const paths = names
    .filter((name) => !name.startsWith('.') && name !== 'node_modules')
    .toSorted((a, b) => a.localeCompare(b, 'en', { numeric: true }))
    .map((name) => join(folder, name))
  return [
    paths.filter((path) => /\.(?:jsonl?|csv|tsv)$/i.test(path) && !isFolder(path)),
    ...paths.filter(isFolder).flatMap((inner) => filesByFolder(inner, met)),
  ]
}

/** The files of the folders that hold examples. One that holds none, such as a folder of results, is passed over. */
export async function taskFilesIn(folder: string): Promise<string[]> {
  const found: string[][] = []
  for (const files of filesByFolder(folder)) {
    for (const file of files) {
      if (!(await holdsExamples(file))) continue
      found.push(files)
      break
    }
  }
  return found.flat()
}

/** A file, or a folder of them. A task that has a file to itself is named after it, and after its folders if need be. */
export async function rowsAt(path: string, nTest?: number): Promise<TaskRow<DatasetRow>[]> {
  if (!isFolder(path)) return rowsInBytes(readBytes(path), path, nTest)
  const tasks = await taskFilesIn(path)
  // Without any, the first file is told what it lacks.
  const files = tasks.length > 0 ? tasks : filesByFolder(path).flat()
  if (files.length === 0)
    throw inputError(
      `${path}: this folder holds no .json, .jsonl, .csv or .tsv file. Name the folder that holds the tasks.`,
    )
  const stemOf = (file: string): string => basename(file, extname(file))
  const namesakes = Map.groupBy(files, stemOf)
  const rows: TaskRow<DatasetRow>[][] = []
  for (const file of files) {
    const own = await rowsInBytes(readBytes(file), file, nTest)
    const folders =
      namesakes.get(stemOf(file))!.length > 1 ? relative(path, file).split(sep).slice(0, -1) : []
    if (own.length === 1) own[0]!.data.id ??= [...folders, stemOf(file)].join('/')
    rows.push(own)
  }
  return rows.flat()
}
