import { useQuery } from '@tanstack/react-query'
import { ChevronLeft, Copy, Play, Plus, Share } from 'lucide-react'
import type { ReactNode } from 'react'
import { counted } from '../../../figures/format.ts'
import { Button } from '../../../ui/button.tsx'
import { Notice } from '../../../ui/notice.tsx'
import { UNWATCHED } from '../../../ui/query.ts'
import { amend, go, useRoute } from '../../../ui/route.ts'
import { Loaded, Missing } from '../../../ui/screen.tsx'
import { setName, wordAuthors } from '../figures/tables.ts'
import { wordThreshold } from '../figures/tuning.ts'
import type { ListedSet } from '../queries/editing.ts'
import { trpc } from './api.ts'
import { QuestionForm } from './question-form.tsx'
import { QuestionList } from './question-list.tsx'
import { draftStudy, exportSet, NEW, useUnsaved } from './set-actions.ts'

/** `listed` is absent for a new set, until its first question is saved. */
export function SetEditor(props: { name: string; listed?: ListedSet; onCopy(): void }): ReactNode {
  const { name, listed, onCopy } = props
  const wanted = useRoute((route) => route.query.get('question'))
  const loaded = useQuery(trpc.questions.sets.open.queryOptions({ name }, UNWATCHED))
  const edits = new Map(
    useUnsaved().edits.flatMap(({ set, id, fields }) => (set === name ? [[id, fields]] : [])),
  )
  const isReadOnly = listed?.origin === 'bundled'
  const pick = (question: string): void => amend({ question })
  return (
    <>
      <div className="view-bar">
        <Button icon={ChevronLeft} look="quiet" aria-label="All sets" onClick={() => go('sets')} />
        <h2 className="one-line">{setName({ dataset: name, datasetOrigin: listed?.origin })}</h2>
        <span className="muted one-line grows">{listed ? wordAuthors(listed) : 'No question yet'}</span>
        {isReadOnly ? (
          <Button icon={Copy} onClick={onCopy}>
            Copy to edit
          </Button>
        ) : (
          <Button icon={Plus} onClick={() => pick(NEW)}>
            New question
          </Button>
        )}
        <Button icon={Share} disabled={!listed?.authors} action={() => exportSet(name)}>
          Export
        </Button>
        <Button icon={Play} look="primary" disabled={!listed?.authors} action={() => draftStudy(name)}>
          Run
        </Button>
      </div>
      <Loaded query={loaded}>
        {(questions) => {
          const ids = new Set(questions.map(({ id }) => id))
          const isKnown = (id: string): boolean => ids.has(id) || edits.has(id) || (id === NEW && !isReadOnly)
          // A question that was just saved is named before the set has loaded again.
          const current =
            wanted !== null && (isKnown(wanted) || loaded.isFetching) ? wanted : (questions[0]?.id ?? NEW)
          if (wanted && wanted !== current) return <Missing what="question" clears={['question']} />
          const unstored = [...new Set([...edits.keys(), current])].filter((id) => !ids.has(id))
          const entries = [
            ...questions.map(({ id, question, answers, tunedThreshold: tuned }) => ({
              key: id,
              question: edits.get(id)?.question || question,
              note: `${id} · ${answers.join(' | ')}`,
              badge: edits.has(id)
                ? 'Unsaved'
                : tuned === undefined
                  ? undefined
                  : `Tuned to ${wordThreshold(tuned)}`,
            })),
            ...unstored.map((id) => ({
              key: id,
              question: edits.get(id)?.question || 'New question',
              note: 'Not in the set yet',
              badge: edits.has(id) ? 'Unsaved' : undefined,
            })),
          ]
          const others = edits.size - Number(edits.has(current))
          return (
            <div className="panes listed question-panes">
              <QuestionList entries={entries} current={current} onPick={pick} />
              <div>
                {others > 0 && (
                  <Notice tone="warning">
                    Unsaved edits to {counted(others, 'other question')} are kept, but a run or an export
                    leaves them out.
                  </Notice>
                )}
                <QuestionForm
                  key={current}
                  set={name}
                  id={current}
                  stored={questions.find(({ id }) => id === current)}
                  isReadOnly={isReadOnly}
                  onSaved={pick}
                />
              </div>
            </div>
          )
        }}
      </Loaded>
    </>
  )
}
