import { useQuery } from '@tanstack/react-query'
import { UNWATCHED } from '../../../../ui/query.ts'
import type { Audit } from '../../datasets/audit/index.ts'
import type { DatasetSummary } from '../../datasets/dataset.ts'
import { api } from '../api.ts'

export const TASK_LABELS: Record<DatasetSummary['task'], string> = {
  arithmetic: 'Arithmetic',
  crypto: 'Cipher',
  list_function: 'List function',
  other: 'Other',
}

export const ORIGIN_LABELS: Record<DatasetSummary['origin'], string> = {
  bundled: 'Bundled',
  published: 'Published',
  added: 'Added',
  import: 'Imported',
  file: 'File',
}

/** An audit runs only when asked for. It goes on, and its result stays, while the user is on another screen. */
export function useAudit({ name, hash }: DatasetSummary): {
  audit?: Audit
  isRunning: boolean
  run(): unknown
} {
  const { data, isFetching, refetch } = useQuery({
    ...UNWATCHED,
    // The hash leaves out the rows' functions, which an audit checks.
    queryKey: ['of-dataset', name, 'audit', hash],
    queryFn: () => api.datasets.audit.mutate({ name }),
    enabled: false,
    gcTime: Infinity,
    placeholderData: undefined,
  })
  return {
    audit: data,
    isRunning: isFetching,
    run: () => refetch({ throwOnError: true, cancelRefetch: false }),
  }
}
