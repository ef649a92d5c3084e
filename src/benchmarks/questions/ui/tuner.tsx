import './tuner.css'
import { useQuery } from '@tanstack/react-query'
import { SlidersHorizontal } from 'lucide-react'
import { useRef, useState, type ReactNode } from 'react'
import { wordNumber } from '../../../figures/cell.ts'
import { counted, percent } from '../../../figures/format.ts'
import { distinct } from '../../../figures/series.ts'
import { Button } from '../../../ui/button.tsx'
import { Card } from '../../../ui/card.tsx'
import { Notice } from '../../../ui/notice.tsx'
import { amend, useNamed } from '../../../ui/route.ts'
import { Empty, Loaded, Missing } from '../../../ui/screen.tsx'
import { useColours } from '../../../ui/study/use-studies.ts'
import { Table } from '../../../ui/table.tsx'
import { attempt } from '../../../ui/toasts.tsx'
import { otherWordsAt, scoresAt, wordSome, wordThreshold } from '../figures/tuning.ts'
import type { QuestionRow } from '../queries/stored-question.ts'
import type { QuestionAddress, Tuning } from '../queries/tuning.ts'
import { api, trpc } from './api.ts'
import { Changes } from './changes.tsx'
import { QuestionList } from './question-list.tsx'
import { Replies } from './replies.tsx'
import { SimilarityAxis } from './similarity-axis.tsx'

export function Tuner({ study, questions }: { study: string; questions: QuestionRow[] }): ReactNode {
  const row = useNamed('item', questions, ({ item }) => item)
  if (questions.length === 0)
    return (
      <Empty icon={SlidersHorizontal} title="No reply has been marked yet">
        <p>A question's replies appear here, to tune its threshold on.</p>
      </Empty>
    )
  if (!row) return <Missing what="question" clears={['item', 'run']} />
  const entries = questions.map(({ item, id, question, correct, trials, changes }) => {
    const isTuned = changes.some(({ applies, undoneAt }) => applies && undoneAt === null)
    return {
      key: String(item),
      question,
      note: `${id} · ${correct}/${trials}`,
      badge: isTuned ? 'Tuned' : undefined,
    }
  })
  return (
    <div className="panes listed question-panes">
      <QuestionList entries={entries} current={String(row.item)} onPick={(item) => amend({ item })} />
      <div key={row.item}>
        <OneQuestion address={{ study, item: row.item }} row={row} />
      </div>
    </div>
  )
}

interface QuestionProps {
  address: QuestionAddress
  row: QuestionRow
}

function OneQuestion(props: QuestionProps): ReactNode {
  const loaded = useQuery(trpc.questions.tuning.queryOptions(props.address))
  return <Loaded query={loaded}>{(tuning) => <Tuned {...props} tuning={tuning} />}</Loaded>
}

/** The threshold under the hand. It is stored on release, and shown until the stored one has caught up. */
function useThreshold(
  address: QuestionAddress,
  tuning: Tuning,
): { threshold: number | null; move(to: number | null): void; release(): void } {
  const [moved, setMoved] = useState<{ to: number | null; storedOver?: Tuning }>()
  const unsent = useRef<number | null>(undefined)
  const sending = useRef(Promise.resolve())
  const stored = tuning.threshold
  if (moved?.storedOver && (moved.storedOver !== tuning || moved.to === stored)) setMoved(undefined)

  const send = async (to: number | null): Promise<void> => {
    try {
      await api.questions.decide.mutate({ ...address, ruling: { threshold: to } })
      setMoved((now) => (now?.to === to && unsent.current === undefined ? { to, storedOver: tuning } : now))
    } catch (error) {
      setMoved(undefined)
      throw error
    }
  }
  return {
    threshold: moved ? (moved.to ?? tuning.ownThreshold) : stored,
    move(to) {
      unsent.current = to
      setMoved({ to })
    },
    release() {
      const to = unsent.current
      unsent.current = undefined
      // One after another, so that the last press of a key is the one that stands.
      if (to !== undefined) sending.current = sending.current.then(() => attempt(() => send(to)))
    },
  }
}

