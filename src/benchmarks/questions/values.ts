/** Whether a reply gives the answer's number or date, in whatever form. */

import { isSameDate } from './dates.ts'
import { cardinalOf } from './number-words.ts'
import { isSameNumber } from './numbers.ts'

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
