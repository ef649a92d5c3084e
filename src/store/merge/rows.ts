import { itemWith } from '../datasets.ts'
import { repacked } from '../texts.ts'
import type { Workspace } from '../workspace.ts'

export type Row = Record<string, unknown>

/** The workspace that is merged into, and the one that is read. Both have the same format. */
export interface Pair {
  ours: Workspace
  theirs: Workspace
}

export function copyTable({ ours, theirs }: Pair, table: string): void {
  for (const row of theirs.each<Row>(`SELECT * FROM ${table}`)) ours.insert(table, row)
}

/** Our number for an item of theirs. */
export function ourItem({ ours, theirs }: Pair, item: unknown): number {
  return itemWith(ours, theirs.value('SELECT hash FROM items WHERE id = ?', item)!)!
}

/** Inserts a row of theirs, with the texts that it refers to. */
export function copyRow({ ours, theirs }: Pair, table: string, row: Row): void {
  ours.insert(table, repacked(theirs, ours, table, row))
}
