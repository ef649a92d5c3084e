import { ChevronDown, ChevronRight, List, Zap } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { messageOf } from '../../base/errors.ts'
import { count, counted } from '../../figures/format.ts'
import type { DraftSettings } from '../../models/draft.ts'
import type { ListedModel } from '../../models/inventory.ts'
import type { TestResult } from '../../models/test-call.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { binding, Checkbox, TextField } from '../../ui/fields.tsx'
import { api } from '../../ui/host/index.ts'
import { Notice } from '../../ui/notice.tsx'
import { SelectField } from '../../ui/select.tsx'
import { VirtualList } from '../../ui/virtual-list.tsx'
import type { KnownProvider } from '../../workbench/models.ts'
import { CUSTOM, draftOf, formOf, hasProtocols, originOf, type Form } from './form.ts'
import { TestOutcome } from './model-table.tsx'

interface ModelDialogProps {
  providers: KnownProvider[]
  settings: DraftSettings
  edited?: ListedModel
  onSaved(notice: string | undefined): void
  onClose(): void
}

export function ModelDialog({ providers, settings, edited, ...events }: ModelDialogProps): ReactNode {
  const [form, setForm] = useState(() => formOf(settings, edited?.name ?? '', providers))
  const [showsMore, setShowsMore] = useState(
    Boolean(form.priceIn || form.temperature || form.maxTokens || form.effort || form.protocol),
  )
  // Each answer is shown only while the fields that it was given for stand.
  const [offered, setOffered] = useState<{ address: string; ids: string[] }>()
  const [outcome, setOutcome] = useState<{ form: Form; result?: TestResult; error?: string }>()

  const change = (fields: Partial<Form>): void => setForm({ ...form, ...fields })
  const bind = binding<Exclude<keyof Form, 'dropsKey'>>(form, change)
  const inPlace = (ask: () => Promise<void>) => (): Promise<void> => {
    setOutcome(undefined)
    return ask().catch((error: unknown) => setOutcome({ form, error: messageOf(error) }))
  }
  const list = inPlace(async () =>
    setOffered({ address: form.address, ids: await api.models.offered.mutate(draftOf(form, edited?.name)) }),
  )
  const test = inPlace(async () =>
    setOutcome({ form, result: await api.models.testDraft.mutate(draftOf(form, edited?.name)) }),
  )
  const save = async (): Promise<void> =>
    events.onSaved((await api.models.save.mutate(draftOf(form, edited?.name))).notice)

  const hasKey = edited?.remote?.key.source === 'file' || edited?.remote?.key.source === 'keychain'
  const keepsKey = hasKey && originOf(form.address) === originOf(settings.base_url)
  const isComplete = Boolean(form.address.trim() && form.model.trim())

  return (
    <Dialog
      title={edited ? `Edit ${edited.name}` : 'Add a model'}
      submit={{ label: 'Save', disabled: !isComplete, action: save }}
      extra={
        <Button icon={Zap} disabled={!isComplete} action={test} title="Sends one tiny call">
          Test
        </Button>
      }
      onClose={events.onClose}
    >
      <div className="field-row model-server">
        <SelectField
          label="Provider"
          value={form.provider}
          options={[
            ...providers.map(({ name, label }) => ({ value: name, label })),
            { value: CUSTOM.openai, label: 'OpenAI-compatible' },
            { value: CUSTOM.anthropic, label: 'Anthropic-compatible' },
          ]}
          // A key that was typed for one provider must not go to the next.
          onChange={(provider) =>
            change({
              provider,
              key: '',
              address: providers.find(({ name }) => name === provider)?.address ?? '',
            })
          }
        />
        <TextField label="Address" placeholder="https://example.org/v1" {...bind('address')} />
      </div>
      <TextField
        label="API key"
        type="password"
        hint={
          keepsKey
            ? 'Leave it empty to keep the saved key.'
            : hasKey
              ? 'The saved key belongs to the old address, and will be removed.'
              : keyHint(form.address, providers)
        }
        {...bind('key')}
      />
      {keepsKey && !form.key && (
        <Checkbox checked={form.dropsKey} onChange={(dropsKey) => change({ dropsKey })}>
          Remove the saved key
        </Checkbox>
      )}
      {!hasProtocols(form) && (
        <TextField
          label="Workspace id"
          placeholder="Optional"
          hint="Anthropic asks for it with a key that belongs to a person, and not to one workspace."
          {...bind('workspaceId')}
        />
      )}
      <div className="input-row">
        <TextField label="Model id" placeholder="As the provider spells it" {...bind('model')} />
        <Button icon={List} disabled={!form.address.trim()} action={list}>
          List models
        </Button>
      </div>
      {offered?.address === form.address && (
        <OfferedList ids={offered.ids} typed={form.model} onPick={(model) => change({ model })} />
      )}
      <TextField
        label="Name"
        placeholder={form.model}
        hint="What studies, charts and --model call it."
        {...bind('name')}
      />
      <div className="model-more">
        <Button
          look="quiet"
          icon={showsMore ? ChevronDown : ChevronRight}
          aria-expanded={showsMore}
          onClick={() => setShowsMore(!showsMore)}
        >
          Price and sampling
        </Button>
      </div>
      {showsMore && (
        <>
          <div className="field-row">
            <TextField label="Input price" placeholder="$ per million" {...bind('priceIn')} />
            <TextField label="Output price" placeholder="$ per million" {...bind('priceOut')} />
            <TextField label="Cache reads" placeholder="Optional" {...bind('cacheRead')} />
            <TextField label="Cache writes" placeholder="Optional" {...bind('cacheWrite')} />
          </div>
          <div className="field-row">
            <TextField label="Temperature" placeholder="The method's" {...bind('temperature')} />
            <TextField label="Token limit" placeholder="Automatic" {...bind('maxTokens')} />
            <TextField label="Reasoning effort" placeholder="The provider's" {...bind('effort')} />
          </div>
          {hasProtocols(form) && (
            <SelectField
              label="Protocol"
              options={{ '': 'Automatic', chat: 'Chat completions', responses: 'Responses API' }}
              {...bind('protocol')}
            />
          )}
        </>
      )}
      {outcome?.form === form && (
        <div ref={bringIntoView}>
          {outcome.result ? (
            <TestOutcome result={outcome.result} />
          ) : (
            <Notice tone="error">{outcome.error}</Notice>
          )}
        </div>
      )}
    </Dialog>
  )
}

