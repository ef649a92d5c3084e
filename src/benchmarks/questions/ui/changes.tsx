import { History, Redo2, Undo2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button } from '../../../ui/button.tsx'
import { Card } from '../../../ui/card.tsx'
import { linkWith } from '../../../ui/route.ts'
import { Empty } from '../../../ui/screen.tsx'
import { VirtualList } from '../../../ui/virtual-list.tsx'
import { wordChange } from '../figures/tuning.ts'
import type { QuestionRow } from '../queries/stored-question.ts'
import { api } from './api.ts'

const LAPSED = "This study's set has changed the answers or the threshold that it was made on."

/** The newest first. With `linkOf`, each names its question. */
export function Changes(props: { questions: QuestionRow[]; linkOf?: (item: number) => string }): ReactNode {
  const { questions, linkOf } = props
  const changes = questions
    .flatMap((row) => row.changes.map((change) => ({ ...change, row })))
    .toSorted((a, b) => b.id - a.id)
  if (changes.length === 0) return null
  return (
    <Card title="Changes" caption="Each holds for every run in this workspace that was asked the question.">
      <VirtualList label="Changes" className="question-rows" items={changes} rowHeight={38} mostRows={12}>
        {(change) => {
          const { id, row, madeAt, undoneAt, applies } = change
          const Words = undoneAt === null ? 'span' : 's'
          return (
            <>
              {linkOf && (
                <a className="run-link one-line grows" href={linkOf(row.item)}>
                  {row.id}. {row.question}
                </a>
              )}
              <Words className="one-line grows">{wordChange(change)}</Words>
              {!applies && (
                <span className="badge warn" title={LAPSED}>
                  Does not apply here
                </span>
              )}
              <small>
                {new Date(madeAt).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })}
              </small>
              <Button
                icon={undoneAt === null ? Undo2 : Redo2}
                look="quiet"
                action={() => api.questions.undo.mutate({ change: id, isUndone: undoneAt === null })}
              >
                {undoneAt === null ? 'Undo' : 'Redo'}
              </Button>
            </>
          )
        }}
      </VirtualList>
    </Card>
  )
}

export function AllChanges({ questions }: { questions: QuestionRow[] }): ReactNode {
  if (questions.some(({ changes }) => changes.length > 0))
    return <Changes questions={questions} linkOf={(item) => linkWith({ view: 'tuner', item })} />
  return (
    <Empty icon={History} title="Nobody has changed this set's marking here">
      <p>
        Thresholds that you move in the tuner, and replies that you accept or reject, are listed here, to undo
        or redo.
      </p>
    </Empty>
  )
}