function Tuned({ address, row, tuning }: QuestionProps & { tuning: Tuning }): ReactNode {
  const { question, ownThreshold, replies, proposal } = tuning
  const { threshold, move, release } = useThreshold(address, tuning)
  const others = otherWordsAt(replies, threshold)
  const hasAxis = replies.some(({ similarity }) => similarity !== null)
  const scores = <Scores tuning={tuning} threshold={threshold} />
  const setTo = (to: number | null) => (): void => {
    move(to)
    release()
  }
  return (
    <>
      <section className="card tuner" aria-label="Threshold">
        <h2 tabIndex={0}>{question.question}</h2>
        <p className="muted">
          {question.answers.length > 1 ? 'Answers' : 'Answer'}:{' '}
          <strong>{question.answers.join(' | ')}</strong>
        </p>
        {question.choices && <p className="muted">Choices: {question.choices.join(' | ')}</p>}
        {hasAxis ? (
          <>
            <SimilarityAxis
              replies={replies}
              threshold={threshold}
              rest={question.threshold}
              onMove={move}
              onRelease={release}
            />
            <div className="tuner-state row">
              <span>
                Threshold <strong>{threshold === null ? 'none' : wordThreshold(threshold)}</strong>
              </span>
              <span className="muted grows">
                {wordOrigin(threshold, ownThreshold)}{' '}
                {!proposal
                  ? 'Decide on replies to get a proposal.'
                  : proposal.threshold === threshold && 'No other fits your decisions better.'}
              </span>
              {proposal && proposal.threshold !== threshold && (
                <Button onClick={setTo(proposal.threshold)}>
                  Use the proposed {wordThreshold(proposal.threshold)}
                </Button>
              )}
              {threshold !== ownThreshold && (
                <Button look="quiet" onClick={setTo(null)}>
                  Reset
                </Button>
              )}
            </div>
          </>
        ) : (
          <Notice>{whyNoAxis(tuning)} You can still accept or reject a reply.</Notice>
        )}
        {hasAxis && scores}
        {others.length > 0 && (
          <Notice tone="warning">
            This threshold lets another word pass: {wordSome(others.map(({ said }) => `“${said}”`))}. Raise
            it, or accept or reject each reply below.
          </Notice>
        )}
        {proposal && proposal.misfits > 0 && (
          <Notice tone="warning">
            No threshold separates the replies that you accepted from those that you rejected: the best goes
            against {counted(proposal.misfits, 'decision')}. Your decisions hold, but new replies may be
            marked wrongly.
          </Notice>
        )}
      </section>
      <Replies address={address} tuning={tuning} threshold={threshold} />
      {!hasAxis && <Card title="Scores">{scores}</Card>}
      <Changes questions={[row]} />
    </>
  )
}

function wordOrigin(threshold: number | null, own: number | null): string {
  if (threshold === null) return 'Only spellings and forms of the answer pass.'
  if (threshold === own) return "The set's own."
  return own === null ? 'The set has none.' : `The set's own is ${wordThreshold(own)}.`
}

function whyNoAxis({ question, replies }: Tuning): string {
  if (question.choices) return 'A reply names one of the choices or none, so there is no similarity to tune.'
  if (replies.every(({ said }) => said === ''))
    return 'No reply gives an answer, so there is no similarity to tune.'
  return 'A number is marked by its value, since 1000 looks much like 100, so there is no similarity to tune.'
}

const SCORE_COLUMNS = [
  'Model',
  { label: 'This question', numeric: true },
  { label: 'Whole set (%)', colSpan: 2 },
  { label: 'By threshold', numeric: true, title: "Points gained or lost against the set's own threshold" },
]

function Scores({ tuning, threshold }: { tuning: Tuning; threshold: number | null }): ReactNode {
  const colourOf = useColours()
  const untuned = scoresAt(tuning, tuning.ownThreshold)
  const hasSets = distinct(tuning.runs.map(({ dataset }) => dataset)).length > 1
  return (
    <Table className="flush tuner-scores" aria-label="Scores" columns={SCORE_COLUMNS}>
      {scoresAt(tuning, threshold).map(({ name, model, dataset, accuracy, here, asked }, i) => (
        <tr key={i}>
          <td className="one-line" title={name}>
            {hasSets ? `${name}, ${dataset}` : name}
          </td>
          <td className="numeric">
            {here}/{asked}
          </td>
          <td className="share">
            <i style={{ width: `${100 * accuracy}%`, background: colourOf(model) }} />
          </td>
          <td className="numeric">{percent(accuracy)}</td>
          <td className="numeric muted">{wordNumber('percent', accuracy - untuned[i]!.accuracy, true)}</td>
        </tr>
      ))}
    </Table>
  )
}
