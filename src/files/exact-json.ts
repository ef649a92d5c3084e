import { printParseErrorCode, visit, type ParseErrorCode } from 'jsonc-parser'
import { RulelabError } from '../base/errors.ts'
import { parseLiteral } from '../python/literal.ts'
import { floatValue, intValue, repr, str, type Value } from '../python/value.ts'

const MAX_DEPTH = 100

/** Where and why a text stops being JSON. */
export class JsonSyntaxError extends Error {
  readonly offset: number

  constructor(message: string, offset: number) {
    super(message)
    this.offset = offset
  }
}

const STRING = String.raw`"[^"\\\n]*(?:\\[^\n][^"\\\n]*)*"?`
const INT = String.raw`-?(?:0|[1-9]\d*)`
/** The numbers that `JSON.parse` would change or refuse: floats, long integers, and Python's words. */
const INEXACT = String.raw`${INT}(?=\.\d|[eE][+-]?\d)(?:\.\d+)?(?:[eE][+-]?\d+)?|-?[1-9]\d{15,}|NaN|-?Infinity`
const TRAILING_COMMA = String.raw`,(?=\s*[\]}])(?<![[{,:]\s*,)`
const TOKEN = new RegExp(String.raw`${STRING}|[[\]{}]|${INEXACT}|${TRAILING_COMMA}`, 'g')
const PLAIN_SCALAR = new RegExp(`(?!${INEXACT})(?:${INT}|true|false|null)`, 'y')
/**
 * Names that go through `JSON.parse` as `#` and hex digits. It moves "2" to the front of its object, and in Node 24
 * it can read an escaped name such as "\n" as the "\\" of an earlier object.
 */
const UNSAFE_NAME = /^"[\d#]|\\/
const SPACE = /[ \t\n\r]*/y

/** The offset at which a sticky pattern's match ends, or 0. */
function endOf(pattern: RegExp, text: string, offset: number): number {
  pattern.lastIndex = offset
  return pattern.test(text) ? pattern.lastIndex : 0
}

export const skipSpace = (text: string, offset: number): number => endOf(SPACE, text, offset)

/**
 * Reads the value at `start` as Python does. `JSON.parse` alone would round large integers, turn `1.0` into `1`,
 * reorder numeric names and refuse `NaN`, and each of those can change a score. So it is handed such a number as
 * `{"#": "1.0"}`. Its reviver would give the digits too, but is several times slower.
 */
export function readValue(text: string, start: number, onObject?: () => void): { value: Value; end: number } {
  let json = ''
  let copied = start
  let depth = 0
  let end = endOf(PLAIN_SCALAR, text, start) || start
  try {
    while (end === start || depth > 0) {
      TOKEN.lastIndex = end
      const { 0: token = '', index = text.length } = TOKEN.exec(text) ?? {}
      end = index + token.length
      let rewritten: string | undefined
      if (token === '') break
      else if (token === ']' || token === '}') depth--
      else if (token === '[' || token === '{') {
        if (token === '{') onObject?.()
        // What is read so far is unclosed, and so fails below.
        if (++depth > MAX_DEPTH && !/[\]}]/.test(text.charAt(skipSpace(text, end)))) break
      } else if (token[0] !== '"') rewritten = token === ',' ? '' : `{"#":"${token}"}`
      else if (text[skipSpace(text, end)] === ':' && UNSAFE_NAME.test(token))
        rewritten = `"${safeName(JSON.parse(token))}"`
      if (rewritten === undefined) continue
      json += text.slice(copied, index) + rewritten
      copied = end
    }
    return { value: toValue(JSON.parse(json + text.slice(copied, end))), end }
  } catch (error) {
    if (error instanceof RulelabError) throw error
    return refuse(text, start, end, depth > MAX_DEPTH)
  }
}

type Parsed = null | boolean | number | string | Parsed[] | { [name: string]: Parsed }

function toValue(parsed: Parsed): Value {
  // Python has no integer -0.
  if (parsed === null || typeof parsed !== 'object') return parsed === 0 ? 0 : parsed
  if (Array.isArray(parsed)) return parsed.map(toValue)
  const number = parsed['#']
  if (typeof number === 'string')
    return /[.eIN]/i.test(number) ? floatValue(Number(number)) : intValue(number)
  return { dict: Object.keys(parsed).map((name) => [nameOf(name), toValue(parsed[name]!)]) }
}

const safeName = (name: string): string =>
  UNSAFE_NAME.test(JSON.stringify(name)) ? `#${Buffer.from(name, 'utf16le').toString('hex')}` : name

const nameOf = (name: string): string =>
  name[0] === '#' ? Buffer.from(name.slice(1), 'hex').toString('utf16le') : name

export function expected(what: string, text: string, offset: number): JsonSyntaxError {
  const found = offset < text.length ? `found ${repr(text[offset]!)}` : 'the text ends'
  return new JsonSyntaxError(`expected ${what}, but ${found}`, offset)
}

