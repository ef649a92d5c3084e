import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { create } from 'zustand'
import { messageOf } from '../base/errors.ts'
import type { Content } from '../workbench/bridge.ts'
import { host } from './host/index.ts'
import { Notice, Success } from './notice.tsx'
import { checkWorkspaceVersion } from './query.ts'
import { useRoute } from './route.ts'

const SHOW_MS = 5000

const useToasts = create<{ done: string[]; error?: string }>(() => ({ done: [] }))

const dismissError = (): void => useToasts.setState({ error: undefined })

useRoute.subscribe((now, before) => now.screen === before.screen || dismissError())

/** An error holds its cure, so it stays until the next action or screen. */
export function tell(text: string, isError = false): void {
  if (isError) return useToasts.setState({ error: text })
  const others = (): string[] => useToasts.getState().done.filter((other) => other !== text)
  useToasts.setState({ done: [...others(), text].slice(-4), error: undefined })
  setTimeout(() => useToasts.setState({ done: others() }), SHOW_MS)
}

/** Does what the user asked for, tells them if it fails, and brings the screens up to date. */
export async function attempt(action: () => unknown): Promise<void> {
  dismissError()
  try {
    await action()
  } catch (error) {
    tell(messageOf(error), true)
  }
  await checkWorkspaceVersion()
}

/** An error takes a row of its own below the screen, and covers nothing. */
export function Toasts(): ReactNode {
  const { done, error } = useToasts()
  const dismiss = (
    <button className="button quiet icon" aria-label="Dismiss" onClick={dismissError}>
      <X />
    </button>
  )
  return (
    <>
      {error && (
        <Notice tone="error" action={dismiss}>
          {error}
        </Notice>
      )}
      <div className="toasts" aria-live="polite">
        {done.map((text) => (
          <Success key={text}>{text}</Success>
        ))}
      </div>
    </>
  )
}

export async function save(name: string, content: Content): Promise<void> {
  // Without the mark, Excel takes UTF-8 for the system's own encoding.
  const needsMark = typeof content === 'string' && name.endsWith('.csv') && /\P{ASCII}/u.test(content)
  if (await host.saveFile(name, needsMark ? `\ufeff${content}` : content)) tell(`Saved ${name}.`)
}
