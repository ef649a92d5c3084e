import type { ReactNode } from 'react'
import { useChoice } from '../../../ui/route.ts'
import { VirtualList } from '../../../ui/virtual-list.tsx'

interface QuestionListProps {
  entries: { key: string; question: string; note: string; badge?: string }[]
  current: string
  onPick(key: string): void
}

export function QuestionList({ entries, current, onPick }: QuestionListProps): ReactNode {
  const [search = '', setSearch] = useChoice('find')
  const found = entries.filter(({ question, note, badge = '' }) =>
    `${question} ${note} ${badge}`.toLowerCase().includes(search.trim().toLowerCase()),
  )
  return (
    <div className="card flush question-list">
      <input
        className="input"
        aria-label="Find a question"
        placeholder="Find a question"
        value={search}
        onChange={(event) => setSearch(event.target.value || undefined)}
      />
      {found.length === 0 && <p className="muted">No question has these words.</p>}
      <VirtualList
        label="Questions"
        items={found}
        rowHeight={50}
        current={found.findIndex(({ key }) => key === current)}
      >
        {({ key, question, note, badge }) => (
          <button aria-current={key === current} title={question} onClick={() => onPick(key)}>
            <span className="one-line">{question}</span>
            <small className="row">
              <span className="one-line grows">{note}</span>
              {badge && <span className="badge warn">{badge}</span>}
            </small>
          </button>
        )}
      </VirtualList>
    </div>
  )
}
