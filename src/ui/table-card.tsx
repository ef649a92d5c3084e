import './table-card.css'
import { Copy } from 'lucide-react'
import { useContext, useRef, type ReactNode } from 'react'
import { toLatex } from '../figures/latex.ts'
import type { RunTable } from '../figures/run-tables.ts'
import { distinct } from '../figures/series.ts'
import { toMarkdown, wordRow, type Table } from '../figures/table.ts'
import { reword } from './advice.ts'
import { Button } from './button.tsx'
import { Card } from './card.tsx'
import { FigureNotes, MarkLinks } from './chart.tsx'
import { Menu } from './menu.tsx'
import { ModelDot } from './model-dot.tsx'
import { useOptions } from './notice.tsx'
import { TableHead, type Heading } from './table.tsx'
import { tell } from './toasts.tsx'
import { useRowsInView } from './virtual-list.tsx'

const ROW_HEIGHT = 31
const WRITERS = { Markdown: toMarkdown, LaTeX: (table: Table) => toLatex([table]) }

interface TableCardProps {
  /** Where it knows its rows' runs, a model has its dot, and leads to its trials. */
  table: Table & Partial<Pick<RunTable, 'runs'>>
  /** Where else a cell leads. */
  link?(row: number, column: string): string | false | undefined
  /** What a column's head has beside its label. */
  heading?(column: number): Partial<Heading>
  /** `fills` takes the rest of the screen's height. */
  className?: string
}

/** A table in a card. It copies as Markdown or LaTeX, and draws only the rows in view. */
export function TableCard({ table, link, heading, className = '' }: TableCardProps): ReactNode {
  const { title, columns, rows, notes } = table
  const options = useOptions()
  const shared = useContext(FigureNotes)
  const scroller = useRef<HTMLDivElement>(null)
  const { indices, above, below } = useRowsInView(scroller, rows.length, ROW_HEIGHT)
  const copying = Object.entries(WRITERS).map(([label, write]) => ({
    label,
    async action() {
      await navigator.clipboard.writeText(write({ ...table, notes: distinct([...notes, ...shared]) }))
      tell(`Copied as ${label}.`)
    },
  }))
  const align = (column: number): string | undefined => (columns[column]!.numeric ? 'numeric' : undefined)
  const linkToMark = useContext(MarkLinks)
  const cellAt = (text: string, row: number, column: string): ReactNode => {
    const run = column === 'Model' ? table.runs?.[row] : undefined
    const href = link?.(row, column) || (run && linkToMark?.({ runs: [run] }))
    return (
      <>
        {run && <ModelDot model={run.model} />}
        {href ? (
          <a className="run-link" href={href}>
            {text}
          </a>
        ) : (
          text
        )}
      </>
    )
  }
  return (
    <Card
      title={title}
      caption={notes.map((note) => reword(note, options)).join(' ')}
      className={`table-card stack ${className}`}
      controls={
        <Menu items={copying}>
          <Button icon={Copy}>Copy</Button>
        </Menu>
      }
    >
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- the keyboard scrolls it */}
      <div ref={scroller} className="table-scroller" tabIndex={0}>
        <table className="table" aria-label={title} aria-rowcount={rows.length + 1}>
          <TableHead columns={columns.map((column, i) => ({ ...column, ...heading?.(i) }))} />
          <tbody>
            {above}
            {indices.map((row) => (
              <tr key={row} aria-rowindex={row + 2} style={{ height: ROW_HEIGHT }}>
                {wordRow(table, rows[row]!).map(({ text, isBold }, column) => (
                  <td key={column} className={align(column)}>
                    {isBold ? <strong>{text}</strong> : cellAt(text, row, columns[column]!.label)}
                  </td>
                ))}
              </tr>
            ))}
            {below}
          </tbody>
        </table>
      </div>
    </Card>
  )
}
