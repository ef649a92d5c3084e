import './methods.css'
import { useQuery } from '@tanstack/react-query'
import { Save } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { benchmarkScripts } from '../../ui/benchmarks.ts'
import { Button } from '../../ui/button.tsx'
import { ConfirmButton } from '../../ui/dialog.tsx'
import { api } from '../../ui/host/index.ts'
import { measureKind } from '../../ui/measures/measures.tsx'
import { queryClient, refresh, trpc, UNWATCHED } from '../../ui/query.ts'
import { Loaded, Screen } from '../../ui/screen.tsx'
import { idOf, setDraft, useEditing, type Draft } from '../../ui/scripts/draft.ts'
import { Editor } from '../../ui/scripts/editor.tsx'
import { Select } from '../../ui/select.tsx'

type Listed = Awaited<ReturnType<typeof api.scripts.list.query>>

export function MethodsScreen(): ReactNode {
  const scripts = useQuery(trpc.scripts.list.queryOptions(undefined, UNWATCHED))
  return <Loaded query={scripts}>{(all) => <Workspace scripts={all} />}</Loaded>
}

function Workspace({ scripts }: { scripts: Listed }): ReactNode {
  const { drafts, open } = useEditing()
  // A try's result goes when another file is chosen, but stays when saving renames this one.
  const [switches, setSwitches] = useState(0)
  const kinds = [...benchmarkScripts(), measureKind]
  const files = new Map(
    kinds.flatMap(({ kind, noun, start }): [string, { label: string; draft: Draft }][] => [
      [idOf(kind), { label: `New ${noun}`, draft: { kind, name: `my-${noun}`, text: start } }],
      ...scripts
        .filter((script) => script.kind === kind)
        .map(({ name, text, isExample }): [string, { label: string; draft: Draft }] => [
          idOf(kind, name),
          {
            label: `${name} (${isExample ? 'example ' : ''}${noun})`,
            draft: isExample ? { kind, name: `my-${name}`, text } : { kind, name, text, saved: text },
          },
        ]),
    ]),
  )
  const id = files.has(open) ? open : idOf(kinds[0]!.kind)
  const draft = drafts[id] ?? files.get(id)!.draft
  const { kind, text, saved } = draft
  const { use, Try } = kinds.find((one) => one.kind === kind)!
  const name = draft.name.trim()
  const isSaved = text === saved && id === idOf(kind, name)

  const save = async (): Promise<void> => {
    if (isSaved) return
    await api.scripts.save.mutate({ kind, name, text, before: id === idOf(kind, name) ? saved : undefined })
    // The form would join an estimate of the old text that is still under way.
    queryClient.removeQueries(trpc.newStudy.estimate.queryFilter())
    queryClient.removeQueries(trpc.newStudy.prompt.queryFilter())
    await refresh(trpc.scripts.list.queryFilter())
    // Typing may have gone on meanwhile.
    const latest = useEditing.getState().drafts[id] ?? draft
    setDraft(id, undefined)
    setDraft(idOf(kind, name), latest.text === text ? undefined : { ...latest, saved: text })
    useEditing.setState({ open: idOf(kind, name) })
  }
  const controls = (
    <>
      <Select
        label="File"
        value={id}
        options={Array.from(files, ([value, { label }]) => ({
          value,
          label: value in drafts ? `${label}, edited` : label,
        }))}
        onChange={(chosen) => {
          useEditing.setState({ open: chosen })
          setSwitches(switches + 1)
        }}
      />
      <Button look="primary" action={() => save().then(() => use.action(name, text))}>
        {use.label}
      </Button>
    </>
  )
  return (
    <Screen title="Methods" controls={controls}>
      <div className="panes methods">
        <section className="card flush" aria-label="Editor">
          <div className="pane-bar">
            <input
              className="input"
              aria-label="Name"
              spellCheck={false}
              value={draft.name}
              onChange={(event) => setDraft(id, { ...draft, name: event.target.value })}
            />
            <span className="muted grows">.py</span>
            {id in drafts && (
              <ConfirmButton
                aria-label="Discard the edits"
                question="Discard the edits?"
                description="The code goes back to what it was when you opened it."
                verb="Discard"
                action={() => setDraft(id, undefined)}
              />
            )}
            {isSaved && !(id in drafts) && (
              <ConfirmButton
                aria-label={`Remove ${name}`}
                question={`Remove ${name}?`}
                description="The file is deleted. Studies and datasets that used it have their own copy."
                verb="Remove"
                action={() =>
                  api.scripts.remove
                    .mutate({ kind, name })
                    .then(() => refresh(trpc.scripts.list.queryFilter()))
                }
              />
            )}
            <Button icon={Save} disabled={isSaved} action={save}>
              {isSaved ? 'Saved' : 'Save'}
            </Button>
          </div>
          <Editor
            key={id}
            label="Python code"
            value={text}
            isPython
            onChange={(typed) => setDraft(id, { ...draft, text: typed })}
          />
          <p className="editor-hint muted">Tab leaves the editor. Ctrl or ⌘ with ] or [ indents.</p>
        </section>
        <section key={switches} className="card flush" aria-label="Try">
          <Try name={name} text={text} save={save} />
        </section>
      </div>
    </Screen>
  )
}
