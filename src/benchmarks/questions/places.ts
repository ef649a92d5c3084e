/** Choices that name others by their place, such as "Both A and B", mean something else once they are shuffled. */
import type { Random } from '../../base/random.ts'
import { letterAt } from './reading.ts'

const SOME = String.raw`\b(?:all|none|both|neither|either|any|each|one|two|three|some)(?: of)?(?: the| these)?`
const CHOICE = String.raw`(?:option|choice|answer|alternative)s?`
const BESIDE = new RegExp(
  String.raw`(?:${SOME}|\bthe)(?: (?:${CHOICE}|statements|reasons|listed|mentioned|given|two|three|four))* ` +
    String.raw`(?:above|below|preceding|previous|foregoing|aforementioned)(?=\W*$|\W+(?:${CHOICE}|are|is|statements|reasons|mentioned|listed|except|but|apply)\b)|` +
    String.raw`\b(?:first|second|third|last)(?: two| three)? ${CHOICE}\b|^(?:both|only|neither of|both of) the (?:first|last) (?:two|three)\W*$|` +
    String.raw`\b(?:both|neither|${CHOICE}) \(?[1-4]\)?(?:, \d)* (?:and|nor|or|&) \(?[2-5]\)?(?![.,]?\d)|` +
    String.raw`\b(?:las|los) anteriores\W*$|ci-dessus|oben genannten|\bobigen|\bprecedenti\W*$|вышеперечисленн|^以上|^上記`,
  'i',
)
/** These hold in any order of the choices above them. */
const OF_ALL_ABOVE = new RegExp(
  String.raw`^(?:all|none|both|neither|any|either)(?: of)?(?: the)? above(?: ${CHOICE})?(?: (?:are|is) \w+)?\W*$`,
  'i',
)

/** What may stand between the letters in a choice that says nothing else. */
const LINKS = new Set(
  `both either neither nor and or but not only all none of the are is correct true right false wrong except same as
  option options choice choices answer answers und oder sowohl als auch weder noch et ou ni y o e ambas ambos
  和 与 或 と 都 对 и или`.split(/\s+/),
)
/** "And" and "or" in fifty other languages. Some are English words or names, so they count only between two letters. */
const AND_OR =
  `en och og eller eða ja tai või ir ar un vai i lub a nebo alebo ili ali és vagy și sau dhe ose eta edo
  ve veya və yaxud va yoki dan atau na au và hoặc και ή і ці або та және не և կամ და ან و أو یا اور ו- או और या
  এবং বা மற்றும் அல்லது และ หรือ 、 または 및 와 과 또는`.split(/\s+/)
const BETWEEN_LETTERS = new RegExp(
  String.raw`(?<=\b[A-Z]\b\)?,?)\s?(?:${AND_OR.join('|')})\s?(?=\(?\b[A-Z]\b)`,
  'g',
)
const NAMED_OUTRIGHT =
  /\b(?:(?:[Oo]ption|[Cc]hoice|[Aa]nswer)s? \(?[A-Z]\b|(?:[Bb]oth|[Nn]either|[Ee]ither) \(?[A-Z]\)? (?:and|nor|or) \(?[A-Z]\b).*/s

/** The places that a choice names by letter, from 0. */
function lettersIn(written: string, count: number): number[] {
  const choice = written.replace(BETWEEN_LETTERS, ' & ')
  const outright = NAMED_OUTRIGHT.exec(choice)?.[0]
  const words = outright?.match(/\b[A-Z]\b/g) ?? choice.match(/[A-Za-zÀ-ÿА-я]+|[\p{L}\p{N}]/gu) ?? []
  const placeOf = (word: string): number => (/^[a-z]$/i.test(word) ? parseInt(word, 36) - 10 : Infinity)
  const places = words.map(placeOf).filter((place) => place < count)
  const isWhole = words.every((word) => placeOf(word) < count || LINKS.has(word.toLowerCase()))
  // One letter alone is a value, and `a + b` a formula.
  const isBare =
    words.length === places.length && (words.length < 2 || !/^[A-Z,&+/ ().]+$|&|\(.\)/.test(choice))
  return outright || (isWhole && !isBare) ? places : []
}

const areLabelled = (choices: string[]): boolean =>
  choices.every((choice, i) => new RegExp(String.raw`^\(?${letterAt(i)}(?:[.):]\s|\)|$)`, 'i').test(choice))

/** Whether the choices name places in some order of them. */
export const mayNamePlaces = (choices?: string[]): boolean =>
  choices !== undefined &&
  (areLabelled(choices.toSorted()) ||
    choices.some((choice) => BESIDE.test(choice) || lettersIn(choice, choices.length).length > 0))

export function namePlaces(choices: string[]): boolean {
  const named = choices.map((choice) => lettersIn(choice, choices.length))
  return (
    areLabelled(choices) ||
    choices.some((choice) => BESIDE.test(choice)) ||
    // Where choice A is "A only", the letters are the question's own.
    (named.some(({ length }) => length > 0) && !named.some((places, i) => places.includes(i)))
  )
}

/** The choices as a trial shows them. `written` is their order in the set, where they name places. */
export function inShownOrder(sorted: string[], written: string[] | undefined, random: Random): string[] {
  const shuffled = random.shuffle(sorted)
  if (!written) return shuffled
  const free = written.slice(0, written.findLastIndex((choice) => !OF_ALL_ABOVE.test(choice)) + 1)
  if (free.length === written.length || namePlaces(free)) return written
  return [...shuffled.filter((choice) => free.includes(choice)), ...written.slice(free.length)]
}
