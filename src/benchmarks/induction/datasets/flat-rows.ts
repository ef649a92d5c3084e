import { inputError } from '../../../base/errors.ts'
import { field } from '../../../base/terms.ts'
import { counted } from '../../../figures/format.ts'
import { parseValue, valueToJson, valueWritten } from '../../../files/exact-json.ts'
import { fieldsBeside, withTypedFields, type ItemFields } from '../../../files/fields.ts'
import type { Row } from '../../../files/rows.ts'
import { damageTo, type Columns, type TableRow } from '../../../files/table.ts'
import { floatValue, typeName, type Example, type Value } from '../../../python/value.ts'
import { keyOfValue } from '../check.ts'

/** Examples that come one to a row, with a task's name if there are several. */
interface FlatRow extends Example {
  task?: string | number | null
  split?: string
  fields: ItemFields
}

export const FLAT_COLUMNS: Columns = { key: ['input', 'output'], all: ['task', 'split', 'input', 'output'] }

/** A task's name is its id, and its place is its number. */
export const NO_FIELDS = [...FLAT_COLUMNS.all, 'id', 'index', 'idx']

type Cell = string | number | boolean | Error

/** A table's cells as values. In each task, a column is read as Python or JSON if all of it can be, and else as text. */
export function typedRows(rows: TableRow<Cell>[]): Row<FlatRow>[] {
  for (const { where, data } of rows) {
    for (const column of FLAT_COLUMNS.all) {
      const cell = data[column]
      if (cell instanceof Error) throw inputError(`${where}: the ${column} cell ${cell.message}`)
      // A rule may well be about dates.
      const damage = typeof cell === 'string' && damageTo(cell, { takesDates: true })
      if (damage) throw inputError(`${where}: the ${column} cell ${damage}`)
      if (cell === undefined && FLAT_COLUMNS.key.includes(column))
        throw inputError(
          `${where}: the ${column} cell is missing or empty. Fill it in. For an empty text, put all the texts of its column in quotes.`,
        )
    }
  }
  const nameOf = ({ data: { task } }: TableRow<Cell>): string | undefined =>
    task === undefined ? undefined : String(task).trim().normalize()
  return [...Map.groupBy(withTypedFields(rows, NO_FIELDS), nameOf)].flatMap(([task, own]) => {
    const [inputs, outputs] = [columnOf(own, 'input'), columnOf(own, 'output')]
    return own.map(({ where, data }, i) => {
      const example = { input: inputs[i]!, output: outputs[i]! }
      return {
        where,
        data: { task, split: String(data.split ?? ''), ...example, fields: fieldsBeside(data, NO_FIELDS) },
      }
    })
  })
}

/** Python would read `3 # 4` as 3 and `(7)` as 7, which in a cell they are not. */
function valueOfCell(text: string): Value | undefined {
  const hasComment = text.includes('#') && valueWritten(`[${text}]`) === undefined
  return hasComment || /^\([^,]+\)$/.test(text) ? undefined : valueWritten(text.replace(/^−/, '-'))
}

/** Such as `1a`, `0110` or `Fizz`, which make the numbers around them text. A missing number does not. */
const WORD = /^(?!(?:na|nan|inf)$)[a-z\d]+$/i

function columnOf(rows: TableRow<Cell>[], column: string): Value[] {
  const texts = rows.map(({ data }) => String(data[column]).trim())
  const values = texts.map(valueOfCell)
  // A dataset is JSON, so a tuple is a list. A spreadsheet writes 2.0 as 2, so whole numbers among floats are floats.
  if (values.every((value) => value !== undefined)) {
    const plain = values.map((value) => parseValue(valueToJson(value)))
    const hasFloats = plain.some((value) => typeof value === 'object' && value !== null && 'float' in value)
    return plain.map((value) => (hasFloats && typeof value === 'number' ? floatValue(value) : value))
  }
  if (values.filter(Array.isArray).length * 2 >= values.length) {
    const at = values.indexOf(undefined)
    throw inputError(
      `${rows[at]!.where}: the ${column} cell is no list, as most of its column are. Check its brackets and commas, and put text in quotes.`,
    )
  }
  const comma = texts.findIndex((text) => text.includes(','))
  if (comma !== -1 && texts.every((text) => /^-?\d[\d.,\s]*$/.test(text))) {
    throw inputError(
      `${rows[comma]!.where}: the ${column} cell, ${texts[comma]}, has a decimal comma or a thousands separator, or is a list without brackets. Write a number as 1234.5, a list in [ ], and text in quotes.`,
    )
  }
  const numbers = values.filter((value) => value !== undefined && ['int', 'float'].includes(typeName(value)))
  const odd = texts.findIndex((text, i) => values[i] === undefined && !WORD.test(text))
  if (odd !== -1 && numbers.length * 2 >= values.length) {
    throw inputError(
      `${rows[odd]!.where}: the ${column} cell, ${texts[odd]}, is no number, as most of its column are. Write it as in -1234.5, or put the column's texts in quotes.`,
    )
  }
  return texts
}

type Rows = Row<FlatRow>[]

export interface TaskRow<T = unknown> extends Row<T> {
  /** For a task of flat rows, where each example is. */
  flat?: {
    normal: string[]
    test: string[]
    /** The rows that were left out, each with the row that it repeats. */
    repeats: { where: string; of: string }[]
  }
}

