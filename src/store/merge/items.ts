import { sharedForms, type Run } from '../runs.ts'
import { copyTable, ourItem, type Pair, type Row } from './rows.ts'

/** Brings items, datasets, markings and decisions. */
export function mergeItems(pair: Pair): void {
  const { ours, theirs } = pair
  for (const row of theirs.each<Row>('SELECT hash, content FROM items')) ours.insert('items', row)
  copyTable(pair, 'datasets')
  for (const row of theirs.each<Row>('SELECT * FROM dataset_items')) {
    const placed = { ...row, item: ourItem(pair, row.item) }
    ours.insert('dataset_items', placed, 'DO UPDATE SET notes = json_patch(excluded.notes, notes)')
  }
  copyTable(pair, 'revisions')

  // Whether a decision that both have is undone stays as it is here.
  const known = 'SELECT 1 FROM decisions WHERE item = @item AND content = @content AND made_at = @made_at'
  for (const { id: _id, ...row } of theirs.each<Row>('SELECT * FROM decisions ORDER BY id')) {
    const decision = { ...row, item: ourItem(pair, row.item) }
    if (!ours.has(known, decision)) ours.insert('decisions', decision)
  }
}

/** Brings runs, and returns those that cannot be joined: imports of one name whose files had other rows. */
export function mergeRuns({ ours, theirs }: Pair): Set<string> {
  const itemsOf = (dataset: string): number[] =>
    ours.column('SELECT item FROM dataset_items WHERE dataset = ? ORDER BY ordinal', dataset)

  const clashing = new Set<string>()
  for (const run of theirs.each<Record<keyof Run, string>>('SELECT * FROM runs')) {
    ours.insert('runs', run)
    // Ours may have come from a bundle, which withholds what theirs has.
    ours.run(
      'UPDATE runs SET model = @model, sampling = @sampling WHERE id = @id AND model = @sharedModel AND sampling = @sharedSampling',
      { ...run, ...sharedForms({ model: JSON.parse(run.model), sampling: JSON.parse(run.sampling) }) },
    )
    const dataset = ours.value<string>('SELECT dataset FROM runs WHERE id = ?', run.id)!
    if (dataset === run.dataset) continue
    // An imported run's dataset grows with its file.
    const [here, there] = [itemsOf(dataset), itemsOf(run.dataset)]
    if (here.some((item, ordinal) => item !== (there[ordinal] ?? item))) clashing.add(run.id)
    else if (there.length > here.length) ours.run('UPDATE runs SET dataset = @dataset WHERE id = @id', run)
  }
  return clashing
}
