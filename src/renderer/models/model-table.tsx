import { Ellipsis, Pencil, Trash2, Zap } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { forApp } from '../../base/terms.ts'
import { wordAnswer, wordKey, wordPrice } from '../../figures/models.ts'
import type { ListedModel } from '../../models/inventory.ts'
import type { TestResult } from '../../models/test-call.ts'
import { Button, UseInStudy } from '../../ui/button.tsx'
import { useConfig } from '../../ui/form/draft.ts'
import { api } from '../../ui/host/index.ts'
import { Menu } from '../../ui/menu.tsx'
import { Notice, Success } from '../../ui/notice.tsx'
import { ACTIONS, TableHead } from '../../ui/table.tsx'

const PRICE = { label: 'Price, in / out', numeric: true, title: 'Dollars for a million tokens' }

interface Changes {
  onEdit(model: ListedModel): void
  onRemove(model: ListedModel): void
}

export function ModelTable({ models, ...changes }: { models: ListedModel[] } & Changes): ReactNode {
  return (
    <table className="table flush models-listed model-table">
      <TableHead columns={['Model', 'Provider', 'Key', PRICE, ACTIONS]} />
      {models.map((model) => (
        // A test's result holds only for the model as it was.
        <ModelRow key={JSON.stringify(model)} model={model} {...changes} />
      ))}
    </table>
  )
}

function ModelRow({ model, ...changes }: { model: ListedModel } & Changes): ReactNode {
  const { name, origin, remote, price, problem } = model
  const [result, setResult] = useState<TestResult>()
  const test = async (): Promise<void> =>
    setResult(await api.models.test.mutate({ name, configPath: useConfig.getState().path }))
  return (
    <tbody>
      <tr>
        <th scope="row">
          <span>{name}</span>
          {remote && remote.model !== name && <small>{remote.model}</small>}
        </th>
        <td>
          {remote?.provider}
          <small>{remote?.address}</small>
        </td>
        <td title={remote?.key.detail}>
          {remote && (
            <span className={remote.key.source === 'missing' ? 'badge warn' : undefined}>
              {wordKey(remote.key)}
            </span>
          )}
        </td>
        <td className={price ? 'numeric' : 'numeric muted'}>{wordPrice(price)}</td>
        <td>
          <div className="row-actions">
            {!problem && (
              <>
                <Button icon={Zap} action={test} title="Test it with one tiny call">
                  Test
                </Button>
                <UseInStudy model={name} />
              </>
            )}
            {origin === 'saved' && (
              <Menu
                items={[
                  { label: 'Edit', icon: Pencil, action: () => changes.onEdit(model) },
                  { label: 'Remove', icon: Trash2, action: () => changes.onRemove(model) },
                ]}
              >
                <Button icon={Ellipsis} look="quiet" aria-label={`More for ${name}`} />
              </Menu>
            )}
          </div>
        </td>
      </tr>
      {(problem ?? result) && (
        <tr className="model-note">
          <td colSpan={5}>
            {result ? <TestOutcome result={result} /> : <Notice tone="warning">{problem}</Notice>}
          </td>
        </tr>
      )}
    </tbody>
  )
}

export function TestOutcome({ result }: { result: TestResult }): ReactNode {
  if (!result.ok) return <Notice tone="error">{`${result.cause}\n${result.cure}`}</Notice>
  return (
    <Success>
      <p>{forApp([wordAnswer(result), ...result.notices].join('\n'))}</p>
      <code>{result.reply || '(an empty reply)'}</code>
    </Success>
  )
}