const SHOWN = /^train(?:ing)?$/
const HELD_OUT = /^(?:test(?:s|ing)?|val(?:id(?:ation)?)?|dev|eval(?:uation)?)$/

const taskOf = ({ data }: Rows[number]): string => String(data.task ?? '')
const splitOf = ({ data }: Rows[number]): string => (data.split ?? '').trim().toLowerCase()
const inputOf = ({ data }: Rows[number]): string => keyOfValue(data.input)
const exampleOf = ({ data: { input, output } }: Rows[number]): Example => ({ input, output })
const wheresOf = (rows: Rows): string[] => rows.map(({ where }) => where)

/** A task's rows make one item. Unless they name their split, the last are its tests: `nTest`, or a third. */
export function itemsOfRows(rows: Rows, nTest?: number): TaskRow[] {
  const unnamed = rows.find((row) => taskOf(row) === '')
  if (unnamed && rows.some(taskOf))
    throw inputError(`${unnamed.where}: this row names no task, as others do. Fill in its task.`)
  const testSplit = testSplitOf(rows)
  return Array.from(Map.groupBy(rows, taskOf), ([task, own]) => {
    const { where } = own[0]!
    const subject = `${where}: ${task ? `task "${task}"` : 'the file'}`
    const { train, test, repeats } = testSplit
      ? bySplit(own, testSplit, subject)
      : byOrder(own, nTest, subject)
    return {
      where,
      data: {
        ...sharedFields(own),
        id: task || undefined,
        train: train.map(exampleOf),
        test: test.map(exampleOf),
      },
      flat: { normal: wheresOf(train), test: wheresOf(test), repeats },
    }
  })
}

/** Those that have one value in a task. It may be written in the first row alone, as under a merged cell. */
function sharedFields(rows: Rows): ItemFields {
  const cells = rows.flatMap(({ data }) => Object.entries(data.fields))
  const shared = [...Map.groupBy(cells, ([name]) => name).values()].flatMap(([first, ...others]) =>
    others.every(([, value]) => value === first![1]) ? [first!] : [],
  )
  return Object.fromEntries(
    shared.map(([name, value]) => [name, name === 'function' ? String(value) : value]),
  )
}

interface Parts {
  train: Rows
  test: Rows
  repeats: NonNullable<TaskRow['flat']>['repeats']
}

/** What the `split` column calls the tests. Undefined where it names none: all are `train`, or it means something else. */
function testSplitOf(rows: Rows): string | undefined {
  const names = [...new Set(rows.map(splitOf))]
  const heldOut = names.includes('test') ? 'test' : names.find((name) => HELD_OUT.test(name))
  if (!heldOut && !names.some((name) => SHOWN.test(name))) return undefined
  const odd = rows.find((row) => splitOf(row) !== heldOut && !SHOWN.test(splitOf(row)))
  if (odd)
    throw inputError(
      `${odd.where}: the split is ${splitOf(odd) ? `"${odd.data.split}"` : 'missing or empty'}. Write train to show the row or ${heldOut ?? 'test'} to hold it out, or remove the row.`,
    )
  return heldOut
}

function bySplit(rows: Rows, testSplit: string, subject: string): Parts {
  const { train, test } = Object.groupBy(rows, (row) => (splitOf(row) === testSplit ? 'test' : 'train'))
  if (!train || !test)
    throw inputError(
      `${subject} has no row whose split is ${train ? testSplit : 'train'}. Add some, or remove the split column to have the last rows held out.`,
    )
  return { train, test, repeats: [] }
}

/** Where the last rows have an input that is shown, repeated rows count once, and no test shares its input. */
function byOrder(rows: Rows, nTest: number | undefined, subject: string): Parts {
  const testsAmong = ({ length }: Rows): number => nTest ?? Math.max(1, Math.floor(length / 3))
  const shown = new Set(rows.slice(0, -testsAmong(rows)).map(inputOf))
  const leaks = rows.slice(-testsAmong(rows)).some((row) => shown.has(inputOf(row)))
  const alike = [
    ...Map.groupBy(rows, (row) => (leaks ? keyOfValue([row.data.input, row.data.output]) : row)).values(),
  ]
  const kept = alike.map(([first]) => first!)
  const heldOut = testsAmong(kept)
  if (kept.length <= heldOut) {
    throw inputError(
      `${subject} has ${counted(kept.length, leaks ? 'different row' : 'row')}, and with ${heldOut} held out for testing none is left to show. ` +
        `Add rows${heldOut > 1 ? `, or lower ${field('n_test')}` : ", or check the task's spelling"}.`,
    )
  }
  const byInput = Map.groupBy(kept, inputOf)
  const test = new Set(
    kept.filter((row) => !leaks || byInput.get(inputOf(row))!.length === 1).slice(-heldOut),
  )
  if (test.size < (nTest ?? 1))
    throw inputError(
      `${subject} gives its inputs several outputs, so too few rows can be held out unseen. Add rows, or name the tests in a split column.`,
    )
  return {
    train: kept.filter((row) => !test.has(row)),
    test: [...test],
    repeats: alike.flatMap(([first, ...copies]) => copies.map(({ where }) => ({ where, of: first!.where }))),
  }
}
