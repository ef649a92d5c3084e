/**
 * Tells a remark after a guess from more of the guess. Prose can parse (`z (increasing)` is a call, and `z is my`
 * a comparison), so it is known by its words, which the lambda does not bind. What is in doubt is no remark: the
 * guess then keeps it and is invalid, and is never cut down to one that the player did not make.
 */

const oneOf = (words: string): string => `(?:${words.trim().split(/\s+/).join('|')})\\b`

/** They open an explanation, which may quote any code. */
const EXPLAINS = new RegExp(
  `^(?:i\\.e\\b|e\\.g\\b|that is\\b|in other words|${oneOf(`because since as so which meaning hence thus given
    based (?:or\\W+)?(?:equivalently|alternatively)`)})`,
  'i',
)
/** Arithmetic in words: `x == y (mod 2)`, `z == x squared`. */
const COMPUTES = new RegExp(
  `^${oneOf(`mod modulo plus minus times squared cubed divided divides multiplied over equals xor nor implies
    iff factorial rounded raised to\\sthe`)}`,
  'i',
)
/** They join one condition to the next. */
const JOINS = new RegExp(
  `^${oneOf('and or not if else is in for but unless except where when whenever with while provided only also then')}`,
  'i',
)
/** After a joining word, these speak of the guess or the game, and not of the numbers. */
const OF_THE_GAME = new RegExp(
  `^\\w+,? +${oneOf(`I we my our what that this so correct consistent (?:most\\s)?likely probably something
    now high short other\\swords it(?:'s|\\s(?:fits|matches|explains|agrees|holds|works|seems|passes|should))
    (?:the|all|every|each|any)(?:\\s\\w+)?\\s(?:rule|guess|answer|pattern|hypothesis|tests?|cases?|results?|data|evidence|inputs?)`)}`,
  'i',
)
const OPERATOR = /[<>=&|^≡]|(?<!\d)%|\w\(|\s[-+*/]\s/
const CONSTANTS = ['True', 'False', 'None', 'pi', 'tau', 'inf', 'nan', 'math']

const CLOSERS = /^(?:[ \t]*(?:["'”’»)\]}]|<\/\w+>))+/
/** The end of emphasis, or of a table's cell. They are operators too. */
const MARK = /^(?:[*_]{1,3}(?![\w(*-])| *[*_|]+(?=[ .]*(?:\n|$)))/
const NEXT_LINE = /^(?:#.*)?((?:\n[ \t]*(?:#.*)?(?=\n))*)(?:\n(.*)|$)/
const FULL_STOP = /^(?:[.!?]+(?=[\s"'”’*_)]|$)|。| +[.!](?=\s|$))/
const PAUSE = /^(?:[,;:—―→⇒✓]|--+ |[-=]> |\p{Extended_Pictographic}\ufe0f?)/u

interface Setting {
  parameters: string[]
  /** The start of the guess's line, where emphasis may have been opened. */
  lead: string
  /** Whether the expression before the text gives a truth value, as `x < y` does and `x + y` does not. */
  isBoolean: boolean
}

export function isRemark(text: string, { parameters, lead, isBoolean }: Setting): boolean {
  const tail = withoutClosers(text, lead)
  const isClosed = tail !== text
  const rest = tail.replace(/^[ \t]+/, '')

  const [below, gap, line = ''] = NEXT_LINE.exec(rest) ?? []
  if (below !== undefined) return isClosed || !goesOn(line, Boolean(gap), parameters)

  const stop = FULL_STOP.exec(tail)?.[0]
  if (stop) {
    const next = tail.slice(stop.length).replace(/^[ \t]+/, '')
    return !/^(?:[-+<>=%&|^/]|\*+ |[a-z])/.test(next) || isAside(next, parameters)
  }
  const pause = PAUSE.exec(rest)?.[0]
  if (pause) return isAside(rest.slice(pause.length), parameters)
  if (isClosed) return isAside(rest.replace(/^[-([] ?/, ''), parameters)
  if (tail === rest) return false

  const bracketed = /^[*_]*[([](.*)/.exec(rest)?.[1]
  if (bracketed) {
    // In `2 * z (offset) == x`, the expression goes on after the bracket.
    const isFactor = /^[^()]*\) *(?:[<>=%+]|and\b|or\b)/.test(bracketed)
    const inside = bracketed.split(/[)\]]/, 1)[0]!
    const isProse =
      EXPLAINS.test(inside) || inside.split(/[\s/*_"]+/).some((word) => isOwnWord(word, parameters))
    return !isFactor && isProse && isAside(inside, parameters)
  }
  const dashed = /^(?:-|\/\/) +(.*)/.exec(rest)?.[1]
  return isBoolean && (dashed ? isPhrase(dashed, parameters) : runsOn(rest, parameters))
}

function withoutClosers(text: string, lead: string): string {
  const unquoted = text.replace(CLOSERS, '')
  const mark = MARK.exec(unquoted)?.[0] ?? ''
  const isOpened = mark === '**' || lead.includes(mark.trim())
  return isOpened ? unquoted.slice(mark.length).replace(CLOSERS, '') : unquoted
}

/** Whether a line continues the expression above it. A bullet or a quotation also starts with an operator. */
function goesOn(line: string, isAfterGap: boolean, parameters: string[]): boolean {
  const text = line.trim()
  if (/^(?:(?:and|or|AND|OR|else)\b|if\b.*\belse\b|&&|\|\||[=!<>]=)/.test(text))
    return !OF_THE_GAME.test(text) && !EXPLAINS.test(text) && (!isAfterGap || OPERATOR.test(text))
  if (isAfterGap || !/^(?:\s*[<+%&^/]|\s+[->*|]) /.test(line) || /:|True|False/.test(text)) return false
  return !text.split(' ').some((word) => isOwnWord(word, parameters))
}

/** Words that punctuation has set off from the guess. */
function isAside(text: string, parameters: string[]): boolean {
  const clause = clauseOf(text.replace(/^[ *_"'“‘]+/, ''))
  if (clause === '' || EXPLAINS.test(clause) || OF_THE_GAME.test(clause)) return true
  if (COMPUTES.test(clause)) return false
  const words = clause.split(/[\s/]+/).map((word) => word.replace(/[*_"”]+/g, ''))
  if (JOINS.test(clause)) {
    // "and x is even" is one more condition, and "where x is the first" is none.
    const addsCondition = parameters.includes(words[1] ?? '') && !/^(?:where|with)\b/i.test(clause)
    return words.some((word) => isOwnWord(word, parameters)) && !addsCondition && !OPERATOR.test(clause)
  }
  const first = words.findIndex((word) => isOwnWord(word, parameters))
  return first !== -1 && !OPERATOR.test(words.slice(0, first).join(' '))
}

/** After a minus sign: `z - offset` is arithmetic with an unknown name, and `z - strictly rising` is not. */
function isPhrase(text: string, parameters: string[]): boolean {
  const [first = '', second = ''] = text.split(/ +/)
  const isNoOperand = /^(?:(?:this|that|it|which|i\.e\.)\W*|[\p{L}-]{3,}ing\W*)$/iu.test(first)
  const hasTwoWords =
    /\p{L}$/u.test(first) &&
    [first, second].every((word) => isWord(word, parameters)) &&
    ![JOINS, COMPUTES, EXPLAINS].some((words) => words.test(second))
  return (isNoOperand || hasTwoWords) && isAside(text, parameters)
}

/** Words that follow the guess with only a space between. */
function runsOn(text: string, parameters: string[]): boolean {
  const clause = clauseOf(text)
  if (EXPLAINS.test(clause)) return true
  if (JOINS.test(clause)) return OF_THE_GAME.test(clause) && !OPERATOR.test(clause)
  const [first = '', second = ''] = clause.split(/\s+/)
  if (!isWord(first, parameters) || COMPUTES.test(clause)) return false
  if (/^\p{Lu}(?:\p{Ll}| )/u.test(clause)) return true
  return !OPERATOR.test(clause) && (isWord(second, parameters) || /^\S+[.!]/.test(text))
}

function isWord(word: string, parameters: string[]): boolean {
  return (
    /^(?:\p{L}[\p{L}'’-]+|[Ia]|\p{Lo})[,:;.!?)]*$/u.test(word) &&
    !CONSTANTS.includes(word.replace(/\W+$/, '')) &&
    !word.split(/\P{L}/u).every((part) => part === '' || parameters.includes(part))
  )
}

/** A word that only prose has. */
const isOwnWord = (word: string, parameters: string[]): boolean =>
  isWord(word, parameters) && !JOINS.test(word)

const clauseOf = (text: string): string => text.split(/\n|(?<!\.\w)[.!?](?:\s|$)/, 1)[0]!.trim()
