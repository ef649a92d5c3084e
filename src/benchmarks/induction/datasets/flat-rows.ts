import { inputError } from '../../../base/errors.ts'
import { parseValue, valueToJson, valueWritten } from '../../../files/exact-json.ts'
import type { Row } from '../../../files/rows.ts'
import { damageTo, type Columns, type TableRow } from '../../../files/table.ts'
import { floatValue, typeName, type Example, type Value } from '../../../python/value.ts'

/** Examples that come one to a row, with a task's name if there are several. */
export interface FlatRow extends Example {
  task?: string | number | null
  split?: string
}

export const FLAT_COLUMNS: Columns = { key: ['input', 'output'], all: ['task', 'split', 'input', 'output'] }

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
  const taskOf = ({ data: { task } }: TableRow<Cell>): string | undefined =>
    task === undefined ? undefined : String(task).trim().normalize()
  return [...Map.groupBy(rows, taskOf)].flatMap(([task, own]) => {
    const [inputs, outputs] = [columnOf(own, 'input'), columnOf(own, 'output')]
    return own.map(({ where, data: { split = '' } }, i) => ({
      where,
      data: { task, split: String(split), input: inputs[i]!, output: outputs[i]! },
    }))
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
  const isList = (value: Value | undefined): boolean => Array.isArray(value)
  if (values.filter(isList).length * 2 >= values.length) {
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
