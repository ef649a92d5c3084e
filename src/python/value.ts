/**
 * A Python value as plain data, which survives JSON, SQLite and IPC unchanged.
 *
 * `number` is always an int within JavaScript's safe range; larger ints and all floats are kept as Python
 * prints them. An array is a list. `object` is the `repr` of anything that is not plain data: it equals nothing.
 */
export type Value =
  | null
  | boolean
  | number
  | string
  | Value[]
  | { int: string }
  | { float: string }
  | { tuple: Value[] }
  | { set: Value[] }
  | { dict: [Value, Value][] }
  | { object: string }

export function intValue(digits: string): Value {
  const number = Number(digits)
  // Adding zero turns -0 into 0.
  return Number.isSafeInteger(number) ? number + 0 : { int: digits }
}

export function floatValue(number: number): Value {
  if (Number.isNaN(number)) return { float: 'nan' }
  if (!Number.isFinite(number)) return { float: number > 0 ? 'inf' : '-inf' }
  if (number === 0) return { float: Object.is(number, -0) ? '-0.0' : '0.0' }
  const size = Math.abs(number)
  if (size >= 1e16 || size < 1e-4) return { float: number.toExponential().replace(/e([+-])(\d)$/, 'e$10$2') }
  return { float: Number.isInteger(number) ? `${number}.0` : String(number) }
}

export const dictOf = (members: Record<string, Value>): Value => ({ dict: Object.entries(members) })

/** Each member of some ordinary data, as Python gets it. What is undefined becomes None. */
export const valuesIn = (data: object): Record<string, Value> =>
  Object.fromEntries(Object.entries(data).map(([name, member]) => [name, valueOf(member)]))

function valueOf(data: unknown): Value {
  if (typeof data === 'string' || typeof data === 'boolean') return data
  if (typeof data === 'number') return Number.isSafeInteger(data) ? data : floatValue(data)
  if (Array.isArray(data)) return data.map(valueOf)
  return typeof data === 'object' && data ? dictOf(valuesIn(data)) : null
}

/** Python's `==`: `1 == 1.0 == True`, a tuple is not a list, and a dict's order does not matter. */
export function equal(a: Value, b: Value): boolean {
  const key = equalityKey(a)
  return key !== undefined && key === equalityKey(b)
}

/** Text that two values share exactly when they are equal. Undefined for what equals nothing, such as NaN. */
export function equalityKey(value: Value): string | undefined {
  if (value === null) return 'None'
  if (typeof value === 'string') return JSON.stringify(value)
  if (typeof value !== 'object') return String(Number(value))
  if (Array.isArray(value)) return joinKeys('list', value.map(equalityKey))
  if ('int' in value) return value.int
  if ('float' in value) {
    const number = Number(value.float)
    if (Number.isInteger(number)) return BigInt(number).toString()
    return value.float === 'nan' ? undefined : value.float
  }
  if ('tuple' in value) return joinKeys('tuple', value.tuple.map(equalityKey))
  if ('set' in value) return joinKeys('set', value.set.map(equalityKey), 'unordered')
  if ('dict' in value) return joinKeys('dict', value.dict.map(equalityKey), 'unordered')
  return undefined
}

function joinKeys(type: string, keys: (string | undefined)[], order?: 'unordered'): string | undefined {
  if (!keys.every((key) => key !== undefined)) return undefined
  return `${type}(${(order ? keys.toSorted() : keys).join()})`
}

/** Python's `repr`. */
export function repr(value: Value): string {
  if (value === null) return 'None'
  if (typeof value === 'boolean') return value ? 'True' : 'False'
  if (typeof value === 'number') return String(value)
  if (typeof value === 'string') return quote(value)
  if (Array.isArray(value)) return `[${value.map(repr).join(', ')}]`
  if ('int' in value) return value.int
  if ('float' in value) return value.float
  if ('tuple' in value) return `(${value.tuple.map(repr).join(', ')}${value.tuple.length === 1 ? ',' : ''})`
  if ('set' in value) return value.set.length === 0 ? 'set()' : `{${value.set.map(repr).join(', ')}}`
  if ('dict' in value) return `{${value.dict.map(([k, v]) => `${repr(k)}: ${repr(v)}`).join(', ')}}`
  return value.object
}

/** Python's `str`. */
export function str(value: Value): string {
  return typeof value === 'string' ? value : repr(value)
}

const ESCAPES: Record<string, string> = { '\\': '\\\\', '\n': '\\n', '\r': '\\r', '\t': '\\t', ' ': ' ' }

function quote(text: string): string {
  const mark = text.includes("'") && !text.includes('"') ? '"' : "'"
  const escaped = text.replace(/[\\\p{C}\p{Z}]/gu, (character) => {
    const point = character.codePointAt(0)!
    const [prefix, width] = point < 0x100 ? ['x', 2] : point < 0x10000 ? ['u', 4] : ['U', 8]
    return ESCAPES[character] ?? `\\${prefix}${point.toString(16).padStart(width, '0')}`
  })
  return mark + escaped.replaceAll(mark, `\\${mark}`) + mark
}

/** The name of a value's Python type. */
export function typeName(value: Value): string {
  if (value === null) return 'None'
  if (typeof value === 'boolean') return 'bool'
  if (typeof value === 'number') return 'int'
  if (typeof value === 'string') return 'str'
  return Array.isArray(value) ? 'list' : Object.keys(value)[0]!
}

/** How deep lists lie within each other: 1 for a flat one. */
export const depthOf = (value: Value): number =>
  Array.isArray(value) ? 1 + Math.max(0, ...value.map(depthOf)) : 0

/** An input with the output that belongs to it. */
export interface Example {
  input: Value
  output: Value
}
