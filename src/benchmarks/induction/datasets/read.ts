import { readdirSync } from 'node:fs'
import { basename, extname, join } from 'node:path'
import { z } from 'zod'
import { inputError } from '../../../base/errors.ts'
import { isFolder } from '../../../base/files.ts'
import { numeric } from '../../../files/options.ts'
import { checkedRows, type Row } from '../../../files/rows.ts'
import { check, exampleSchema, valueSchema } from '../../../files/schema.ts'
import { delimiterOf, isWorkbook, parseTable } from '../../../files/table.ts'
import { decodeText, readBytes } from '../../../files/text-file.ts'
import { FLAT_COLUMNS, itemsOfRows, typedRows } from './flat-rows.ts'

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
  difficulty: z.string().nullish(),
  train: z.object({ normal: examples, ood: optionalExamples, noise: optionalExamples }),
  test: examples,
})

export type DatasetRow = z.infer<typeof datasetRowSchema>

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
  input: valueSchema,
  output: valueSchema,
})

const SHAPES = 'A row has "input" and "output", or else "train" and "test", which are lists of such.'

const has = (data: unknown, field: string): boolean => Object.hasOwn(Object(data), field)
const isJson = (text: string): boolean => /^(?:\s*(?:#|\/\/|```).*\n)*\s*(?:[[{]|"\{|$)/.test(text)

/** `nTest` is how many of each task's flat rows are held out. */
export function rowsInText(text: string, source: string, nTest?: number): Row<DatasetRow>[] {
  const isNested = isJson(text) || delimiterOf(text, { key: ['train'], all: ['train'] }) !== undefined
  if (!isNested) return fromTable(parseTable(text, source, FLAT_COLUMNS), source, nTest)

  const rows = checkedRows(text, source, z.unknown()).flatMap(tasksIn)
  const stranger = rows.find(
    ({ data }) => !['train', 'test', 'input', 'output'].some((field) => has(data, field)),
  )
  if (stranger)
    throw inputError(`${stranger.where}: this row holds no examples that Rulelab knows. ${SHAPES}`)
  if (has(rows[0]!.data, 'train') || has(rows[0]!.data, 'test')) return rows.map(checked)
  const flat = rows.map(({ where, data }) => ({ where, data: check(flatRowSchema, data, where) }))
  return itemsOfRows(flat, nTest).map(checked)
}

/** ARC is also published as one object, with a task under each name. */
function tasksIn(row: Row): Row[] {
  const members = Object.entries<object>(Object(row.data))
  if (members.length === 0 || !members.every(([, task]) => has(task, 'train'))) return [row]
  return members.map(([id, task]) => ({ where: `${row.where}, task ${id}`, data: { id, ...task } }))
}

function checked({ where, data }: Row): Row<DatasetRow> {
  const isPlain = Array.isArray(Object(data).train)
  return { where, data: isPlain ? check(plainRowSchema, data, where) : check(datasetRowSchema, data, where) }
}

function fromTable(
  rows: Parameters<typeof typedRows>[0] | undefined,
  source: string,
  nTest?: number,
): Row<DatasetRow>[] {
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
): Promise<Row<DatasetRow>[]> {
  if (!isWorkbook(bytes)) return rowsInText(decodeText(bytes, source), source, nTest)
  const sheets = (await sheetsOf(bytes, source)).filter((rows) => rows.length > 0)
  if (sheets.length > 1)
    throw inputError(
      `${source}: ${sheets.length} sheets hold examples. Put them on one, with a "task" column.`,
    )
  return fromTable(sheets[0], source, nTest)
}

/** Whether a file is a workbook of inputs and outputs. */
export async function isWorkbookOfExamples(bytes: Uint8Array, source: string): Promise<boolean> {
  const sheets = isWorkbook(bytes) ? await sheetsOf(bytes, source) : []
  return sheets.some(([row]) => has(row?.data, 'input') && has(row?.data, 'output'))
}

/** A file, or a folder of them. A task that has a file to itself is named after it. */
export async function rowsAt(path: string, nTest?: number): Promise<Row<DatasetRow>[]> {
  if (!isFolder(path)) return rowsInBytes(readBytes(path), path, nTest)
  const names = readdirSync(path)
    .filter((name) => /^[^.].*\.(?:jsonl?|csv|tsv)$/i.test(name))
    .toSorted((a, b) => a.localeCompare(b, 'en', { numeric: true }))
  if (names.length === 0)
    throw inputError(
      `${path}: this folder holds no .json, .jsonl, .csv or .tsv file. Name the folder that holds the tasks.`,
    )
  const rows: Row<DatasetRow>[] = []
  for (const name of names) {
    const own = await rowsAt(join(path, name), nTest)
    if (own.length === 1) own[0]!.data.id ??= basename(name, extname(name))
    rows.push(...own)
  }
  return rows
}

/** Whether a dropped file or folder looks like examples, and not like results. It says nothing of their faults. */
export async function holdsExamples(path: string): Promise<boolean> {
  if (isFolder(path)) {
    const names = readdirSync(path).filter((name) => /^[^.].*\.json$/i.test(name))
    return names.length > 0 && holdsExamples(join(path, names[0]!))
  }
  if (!/\.(?:jsonl?|csv|tsv|txt|xlsx)$/i.test(path)) return false
  const bytes = readBytes(path)
  if (isWorkbook(bytes)) return isWorkbookOfExamples(bytes, path)
  const text = decodeText(bytes, path)
  const [start = ''] = text.slice(0, 65_536).split(/\n(?=\{)/)
  if (isJson(start))
    return /"(?:train|output)"+\s*:/.test(start) && !/"(?:response|custom_id)"+\s*:/.test(start)
  const [header] = start.split('\n', 1)
  return !/\bresponse\b/.test(header!) && delimiterOf(start, FLAT_COLUMNS) !== undefined
}
