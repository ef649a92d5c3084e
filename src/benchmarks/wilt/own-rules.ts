import { basename, extname } from 'node:path'
import { z } from 'zod'
import { inputError } from '../../base/errors.ts'
import { fieldsBeside, withTypedFields } from '../../files/fields.ts'
import { rowCounter } from '../../files/row-limit.ts'
import { isJson, parseRows, unquoteJsonLines, type Row } from '../../files/rows.ts'
import { check } from '../../files/schema.ts'
import { isWorkbook, parseTable } from '../../files/table.ts'
import { decodeText, readBytes, readText } from '../../files/text-file.ts'
import type { Dataset, Entry } from '../../store/records.ts'
import type { Item } from './types.ts'

const text = z.union([z.string(), z.number()]).transform((value) => String(value).trim())

const rowSchema = z.object({
  rule: z.string().trim(),
  id: text.nullish(),
  description: text.nullish(),
})

const KNOWN = Object.keys(rowSchema.shape)
const COLUMNS = { key: ['rule'], all: [...KNOWN, 'difficulty'] }

/** A user's rules: a lambda on each line, or JSON Lines, a table or a workbook with a `rule` field. */
export async function readOwnRules(path: string): Promise<Dataset<Item>> {
  const entries = await parseRules(readBytes(path), path)
  return { name: basename(path, extname(path)), origin: 'file', path, entries }
}

export const parseRules = async (bytes: Uint8Array, path: string): Promise<Entry<Item>[]> =>
  entriesOf(await rowsInBytes(bytes, path), path)

/** Rules that Rulelab has stored, and so are JSON Lines. */
export const readStoredRules = (path: string): Entry<Item>[] =>
  entriesOf(parseRows(readText(path), path), path)

/** The rows of another benchmark may have a field called `rule` too. */
export async function looksLikeRules(bytes: Uint8Array, path: string): Promise<boolean> {
  if (!isWorkbook(bytes) && !decodeText(bytes, path).slice(0, 65_536).includes('lambda')) return false
  const rows = await rowsInBytes(bytes, path).catch(() => [])
  const fields = rows.map(({ data }): Record<string, unknown> => Object(data))
  // A table with no column of rules is read line by line, so its header is the first rule.
  const names = `${Object.keys(fields[0] ?? {}).join()} ${String(fields[0]?.rule)}`
  return (
    fields.some(({ rule }) => /^\s*lambda\s[^:]*:/.test(String(rule))) &&
    !/\b(?:train|input|question)\b/i.test(names)
  )
}

const rowsInBytes = async (bytes: Uint8Array, path: string): Promise<Row[]> =>
  isWorkbook(bytes) ? rowsOfSheets(bytes, path) : rowsOf(decodeText(bytes, path), path)

function entriesOf(rows: Row[], path: string): Entry<Item>[] {
  const seen = new Map<string, string>()
  const entries = rows.map(({ where, data }, i): Entry<Item> => {
    const { rule, id, description } = check(rowSchema, data, where)
    const arity = /^lambda\s([^:]*):/.exec(rule)?.[1]!.split(',').length
    if (arity !== 1 && arity !== 3) {
      throw inputError(
        `${where}: a rule is a Python lambda of three numbers or one, such as "lambda x, y, z: x < y".`,
      )
    }
    if (seen.has(rule)) throw inputError(`${where}: this rule repeats that of ${seen.get(rule)}. Remove one.`)
    seen.set(rule, where)
    return {
      item: { rule, board: arity === 3 ? 'numbers' : 'hundred-single' },
      label: id ?? String(i + 1),
      notes: { description: description ?? rule.replace(/^[^:]*:\s*/, ''), ...fieldsBeside(data, KNOWN) },
    }
  })
  if (entries.length === 0)
    throw inputError(`${path}: the file has no rules. Put one Python lambda on each line.`)
  const other = entries.find(({ item }) => item.board !== entries[0]!.item.board)
  if (other) {
    throw inputError(
      `${seen.get(other.item.rule)}: this rule takes another count of numbers than the first. Put it in a file of its own.`,
    )
  }
  return entries
}

async function rowsOfSheets(bytes: Uint8Array, path: string): Promise<Row[]> {
  const { parseWorkbook } = await import('../../files/workbook.ts')
  const sheets = await parseWorkbook(bytes, path, COLUMNS, { asShown: true, readDate: ({ shown }) => shown })
  if (sheets.length === 0)
    throw inputError(`${path}: no column is called "rule". Put that header above the lambdas.`)
  for (const { where, data } of sheets.flat())
    for (const column of COLUMNS.all)
      if (data[column] instanceof Error) throw inputError(`${where}: ${column} ${data[column].message}`)
  return withTypedFields(sheets.flat(), KNOWN)
}

function rowsOf(content: string, path: string): Row[] {
  if (isJson(content)) return parseRows(unquoteJsonLines(content, path), path)
  const table = parseTable(content, path, COLUMNS)
  if (table) return withTypedFields(table, KNOWN)
  const countRow = rowCounter(path)
  return content.split('\n').flatMap((line, i) => {
    if (/^\s*(#|$)/.test(line)) return []
    countRow()
    return [{ where: `${path}, line ${i + 1}`, data: { rule: line } }]
  })
}
