import './editor.css'
import { useQuery } from '@tanstack/react-query'
import { Copy, Download, FolderOpen, Play, Plus, Share } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { forApp } from '../../../base/terms.ts'
import { distinct } from '../../../figures/series.ts'
import { AddFilesDialog } from '../../../ui/add-files.tsx'
import { Button } from '../../../ui/button.tsx'
import { Card } from '../../../ui/card.tsx'
import { ConfirmButton } from '../../../ui/dialog.tsx'
import { host } from '../../../ui/host/index.ts'
import { libraryChanged, UNWATCHED } from '../../../ui/query.ts'
import { go, linkTo, useChoice } from '../../../ui/route.ts'
import { Loaded, Missing, Screen } from '../../../ui/screen.tsx'
import { ACTIONS, Table } from '../../../ui/table.tsx'
import { setName, wordAuthors } from '../figures/tables.ts'
import type { ListedSet } from '../queries/editing.ts'
import { api, trpc } from './api.ts'
import { draftStudy, exportSet, keepEdit, useUnsaved } from './set-actions.ts'
import { EasyProblemsDialog, NameDialog } from './set-dialogs.tsx'
import { SetEditor } from './set-editor.tsx'

/** Where a set comes from: another set, a file or, with neither, the editor. */
interface SetSource {
  from?: string
  path?: string
}

export function SetsScreen(): ReactNode {
  const [name] = useChoice('set')
  const [isNew] = useChoice('new')
  const [dropped, setDropped] = useChoice('add')
  const loaded = useQuery(trpc.questions.sets.list.queryOptions(undefined, UNWATCHED))
  const hasEdits = useUnsaved(({ edits }) => edits.some(({ set }) => set === name))
  const [chosen, setSource] = useState<SetSource>()
  const source: SetSource | undefined = dropped ? { path: dropped } : chosen
  const close = (): void => {
    setSource(undefined)
    setDropped(undefined)
  }
  // A new set has no file until its first question is saved.
  const open = (set: string): void => {
    close()
    go('sets', { set, new: (source?.from ?? source?.path) ? undefined : 'set' })
  }
  return (
    <Screen title="Question sets">
      <div className="question-sets stack">
        <Loaded query={loaded}>
          {(sets) => {
            if (name === undefined) return <SetList stored={sets} onSource={setSource} />
            const listed = sets.find((set) => set.name === name)
            if (!listed && !isNew && !hasEdits && !loaded.isFetching)
              return <Missing what="set" clears={['set', 'question', 'find']} />
            return (
              <SetEditor key={name} name={name} listed={listed} onCopy={() => setSource({ from: name })} />
            )
          }}
        </Loaded>
        {source?.path ? (
          <AddFilesDialog
            key={source.path}
            files={[{ benchmark: 'questions', path: source.path }]}
            onAdded={([set]) => open(set!)}
            onClose={close}
          />
        ) : (
          source && <NameDialog from={source.from} onAdded={open} onClose={close} />
        )}
      </div>
    </Screen>
  )
}

function SetList(props: { stored: ListedSet[]; onSource(source: SetSource): void }): ReactNode {
  const { stored, onSource } = props
  const pick = async (): Promise<void> => {
    const [path] = await host.pickFiles({})
    if (path) onSource({ path })
  }
  const edited = distinct(useUnsaved().edits.map(({ set }) => set))

  const [isDownloading, setDownloading] = useState(false)
  const isStored = (name: string): boolean => stored.some((set) => set.name === name)
  const remove = async (name: string): Promise<void> => {
    if (isStored(name)) await api.library.remove.mutate({ benchmark: 'questions', name })
    keepEdit(name)
    void libraryChanged()
  }
  const actions = [
    { verb: 'Run', icon: Play, act: draftStudy },
    { verb: 'Copy', icon: Copy, act: (from: string) => onSource({ from }) },
    { verb: 'Export', icon: Share, act: exportSet },
  ]
  const sets = [
    ...stored,
    ...edited.filter((name) => !isStored(name)).map((name): ListedSet => ({ name, origin: 'added' })),
  ]
  return (
    <Card
      title="Sets"
      caption="Drop a CSV, TSV, XLSX, JSON or JSON Lines file here to add it. It needs the columns “question” and “answer”."
      controls={
        <>
          <Button icon={Download} onClick={() => setDownloading(true)}>
            Easy Problems
          </Button>
          <Button icon={FolderOpen} action={pick}>
            Add a file
          </Button>
          <Button icon={Plus} look="primary" onClick={() => onSource({})}>
            New set
          </Button>
        </>
      }
    >
      <Table aria-label="Question sets" columns={['Set', 'Questions', ACTIONS]}>
        {sets.map(({ name, origin, authors, problem }) => (
          <tr key={name}>
            <td>
              <a className="run-link" href={linkTo('sets', { set: name })}>
                {setName({ dataset: name, datasetOrigin: origin })}
              </a>{' '}
              {origin === 'bundled' && <span className="badge">Read-only</span>}
              {edited.includes(name) && <span className="badge warn">Unsaved edits</span>}
            </td>
            <td className={problem && 'bad'}>{problem ? forApp(problem) : wordAuthors({ authors })}</td>
            <td className="numeric">
              {actions.map(({ verb, icon, act }) => (
                <Button
                  key={verb}
                  icon={icon}
                  look="quiet"
                  aria-label={`${verb} ${name}`}
                  disabled={!authors}
                  action={() => act(name)}
                />
              ))}
              <ConfirmButton
                aria-label={`Delete ${name}`}
                disabled={origin === 'bundled'}
                question={`Delete ${name}?`}
                description="Its questions and unsaved edits go for good. Studies that asked them keep their own copy, and their results."
                verb="Delete"
                action={() => remove(name)}
              />
            </td>
          </tr>
        ))}
      </Table>

      {isDownloading && (
        <EasyProblemsDialog
          isHeld={stored.some(({ name }) => /^easy-problems(-open)?$/i.test(name))}
          onClose={() => setDownloading(false)}
        />
      )}
    </Card>
  )
}
