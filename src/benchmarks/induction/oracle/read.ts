import { valueWritten } from '../../../files/exact-json.ts'
import { definesFunction } from '../../../models/code/index.ts'
import { passagesOf } from '../../../models/reply.ts'
import { equal, type Value } from '../../../python/value.ts'
import { inputsIn, QUOTED, takesText, type Bare } from './inputs.ts'

/** What tells a query from the words around it. */
export interface Known {
  /** Inputs of the kind that the rule takes. */
  like: Value[]
  /** Those that the model has been shown, or has asked about. */
  seen: Value[]
  hasProgram: boolean
}

/** `**Query 2:**`, `query(`, `### Queries`, `Query 1 - [` and the like. */
const LABEL =
  /\b(?:re-?)?quer(y|ies)(?: input)?( #?\d+)?(?:[*_]* \([^()]{0,40}\))?[*_`"]*(?: ?[:：][*_]*|(?=\()|[*_ ]*$|(?:>| [-–—=→]|(?= )) ?(?=[`"'[{]))/gi
const OPENS_LINE =
  /^[\W\d_]*(?:(?:my|our|the|an?|new|next|first|second|third|last|final|repeat|more|further|additional|here are) )*$/i
const MARKUP = /^[\s>]*(?:(?:[-*+•|]|\d+[.)]) +(?:\d+ +\| +)?)?[*_]*(?:input(?: \d+)?[*_]*:[*_]*)?\s*/i
const OPENS_LITERAL = /^(?:[`"'[{\d]|-\d)/
const IS_ITEM = /^\s*(?:[-*+•|]|\d+[.)]|input:) /i
/** As in "1. **Empty list**: []". */
const TITLE = /^(?!output|result|answer|expect)[\p{L} -]{1,40}[*_]*:[*_ ]*(?=[`"'[{])/iu
const ASKS_FOR = /^what(?: is|'s) the (?:output|result) (?:for|of)(?: the)?(?: input)?:? /i
/** After an input, the model states or guesses its output. */
const MARKS_OUTPUT = /[-=]+>|[→⇒✓✔✅]| = |\| *[`"'[{\d]|\b(?:output|result|answer)[*_]*:/i
const SAYS_OUTPUT =
  /^[^(#]*\b(?:g[ai]ves?|(?:return|yield)(?:s|ed)|produce[sd]|bec[ao]mes?|maps|matche[sd]|(?:is|was) [`"'[{\d])/i
/** What it only expects, it has not been told. */
const EXPECTS = /\?|\b(?:should|would|expect\w*)\b/i
const REMARK = / (?:[#(]|[-–—] ).*/
const GOES_ON = /[`"'\]}] \p{L}/u
const AGAIN = /\b(?:again|once more|repeat\w*|(?:re|double)-?(?:quer|check|test|ask|run)\w*)\b/i
const REQUEST =
  /\?|\b(?:please|let me|let's|like to|want to|need to|I will|I'll|here are|query (?:will be|is))\b|^\W*input:/i
const CUE =
  /\b(?:(?:output|result|return|give|happen)s?\b.{0,20}?\b(?:for|of|on|with|to)\b|(?:quer(?:y|ies)|(?<!think )about|try|test|probe|run|inputs)\b|input:|fn?(?=\())/i
const BREAK_IN_A_VALUE = /(?<=[[{,]) *(?:#.{0,200})?\n *(?=[[\]{}"'\d]|-\d)|\n *(?=[\]}])/g
const FENCED = /^ *```.*\n[^]*?\n *```/gm

/** The inputs that a reply asks about, in order and as literals. */
export function queriesIn(reply: string, known: Known): string[] {
  const found = passagesOf(reply, { isPython: true }).flatMap((passage) => {
    const lines = passage
      // A program's comments and its own tests ask nothing.
      .replace(FENCED, (block) => (definesFunction(block) ? block.replace(/^(?!query:).+/gim, '') : block))
      .replace(BREAK_IN_A_VALUE, ' ')
      .split('\n')
      .filter((line) => !/^\s*(?:```\w*\s*)?$/.test(line))
    const inLines = (read: Reader): string[] => lines.flatMap((_, at) => read(lines, at, known))
    const isOnlyInputs = lines.every((line) => /^[`"'[{].*[`"'\]}]\s*$/.test(line.replace(MARKUP, '')))
    // The plainest form wins: above a "Query:", a list of "queries" is mostly of earlier ones.
    return [
      ...[labelled('y'), labelled('ies'), inProse].map(inLines),
      isOnlyInputs ? listBelow(lines, -1, known) : [],
    ]
  })
  return found.find((queries) => queries.length > 0) ?? []
}

type Reader = (lines: string[], at: number, known: Known) => string[]

/** Reads those after a label with this ending or, where the line names none, in the list below it. */
const labelled =
  (wanted: 'y' | 'ies'): Reader =>
  (lines, at, known) => {
    const [line, next = ''] = [lines[at]!, lines[at + 1]]
    if (!/quer/i.test(line)) return []
    const masked = line.replace(QUOTED, (quoted) => `"${'x'.repeat(quoted.length - 1)}`)
    const labels = [...masked.matchAll(LABEL)]
    const opensLine = OPENS_LINE.test(line.slice(0, labels[0]?.index))
    const isOne = opensLine && wanted === 'y'
    // As in "From the queries: ...".
    const looksBack = !opensLine && wanted === 'ies' && known.hasProgram && !REQUEST.test(line)
    return labels.flatMap(({ 0: label, 1: ending, 2: number, index }, i) => {
      if (ending!.toLowerCase() !== wanted || looksBack) return []
      const rest = line.slice(index + label.length, labels[i + 1]?.index).replace(MARKUP, '')
      // As in "### Query 1: a short list", above the query itself.
      const isTitle = number && !OPENS_LITERAL.test(rest) && /^\W*(?:query|input)\W*:|^\s*[`"'[{]/i.test(next)
      if (!rest || isTitle) return listBelow(lines, at, known)
      // With no colon, the word is one of a sentence.
      if (!opensLine && (statesOutput(rest) || !/[:(]/.test(label + rest[0]))) return []
      if (isOne && !number && label.includes(':')) {
        // The prompt's form asks, whatever a remark recalls of the last answer.
        return askedIn(rest, known, 'always', statesOutput(rest.replace(REMARK, ''), next))
      }
      const bare = !isOne ? 'never' : known.hasProgram ? 'unlike-prose' : 'always'
      return askedIn(rest, known, bare, statesOutput(rest, next) || (known.hasProgram && GOES_ON.test(rest)))
    })
  }

function listBelow(lines: string[], at: number, known: Known): string[] {
  const listed: string[] = []
  const indentOf = (line = ''): number => line.search(/\S/)
  for (let below = at + 1; below < lines.length; below++) {
    const line = lines[below]!
    if (line.search(LABEL) !== -1 && !line.startsWith('|')) break
    const item = line.replace(MARKUP, '').replace(TITLE, '')
    const isLiteral = OPENS_LITERAL.test(item)
    const isRemark = /^\W*output\b/i.test(line) || indentOf(line) > indentOf(lines[at + 1])
    if (isRemark || (line.startsWith('|') && !isLiteral)) continue
    const isBare = IS_ITEM.test(line) || !/ \p{L}+[ .:(]|[:.]$|^#/u.test(line)
    if (!(isLiteral || (isBare && takesText(known.like)))) break
    const isAnswered = statesOutput(item, lines[below + 1])
    // Beside a function, a list of inputs with their outputs is its evidence.
    if (known.hasProgram && isAnswered) continue
    listed.push(...askedIn(item, known, isBare ? 'unlike-prose' : 'never', isAnswered))
  }
  const lead = lines[at] ?? ''
  const mayRepeat = !known.hasProgram || AGAIN.test(lead) || OPENS_LINE.test(lead.split(LABEL)[0]!)
  return listed.filter((input) => mayRepeat || !isSeen(input, known))
}

/** To list an earlier query with its answer is not to ask it again. */
function askedIn(text: string, known: Known, bare: Bare, isAnswered: boolean): string[] {
  const isRecap = isAnswered && (known.hasProgram || !AGAIN.test(text))
  return inputsIn(text.replace(ASKS_FOR, ''), known.like, bare).filter(
    (input) => !(isRecap && isSeen(input, known)),
  )
}

/** Such as "What is the output for [1, 2]?". Models also muse so about what they know, which asks nothing. */
function inProse(lines: string[], at: number, known: Known): string[] {
  return lines[at]!.split(/(?<=[.!]) +(?=\p{Lu})|(?<=\?) +/u).flatMap((sentence, i, all) => {
    const cue = CUE.exec(sentence)
    if (!cue || !REQUEST.test(sentence)) return []
    const rest = sentence.slice(cue.index + cue[0].length)
    const isLast = i === all.length - 1
    // Beside a function, a question that more words follow is one that the model answers itself.
    const isQuestion = sentence.includes('?') && (isLast || !known.hasProgram)
    const isAsking = isQuestion || /\bquery\b/i.test(sentence) || /^\W*output\W*\?/i.test(lines[at + 1] ?? '')
    if (!isAsking && (known.hasProgram || statesOutput(rest, lines[at + 1]))) return []
    const isBare = /^input:/i.test(cue[0]) || (ASKS_FOR.test(sentence) && /^ \S+(?: \W \S+)?\?$/.test(rest))
    const named = inputsIn(
      rest.replace(/\b\d+ (?:more|inputs|queries)\b/g, ''),
      known.like,
      isBare ? 'always' : 'never',
    )
    const opensList = named.length === 0 && isLast && /\b(?:these|following)\b|:$/.test(rest)
    const inputs = opensList ? listBelow(lines, at, known) : named
    return inputs.filter((input) => AGAIN.test(sentence) || !isSeen(input, known))
  })
}

const statesOutput = (text: string, next = ''): boolean =>
  !EXPECTS.test(text) &&
  (MARKS_OUTPUT.test(text) ||
    SAYS_OUTPUT.test(text) ||
    /^\W*(?:output|result|answer)\W*:[\s*]*[^?\s*]/i.test(next))

const isSeen = (written: string, { seen }: Known): boolean =>
  seen.some((input) => equal(input, valueWritten(written) ?? null))
