import { reword } from './advice.ts'
import { useOptions } from './notice.tsx'
import './table-card.css'
import { Copy } from 'lucide-react'
import { useRef, type ReactNode } from 'react'
import { toLatex } from '../figures/latex.ts'
import { toMarkdown, wordRow, type Table } from '../figures/table.ts'
import { Button } from './button.tsx'
import { Card } from './card.tsx'
import { Menu } from './menu.tsx'
import { ModelDot } from './model-dot.tsx'
import { TableHead } from './table-head.tsx'
import { tell } from './toasts.tsx'
import { useRowsInView } from './virtual-list.tsx'

const ROW_HEIGHT = 31
const WRITERS = { Markdown: toMarkdown, LaTeX: (table: Table) => toLatex([table]) }

interface TableCardProps {
  table: Table

  /** Dresses a cell, as a link or a badge. What is copied stays plain. */
  dress?(text: string, row: number, column: string): ReactNode
  /** Takes the rest of the screen's height. */
  fills?: boolean
}

/** A table in a card. It copies as Markdown or LaTeX, and draws only the rows in view. */
export function TableCard({ table, dress = (text) => text, fills }: TableCardProps): ReactNode {
  const { title, columns, rows, notes } = table
  const options = useOptions()
  const scroller = useRef<HTMLDivElement>(null)
  const { indices, above, below } = useRowsInView(scroller, rows.length, ROW_HEIGHT)
  const copying = Object.entries(WRITERS).map(([label, write]) => ({
    label,
    async action() {
      await navigator.clipboard.writeText(write(table))
      tell(`Copied as ${label}.`)
    },
  }))
  const align = (column: number): string | undefined => (columns[column]!.numeric ? 'numeric' : undefined)
  return (
    <Card
      title={title}
      caption={notes.map((note) => reword(note, options)).join(' ')}
      className={`table-card ${fills ? 'fills' : ''}`}
      controls={
        <Menu items={copying}>
          <Button icon={Copy}>Copy</Button>
        </Menu>
      }
    >
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- the keyboard scrolls it */}
      <div ref={scroller} className="table-scroller" tabIndex={0}>
        <table className="table" aria-label={title} aria-rowcount={rows.length + 1}>
          <TableHead columns={columns} />
          <tbody>
            {above}
            {indices.map((row) => (
              <tr key={row} aria-rowindex={row + 2} style={{ height: ROW_HEIGHT }}>
                {wordRow(table, rows[row]!).map(({ text, isBold }, column) => (
                  <td key={column} className={align(column)}>
                    {isBold ? <strong>{text}</strong> : dress(text, row, columns[column]!.label)}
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

/** A cell's text, with its model's dot and as a link, where it has them. */
export function RunCell({ text, model, href }: { text: string; model?: string; href?: string }): ReactNode {
  return (
    <>
      {model && <ModelDot model={model} />}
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
