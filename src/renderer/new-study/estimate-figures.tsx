import type { ReactNode } from 'react'
import { estimateNotes, estimateTable, wordCost, wordIdentical } from '../../figures/cost.ts'
import { count, counted, span } from '../../figures/format.ts'
import { wordRow } from '../../figures/table.ts'
import type { Estimate } from '../../stats/estimates.ts'
import { studyLink } from '../../ui/benchmarks.ts'
import { Notice } from '../../ui/notice.tsx'
import { TableHead } from '../../ui/table-head.tsx'

export function EstimateFigures({ estimate }: { estimate: Estimate }): ReactNode {
  const { runs, trials, storedTrials, calls, continues } = estimate
  const notices = [...wordIdentical(estimate), ...estimate.notices]
  const table = estimateTable(estimate)
  const { columns, rows } = table
  const stored = storedTrials > 0 ? [`${counted(storedTrials, 'trial')} already stored, at no new cost.`] : []
  const notes = [...stored, ...estimateNotes(estimate)]
  const figures = {
    Runs: count(runs),
    Trials: count(trials),
    'New calls': span(calls),
    'Estimated cost': wordCost(estimate),
  }
  const alignment = (column: number): string | undefined => (columns[column]!.numeric ? 'numeric' : undefined)
  return (
    <>
      <dl className="estimate-figures">
        {Object.entries(figures).map(([label, figure]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{figure}</dd>
          </div>
        ))}
      </dl>
      <table className="table">
        <TableHead columns={columns} />
        <tbody>
          {rows.map((cells, row) => (
            <tr key={row}>
              {wordRow(table, cells).map(({ text }, i) => (
                <td key={i} className={alignment(i)}>
                  {text}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {notes.length > 0 && <small className="muted">{notes.join(' ')}</small>}
      {continues && (
        <Notice>
          These are the runs of <a href={studyLink(continues.study)}>{continues.name}</a>, so starting goes on
          with it. Another name or scoring makes a second study of the same replies. For new replies, change a
          choice, or ask for fresh samples under More settings.
        </Notice>
      )}
      {notices.length > 0 && <Notice tone="warning">{notices.join('\n')}</Notice>}
    </>
  )
}
