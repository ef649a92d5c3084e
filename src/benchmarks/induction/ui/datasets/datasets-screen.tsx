import './datasets.css'
import { useQuery } from '@tanstack/react-query'
import { Download, FolderOpen, LoaderCircle, Plus, ScanSearch, Sparkles } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { count, counted } from '../../../../figures/format.ts'
import { Button, UseInStudy } from '../../../../ui/button.tsx'
import { ConfirmButton } from '../../../../ui/dialog.tsx'
import { Notice } from '../../../../ui/notice.tsx'
import { libraryChanged, UNWATCHED, type Loading } from '../../../../ui/query.ts'
import { amend, linkTo, useRoute } from '../../../../ui/route.ts'
import { Loaded, Missing, Screen } from '../../../../ui/screen.tsx'
import { ACTIONS, Table } from '../../../../ui/table.tsx'
import type { DatasetList as Listing, DatasetSummary } from '../../datasets/dataset.ts'
import { api, trpc } from '../api.ts'
import { DatasetBrowser } from './dataset-browser.tsx'
import { AddDialog, announce, GenerateDialog, PublishedDialog } from './dataset-dialogs.tsx'
import { ORIGIN_LABELS, TASK_LABELS, useAudit } from './stored.ts'

export function DatasetsScreen(): ReactNode {
  const name = useRoute(({ query }) => query.get('dataset'))

  const loaded = useQuery(trpc.datasets.list.queryOptions(undefined, UNWATCHED))
  if (name === null || !loaded.data) return <DatasetList loaded={loaded} />

  const dataset = loaded.data.datasets.find((one) => one.name === name)
  if (dataset) return <DatasetBrowser key={`${name} ${dataset.hash}`} dataset={dataset} />
  return (
    <Screen title="Datasets">
      <Missing what="dataset" clears={['dataset', 'row', 'view', 'kind']} />
    </Screen>
  )
}

function DatasetList({ loaded }: { loaded: Loading<Listing> }): ReactNode {
  const query = useRoute((route) => route.query)
  const [dropped, generator] = ['add', 'generate'].map((name) => query.get(name) ?? undefined)
  const [chosen, setForm] = useState<'generate' | 'add' | 'published'>()
  const form = dropped ? 'add' : generator && loaded.data ? 'generate' : chosen

  const close = (): void => {
    setForm(undefined)
    if (useRoute.getState().screen === 'datasets') amend({ add: undefined, generate: undefined })
  }
  const ofOrigin = (origin: DatasetSummary['origin']): DatasetSummary[] =>
    loaded.data?.datasets.filter((dataset) => dataset.origin === origin) ?? []
  const removeButton = (name: string): ReactNode => (
    <ConfirmButton
      aria-label={`Remove ${name}`}
      question={`Remove ${name}?`}
      description="Rulelab's copy is deleted. Results stay, since a workspace has its own copy of the items."
      verb="Remove"
      action={() => api.library.remove.mutate({ benchmark: 'induction', name }).finally(libraryChanged)}
    />
  )

  return (
    <Screen
      title="Datasets"
      controls={
        <>
          <Button icon={Sparkles} disabled={!loaded.data} onClick={() => setForm('generate')}>
            Generate
          </Button>
          <Button icon={Plus} look="primary" onClick={() => setForm('add')}>
            Add a dataset
          </Button>
        </>
      }
    >
      <Loaded query={loaded}>
        {({ datasets, unreadable }) => (
          <>
            {unreadable.map(({ name, problem }) => (
              <div key={name} className="row dataset-damaged">
                <Notice tone="error">{problem}</Notice>
                {removeButton(name)}
              </div>
            ))}
            <div className="card dataset-table">
              <Table
                aria-label="Datasets"
                columns={[
                  'Dataset',
                  'Origin',
                  'Task',
                  { label: 'Rows', numeric: true },
                  { label: 'Hash', title: 'Equal hashes mean equal items' },
                  'Audit',
                  { ...ACTIONS, colSpan: 2 },
                ]}
              >
                {datasets.map((dataset) => (
                  <tr key={dataset.name}>
                    <th scope="row">
                      <a className="run-link" href={linkTo('datasets', { dataset: dataset.name })}>
                        {dataset.name}
                      </a>
                    </th>
                    <td>{ORIGIN_LABELS[dataset.origin]}</td>
                    <td>{TASK_LABELS[dataset.task]}</td>
                    <td className="numeric">{count(dataset.rows)}</td>
                    <td className="muted">
                      <code>{dataset.hash}</code>
                    </td>
                    <td>
                      <AuditState dataset={dataset} />
                    </td>
                    <td>
                      <UseInStudy look="run-link" dataset={dataset.name} />
                    </td>
                    <td>{dataset.origin !== 'bundled' && removeButton(dataset.name)}</td>
                  </tr>
                ))}
              </Table>
            </div>
            {ofOrigin('published').length < ofOrigin('bundled').length && (
              <PublishedOffer onOffline={() => setForm('published')} />
            )}
          </>
        )}
      </Loaded>
      {form === 'generate' && (
        <GenerateDialog bundled={ofOrigin('bundled')} first={generator} onClose={close} />
      )}
      {form === 'add' && <AddDialog key={dropped} dropped={dropped} onClose={close} />}
      {form === 'published' && <PublishedDialog onClose={close} />}
    </Screen>
  )
}

function AuditState({ dataset }: { dataset: DatasetSummary }): ReactNode {
  const { audit, isRunning, run } = useAudit(dataset)
  if (!audit) {
    return (
      <Button
        icon={isRunning ? LoaderCircle : ScanSearch}
        look="quiet"
        aria-disabled={isRunning}
        action={run}
      >
        {isRunning ? 'Auditing…' : 'Audit'}
      </Button>
    )
  }
  const { findings, notices } = audit
  return (
    <a
      className={`badge run-link ${findings.length + notices.length > 0 ? 'warn' : 'good'}`}
      href={linkTo('datasets', { dataset: dataset.name, view: 'audit' })}
    >
      {findings.length > 0
        ? counted(findings.length, 'finding')
        : notices.length > 0
          ? 'Partly checked'
          : 'No fault'}
    </a>
  )
}

function PublishedOffer({ onOffline }: { onOffline: () => void }): ReactNode {
  return (
    <section className="card row" aria-label="The published files">
      <div className="grows">
        <h2>The published files</h2>
        <p className="muted">
          The data of “Patterns Over Principles” (Li, Wang, Zheng and Song; Apache-2.0), from GitHub. Use it
          to compare with that paper's numbers.
        </p>
      </div>
      <Button icon={FolderOpen} onClick={onOffline}>
        From a folder
      </Button>
      <Button
        icon={Download}
        action={async () => announce(await api.datasets.add.mutate({ source: 'published', replace: false }))}
      >
        Download
      </Button>
    </section>
  )
}
