import { Fragment, useState, type KeyboardEvent, type ReactNode } from 'react'
import type { Call, Transcript } from '../../engine/results/transcript.ts'
import { count, verdict } from '../../figures/format.ts'
import type { TranscriptUi } from '../benchmarks.ts'
import { useChoice } from '../route.ts'
import { Fold } from './fold.tsx'
import { StandingBadge } from './standing.tsx'

const ROLES = { system: 'System message', user: 'Prompt', assistant: 'Earlier reply' }

interface CallsProps {
  transcript: Transcript
  Note: TranscriptUi['CallNote']
  /** Whether a trial's only call is open from the start. */
  opensAlone: boolean
}

/** A line for each call, which opens. The address names the one that was last in focus. */
export function Calls({ transcript, Note, opensAlone }: CallsProps): ReactNode {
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
              <h4>
                Round {round}
                {byRound[round] !== undefined && (
                  <StandingBadge standing={byRound[round] ? 'right' : 'wrong'} of="Had it ended here" />
                )}
              </h4>
            )}
            <details className="fold call" open={opened === String(i) || (isAlone && opensAlone)}>
              <summary onFocus={() => setCurrent(i)} onKeyDown={step}>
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
