import { useQuery } from '@tanstack/react-query'
import { ArrowLeft, LoaderCircle, ScanSearch } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { count, counted } from '../../../../figures/format.ts'
import { Button } from '../../../../ui/button.tsx'
import { Segments } from '../../../../ui/fields.tsx'
import { Warnings } from '../../../../ui/notice.tsx'
import { PickList } from '../../../../ui/pick-list.tsx'
import { UNWATCHED } from '../../../../ui/query.ts'
import { amend, linkTo, useChoice, useRoute } from '../../../../ui/route.ts'
import { Loaded, Screen } from '../../../../ui/screen.tsx'
import { Select } from '../../../../ui/select.tsx'
import type { Flaw } from '../../datasets/audit/flaw.ts'
import type { Audit } from '../../datasets/audit/index.ts'
import type { DatasetSummary } from '../../datasets/dataset.ts'
import { FINDING_LABELS } from '../../figures/audit.ts'
import { trpc } from '../api.ts'
import { ORIGIN_LABELS, TASK_LABELS } from './labels.ts'
import { useAudit } from './queries.ts'
import { RowView } from './row-view.tsx'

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
          <a className="button primary" href={linkTo('new-study', { dataset: name })}>
            Use in a study
          </a>
        </>
      }
    >
      <Loaded query={outline}>
        {(lines) => (
          <div className="panes dataset-browser">
            <div className="card dataset-index">
              <p className="muted">
                {ORIGIN_LABELS[origin]} · {TASK_LABELS[task]}
                <br />
                {counted(rows, 'row')} · <code title="Hash">{hash}</code>
              </p>
              <Segments
                label="View"
                value={view}
                options={[
                  { value: 'rows', label: 'Rows' },
                  { value: 'audit', label: 'Audit' },
                ]}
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
                <Findings audit={audit} />
              ) : isRunning ? (
                <p className="dataset-working muted" role="status">
                  <LoaderCircle className="spin" /> Auditing…
                </p>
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

function Findings({ audit }: { audit: Audit }): ReactNode {
  const [kind = 'all', setKind] = useChoice('kind')
  const [chosen, setChosen] = useState<Flaw>()
  const byKind = Map.groupBy(audit.findings, (finding) => finding.kind)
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
      {(byKind.size > 1 || kind !== 'all') && (
        <Select
          label="Kind of finding"
          value={kind}
          options={[
            { value: 'all', label: 'All kinds' },
            ...Array.from(byKind, ([value, found]) => ({
              value,
              label: `${FINDING_LABELS[value]} (${count(found.length)})`,
            })),
          ]}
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
