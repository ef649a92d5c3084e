import type { ReactNode } from 'react'
import { uiOf, type TranscriptProps } from '../benchmarks.ts'
import { Notice } from '../notice.tsx'
import { Calls } from './calls.tsx'
import { StandingBadge } from './standing.tsx'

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
        <div className="verdict">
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
        {props.title} {props.note && <span>{props.note}</span>}
      </h3>
      {props.children}
    </div>
  )
}
