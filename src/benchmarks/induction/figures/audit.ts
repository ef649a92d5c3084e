import { count, NONE } from '../../../figures/format.ts'
import { distinct } from '../../../figures/series.ts'
import { tabulate, numberColumn, type Table } from '../../../figures/table.ts'
import type { FlawKind } from '../datasets/audit/flaw.ts'
import type { Audit } from '../datasets/audit/index.ts'

export const FINDING_LABELS: Record<FlawKind, string> = {
  contradiction: 'Wrong clean output',
  'right-noise': 'Noise that is right',
  'other-key': 'Noise from another key',
  alike: 'Alike concept',
  'repeated-input': 'Repeated input',
  overlap: 'Test seen in training',
  'repeated-row': 'Repeated row',
  undetermined: 'Undetermined tests',
}

/** A row for each dataset, and a column for each kind of fault that was found. */
export function auditTable(audits: Audit[]): Table {
  const kinds = distinct(audits.flatMap(({ findings }) => findings.map(({ kind }) => kind)))
  return tabulate(
    '',
    audits,
    [
      { label: 'Dataset', cell: ({ name }) => name },
      numberColumn('Rows', ({ rows }) => count(rows)),
      audits.some(({ behaviours }) => behaviours !== null) &&
        numberColumn('Behaviours', ({ behaviours }) => (behaviours === null ? NONE : count(behaviours))),
      ...kinds.map((kind) =>
        numberColumn(FINDING_LABELS[kind], ({ counts }: Audit) => count(counts[kind] ?? 0)),
      ),
    ],
    kinds.length === 0 ? ['No fault found.'] : [],
  )
}
