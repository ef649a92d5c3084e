import { valueWritten } from '../../../files/exact-json.ts'
import { passagesOf } from '../../../models/reply.ts'
import { depthOf, equal, repr, str, typeName, type Value } from '../../../python/value.ts'

/** What tells a query from the words around it. */
export interface Known {
  /** Inputs of the kind that the rule takes. */
  like: Value[]
  /** Those that the model has been shown, or has asked about. */
  seen: Value[]
  hasProgram: boolean
}

/** `**Query 2:**`, `query(`, `### Queries` and the like. */
const LABEL = /\bquer(y|ies)(?: input)?(?: #?\d+)?(?: \([^()]{0,40}\))?[*_`"]*(?: ?:[*_]*|(?=\()|[*_ ]*$)/gi
const OPENS_LINE = /^[\W\d_]*(?:(?:my|our|the|an?|new|next|first|second|third|last|final) )*$/i
const MARKUP = /^[\s>]*(?:(?:[-*+•]|\d+[.)]) +)?[*_]*(?:input(?: \d+)?[*_]*:[*_]*)?\s*/i
const ASKS_FOR = /^what(?: is|'s) the (?:output|result) (?:for|of)(?: the)?(?: input)?:? /i
/** After an input, the model states or guesses its output. */
const MARKS_OUTPUT = /[-=]+>|[→⇒]|\b(?:output|result|answer)[*_]*:/i
const SAYS_OUTPUT = /^[^(#]*\b(?:g[ai]ves?|(?:return|yield)(?:s|ed)|bec[ao]mes?|maps|is|was|should)\b/i
const AFTERWORDS = ['->', '=>', '→', ' =', ' (', ' #', ' - ', ' — ', '**', ', Output', ' Output', ' gave ']
const REQUEST = /\?|\b(?:please|let me|let's|like to|want to|need to|I will|I'll)\b|^\W*input:/i
const CUE =
  /\b(?:(?:output|result|return|give|happen)s?\b.{0,20}?\b(?:for|of|on|with|to)\b|quer(?:y|ies)\b|about\b|input:|fn?(?=\())/i
const QUOTED = /(?<!\w)(?!"quer\w+")(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')/g
const TOKEN = new RegExp(
  String.raw`${QUOTED.source}|[[\]{}]|(?<![\w.])(?:-?\d+(?:\.\d+)?|True|False|None)\b`,
  'g',
)
const BREAK_IN_A_VALUE = /(?<=[[{,]) *\n *(?=[[{"'\d]|-\d)|\n *(?=[\]}])/g

/** The inputs that a reply asks about, in order and as literals. */
export function queriesIn(reply: string, known: Known): string[] {
  const found = passagesOf(reply, { isPython: true }).map((passage) => {
    const lines = passage
      .replace(BREAK_IN_A_VALUE, ' ')
      .split('\n')
      .filter((line) => !/^\s*```\w*\s*$/.test(line))
    const marked = lines.flatMap((_, i) => labelled(lines, i, known))
    return marked.length > 0 ? marked : lines.flatMap((_, i) => inProse(lines, i, known))
  })
  return found.find((queries) => queries.length > 0) ?? []
}

/** Those after a label in this line or, where it ends with the label, in the list below it. */
function labelled(lines: string[], at: number, known: Known): string[] {
  const line = lines[at]!
  if (!/quer/i.test(line)) return []
  const labels = [...line.replace(QUOTED, (quoted) => 'x'.repeat(quoted.length)).matchAll(LABEL)]
  const opensLine = OPENS_LINE.test(line.slice(0, labels[0]?.index))
  return labels.flatMap(({ 0: label, 1: ending, index }, i) => {
    const rest = line.slice(index + label.length, labels[i + 1]?.index)
    if (!rest.trim()) return listBelow(lines, at, known)
    // As in "From the queries: ...", which sums up.
    if (!opensLine && statesOutput(rest)) return []
    return askedIn(rest, lines[at + 1], known, opensLine && ending!.length === 1)
  })
}

function listBelow(lines: string[], at: number, known: Known): string[] {
  const listed: string[] = []
  for (let below = at + 1; below < lines.length; below++) {
    const line = lines[below]!
    if (listed.length === 0 ? !line.trim() : /^\W*output\b/i.test(line)) continue
    const isBare = /^\s*(?:[-*+•]|\d+[.)]|input:) /i.test(line) || !/ \p{L}+[ .:(]|:$/u.test(line)
    const isItem = /^[`"'[{\d-]/.test(line.replace(MARKUP, '')) || (isBare && takesText(known))
    if (!isItem || !line.trim() || line.search(LABEL) !== -1) break
    listed.push(...askedIn(line, lines[below + 1], known, isBare))
  }
  return listed
}

/** To list an earlier query with its answer is not to ask it again. */
function askedIn(text: string, next: string | undefined, known: Known, isBare: boolean): string[] {
  const isRecap = statesOutput(text, next) && !/\bagain\b/i.test(text)
  return inputsIn(text.replace(MARKUP, ''), known, isBare).filter(
    (input) => !(isRecap && isSeen(input, known)),
  )
}

/** Such as "What is the output for [1, 2]?". Models also muse so about what they know, which asks nothing. */
function inProse(lines: string[], at: number, known: Known): string[] {
  return lines[at]!.split(/(?<=[.?!]) +(?=\p{Lu})/u).flatMap((sentence, i, all) => {
    const cue = CUE.exec(sentence)
    if (!cue || !REQUEST.test(sentence)) return []
    const rest = sentence.slice(cue.index + cue[0].length)
    const isAsking = /\?|\bquery\b/i.test(sentence) || /^\W*output\W*\?/i.test(lines[at + 1] ?? '')
    if (!isAsking && (known.hasProgram || statesOutput(rest, lines[at + 1]))) return []
    const isBare = /^input:/i.test(cue[0]) || (ASKS_FOR.test(sentence) && /^ \S+(?: \W \S+)?\?$/.test(rest))
    const named = inputsIn(rest.replace(/\b\d+ (?:more|inputs|queries)\b/g, '').trim(), known, isBare)
    const opensList = named.length === 0 && i === all.length - 1 && /\b(?:these|following)\b|:$/.test(rest)
    const inputs = opensList ? listBelow(lines, at, known) : named
    return inputs.filter((input) => /\bagain\b/i.test(sentence) || !isSeen(input, known))
  })
}

const statesOutput = (text: string, next = ''): boolean =>
  !text.includes('?') &&
  (MARKS_OUTPUT.test(text) ||
    SAYS_OUTPUT.test(text) ||
    /^\W*(?:output|result|answer)\W*:[\s*]*[^?\s*]/i.test(next))

const takesText = ({ like }: Known): boolean => like.some((input) => typeof input === 'string')

const isSeen = (written: string, { seen }: Known): boolean =>
  seen.some((input) => equal(input, valueWritten(written) ?? null))

/** The inputs that a piece of a line names. With `isBare`, text needs no quotes, as in the examples. */
function inputsIn(piece: string, known: Known, isBare: boolean): string[] {
  const { like } = known
  let text = piece.replace(ASKS_FOR, '').trim()
  if (takesText(known)) {
    text = text.replace(/`([^`]+)`|“([^”]+)”/g, (_, code?: string, quoted?: string) =>
      /^(?:\w+\()?["']/.test(code ?? '') ? code! : repr(code ?? quoted!),
    )
    if (isBare && !/^(?:\w*\(|\[)?["']/.test(text)) return bareText(text, like)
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
    // Further inputs are joined by a comma or a word such as "and". Other values belong to a comment.
    if (
      inputs.length > 0 &&
      !/^[`*)]*[,;]? ?(?:and |or )?(?:for )?[`*]*(?:\w+\()?(?:["'[{]|-?\d)/.test(after)
    )
      break
  }
  return inputs
}

/** A mark ends the input only if no example has it. */
function bareText(text: string, like: Value[]): string[] {
  const isMark = (mark: string): boolean => !like.some((input) => str(input).includes(mark))
  const cut = AFTERWORDS.filter(isMark).reduce((start, mark) => start.split(mark)[0]!, text)
  const input = cut.trim().replace(/[.?,]$/, (mark) => (isMark(mark) ? '' : mark))
  return input && !/^(?:<.*>|none)$/i.test(input) ? [repr(input)] : []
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
