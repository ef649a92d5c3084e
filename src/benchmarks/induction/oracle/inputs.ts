import { valueWritten } from '../../../files/exact-json.ts'
import { depthOf, repr, str, typeName, type Value } from '../../../python/value.ts'

/** Finds inputs in a piece of a line. `like` are inputs of the kind that the rule takes. */

/** Whether an input may lack its quotes or brackets: never, where it cannot be taken for prose, or always. */
export type Bare = 'never' | 'unlike-prose' | 'always'

export const QUOTED = /(?<!\w)(?!"quer\w+")(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')/g
const TOKEN = new RegExp(
  String.raw`${QUOTED.source}|[[\]{}]|(?<![\w.])(?:-?\d+(?:\.\d+)?|True|False|None)\b`,
  'g',
)
const TYPESET = new RegExp(String.raw`(${QUOTED.source})|\\(?=[[\]])|(−)`, 'g')
const OTHER_QUOTES = /`([^`]+)`|“([^“”]+)”|‘([^‘’]+)’|^\$+([^$]+)\$+|^\\\((.+?)\\\)/g
const AFTERWORDS = [
  '->',
  '=>',
  '→',
  ' =',
  ' (',
  ' #',
  ' - ',
  ' – ',
  ' — ',
  ' |',
  '*',
  ', Output',
  ' Output',
  ' gave ',
]
const NUMBERS_ALONE = /^\(?(-?\d+(?:, *-?\d+)+)\)?\.?$/
const TWO_WORDS = /\p{L},? \p{L}/u
/** Further inputs are joined by a comma or a word such as "and". Other values belong to a comment. */
const JOINS = /^[`*)]*[,;]? ?(?:and |or )?(?:for )?[`*]*(?:\w+\()?(?:["'[{]|-?\d)/

export const takesText = (like: Value[]): boolean => like.some((input) => typeof input === 'string')

/** As literals, in order. */
export function inputsIn(piece: string, like: Value[], bare: Bare): string[] {
  let text = piece.trim()
  if (takesText(like)) {
    text = text.replace(OTHER_QUOTES, (_, ...groups: (string | undefined)[]) => {
      const inner = groups.find(Boolean)!
      return /^(?:\w+\()?["']/.test(inner) ? inner : repr(inner)
    })
    if (bare !== 'never' && !/^(?:\w*\(|\[)?["']/.test(text)) return bareText(text, like, bare)
  } else {
    text = text.replace(TYPESET, (_, quoted?: string, minus?: string) => quoted ?? (minus ? '-' : ''))
    if (bare === 'always' && like.every(Array.isArray)) text = text.replace(NUMBERS_ALONE, '[$1]')
  }
  const kindOf = (value: Value): string => typeName(value).replace('float', 'int')
  const isInput = (value: Value): boolean =>
    like.some((other) => kindOf(other) === kindOf(value) && depthOf(value) <= depthOf(other))
  const inputs: string[] = []
  for (const { literal, after } of literalsIn(text)) {
    // An expression, such as `[0] * 5`, is no query about `[0]`.
    if (/^ ?[*+] ?[\w[('"]/.test(after)) break
    const value = valueWritten(literal)
    if (value === undefined) continue
    if (isInput(value)) inputs.push(literal)
    else if (Array.isArray(value) && value.every(isInput)) inputs.push(...value.map(repr))
    if (inputs.length > 0 && !JOINS.test(after)) break
  }
  return inputs
}

/** A mark ends the input, and words make it prose, only if no example has such. */
function bareText(text: string, like: Value[], bare: Bare): string[] {
  const isMark = (mark: string): boolean => !like.some((input) => str(input).includes(mark))
  const cut = AFTERWORDS.filter(isMark).reduce((start, mark) => start.split(mark)[0]!, text)
  const input = cut.trim().replace(/[.?,]$/, (mark) => (isMark(mark) ? '' : mark))
  const isProse = bare !== 'always' && TWO_WORDS.test(input) && !like.some((one) => TWO_WORDS.test(str(one)))
  return input && !isProse && !/^(?:<.*>|none(?: needed)?|n\/a)$/i.test(input) ? [repr(input)] : []
}

/** The outermost lists, dicts, strings and numbers of a text, with what follows each. */
function* literalsIn(text: string): Iterable<{ literal: string; after: string }> {
  let [depth, start] = [0, 0]
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (depth === 0) start = index
    depth = Math.max(0, depth + Number('[{'.includes(token)) - Number(']}'.includes(token)))
    const end = index + token.length
    if (depth === 0) yield { literal: text.slice(start, end), after: text.slice(end, end + 40) }
  }
}
