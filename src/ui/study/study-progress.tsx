import { Pause, Play, Square } from 'lucide-react'
import type { ReactNode } from 'react'
import { term } from '../../base/terms.ts'
import { count, counted, duration } from '../../figures/format.ts'
import type { StudyRow } from '../../workbench/studies.ts'
import { uiOf } from '../benchmarks.ts'
import { Button } from '../button.tsx'
import { api } from '../host/index.ts'
import { amend, go } from '../route.ts'

const PAUSED = term('paused')

/** Why a study stopped, beyond the user's own pause. */
export const faultOf = ({ message }: StudyRow): string | undefined => message?.replace(PAUSED, '').trim()

function wordStatus({ status, here, message, batchedCalls }: StudyRow): string {
  if (status === 'done') return 'Done'
  if (status === 'stopped') return message?.includes(PAUSED) ? 'Paused' : 'Stopped'
  if (batchedCalls > 0 && !here?.pausing) return `Waiting for ${counted(batchedCalls, 'batched call')}`
  return !here ? 'Running in a terminal' : here.pausing ? 'Pausing' : 'Running'
}

export function StudyProgress({ study }: { study: StudyRow }): ReactNode {
  const { status, scored, planned, failed, secondsLeft } = study
  return (
    <div className={`progress ${status}`}>
      <div>
        <span className="status">{wordStatus(study)}</span>
        <span className="muted">
          {`${status === 'done' ? '' : `${count(scored)} of `}${counted(planned, 'trial')}`}
          {failed > 0 && `, ${count(failed)} failed`}
          {secondsLeft !== undefined && !study.batch && `, ${duration(secondsLeft)} left`}
        </span>
      </div>
      <progress aria-label={`Progress of ${study.name}`} value={scored} max={planned} />
    </div>
  )
}

export function PauseOrResume({ study: row }: { study: StudyRow }): ReactNode {
  const { study, status, here, budget, batch } = row

  if (status === 'done' || (status === 'running' && !here)) return null
  if (here?.pausing) {
    return (
      <Button
        icon={Square}
        title="Do not wait for the calls in flight. They may be paid for all the same."
        action={() => api.studies.stopNow.mutate({ study })}
      >
        Stop now
      </Button>
    )
  }
  const verb = status === 'stopped' ? 'resume' : 'pause'
  // Its budget or its batches may be what stopped it, and would again.
  const asks = verb === 'resume' && faultOf(row) !== '' && (budget !== null || batch)
  return (
    <Button
      icon={verb === 'resume' ? Play : Pause}
      action={async () => (asks ? amend({ resume: study }) : api.studies[verb].mutate({ study }))}
    >
      {verb === 'resume' ? 'Resume' : 'Pause'}
    </Button>
  )
}

export function SampleButton(props: { look?: 'primary'; benchmark?: string }): ReactNode {
  const { look, benchmark = uiOf().name } = props
  const start = async (): Promise<void> =>
    go('results', { study: await api.studies.startSample.mutate({ benchmark }) })
  return (
    <Button icon={Play} look={look} action={start}>
      Run the sample study
    </Button>
  )
}
