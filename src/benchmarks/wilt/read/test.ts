import type { Action } from '../types.ts'

const NUMBER = /^(?:([xyzn])\s*[=:]\s*)?([+-]?)\s*(\d*)(?:\.(\d*))?(?:e([+-]?\d{1,2}))?$/i
/** Far beyond what the prompt allows, and small enough for any rule to compute at once. */
const MOST_DIGITS = 30

/** The test that the text after a marker states. */
export function readTest(rest: string, arity: number): Action {
  const fields = fieldsOf(rest).map((field) => NUMBER.exec(field.trim()))
  const input = fields.map((field) => field && canonical(field))
  if (input.length !== arity || !input.every((number) => number !== null)) {
    const wanted = arity === 1 ? 'one number' : 'three numbers'
    return { kind: 'none', problem: `a test is exactly ${wanted}, written in digits` }
  }
  const places = ['x', 'y', 'z'].map((name) => fields.findIndex((field) => field![1]?.toLowerCase() === name))
  return { kind: 'test', input: places.includes(-1) ? input : places.map((place) => input[place]!) }
}

/** The first brackets or, without any, the first line that holds a digit. */
function fieldsOf(rest: string): string[] {
  const plain = rest.replace(
    /```[a-z]\w*\n|\\[a-z]+|\\[,;! ()[\]]|[$"']|(?<![\d)])\*+|\*+(?![*\d(])|^[*_ ]*[:：]/gi,
    '',
  )
  const start = plain.search(/[\d([{]|\b(?:inf|nan)\b/i)
  if (start === -1 || plain.slice(0, start).trim().split('\n').length > 3) return []
  const line = plain.slice(plain.lastIndexOf('\n', start) + 1)
  const bracketed = /^[^\d\n([{]*(?:[([{]\s*)+([^()[\]{}]*)[)\]}]/.exec(line)?.[1]
  const bare = /(?:[xyzn]\s*=\s*)?[+-]?(?:\.?\d|\b(?:inf|nan)\b)[^`\n]*/i
    .exec(line)?.[0]
    .replace(/\s+[(#]?[a-z]{2}.*|[.\s_]+$/i, '')
  const content = (bracketed ?? bare ?? '').trim().replace(/,$/, '')
  return content.split(/[,;，]/.test(content) ? /[,;，]/ : /(?<=\d)\s+(?=[+-]?\.?\d|[xyz])/)
}

/** The shortest exact spelling, so that equal numbers are equal text. */
function canonical([, , sign, whole = '', fraction = '', exponent = '0']: RegExpExecArray): string | null {
  const digits = whole + fraction
  const point = whole.length + Number(exponent)
  if (digits === '') return null
  const padded = '0'.repeat(Math.max(0, -point)) + digits.padEnd(point, '0')
  const before = padded.slice(0, Math.max(0, point)).replace(/^0+/, '')
  const after = padded.slice(Math.max(0, point)).replace(/0+$/, '')
  if (before.length + after.length > MOST_DIGITS) return null
  return `${sign === '-' && before + after !== '' ? '-' : ''}${before || '0'}${after && `.${after}`}`
}
