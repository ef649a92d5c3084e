import './models.css'
import { useQuery } from '@tanstack/react-query'
import { FileCog, Plus, Radar, X } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { NOT_A_MODEL } from '../../figures/format.ts'
import type { LocalServer } from '../../models/discover.ts'
import type { DraftSettings } from '../../models/draft.ts'
import type { ListedModel } from '../../models/inventory.ts'
import { Button, UseInStudy } from '../../ui/button.tsx'
import { Card } from '../../ui/card.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { useConfig } from '../../ui/form/draft.ts'
import { api } from '../../ui/host/index.ts'
import { Warnings } from '../../ui/notice.tsx'
import { refresh, trpc, UNWATCHED } from '../../ui/query.ts'
import { useChoice } from '../../ui/route.ts'
import { Loaded, Screen } from '../../ui/screen.tsx'
import { Table } from '../../ui/table.tsx'
import type { KnownProvider } from '../../workbench/models.ts'
import { ConfigDialog } from './config-dialog.tsx'
import { ModelDialog } from './model-dialog.tsx'
import { ModelTable } from './model-table.tsx'

const BASELINES: Record<string, string> = {
  baseline: 'Looks for the simplest program that fits the most examples.',
  'baseline-strict': 'Needs a program that fits every example, or else memorises them.',
}

export function ModelsScreen(): ReactNode {
  const loaded = useQuery(trpc.models.list.queryOptions({ configPath: useConfig().path }, UNWATCHED))
  const [isChoosing, setChoosing] = useState(false)
  const [form, setForm] = useState<{ settings: DraftSettings; edited?: ListedModel }>()
  const [doomed, setDoomed] = useState<ListedModel>()
  const [servers, setServers] = useState<LocalServer[]>()
  const [notice, setNotice] = useState<string>()

  // Advice links to a model with `edit=NAME`. One from a config file is changed there, as the list says.
  const [asked, setAsked] = useChoice('edit')
  const named = loaded.data?.models.find(({ name, origin }) => name === asked && origin === 'saved')
  const open = form ?? (named && { settings: named.settings!, edited: named })
  const close = (): void => {
    setForm(undefined)
    setAsked(undefined)
  }
  const providers = loaded.data?.providers ?? []
  const changed = (told?: string): void => {
    setNotice(told)
    void refresh(trpc.models.list.queryFilter())
  }
  const add = (): void =>
    setForm({ settings: { provider: providers[0]!.name, base_url: providers[0]!.address } })
  const table = (models: ListedModel[]): ReactNode => (
    <ModelTable
      models={models}
      onEdit={(edited) => setForm({ settings: edited.settings ?? { base_url: '' }, edited })}
      onRemove={setDoomed}
    />
  )

  return (
    <Screen
      title="Models"
      controls={
        <>
          <Button icon={FileCog} onClick={() => setChoosing(true)}>
            Config file
          </Button>
          <Button icon={Radar} action={async () => setServers(await api.models.findLocal.mutate())}>
            Find local servers
          </Button>
          <Button icon={Plus} look="primary" disabled={!loaded.data} onClick={add}>
            Add a model
          </Button>
        </>
      }
    >
      <Loaded query={loaded}>
        {({ models, configPath, problems }) => {
          const { baseline = [], saved, config } = Object.groupBy(models, ({ origin }) => origin)
          return (
            <>
              <Warnings texts={[notice, ...problems]} />
              {servers && (
                <LocalServers
                  servers={servers}
                  providers={providers}
                  onAdd={(settings) => setForm({ settings })}
                  onClose={() => setServers(undefined)}
                />
              )}
              <Card
                title="Your models"
                caption={
                  saved
                    ? 'They work on the command line too. Prices are for a million tokens.'
                    : 'None yet. Add one from a provider, or look for Ollama, LM Studio and llama.cpp on this machine.'
                }
              >
                {saved && table(saved)}
              </Card>
              {config && (
                <Card title="From the config file" caption={`Change them in ${configPath}.`}>
                  {table(config)}
                </Card>
              )}
              <Card
                title="Baselines"
                caption="Program searches that give a study its control. They are free, and need no key and no network."
              >
                <Baselines models={baseline} />
              </Card>
            </>
          )
        }}
      </Loaded>
      {isChoosing && <ConfigDialog onClose={() => setChoosing(false)} />}
      {open && <ModelDialog {...open} providers={providers} onSaved={changed} onClose={close} />}
      {doomed && (
        <Dialog
          title={`Remove ${doomed.name}?`}
          description="Its saved key goes with it. Its results stay, but its unfinished studies resume only once it is added again."
          submit={{
            label: 'Remove',
            look: 'danger',
            action: () => api.models.remove.mutate({ name: doomed.name }).finally(changed),
          }}
          onClose={() => setDoomed(undefined)}
        />
      )}
    </Screen>
  )
}

function Baselines({ models }: { models: ListedModel[] }): ReactNode {
  return (
    <Table className="flush models-listed">
      {models.map(({ name }) => (
        <tr key={name}>
          <th scope="row">
            {name} <span className="badge">{NOT_A_MODEL}</span>
            <small>{BASELINES[name]}</small>
          </th>
          <td>
            <div className="row-actions">
              <UseInStudy model={name} />
            </div>
          </td>
        </tr>
      ))}
    </Table>
  )
}

interface LocalServersProps {
  servers: LocalServer[]
  providers: KnownProvider[]
  onAdd(settings: DraftSettings): void
  onClose(): void
}

const WHY_NONE = {
  silent: 'No model server answers here.',
  loading: 'It is still loading its model. Look again in a moment.',
  empty: 'It runs, but has no model yet.',
}

function LocalServers({ servers, providers, ...events }: LocalServersProps): ReactNode {
  return (
    <Card
      title="Local servers"
      caption="For a server on another port, choose “Add a model” and enter its address."
      controls={<Button icon={X} look="quiet" aria-label="Hide local servers" onClick={events.onClose} />}
    >
      <Table className="flush models-listed local-servers">
        {servers.map(({ address, service, models, fault }) => {
          const add = (model?: string) => (): void =>
            events.onAdd({ provider: service, base_url: address, model })
          return (
            <tr key={address}>
              <th scope="row">
                {providers.find(({ name }) => name === service)?.label ?? 'OpenAI-compatible'}
                <small>{address}</small>
              </th>
              <td>
                <div className="row wraps">
                  {models.map((model) => (
                    <Button key={model} icon={Plus} aria-label={`Add ${model}`} onClick={add(model)}>
                      {model}
                    </Button>
                  ))}
                  {fault === 'needs-key' ? (
                    <Button icon={Plus} onClick={add()}>
                      Add with a key
                    </Button>
                  ) : (
                    models.length === 0 && <span className="muted">{WHY_NONE[fault ?? 'empty']}</span>
                  )}
                </div>
              </td>
            </tr>
          )
        })}
      </Table>
    </Card>
  )
}
