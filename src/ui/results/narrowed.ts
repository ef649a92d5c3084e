import type { Level } from '../../stats/cells.ts'

/** Gives a row's value in one column. */
export type Sortable<Row> = (row: Row) => Level | undefined

export interface Order {
  by: string
  isDescending: boolean
}

type Test = (value: Level | undefined) => boolean

const isEmpty: Test = (value) => (value ?? '') === ''

function numberTest(typed: string): (value: number) => boolean {
  const [, sign = '', first = '', last] =
    /^([<>]?=?)\s*(.*?)(?:\s*\.\.\s*(.+))?$/.exec(typed.replaceAll('−', '-')) ?? []
  const bound = first === '' ? NaN : Number(first)
  if (last !== undefined) return (value) => value >= bound && value <= Number(last)
  // A cell shows four digits.
  const isEqual = (value: number): boolean =>
    value === bound || (!Number.isInteger(value) && Number(value.toPrecision(4)) === bound)
  return (value) =>
    isEqual(value)
      ? sign === '' || sign.endsWith('=')
      : sign[0] === (value < bound ? '<' : value > bound ? '>' : '?')
}

/** `3`, `>3` or `1..4` for a number; a part of a text, or `=` and all of it; `!` for the opposite. */
function testOf(typed: string): Test {
  if (/^!./.test(typed)) {
    const opposite = testOf(typed.slice(1).trim())
    return (value) => !opposite(value)
  }
  if (typed === '=') return isEmpty
  const [ofNumber, wanted] = [numberTest(typed), typed.replace(/^=\s*/, '').toLowerCase()]
  return (value) => {
    if (typeof value === 'number') return ofNumber(value)
    const text = String(value ?? '').toLowerCase()
    return typed.startsWith('=') ? text === wanted : text.includes(wanted)
  }
}

const { compare } = new Intl.Collator('en', { numeric: true })

/** The rows that pass the filters of the columns that are shown, in order. Empty cells come last. */
export function narrowed<Row>(
  rows: Row[],
  columns: Map<string, Sortable<Row>>,
  filters: Map<string, string>,
  { by, isDescending }: Order,
): Row[] {
  const tests = [...columns].flatMap(([name, valueOf]) => {
    const typed = filters.get(name)?.trim()
    return typed ? { valueOf, passes: testOf(typed) } : []
  })
  const kept = rows.filter((row) => tests.every(({ valueOf, passes }) => passes(valueOf(row))))
  const valueOf = columns.get(by)
  if (!valueOf) return kept
  const keyed = kept.map((row) => ({ row, value: valueOf(row) }))
  return keyed
    .toSorted(({ value: a }, { value: b }) => {
      if (isEmpty(a) || isEmpty(b)) return Number(isEmpty(a)) - Number(isEmpty(b))
      const rise = typeof a === 'number' && typeof b === 'number' ? a - b : compare(String(a), String(b))
      return isDescending ? -rise : rise
    })
    .map(({ row }) => row)
}
