import { useEffect, useEffectEvent, useRef, useState } from 'react'
import { messageOf } from '../../../../base/errors.ts'
import { useWindowEvent } from '../../../../ui/screen.tsx'
import type { StoredSource } from '../../routes/playground.ts'
import type { Attempt, TryOut } from '../../try-out.ts'
import { api } from '../api.ts'

type Request = Attempt & { source: StoredSource | { cases: string } }

interface Run {
  isRunning: boolean
  /** The last run's end, with what was asked of it. */
  last?: { request: Request; result?: TryOut; error?: string }
  start(): Promise<void>
  stop(): Promise<void>
}

/** Runs the request on demand and on Ctrl or Cmd with Enter. A new run stops the one under way. */
export function useRun(request: Request): Run {
  const [state, setState] = useState<Pick<Run, 'isRunning' | 'last'>>({ isRunning: false })
  const underWay = useRef<Request>(undefined)

  const halt = async (): Promise<void> => {
    if (!underWay.current) return
    underWay.current = undefined
    await api.playground.stop.mutate()
  }
  const start = async (): Promise<void> => {
    const halted = halt()
    const mine = (underWay.current = { ...request })
    setState(({ last }) => ({ last, isRunning: true }))
    const end = await halted
      .then(() => (underWay.current === mine ? api.playground.run.mutate(mine) : undefined))
      .then(
        (result) => ({ result }),
        (error: unknown) => ({ error: messageOf(error) }),
      )
    if (underWay.current !== mine) return
    underWay.current = undefined
    setState({ isRunning: false, last: { request, ...end } })
  }
  const stop = (): Promise<void> => {
    setState({ isRunning: false })
    return halt()
  }

  useWindowEvent('keydown', (event) => {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey) || event.repeat) return
    event.preventDefault()
    void start()
  })
  const onLeave = useEffectEvent(halt)
  useEffect(() => {
    // A sandbox that cannot start says so on the first run.
    api.playground.warm.mutate().catch(() => {})
    return () => void onLeave().catch(() => {})
  }, [])

  return { ...state, start, stop }
}
