import { LoaderCircle, SearchX, type LucideIcon } from 'lucide-react'
import { useEffect, useEffectEvent, type ReactNode } from 'react'
import { Notice } from './notice.tsx'
import { useError, type Loading } from './query.ts'
import { linkWithout } from './route.ts'

/** A screen's frame: its title with its controls, above a body that scrolls. */
export function Screen(props: { title: string; controls?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <>
      <header className="screen-head row">
        <h1>{props.title}</h1>
        {props.controls}
      </header>
      <div className="screen-body stack">{props.children}</div>
    </>
  )
}

export function Empty(props: { icon: LucideIcon; title: string; children: ReactNode }): ReactNode {
  return (
    <div className="empty">
      <props.icon />
      <h2>{props.title}</h2>
      {props.children}
    </div>
  )
}

/** A query's loading and error states. With `waits`, the data that it has is not shown yet. */
export function Loaded<T>(props: {
  query: Loading<T>
  waits?: boolean
  children: (data: T) => ReactNode
}): ReactNode {
  const { query, waits, children } = props
  const error = useError(query)
  if (error !== undefined) return <Notice tone="error">{error}</Notice>
  if (query.data !== undefined && !waits) return children(query.data)
  return <Working className="loading">Loading…</Working>
}

export function Working({ className = '', children }: { className?: string; children: string }): ReactNode {
  return (
    <p className={`row muted ${className}`} role="status">
      <LoaderCircle className="spin" /> {children}
    </p>
  )
}

/** Stands for what the address names and is not there. `clears` are the parts of the address that name it. */
export function Missing({ what, clears }: { what: string; clears: string[] }): ReactNode {
  return (
    <Empty icon={SearchX} title={`No such ${what}`}>
      <p>This address names one that is not here.</p>
      <a className="button" href={linkWithout(clears)}>
        Show what there is
      </a>
    </Empty>
  )
}

export function useWindowEvent<Name extends keyof WindowEventMap>(
  name: Name,
  listener: (event: WindowEventMap[Name]) => void,
): void {
  const listen = useEffectEvent(listener)
  useEffect(() => {
    window.addEventListener(name, listen)
    return () => window.removeEventListener(name, listen)
  }, [name])
}
