import type { DatasetSummary } from '../engine/contract/dataset-store.ts'
import { count } from '../figures/format.ts'
import { listing } from '../figures/table.ts'
import type { Terminal } from './terminal.ts'

export function printAdded(terminal: Terminal, added: DatasetSummary[]): void {
  terminal.print({ datasets: added }, () => wordDatasets(added))
}

export function wordDatasets(list: DatasetSummary[]): string {
  return listing(list, [
    { label: 'Dataset', cell: ({ name }) => name },
    { label: 'Origin', cell: ({ origin }) => origin },
    { label: 'Task', cell: ({ task }) => task },
    { label: 'Rows', numeric: true, cell: ({ rows }) => count(rows) },
    { label: 'Hash', cell: ({ hash }) => hash },
    list.some(({ status }) => status) && { label: 'Status', cell: ({ status = '' }) => status },
    list.some(({ origin }) => origin === 'file') && { label: 'File', cell: ({ path }) => path },
  ])
}
