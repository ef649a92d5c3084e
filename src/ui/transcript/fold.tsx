import './transcript.css'
import type { ReactNode } from 'react'

export function Fold({ title, text, isOpen }: { title: string; text?: string; isOpen?: boolean }): ReactNode {
  if (text === undefined) return null
  return (
    <details className="fold" open={isOpen}>
      <summary>{title}</summary>
      {text === '' ? <p className="muted">It is empty.</p> : <pre className="verbatim">{text}</pre>}
    </details>
  )
}
