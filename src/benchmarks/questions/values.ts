/** Whether a reply gives the answer's number or date, in whatever form. */

import { cardinalOf, isSameNumber, ordinalOf, withPlainDigits } from './numbers.ts'

/** The form is then the task, and the value is in the question. */
const ASKS_FOR_FORM =
  /\b(?:convert|rewrite|simplify|reduce|spell|(?:as|in|into|to) (?:an? |its |the )?(?:\w+ )?(?:fraction|decimal|percent(?:age)?|mixed|notation|form|format|terms|words|digits|figures|numerals|iso))\b/i
const PERCENT = / ?(?:%|per ?cent)\.?$/
const UNIT = /(?<=[\p{N}}]) ?(?!(?:hundred|thousand|[mb]illion|trillion)\b)([\p{L}°][\p{L}°/ ]*[²³]?)$/u
const LONGEST = 400

/** `said` and `answer` are in lower case. */
export function isSameValue(said: string, answer: string, question: string): boolean {
  if (said.length > LONGEST) return false
  const isEcho = said !== answer && ASKS_FOR_FORM.test(question) && isIn(question.toLowerCase(), said)
  if (isEcho) return false
  return (
    isSameNumber(said, answer) ||
    isSameDate(said, answer) ||
    isSamePercentage(said, answer) ||
    isSameMeasure(said, answer) ||
    // The prompt asks for digits, so a reply in words is wrong, but an answer in words is met by them.
    (!/\b(?:spel[lt]|word)/i.test(question) && isSameNumber(said, String(cardinalOf(answer) ?? '')))
  )
}

const isIn = (question: string, value: string): boolean =>
  new RegExp(String.raw`(?<![\w./])${RegExp.escape(value)}(?![\w/]|[.,]\d)`).test(question)

/** The model is asked for digits alone, so 50 and 0.5 both say 50%. But 50% says 0.5, and not 50. */
function isSamePercentage(said: string, answer: string): boolean {
  const share = (text: string): string => text.replace(PERCENT, '/100')
  const bare = (text: string): string => text.replace(PERCENT, '')
  return (
    isSameNumber(share(said), share(answer)) ||
    (PERCENT.test(answer) && isSameNumber(bare(said), bare(answer)))
  )
}

/** `¾ cup` is `0.75 cup`. */
function isSameMeasure(said: string, answer: string): boolean {
  const unit = UNIT.exec(answer)?.[1]
  return (
    unit !== undefined &&
    unit === UNIT.exec(said)?.[1] &&
    isSameNumber(said.replace(UNIT, ''), answer.replace(UNIT, ''))
  )
}

const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
)
const WEEKDAYS = 'sunday monday tuesday wednesday thursday friday saturday'.split(' ')
const LONGEST_DATE = 80

interface Day {
  /** As `1969-7-20`. The year or the day may be left out. */
  date: string
  weekday?: number
}

/** A name may be cut short, as `sept` is. */
const placeIn = (names: string[], word: string): number =>
  word.length < 3 ? -1 : names.findIndex((name) => name.startsWith(word))

/** In figures or in English. Undefined for what is no date, and for 03/04/2020, where day and month could be either. */
function dayOf(text: string): Day | undefined {
  if (text.length > LONGEST_DATE) return undefined
  const words = withPlainDigits(text)
    .replace(/[t ]00:00(?::00(?:\.0+)?)?z?$/, '')
    .replace(/(?:(?:twenty|thirty)[ -])?[a-z]+/g, (word) => String(ordinalOf(word) ?? word))
    .replace(/(?<=\d)\^?\{? ?(?:st|nd|rd|th)\b\}?|^on |\b(?:the|of)\b/g, ' ')
    .split(/[ ,./\-‑–年月日]+|(?<=\d)(?=[a-z])|(?<=[a-z])(?=\d)/)
    .filter(Boolean)
  const weekday = words.map((word) => placeIn(WEEKDAYS, word)).find((place) => place !== -1)
  const parts = words.filter((word) => weekday === undefined || placeIn(WEEKDAYS, word) !== weekday)
  const shape = parts
    .map((part) =>
      /^\d{3,4}$/.test(part) ? 'y' : /^\d\d?$/.test(part) ? 'n' : placeIn(MONTHS, part) === -1 ? '?' : 'm',
    )
    .join('')
  const values = parts.map((part) => Number(part) || placeIn(MONTHS, part) + 1)
  const order = orderOf(shape, values, text)
  if (!order) return undefined

  const [year, month, day] = ['y', 'm', 'd'].map((field) => values[order.indexOf(field)])
  const moment = new Date(Date.UTC(year ?? 2000, month! - 1, day ?? 1))
  const exists = moment.getUTCMonth() === month! - 1 && moment.getUTCDate() === (day ?? 1)
  if (!exists) return undefined
  const implied = year !== undefined && day !== undefined ? moment.getUTCDay() : undefined
  return { date: [year, month, day].join('-'), weekday: weekday ?? implied }
}

function orderOf(shape: string, [first, second]: number[], text: string): string | undefined {
  if (/^(?:nmy?|mny?|ymn?|my)$/.test(shape)) return shape.replace('n', 'd')
  if (shape === 'ynn') return 'ymd'
  if (shape === 'nny') return first! > 12 || first === second ? 'dmy' : second! > 12 ? 'mdy' : undefined
  // Other pairs of numbers are fractions, decimals and ranges.
  if (/^\d{4}(?:-\d\d|年\d+月)$/.test(text)) return 'ym'
  return /^\d\d\/\d{4}$/.test(text) ? 'my' : undefined
}

export const isDate = (text: string): boolean => dayOf(text) !== undefined

function isSameDate(said: string, answer: string): boolean {
  const [a, b] = [dayOf(said), dayOf(answer)]
  return a !== undefined && a.date === b?.date && a.weekday === (b.weekday ?? a.weekday)
}
