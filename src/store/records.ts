import type { Scoring } from '../sandbox/types.ts'

/** What a workspace holds of any benchmark. */

export type DatasetOrigin = 'bundled' | 'published' | 'added' | 'file' | 'import'

/** An item as one dataset holds it. Only `item` counts towards its identity. */
export interface Entry<Item = unknown, Key = unknown> {
  item: Item
  /** What people call it: the row's own id, or its number. */
  label: string
  /** The rest of the row, such as its true function or its difficulty. */
  notes: Record<string, unknown>
  /** What marks its answers, where people may change that: the expected answer, a threshold. */
  key?: Key
}

export interface Dataset<Item = unknown> {
  name: string
  origin: DatasetOrigin
  /** For one that was given as a file, whose folder tells it from another of its name. */
  path?: string
  entries: Entry<Item>[]
}

/** How answers are judged. It never changes a prompt, so it never costs a call. */
export interface Marking<Rules = unknown> {
  scoring: Scoring
  rules: Rules
  /** By item hash, the entries that have a key, as the study's file had them. No label where its files differ on that. */
  keys?: Record<string, Omit<Entry, 'item' | 'label'> & { label?: string }>
}

export interface Verdict<Detail = unknown> {
  correct: boolean
  /** The share of the item that was right, from 0 to 1. */
  credit: number
  /** Why it is wrong. Null when it is correct. */
  diagnosis: string | null
  /** No answer could be read from the reply, as against one that is wrong. */
  isUnanswered?: boolean
  /** The module that its code needed, and the sandbox lacks. */
  missingModule?: string
  /** Whether it would have been correct had it ended after each round. */
  byRound?: boolean[]
  /** The benchmark's own numbers. One that this trial lacks is undefined, not 0. */
  measures?: Record<string, number | undefined>
  detail: Detail
}