function bringIntoView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'center' })
}

function keyHint(address: string, providers: KnownProvider[]): string {
  const owner = providers.find((provider) => originOf(provider.address) === originOf(address))
  if (owner?.isKeySet) return `Leave it empty to use ${owner.keyVariable}, which is set.`
  return `It is sent only to this address.${owner?.keyVariable ? '' : ' A server on this machine needs none.'}`
}

/** A server's models, narrowed by what has been typed of an id. */
function OfferedList(props: { ids: string[]; typed: string; onPick(id: string): void }): ReactNode {
  const { ids, typed } = props
  const shown = ids.includes(typed)
    ? ids
    : ids.filter((id) => id.toLowerCase().includes(typed.trim().toLowerCase()))
  return (
    <div className="field">
      <small role="status">
        {shown.length < ids.length
          ? `${count(shown.length)} of ${counted(ids.length, 'model')} shown.`
          : `The server offers ${counted(ids.length, 'model')}.`}
      </small>
      {shown.length > 0 && (
        <VirtualList
          label="The server's models"
          className="offered"
          items={shown}
          rowHeight={28}
          mostRows={4.5}
        >
          {(id) => (
            <button type="button" aria-pressed={id === typed} onClick={() => props.onPick(id)}>
              <span className="one-line">{id}</span>
            </button>
          )}
        </VirtualList>
      )}
    </div>
  )
}
