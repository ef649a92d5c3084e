import { useQuery } from '@tanstack/react-query'
import { SquareTerminal } from 'lucide-react'
import type { ReactNode } from 'react'
import { Notice } from '../../../../ui/notice.tsx'
import { UNWATCHED } from '../../../../ui/query.ts'
import { linkTo } from '../../../../ui/route.ts'
import { Loaded } from '../../../../ui/screen.tsx'
import { TableHead } from '../../../../ui/table-head.tsx'
import { Part } from '../../../../ui/transcript/transcript.tsx'
import type { Flaw } from '../../datasets/audit/flaw.ts'
import { FINDING_LABELS } from '../../figures/audit.ts'
import type { RowDetail } from '../../queries/browse.ts'
import { trpc } from '../api.ts'
import { ValueView } from '../value-view.tsx'

const PARTS = [
  { part: 'normal', field: 'train.normal', title: 'Normal', about: 'right, and in the prompt' },
  { part: 'test', field: 'test', title: 'Tests', about: 'hidden from the model' },
  { part: 'noise', field: 'train.noise', title: 'Noise', about: 'wrong on purpose' },
  { part: 'ood', field: 'train.ood', title: 'Out of distribution', about: 'right, of another kind' },
] as const

export function RowView({
  name,
  ordinal,
  findings,
}: {
  name: string
  ordinal: number
  findings: Flaw[]
}): ReactNode {
  const loaded = useQuery(trpc.datasets.row.queryOptions({ name, ordinal }, UNWATCHED))
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls
    <section className="card dataset-row" aria-label="Row" tabIndex={0}>
      <Loaded query={loaded}>
        {(row) => {
          const own = findings.filter(({ item }) => item === ordinal)
          return (
            <>
              <header>
                <div>
                  <h2>
                    {row.place.replace(/^[lrs](?=(?:ine|ow|heet) )/, (first) => first.toUpperCase())}
                    {row.id !== null && `: ${row.id}`}{' '}
                    {row.difficulty && (
                      <span className="badge">
                        {row.difficulty}
                        {row.isModelLabelled && ' (model-labelled)'}
                      </span>
                    )}
                  </h2>
                  <p className="muted">{row.description}</p>
                </div>
                <a className="button" href={linkTo('playground', { dataset: name, row: ordinal })}>
                  <SquareTerminal /> Open in the Playground
                </a>
              </header>
              {own.map(({ kind, place, message }, i) => (
                <Notice key={i} tone="warning">
                  <strong>
                    {FINDING_LABELS[kind]}
                    {place !== row.place && `, ${place}`}.
                  </strong>{' '}
                  {message}
                </Notice>
              ))}
              <Part title="True function" note={row.function ? 'hidden from the model' : 'not in the file'}>
                {row.function && <pre className="verbatim">{row.function.trimEnd()}</pre>}
              </Part>
              <div className="dataset-parts">
                {PARTS.map((part) => (
                  <Examples key={part.part} {...part} row={row} findings={own} />
                ))}
              </div>
            </>
          )
        }}
      </Loaded>
    </section>
  )
}

function Examples({
  part,
  field,
  title,
  about,
  row,
  findings,
}: (typeof PARTS)[number] & { row: RowDetail; findings: Flaw[] }): ReactNode {
  const examples = row.examples[part]
  const isFaulted = (i: number): boolean => findings.some(({ fields }) => fields.includes(`${field}[${i}]`))
  return (
    <Part title={title} note={examples.length > 0 ? about : 'none in this row'}>
      {examples.length > 0 && (
        <table className={`table dataset-part-${part}`}>
          <TableHead columns={['#', 'Input', 'Output']} />
          <tbody>
            {examples.map(({ input, output }, i) => (
              <tr key={i}>
                <td className="muted">{i}</td>
                {[input, output].map((text, column) => (
                  <td key={column}>
                    <code>{isFaulted(i) ? <mark>{text}</mark> : <ValueView text={text} />}</code>
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </Part>
  )
}