/** By the names that `jsonc-parser` gives its faults. */
const EXPECTED: Record<string, string> = {
  PropertyNameExpected: 'a name in double quotes',
  ValueExpected: 'a value',
  ColonExpected: 'a colon',
  CommaExpected: 'a comma',
  CloseBraceExpected: 'a comma or }',
  CloseBracketExpected: 'a comma or ]',
}
const FLAWS: Record<string, string> = {
  UnexpectedEndOfNumber: 'a number lacks a digit',
  UnexpectedEndOfString: 'a string has no closing quote on its line',
  InvalidCharacter: 'a string holds a raw tab or another control character',
  InvalidEscapeCharacter: 'a string holds a backslash that should be doubled',
  InvalidUnicode: 'a string holds a backslash that should be doubled',
}

/** Says in plain words where a value goes wrong. It parses a copy in which every offset is as in the text. */
function refuse(text: string, start: number, end: number, isTooDeep: boolean): never {
  const json = text
    .slice(start, end)
    .replace(TOKEN, (token) => (/^-?[NI]/.test(token) ? '[]'.padEnd(token.length) : token))
  const onError = (code: ParseErrorCode, offset: number): never => {
    const [name, at] = [printParseErrorCode(code), start + offset]
    if (isTooDeep && at === end)
      throw new JsonSyntaxError(`values are nested more than ${MAX_DEPTH} deep`, skipSpace(text, end))
    if (name in FLAWS) throw new JsonSyntaxError(FLAWS[name]!, at)
    throw expected(EXPECTED[name] ?? 'a value, or a name in double quotes', text, at)
  }
  visit(json, { onError }, { allowTrailingComma: true, disallowComments: true })
  throw expected('a value', text, start)
}

export function parseValue(text: string): Value {
  const { value, end } = readValue(text, skipSpace(text, 0))
  const rest = skipSpace(text, end)
  if (rest < text.length) throw expected('nothing more', text, rest)
  return value
}

/** Fields that hold Python values in Rulelab's files and in the references'. */
const VALUE_FIELDS = new Set(['input', 'output', 'res'])

/** Ordinary JavaScript data, except that the fields named above keep their exact `Value`. */
export function toData(value: Value, valueFields: ReadonlySet<string> = VALUE_FIELDS): unknown {
  if (value === null || typeof value !== 'object') return value
  if (Array.isArray(value)) return value.map((member) => toData(member, valueFields))
  if (!('dict' in value)) return 'int' in value ? value.int : Number(repr(value))
  return Object.fromEntries(
    value.dict.map(([key, member]) => [
      str(key),
      valueFields.has(str(key)) ? member : toData(member, valueFields),
    ]),
  )
}

const isInteger = (value: Value): value is number => Number.isInteger(value)

/** JSON text as Python's `json.dumps` spaces it. Tuples and sets become arrays, other objects their `repr`. */
export function valueToJson(value: Value): string {
  if (value === null || typeof value !== 'object') return JSON.stringify(value)
  if (Array.isArray(value)) return `[${(value.every(isInteger) ? value : value.map(valueToJson)).join(', ')}]`
  if ('int' in value) return value.int
  if ('float' in value) return value.float.replace('inf', 'Infinity').replace('nan', 'NaN')
  if ('tuple' in value) return valueToJson(value.tuple)
  if ('set' in value) return valueToJson(value.set)
  if ('object' in value) return JSON.stringify(value.object)
  return `{${value.dict.map(([key, member]) => `${JSON.stringify(str(key))}: ${valueToJson(member)}`).join(', ')}}`
}

const WRITTEN = Symbol('written')

/** Has `dataToJson` write a number as Python writes a float: `1.0`, not `1`. */
export const asFloat = (number: number): object => ({ [WRITTEN]: valueToJson(floatValue(number)) })

const written = new WeakMap<object, object>()

/** Has `dataToJson` word some data only once, however many rows hold it. It must not change. */
export function asConstant(data: object): object {
  if (!written.has(data)) written.set(data, { [WRITTEN]: dataToJson(data) })
  return written.get(data)!
}

/** The inverse of `toData`: one line of a JSON Lines file. */
export function dataToJson(data: unknown): string {
  if (Array.isArray(data)) return `[${data.map(dataToJson).join(', ')}]`
  if (data === null || typeof data !== 'object') return JSON.stringify(data)
  if (WRITTEN in data) return String(data[WRITTEN])
  let fields = ''
  for (const [key, field] of Object.entries(data))
    if (field !== undefined)
      fields += `${fields && ', '}${JSON.stringify(key)}: ${(VALUE_FIELDS.has(key) ? valueToJson : dataToJson)(field)}`
  return `{${fields}}`
}

/** A value as people write it, in JSON or in Python. Undefined for any other text. */
export function valueWritten(text: string): Value | undefined {
  try {
    return parseValue(text)
  } catch (error) {
    if (error instanceof JsonSyntaxError) return parseLiteral(text)
    throw error
  }
}
