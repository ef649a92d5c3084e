import type { ListedColumn, StoredColumn } from '../store/columns.ts'
import { wordPaid } from './cost.ts'
import { count, dollars, NONE } from './format.ts'
import { tabulate, type Table } from './table.ts'

const KINDS = { number: 'Numbers', truth: 'True or false', label: 'Labels' }

export const wordRater = ({ by, name }: StoredColumn['rater']): string =>
  by === 'model' ? `model-labelled by ${name}` : by === 'person' ? `labelled by ${name}` : `from ${name}`

/** A study's own columns, with who gave each. */
export function columnsTable(study: string, columns: ListedColumn[]): Table {
  const judged = columns.filter(({ spent }) => spent)
  return tabulate(
    `Your columns in "${study}"`,
    columns,
    [
      { label: 'Column', cell: ({ name }) => name },
      { label: 'Holds', cell: ({ kind }) => KINDS[kind] },
      {
        label: 'Source',
        cell: ({ rater, file, spent }) => wordRater(rater) + (spent ? `, with ${file}` : ''),
      },
      { label: 'Trials', numeric: true, cell: ({ trials }) => count(trials) },
      judged.some(({ unjudged }) => unjudged) && {
        label: 'Not yet judged',
        numeric: true,
        cell: ({ unjudged }) => count(unjudged),
      },
      judged.length > 0 && {
        label: 'Paid',
        numeric: true,
        cell: ({ spent }) =>
          spent
            ? wordPaid(spent) + (spent.reserved > 0 ? `, and ${dollars(spent.reserved)} held` : '')
            : NONE,
      },
    ],
    judged.length > 0
      ? ["A judge's cost is for all the columns of its file, and is no part of the study's."]
      : [],
  )
}
