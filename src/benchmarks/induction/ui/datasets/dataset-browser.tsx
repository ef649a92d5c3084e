import { useQuery } from '@tanstack/react-query'
import { ArrowLeft, ScanSearch, SquareTerminal } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { count, counted } from '../../../../figures/format.ts'
import { Button, UseInStudy } from '../../../../ui/button.tsx'
import { Segments } from '../../../../ui/fields.tsx'
import { Notice, Warnings } from '../../../../ui/notice.tsx'
import { UNWATCHED } from '../../../../ui/query.ts'
import { amend, linkTo, useChoice, useRoute } from '../../../../ui/route.ts'
import { Loaded, Screen, Working } from '../../../../ui/screen.tsx'
import { Select } from '../../../../ui/select.tsx'
import { Table } from '../../../../ui/table.tsx'
import { Part } from '../../../../ui/transcript/transcript.tsx'
import { PickList } from '../../../../ui/virtual-list.tsx'
import type { Flaw } from '../../datasets/audit/flaw.ts'
import type { Audit } from '../../datasets/audit/index.ts'
import type { DatasetSummary } from '../../datasets/dataset.ts'
import { FINDING_LABELS } from '../../figures/audit.ts'
import type { RowDetail } from '../../queries/browse.ts'
import { trpc } from '../api.ts'
import { ValueView } from '../value-view.tsx'
import { ORIGIN_LABELS, TASK_LABELS, useAudit } from './stored.ts'

export function DatasetBrowser({ dataset }: { dataset: DatasetSummary }): ReactNode {
  const { name, origin, task, rows, hash } = dataset
  const query = useRoute((route) => route.query)
  const outline = useQuery(trpc.datasets.outline.queryOptions({ name }, UNWATCHED))
  const { audit, isRunning, run } = useAudit(dataset)
  const ordinal = Math.trunc(Number(query.get('row'))) || 0
  const view = query.get('view') === 'audit' ? 'audit' : 'rows'

  return (
    <Screen
      title={name}
      controls={
        <>
          <a className="button" href={linkTo('datasets')}>
            <ArrowLeft /> All datasets
          </a>
          <UseInStudy look="button primary" dataset={name} />
        </>
      }
    >
      <Loaded query={outline}>
        {(lines) => (
          <div className="panes listed">
            <div className="card dataset-index">
              <p className="muted">
                {ORIGIN_LABELS[origin]} · {TASK_LABELS[task]}
                <br />
                {counted(rows, 'row')} · <code title="Hash">{hash}</code>
              </p>
              <Segments
                label="View"
                value={view}
                options={{ rows: 'Rows', audit: 'Audit' }}
                onChange={(chosen) => amend({ view: chosen })}
              />
              {view === 'rows' ? (
                <PickList label="Rows" items={lines} current={ordinal} onPick={(_, row) => amend({ row })}>
                  {({ place, title, difficulty }) => (
                    <>
                      <small>{/^(?:line|row) (\d+)/.exec(place)?.[1]}</small>
                      <span className="one-line grows" title={title}>
                        {title}
                      </span>
                      {difficulty && <small>{difficulty}</small>}
                    </>
                  )}
                </PickList>
              ) : audit ? (
                <Faults audit={audit} />
              ) : isRunning ? (
                <Working>Auditing…</Working>
              ) : (
                <>
                  <p>
                    An audit runs each row's function, and looks for wrong outputs, noise that is right,
                    repeats and tests that the examples leave open.
                  </p>
                  <Button icon={ScanSearch} action={run}>
                    Run the audit
                  </Button>
                </>
              )}
            </div>
            <RowView name={name} ordinal={ordinal} findings={audit?.findings ?? []} />
          </div>
        )}
      </Loaded>
    </Screen>
  )
}

function Faults({ audit }: { audit: Audit }): ReactNode {
  const [kind = 'all', setKind] = useChoice('kind')
  const [chosen, setChosen] = useState<Flaw>()
  const kinds = Array.from(
    Map.groupBy(audit.findings, (one) => one.kind),
    ([one, found]) => [one, `${FINDING_LABELS[one]} (${count(found.length)})`] as const,
  )
  const shown = kind === 'all' ? audit.findings : audit.findings.filter((finding) => finding.kind === kind)
  const pick = (finding: Flaw): void => {
    setChosen(finding)
    amend({ row: finding.item })
  }
  return (
    <>
      <p role="status">
        {audit.findings.length > 0 ? counted(audit.findings.length, 'finding') : 'No fault found'} in{' '}
        {counted(audit.rows, 'row')}.
        {audit.behaviours !== null && ` Their functions have ${counted(audit.behaviours, 'behaviour')}.`}
      </p>
      <Warnings texts={audit.notices} />
      {(kinds.length > 1 || kind !== 'all') && (
        <Select
          label="Kind of finding"
          value={kind}
          options={{ all: 'All kinds', ...Object.fromEntries(kinds) }}
          onChange={(value) => setKind(value)}
        />
      )}
      <PickList label="Findings" items={shown} current={chosen ? shown.indexOf(chosen) : -1} onPick={pick}>
        {(finding) => (
          <>
            <span className="one-line grows" title={finding.message}>
              {FINDING_LABELS[finding.kind]}
            </span>
            <small className="one-line">{finding.place}</small>
          </>
        )}
      </PickList>
    </>
  )
}

const PARTS = [
  { part: 'normal', field: 'train.normal', title: 'Normal', about: 'right, and in the prompt' },
  { part: 'test', field: 'test', title: 'Tests', about: 'hidden from the model' },
  { part: 'noise', field: 'train.noise', title: 'Noise', about: 'wrong on purpose' },
  { part: 'ood', field: 'train.ood', title: 'Out of distribution', about: 'right, of another kind' },
] as const

function RowView(props: { name: string; ordinal: number; findings: Flaw[] }): ReactNode {
  const { name, ordinal, findings } = props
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

function Examples(props: (typeof PARTS)[number] & { row: RowDetail; findings: Flaw[] }): ReactNode {
  const { part, field, title, about, row, findings } = props
  const examples = row.examples[part]
  const isFaulted = (i: number): boolean => findings.some(({ fields }) => fields.includes(`${field}[${i}]`))
  const shown = (text: string, i: number): ReactNode =>
    isFaulted(i) ? <mark>{text}</mark> : <ValueView text={text} />
  return (
    <Part title={title} note={examples.length > 0 ? about : 'none in this row'}>
      {examples.length > 0 && (
        <Table className="cases" columns={[{ label: '#', className: 'case-mark' }, 'Input', 'Output']}>
          {examples.map(({ input, output }, i) => (
            <tr key={i}>
              <td className="case-mark muted">{i}</td>
              <td className="value">{shown(input, i)}</td>
              <td className={part === 'noise' ? 'value bad' : 'value'}>{shown(output, i)}</td>
            </tr>
          ))}
        </Table>
      )}
    </Part>
  )
}
