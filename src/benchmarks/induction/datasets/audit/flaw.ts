import { excerpt } from '../../../../figures/format.ts'
import { repr, type Example, type Value } from '../../../../python/value.ts'
import type { Places } from '../dataset.ts'
import type { DatasetRow } from '../read.ts'

export const FLAW_KINDS = [
  'contradiction',
  'right-noise',
  'other-key',
  'alike',
  'repeated-input',
  'overlap',
  'repeated-row',
  'undetermined',
] as const
export type FlawKind = (typeof FLAW_KINDS)[number]

export interface Flaw {
  kind: FlawKind
  /** In the user's own file, such as `line 7`. */
  place: string
  /** The number in that place. */
  line: number
  /** The item's number, from 0. */
  item: number
  /** The examples that it is about, such as `train.noise[2]`. */
  fields: string[]
  message: string
}

export interface AuditedRow extends DatasetRow {
  places: Places
  item: number
}

/** An example with its field, and with its place where it has a row to itself. */
export interface Placed extends Example {
  field: string
  place?: string
}

/** A finding is where its first example is, or else where its row starts. */
export function flawIn(
  row: AuditedRow,
  kind: FlawKind,
  message: string,
  ...examples: Pick<Placed, 'field' | 'place'>[]
): Flaw {
  const place = examples[0]?.place ?? row.places.task
  const line = Number(/(?:^|, )(?:line|row) (\d+)(?:, task .*)?$/s.exec(place)?.[1])
  return { kind, place, line, item: row.item, fields: examples.map(({ field }) => field), message }
}

/** What a message starts with. */
export const subjectOf = ({ field, place }: Placed): string => (place ? 'This example' : field)

/** A rule that was guessed from a row's clean examples, and the faults that follow if it is right. */
export interface Guess {
  /** Such as `a shift of 3`. */
  name: string
  /** The right output for an input, or undefined where that is not known. */
  rule: (input: Value) => Value | undefined
  /** The same rule in Python. */
  code: string
  /** Whether the examples that break it may be taken for mistakes, and not for a sign of another rule. */
  isConvincing: boolean
  findings: Flaw[]
}

export function examplesOf(row: AuditedRow, ...parts: ('normal' | 'ood' | 'noise' | 'test')[]): Placed[] {
  return parts.flatMap((part) =>
    (part === 'test' ? row.test : row.train[part]).map((example, i) => ({
      ...example,
      field: `${part === 'test' ? '' : 'train.'}${part}[${i}]`,
      place: part === 'normal' || part === 'test' ? row.places[part]?.[i] : undefined,
    })),
  )
}

export const cleanExamples = (row: AuditedRow): Placed[] => examplesOf(row, 'normal', 'ood', 'test')

const LONGEST_QUOTE = 80

export const quote = (value: Value): string => excerpt(repr(value), LONGEST_QUOTE)
