import type { ComponentProps, ReactNode } from 'react'

export interface Heading {
  label: string
  numeric?: boolean
  title?: string
  colSpan?: number
  /** For screen readers only. */
  isHidden?: boolean
  className?: string
  /** In the place of the label. */
  content?: ReactNode
  sorted?: 'ascending' | 'descending'
}

type Columns = (string | Heading | false)[]

export const ACTIONS: Heading = { label: 'Actions', isHidden: true }

export function TableHead({ columns }: { columns: Columns }): ReactNode {
  const headings = columns.flatMap((column) =>
    typeof column === 'string' ? { label: column } : column || [],
  )
  return (
    <thead>
      <tr>
        {headings.map(({ label, numeric, isHidden, className, title, colSpan, content, sorted }, i) => (
          <th
            key={i}
            className={numeric ? 'numeric' : className}
            title={title}
            colSpan={colSpan}
            aria-sort={sorted}
          >
            {isHidden ? <span className="visually-hidden">{label}</span> : (content ?? label)}
          </th>
        ))}
      </tr>
    </thead>
  )
}

interface TableProps extends ComponentProps<'table'> {
  columns?: Columns
}

/** Its children are its rows. */
export function Table({ columns, className = '', children, ...rest }: TableProps): ReactNode {
  return (
    <table className={`table ${className}`} {...rest}>
      {columns && <TableHead columns={columns} />}
      <tbody>{children}</tbody>
    </table>
  )
}

/** Each term with what there is to say of it. */
export function Terms({ className, of }: { className: string; of: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className={className}>
      {Object.entries(of).map(([term, said]) => (
        <div key={term}>
          <dt>{term}</dt>
          <dd>{said}</dd>
        </div>
      ))}
    </dl>
  )
}
