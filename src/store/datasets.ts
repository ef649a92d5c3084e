import { hashOf } from '../base/hash.ts'
import type { Entry, Marking } from './records.ts'
import type { Workspace } from './workspace.ts'

interface StoredEntry extends Entry {
  /** The same in every dataset of this workspace that holds the item. */
  id: number
}

/** Items are numbered by each workspace for itself. */
export const itemWith = (workspace: Workspace, hash: string): number | undefined =>
  workspace.value('SELECT id FROM items WHERE hash = ?', hash)

/** Copies a dataset in, so that its results open after its file has gone. */
export function saveDataset(workspace: Workspace, benchmark: string, hash: string, entries: Entry[]): void {
  if (workspace.has('SELECT 1 FROM datasets WHERE hash = ?', hash)) {
    // Another file of the same items may know more of them, such as their difficulty.
    const merge =
      'UPDATE dataset_items SET notes = json_patch(?, notes), key = ? WHERE dataset = ? AND ordinal = ?'
    entries.forEach(({ notes, key }, ordinal) =>
      workspace.run(merge, JSON.stringify(notes), JSON.stringify(key) ?? null, hash, ordinal),
    )
    return
  }
  workspace.insert('datasets', { hash, benchmark })
  entries.forEach(({ item, label, notes, key }, ordinal) => {
    const itemHash = hashOf(item)
    workspace.insert('items', { hash: itemHash, content: JSON.stringify(item) })
    const place = { dataset: hash, ordinal, item: itemWith(workspace, itemHash) }
    const json = { notes: JSON.stringify(notes), key: JSON.stringify(key) ?? null }
    workspace.insert('dataset_items', { ...place, label, ...json })
  })
}

/** The file that is run has the last word on each field that it has, in the rows where it is blank too. */
export function updateFields(workspace: Workspace, hash: string, entries: Entry[]): void {
  const filled = entries.flatMap(({ notes }) => Object.keys(notes).filter((name) => notes[name] != null))
  // These two made the labels, which stay.
  const names = [...new Set(filled).difference(new Set(['id', 'index']))]
  const patch = 'UPDATE dataset_items SET notes = json_patch(notes, ?) WHERE dataset = ? AND ordinal = ?'
  entries.forEach(({ notes }, ordinal) => {
    const fields = Object.fromEntries(names.map((name) => [name, notes[name] ?? null]))
    workspace.run(patch, JSON.stringify(fields), hash, ordinal)
  })
}

export function loadEntry(workspace: Workspace, dataset: string, ordinal: number): StoredEntry {
  const { key, ...entry } = workspace.parsed<StoredEntry>(
    ['item', 'notes', 'key'],
    `SELECT id, label, content AS item, notes, key FROM dataset_items JOIN items ON items.id = dataset_items.item
     WHERE dataset = ? AND ordinal = ?`,
    dataset,
    ordinal,
  )[0]!
  return key === null ? entry : { ...entry, key }
}

export function loadEntries(workspace: Workspace, dataset: string): StoredEntry[] {
  return labelsOf(workspace, dataset).map((_, ordinal) => loadEntry(workspace, dataset, ordinal))
}

/** As one study has it: another file of the same items may give them other keys. */
export function loadMarkedEntry(
  workspace: Workspace,
  run: { dataset: string; marking: Marking },
  ordinal: number,
): StoredEntry {
  const entry = loadEntry(workspace, run.dataset, ordinal)
  const { keys } = run.marking
  return keys ? { ...entry, ...keys[hashOf(entry.item)] } : entry
}

export type EntryAt = (run: { dataset: string; marking: Marking }, ordinal: number) => StoredEntry

const MOST_KEPT_CHARACTERS = 5_000_000

/** For a pass over one study, whose runs share their items. */
export function entryReader(workspace: Workspace): EntryAt {
  const kept = new Map<string, StoredEntry>()
  let room = MOST_KEPT_CHARACTERS
  return (run, ordinal) => {
    const key = `${run.dataset} ${ordinal}`
    if (kept.has(key)) return kept.get(key)!
    const entry = loadMarkedEntry(workspace, run, ordinal)
    if (room > 0 && (room -= JSON.stringify(entry).length) > 0) kept.set(key, entry)
    return entry
  }
}

type Labelled = { id: number; hash: string; label: string }

const ITEMS_OF_DATASET = 'FROM dataset_items JOIN items ON items.id = item WHERE dataset = ? ORDER BY ordinal'

/** A dataset's items without their content, in order. */
export function labelsOf(workspace: Workspace, dataset: string): Labelled[] {
  return workspace.all(`SELECT id, hash, label ${ITEMS_OF_DATASET}`, dataset)
}

/** The same, with their notes as JSON. */
export function notesOf(workspace: Workspace, dataset: string): (Labelled & { notes: string })[] {
  return workspace.all(`SELECT id, hash, label, notes ${ITEMS_OF_DATASET}`, dataset)
}

export const fieldNamesOf = (workspace: Workspace, dataset: string): string[] =>
  workspace.column(
    'SELECT DISTINCT field.key FROM dataset_items, json_each(notes) field WHERE dataset = ?',
    dataset,
  )

/** A dataset's identity: its items and their order, whatever their labels and notes. */
export function datasetHash(entries: Entry[]): string {
  return hashOf(entries.map(({ item }) => hashOf(item)))
}
