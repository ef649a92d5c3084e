import {
  keepPreviousData,
  notifyManager,
  QueryClient,
  QueryObserver,
  useMutation,
  type QueryFilters,
  type UseQueryResult,
} from '@tanstack/react-query'
import type { AnyTRPCRouter } from '@trpc/server'
import { createTRPCOptionsProxy, type TRPCOptionsProxy } from '@trpc/tanstack-react-query'
import { useId, useState, useEffect } from 'react'
import type { routes } from '../workbench/routes.ts'
import { api } from './host/index.ts'

const POLL_MS = 400
const LONGEST_POLL_MS = 2000

export type Loading<T> = UseQueryResult<T, { message: string }>

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      // The core is on this machine, so it needs no network, and a second try would fail as the first did.
      networkMode: 'always',
      retry: false,
      refetchOnWindowFocus: false,
      placeholderData: keepPreviousData,
      // A screen that is opened again must not show old numbers as current.
      gcTime: 0,
    },
    mutations: { networkMode: 'always' },
  },
})

// A pressed button is busy before the next event, and not only after a timer.
notifyManager.setScheduler(queueMicrotask)

export const trpc = createTRPCOptionsProxy<typeof routes>({ client: api, queryClient })

/** Query options for the shared routes and a benchmark's own. */
export const trpcWith = <Routes extends AnyTRPCRouter>(): typeof trpc & TRPCOptionsProxy<Routes> => trpc

/** For a query whose answer does not depend on the workspace, and so is loaded again only on a return to the window. */
export const UNWATCHED = { meta: { isUnwatched: true }, refetchOnWindowFocus: true }

/**
 * Invalidates each query once its load in flight has ended. To cancel that load would starve a slow query while
 * a study runs, and to join it would miss the study's last change.
 */
export async function refresh(filters: QueryFilters): Promise<void> {
  const queries = queryClient.getQueryCache().findAll(filters)
  await Promise.all(
    queries.map(async ({ queryKey, state, promise }) => {
      if (state.fetchStatus === 'fetching') await promise?.catch(() => {})
      await queryClient.invalidateQueries({ queryKey, exact: true }, { cancelRefetch: false })
    }),
  )
}

/** Datasets are files, which the workspace's version does not cover. A query under `['of-dataset', NAME]` is dropped. */
export function libraryChanged(written: { name: string }[] = []): Promise<void> {
  for (const { name } of written)
    void queryClient.resetQueries({ queryKey: ['of-dataset', name], fetchStatus: 'idle' })
  return refresh({
    predicate: ({ meta, queryKey }) => Boolean(meta?.isUnwatched) && queryKey[0] !== 'new-files',
  })
}

export const workspaceVersion = trpc.workspaceVersion.queryOptions(undefined, UNWATCHED)

/** The benchmarks and their options, which never change. */
export const declaredBenchmarks = trpc.newStudy.benchmarks.queryOptions(undefined, {
  meta: UNWATCHED.meta,
  staleTime: Infinity,
  gcTime: Infinity,
})

/** Looks for changes now, without waiting for the next poll. */
export const checkWorkspaceVersion = (): Promise<void> => refresh(trpc.workspaceVersion.queryFilter())

/** Polls while the window is visible, and refreshes the queries when any process changes the workspace. */
export function watchWorkspaceVersion(): void {
  // A running study changes it all the time, and must not lose its cores to the loading and drawing.
  let refreshMs = 0
  const refetchInterval = (): number => Math.min(POLL_MS + 2 * refreshMs, LONGEST_POLL_MS)
  const options = { ...workspaceVersion, refetchInterval, refetchOnWindowFocus: true }
  let before: { version?: string; isError?: boolean } = {}
  let shown = queryClient.getQueryData(workspaceVersion.queryKey)?.workspace
  new QueryObserver(queryClient, options).subscribe(({ data, isError, isFetching }) => {
    if (isFetching) return
    // Nothing on the screen belongs to another workspace, which opens where it was left.
    if ((shown ??= data?.workspace) !== data?.workspace)
      return location.replace(location.pathname + location.search)
    const [isBack, hasChanged] = [before.isError && !isError, data?.version !== before.version]
    before = { version: data?.version, isError }
    if (!isBack && !hasChanged) return void (refreshMs = 0)
    const started = performance.now()
    void refresh({ predicate: ({ meta }) => isBack || !meta?.isUnwatched }).then(
      () => (refreshMs = performance.now() - started),
    )
  })
}

/** A query's error, held while it loads again. The library clears it then, so it would blink while a study runs. */
export function useError({ error, errorUpdatedAt, dataUpdatedAt }: Loading<unknown>): string | undefined {
  const [last, setLast] = useState(error)
  if (error && error !== last) setLast(error)
  return (error ?? (errorUpdatedAt > dataUpdatedAt ? last : null))?.message
}

/** Runs what a button or a form asks for. A second press does nothing until the first has ended. */
export function useAction(): {
  isPending: boolean
  error?: string
  run(action: () => Promise<unknown>): void
} {
  const mutationKey = [useId()]
  const { isPending, error, mutate } = useMutation({
    mutationKey,
    mutationFn: (action: () => Promise<unknown>) => action(),
  })
  const run: typeof mutate = (action) => queryClient.isMutating({ mutationKey }) || mutate(action)
  return { isPending, error: error?.message, run }
}

const PAUSE_MS = 200

/** The value, once it has stopped changing for a moment. */
export function useSettled<T>(value: T): T {
  const [settled, setSettled] = useState(value)
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), PAUSE_MS)
    return () => clearTimeout(timer)
  }, [value])
  return settled
}
