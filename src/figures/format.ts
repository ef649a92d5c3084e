import type { Interval } from '../stats/intervals.ts'
import type { RunResult, StudyHead } from '../stats/results.ts'

/** How numbers and names are worded, the same in the terminal, the app and the reports. */

export const NONE = '–'
export const NOT_A_MODEL = 'not a language model'

export const percent = (share: number | null): string => (share === null ? NONE : (share * 100).toFixed(1))

export const ratio = (share: number): string => `${Number((share * 100).toFixed(1))}%`

export const range = (interval: Interval | null): string =>
  interval ? `[${percent(interval[0])}, ${percent(interval[1])}]` : NONE

export const decimal = (value: number | null): string =>
  value === null ? NONE : value.toFixed(2).replace('-', '−')

export const pValue = (p: number): string => (p < 0.001 ? '<0.001' : p.toFixed(3))

export const count = (value: number): string => value.toLocaleString('en-US')

export const counted = (value: number, noun: string, plural = `${noun}s`): string =>
  `${count(value)} ${value === 1 ? noun : plural}`

export const inWords = (parts: string[]): string => new Intl.ListFormat('en-GB').format(parts)

/** From the least of some numbers to the most, such as "5 to 8". */
export function span(values: number[], word: (value: number) => string = count): string {
  const [low, high] = [word(Math.min(...values)), word(Math.max(...values))]
  return low === high ? low : `${low} to ${high}`
}

export const spanOfItems = (sizes: number[]): string =>
  `${span(sizes)} item${Math.max(...sizes) === 1 ? '' : 's'}`

export function dollars(amount: number): string {
  if (amount > 0 && amount < 0.005) return '<$0.01'
  return amount.toLocaleString('en-US', { style: 'currency', currency: 'USD' })
}

/** At most `longest` code units of a text, and an ellipsis where more was left out. */
export const excerpt = (text: string, longest: number): string =>
  text.length > longest ? `${text.slice(0, longest).toWellFormed()}…` : text

/** A title as a name for the command line. */
export const slug = (title: string): string =>
  title
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '-')
    .replace(/^-|-$/g, '')

/** Names come from files and providers: their line breaks and escape codes must not reach a table. */
export const oneLine = (text: string): string => text.replace(/\p{Cc}+/gu, ' ')

export const modelName = ({ model, baseline }: Pick<RunResult, 'model' | 'baseline'>): string =>
  baseline ? `${model} (${NOT_A_MODEL})` : model

export const itemName = (label: string): string => (/^\d+$/.test(label) ? `Item ${label}` : label)

/** Such as "Cut off" for `cut-off`. */
export const verdict = (diagnosis: string | null): string =>
  diagnosis === null
    ? 'Correct'
    : diagnosis.replaceAll('-', ' ').replace(/^./, (first) => first.toUpperCase())

export function duration(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`
  const minutes = Math.round(seconds / 60)
  return minutes < 90 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`
}

export function studyHeadline({ name, study, status, scoring, rules, shard }: StudyHead): string {
  const part = shard ? `; only shard ${shard.index}/${shard.count} of study ${shard.study}` : ''
  return `${oneLine(name)} (${[`study ${study}`, status, `${scoring} scoring`, ...wordRules(rules)].join(', ')}${part})`
}

/** A marking's rules under their flags' names, such as "eval_round 2". */
export const wordRules = (rules: unknown): string[] =>
  Object.entries<string | number | undefined>(Object(rules)).flatMap(([name, value]) =>
    value === undefined ? [] : `${name.replace(/[A-Z]/g, '_$&').toLowerCase()} ${value}`,
  )
