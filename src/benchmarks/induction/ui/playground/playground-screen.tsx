import './playground.css'
import { skipToken, useQuery } from '@tanstack/react-query'
import { ChevronDown, Package, Play, Square } from 'lucide-react'
import { useEffect, useMemo, type ReactNode } from 'react'
import { itemName } from '../../../../figures/format.ts'
import { Button } from '../../../../ui/button.tsx'
import { Segments } from '../../../../ui/fields.tsx'
import { Menu, type MenuItem } from '../../../../ui/menu.tsx'
import { Notice } from '../../../../ui/notice.tsx'
import { useChoice, useRoute } from '../../../../ui/route.ts'
import { Loaded, Screen } from '../../../../ui/screen.tsx'
import { Editor } from '../../../../ui/scripts/editor.tsx'
import { Select } from '../../../../ui/select.tsx'
import { attempt } from '../../../../ui/toasts.tsx'
import type { PlaygroundSheet, StoredSource } from '../../routes/playground.ts'
import { trpc } from '../api.ts'
import { Results, RunStatus, SourceBar } from './cases.tsx'
import { adoptTrial, editText, isSame, loadText, useDraft, type Draft } from './draft.ts'
import { PackagesDialog } from './packages-dialog.tsx'
import { useRun } from './use-run.ts'

/** Undefined for one's own cases. */
function sourceIn(query: URLSearchParams): StoredSource | undefined {
  const index = (name: string): number => Number(/^\d{1,9}$/.exec(query.get(name) ?? '')?.[0] ?? 0)
  const [run, dataset] = [query.get('run'), query.get('dataset')]
  if (run !== null) return { run, ordinal: index('item'), repeat: index('repeat') }
  return dataset === null ? undefined : { dataset, row: index('row') }
}

export function PlaygroundScreen(): ReactNode {
  const query = useRoute((route) => route.query)
  const source = useMemo(() => sourceIn(query), [query])
  const { text, readAs, scoring, cases } = useDraft()
  const loaded = useQuery(trpc.playground.sheet.queryOptions(source ?? skipToken))
  const sheet = source && loaded.data
  useEffect(() => {
    if (source && 'run' in source && sheet?.origin && !loaded.isPlaceholderData)
      adoptTrial(source, `${itemName(sheet.label)}, ${sheet.origin.run.model}`, sheet.origin)
  }, [source, sheet, loaded.isPlaceholderData])

  const request = { text, readAs, scoring, source: source ?? { cases } }
  const run = useRun(request)
  // Results outlive an edit of the code or of one's own cases, but not a move to other cases.
  const isOfSource =
    run.last && (source ? isSame(run.last.request.source, source) : 'cases' in run.last.request.source)
  const last = isOfSource ? run.last : undefined

  const [showsPackages, setShowsPackages] = useChoice('packages')
  const controls = (
    <>
      <Button icon={Package} onClick={() => setShowsPackages('open')}>
        Python packages
      </Button>
      {showsPackages && <PackagesDialog onClose={() => setShowsPackages(undefined)} />}
      <Select
        label="Scoring"
        value={scoring}
        options={{ standard: 'Standard scoring', reference: 'Reference scoring' }}
        onChange={(chosen) => useDraft.setState({ scoring: chosen })}
      />
      <Button
        icon={run.isRunning ? Square : Play}
        look="primary"
        aria-keyshortcuts={run.isRunning ? undefined : 'Control+Enter Meta+Enter'}
        onClick={run.isRunning ? () => void attempt(run.stop) : () => void run.start()}
      >
        {run.isRunning ? 'Stop' : 'Run'}
      </Button>
    </>
  )
  return (
    <Screen title="Playground" controls={controls}>
      <div className="panes playground">
        <CodePane sheet={loaded.isPlaceholderData ? undefined : sheet} />
        <section className="card flush" aria-label="Cases">
          <SourceBar source={source} sheet={sheet} />
          <RunStatus
            isRunning={run.isRunning}
            isEdited={!isSame(last?.request, request)}
            result={last?.result}
          />
          <div className="results stack" role="group" aria-label="Results" tabIndex={0}>
            {last?.error && last.error !== loaded.error?.message && (
              <Notice tone="error">{last.error}</Notice>
            )}
            {last?.result ? (
              <Results
                cases={last.result}
                extracted={last.request.readAs === 'reply' ? last.result.code : undefined}
              />
            ) : (
              source && <Loaded query={loaded}>{(data) => <Results cases={data} />}</Loaded>
            )}
          </div>
        </section>
      </div>
    </Screen>
  )
}

function CodePane({ sheet }: { sheet?: PlaygroundSheet }): ReactNode {
  const { text, readAs, edits } = useDraft()
  const offer = (label: string, found: string | null | undefined, as: Draft['readAs']): MenuItem[] =>
    found ? [{ label, action: () => loadText(found, as) }] : []
  const isEdited = sheet?.origin && text !== sheet.origin.code && text !== (sheet.origin.reply ?? '')
  const texts = [
    ...offer("The trial's code", sheet?.origin?.code, 'python'),
    ...offer("The trial's whole reply", sheet?.origin?.reply, 'reply'),
    ...offer('The true rule', sheet?.rule, 'python'),
    ...edits
      .filter((edit) => edit.text !== text)
      .flatMap((edit) => offer(`Your edit of ${edit.label}`, edit.text, edit.readAs)),
  ]
  return (
    <section className="card flush" aria-label="Editor">
      <div className="pane-bar">
        <h2>Code</h2>
        {texts.length > 0 && (
          <Menu items={texts}>
            <Button look="quiet">
              Load <ChevronDown />
            </Button>
          </Menu>
        )}
        <Segments
          label="Read as"
          value={readAs}
          options={[
            { value: 'python', label: 'Python', title: 'Run the text as it stands' },
            { value: 'reply', label: 'Whole reply', title: 'Extract the code as scoring does' },
          ]}
          onChange={(chosen) => useDraft.setState({ readAs: chosen })}
        />
      </div>
      <Editor label="Code or reply" value={text} isPython={readAs === 'python'} onChange={editText} />
      <p className="editor-hint muted">
        {isEdited && <strong>This is no longer the trial's own code. </strong>}
        Tab leaves the editor. Ctrl or ⌘ with ] or [ indents. No study is changed.
      </p>
    </section>
  )
}
