import type { Interval } from '../stats/intervals.ts'
import type { Factors } from '../stats/results.ts'
import type { Design } from './design.ts'
import * as word from './format.ts'

/** A table holds numbers until it is drawn. A bare number is a count, and null is a number that is not known. */
export type Cell = string | number | null | Amount

const UNITS = {
  plain: String,
  count: word.count,
  whole: (value: number) => word.count(Math.round(value)),
  tenths: (value: number) => value.toFixed(1),
  decimal: word.decimal,
  /** For an amount of any size. */
  rounded: (value: number) =>
    value.toLocaleString(
      'en-US',
      value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 },
    ),
  times: (value: number) => `${word.decimal(value)}×`,
  percent: word.percent,
  p: word.pValue,
  dollars: (value: number) => (value === 0 ? 'Free' : word.dollars(value)),
  /** For what may be far less than a cent. */
  cents: (value: number) =>
    `$${Number(value.toPrecision(3)).toLocaleString('en-US', { maximumFractionDigits: 10 })}`,
}
export type Unit = keyof typeof UNITS

export interface Amount {
  unit: Unit
  /** Left out where the cell is only an interval. */
  value?: number
  interval?: Interval | null
  /** What the value is a part of, as in 3/8. */
  of?: number
  p?: number
  /** A change has a sign, also where it is a gain. */
  isChange?: boolean
  /** A sign that leads to a note. */
  mark?: string
  isBold?: boolean
}

export const amount = (unit: Unit, value?: number | null, more?: Omit<Amount, 'unit'>): Cell =>
  typeof value === 'number' ? { unit, value, ...more } : null

export const range = (unit: Unit, interval: Interval | null): Cell => interval && { unit, interval }

/** A level that is written as a plain number stays one. */
export function levelCell(design: Design, factor: string, level: Factors[string]): Cell {
  if (level === null || level === undefined) return null
  const text = design.wordLevel(factor, level)
  return typeof level === 'number' && text === String(level) ? amount('plain', level) : text
}

export function wordNumber(unit: Unit, value: number, isChange = false): string {
  const size = UNITS[unit](Math.abs(value))
  return /[1-9]/.test(size) ? `${value < 0 ? '−' : isChange ? '+' : ''}${size}` : size
}

export function wordCell(cell: Cell): string {
  if (cell === null) return word.NONE
  if (typeof cell !== 'object') return typeof cell === 'number' ? word.count(cell) : cell
  const { unit, value, interval, of, p, isChange, mark = '' } = cell
  const text = (one: number): string => wordNumber(unit, one, isChange)
  return [
    value !== undefined && `${text(value)}${of === undefined ? '' : `/${text(of)}`}${mark}`,
    interval && `[${interval.map(text).join(', ')}]`,
    p !== undefined && `(p ${word.pValue(p)})`,
  ]
    .filter(Boolean)
    .join(' ')
}

/** A cell's parts for a spreadsheet, unrounded. Shares are in per cent, as they are drawn. */
export function partsOf(cell: Cell): Record<string, string | number | null | undefined> {
  if (cell === null || typeof cell !== 'object') return { '': cell }
  const { unit, value, interval, of, p, mark } = cell
  const scaled = (one?: number): number | undefined =>
    one && Number((one * (unit === 'percent' ? 100 : 1)).toPrecision(12))
  return { '': scaled(value), low: scaled(interval?.[0]), high: scaled(interval?.[1]), of, p, mark }
}
