import type { ReactNode } from 'react'
import { Button } from '../../ui/button.tsx'
import { api } from '../../ui/host/index.ts'
import { Notice } from '../../ui/notice.tsx'

/** Above every screen: what became of an older workspace, and the encodings that were guessed for files. */
export function FileNotices({ notices = [] }: { notices?: string[] }): ReactNode {
  const dismiss = <Button action={() => api.dismissFileNotices.mutate()}>Dismiss</Button>
  return (
    notices.length > 0 && (
      <Notice tone="warning" action={dismiss}>
        {notices.join(' ')}
      </Notice>
    )
  )
}
