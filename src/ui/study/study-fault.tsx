import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import type { StudyRow } from '../../workbench/studies.ts'
import { Button } from '../button.tsx'
import { api } from '../host/index.ts'
import { Notice } from '../notice.tsx'
import { trpc } from '../query.ts'
import { faultOf } from './study-progress.tsx'

/** Why a study stopped, with a button for each name that its models answer under. */
export function StudyFault({ study: row }: { study: StudyRow }): ReactNode {
  const { study, status, failed } = row
  const enabled = status === 'stopped' && failed > 0
  const others = useQuery(trpc.studies.otherModels.queryOptions({ study }, { enabled })).data
  const fault = faultOf(row)
  if (!fault) return null
  const names = new Set(enabled ? others?.map(({ answeredBy }) => answeredBy) : [])
  const buttons = Array.from(names, (answeredBy) => (
    <Button key={answeredBy} action={() => api.studies.acceptName.mutate({ study, answeredBy })}>
      Accept {answeredBy} and resume
    </Button>
  ))
  return (
    <Notice tone="warning" study={row} action={buttons}>
      {fault}
    </Notice>
  )
}
