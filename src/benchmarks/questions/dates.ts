/** Dates as people write them, in figures or in English. */

import { ordinalOf } from './number-words.ts'
import { withPlainDigits } from './numbers.ts'

const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
)
const WEEKDAYS = 'sunday monday tuesday wednesday thursday friday saturday'.split(' ')
const LONGEST = 80

interface Day {
  /** As `1969-7-20`. The year or the day may be left out. */
  date: string
  weekday?: number
}

/** A name may be cut short, as `sept` is. */
const placeIn = (names: string[], word: string): number =>
  word.length < 3 ? -1 : names.findIndex((name) => name.startsWith(word))

/** Undefined for what is no date, and for 03/04/2020, where day and month could be either. */
function dayOf(text: string): Day | undefined {
  if (text.length > LONGEST) return undefined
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
  const isWhole = year !== undefined && day !== undefined
  return {
    date: [year, month, day].join('-'),
    weekday: weekday ?? (isWhole ? moment.getUTCDay() : undefined),
  }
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

export function isSameDate(said: string, answer: string): boolean {
  const [a, b] = [dayOf(said), dayOf(answer)]
  return a !== undefined && a.date === b?.date && a.weekday === (b.weekday ?? a.weekday)
}
