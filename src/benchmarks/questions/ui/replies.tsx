import { useQuery } from '@tanstack/react-query'
import { useEffect, useRef, useState, type ReactNode } from 'react'
import { designOf } from '../../../figures/design.ts'
import { count, counted, NONE } from '../../../figures/format.ts'
import { Button } from '../../../ui/button.tsx'
import { Card } from '../../../ui/card.tsx'
import { Dialog } from '../../../ui/dialog.tsx'
import { amend, useRoute } from '../../../ui/route.ts'
import { Loaded, Missing } from '../../../ui/screen.tsx'
import { Fold } from '../../../ui/transcript/transcript.tsx'
import { VirtualList } from '../../../ui/virtual-list.tsx'
import { passesAt, wordSimilarity } from '../figures/tuning.ts'
import type { DistinctReply, QuestionAddress, Tuning } from '../queries/tuning.ts'
import { api, trpc } from './api.ts'

const DECISIONS = [
  { kind: 'accept', label: 'Accept' },
  { kind: 'reject', label: 'Reject' },
] as const

function outcomeOf(reply: DistinctReply, passes: boolean): string {
  if (reply.override) return passes ? 'Accepted' : 'Rejected'
  if (passes && reply.isSameWords === false) return 'Let through'
  return passes ? 'Correct' : designOf('questions').wordOutcome(reply.diagnosis ?? 'wrong-answer')
}

const toneOf = ({ isSameWords, override }: DistinctReply, passes: boolean): string =>
  !passes ? 'bad' : isSameWords === false && !override ? 'warn' : 'good'

export function Replies(props: {
  address: QuestionAddress
  tuning: Tuning
  threshold: number | null
}): ReactNode {
  const { address, tuning, threshold } = props
  const wanted = useRoute((route) => route.query.get('run'))
  const [opened, setOpened] = useState<number>()
  const column = tuning.runs.findIndex(({ id }) => id === wanted)
  const run = tuning.runs[column]
  const rows = useRef<HTMLDivElement>(null)
  // A trial's transcript leads to these, which a small window may have below its edge.
  useEffect(() => {
    if (wanted) rows.current!.scrollIntoView({ block: 'nearest' })
  }, [wanted])
  if (wanted && !run)
    return (
      <div ref={rows}>
        <Missing what="run" clears={['run']} />
      </div>
    )
  const replies = tuning.replies
    .map((reply) => ({
      ...reply,
      times: run ? reply.counts[column]! : reply.counts.reduce((sum, n) => sum + n, 0),
    }))
    .filter(({ times }) => times > 0)
  return (
    <Card
      title={run ? `Replies of ${run.name}` : 'Replies'}
      caption={`${run ? '' : 'Model names are hidden. '}A decision holds for all runs; press it again to clear it. A reply opens in full.`}
      controls={run && <Button onClick={() => amend({ run: undefined })}>Show all models, unnamed</Button>}
    >
      <div ref={rows}>
        <VirtualList label="Replies" className="question-rows" items={replies} rowHeight={38} mostRows={10}>
          {(reply) => {
            const { said, similarity, trial, override, times } = reply
            const passes = passesAt(reply, threshold)
            return (
              <>
                <span className="figure muted" title="Similarity">
                  {similarity === null ? NONE : wordSimilarity(similarity)}
                </span>
                <span className="grows">
                  <button className="said run-link one-line" onClick={() => setOpened(trial)}>
                    {said.trim() ? said.replaceAll('\n', '↵') : <em>No answer found</em>}
                  </button>
                </span>
                <span className="figure">×{count(times)}</span>
                <span className="outcome">
                  <span className={`badge ${toneOf(reply, passes)}`}>{outcomeOf(reply, passes)}</span>
                </span>
                {DECISIONS.map(({ kind, label }) => (
                  <Button
                    key={kind}
                    look={override === kind ? 'primary' : undefined}
                    aria-pressed={override === kind}
                    disabled={said.trim() === ''}
                    action={() =>
                      api.questions.decide.mutate({
                        ...address,
                        ruling: { trial, kind: override === kind ? 'clear' : kind },
                      })
                    }
                  >
                    {label}
                  </Button>
                ))}
              </>
            )
          }}
        </VirtualList>
      </div>
      {opened !== undefined && (
        <FullReplies {...address} trial={opened} run={run?.id} onClose={() => setOpened(undefined)} />
      )}
    </Card>
  )
}

function FullReplies({
  onClose,
  ...input
}: QuestionAddress & { trial: number; run?: string; onClose(): void }): ReactNode {
  const loaded = useQuery(trpc.questions.fullReplies.queryOptions(input))
  return (
    <Dialog
      title="In full"
      description="The replies that were read as this answer, as they came."
      onClose={onClose}
    >
      <Loaded query={loaded}>
        {(texts) =>
          texts.map(({ text, count: times }) => (
            <Fold key={text} title={counted(times, 'time')} text={text} isOpen />
          ))
        }
      </Loaded>
    </Dialog>
  )
}
