import './transcript.css'
import { Check, CircleDashed, Minus, TriangleAlert, X } from 'lucide-react'
import { Fragment, useState, type KeyboardEvent, type ReactNode } from 'react'
import type { Call, Standing, Transcript } from '../../engine/results/transcript.ts'
import { count, verdict } from '../../figures/format.ts'
import { uiOf, type TranscriptProps, type TranscriptUi } from '../benchmarks.ts'
import { Notice } from '../notice.tsx'
import { useChoice } from '../route.ts'

/** A trial's calls, its verdict, and what its benchmark adds. Each part is one row, so that runs line up. */
export function TranscriptView({ benchmark, ...props }: TranscriptProps & { benchmark: string }): ReactNode {
  const { transcript } = props
  const { calls, standing, outcome, reason, failure } = transcript
  const { Parts, CallNote, link } = uiOf(benchmark).transcript ?? {}
  const { href, label } = link?.(transcript) ?? {}
  return (
    <>
      <Part title="Calls" note={calls.length > 1 && `${calls.length} in all; ↑ and ↓ step through them`}>
        <Calls transcript={transcript} Note={CallNote} opensAlone={!Parts} />
      </Part>
      <div className="part" role="group" aria-label="Verdict">
        <div className="verdict row wraps">
          <StandingBadge standing={standing} word={outcome} />
          {href && (
            <a className="button" href={href}>
              {label}
            </a>
          )}
        </div>
        {reason && <p>{reason}</p>}
        {standing === 'unscored' && (
          <p className="muted">Resume its study to score it. That calls no model.</p>
        )}
        {failure !== null && (
          <>
            <Notice tone="warning">{failure}</Notice>
            <p className="muted">
              A provider's fault is left out of accuracy. Resume the study to try again.
            </p>
          </>
        )}
      </div>
      {Parts && <Parts {...props} />}
    </>
  )
}

export function Part(props: { title: string; note?: string | false; children: ReactNode }): ReactNode {
  return (
    <div className="part" role="group" aria-label={props.title}>
      <h3 className="part-title">
        {props.title} {props.note && <small>{props.note}</small>}
      </h3>
      {props.children}
    </div>
  )
}

const ROLES = { system: 'System message', user: 'Prompt', assistant: 'Earlier reply' }

interface CallsProps {
  transcript: Transcript
  Note: TranscriptUi['CallNote']
  /** Whether a trial's only call is open from the start. */
  opensAlone: boolean
}

/** A line for each call, which opens. The address names the one that was last in focus. */
function Calls({ transcript, Note, opensAlone }: CallsProps): ReactNode {
  const { calls, byRound } = transcript
  const [current, setCurrent] = useChoice('call')
  const [opened] = useState(current)
  const hasRounds = calls.some(({ round }) => round)
  const isAlone = calls.length === 1
  return (
    <div className="calls">
      {calls.some(({ reply }) => reply) && !calls.some(({ prompt }) => prompt) && (
        <p className="muted">
          The workspace holds no prompt for this trial. Imported files have only replies.
        </p>
      )}
      {calls.map((call, i) => {
        const { round = 0, prompt = [], reply, response } = call
        return (
          <Fragment key={i}>
            {hasRounds && round !== (i === 0 ? -1 : (calls[i - 1]!.round ?? 0)) && (
              <h4 className="row">
                Round {round}
                {byRound[round] !== undefined && (
                  <StandingBadge standing={byRound[round] ? 'right' : 'wrong'} of="Had it ended here" />
                )}
              </h4>
            )}
            <details className="fold call" open={opened === String(i) || (isAlone && opensAlone)}>
              <summary className="row wraps" onFocus={() => setCurrent(i)} onKeyDown={step}>
                <CallLine call={call} isAlone={isAlone} />
                {Note && !call.isReplaced && <Note transcript={transcript} step={call.step} />}
              </summary>
              {prompt.map(({ role, content }, j) => (
                <Fold key={j} title={ROLES[role]} text={content} isOpen={isAlone && opensAlone} />
              ))}
              <Fold title="Reasoning" text={reply?.reasoning || undefined} />
              <Fold title="Reply" text={reply?.text} isOpen />
              {response && <Fold title={response.by} text={response.text} isOpen />}
              {reply?.usage && (
                <p className="muted">
                  {count(reply.usage.input)} tokens in, {count(reply.usage.output)} out
                </p>
              )}
            </details>
          </Fragment>
        )
      })}
    </div>
  )
}

function CallLine({ call, isAlone }: { call: Call; isAlone: boolean }): ReactNode {
  const { step: name, title = verdict(name), reply, note } = call
  return (
    <>
      <strong>{title}</strong>
      {call.isScored && !isAlone && <span className="badge">Scored</span>}
      {call.isUnanswered && <span className="badge warn">No reply</span>}
      {call.isReplaced && <span className="badge warn">Does not count: asked again</span>}
      {reply && reply.finish !== 'stop' && <span className="badge bad">{verdict(reply.finish)}</span>}
      {note && <span>{note}</span>}
    </>
  )
}

/** Closes the call in focus, and opens the one that the key leads to. */
function step({ key, altKey, metaKey, currentTarget, nativeEvent }: KeyboardEvent): void {
  const all = [...currentTarget.closest('.calls')!.querySelectorAll<HTMLDetailsElement>('.call')]
  const at = all.findIndex((call) => call.contains(currentTarget))
  const next = all[{ ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: all.length - 1 }[key] ?? -1]
  if (!next || altKey || metaKey) return
  nativeEvent.preventDefault()
  all[at]!.open = false
  next.open = true
  next.querySelector('summary')!.focus()
  next.scrollIntoView({ block: 'nearest' })
}

export function Fold({ title, text, isOpen }: { title: string; text?: string; isOpen?: boolean }): ReactNode {
  if (text === undefined) return null
  return (
    <details className="fold" open={isOpen}>
      <summary className="row">{title}</summary>
      {text === '' ? <p className="muted">It is empty.</p> : <pre className="verbatim">{text}</pre>}
    </details>
  )
}

const LOOKS = {
  right: { Icon: Check, word: 'Right', tone: 'good' },
  wrong: { Icon: X, word: 'Wrong', tone: 'bad' },
  failed: { Icon: TriangleAlert, word: 'Failed', tone: 'warn' },
  unscored: { Icon: CircleDashed, word: 'Not scored', tone: '' },
  absent: { Icon: Minus, word: 'Not run', tone: '' },
}

/** A trial's verdict. With `of`, only its icon shows, and names that run. */
export function StandingBadge(props: { standing?: Standing; word?: string; of?: string }): ReactNode {
  const { Icon, tone, word: plain } = LOOKS[props.standing ?? 'absent']
  const { of, word = plain } = props
  const name = `${of}: ${word}`
  return of ? (
    <span className={`badge standing bare ${tone}`} role="img" aria-label={name} title={name}>
      <Icon />
    </span>
  ) : (
    <span className={`badge standing ${tone}`}>
      <Icon />
      {word}
    </span>
  )
}
