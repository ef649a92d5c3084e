import { CircleCheck } from 'lucide-react'
import type { ReactNode } from 'react'
import { forApp } from '../../base/terms.ts'
import { wordAnswer } from '../../figures/models.ts'
import type { TestResult } from '../../models/test-call.ts'
import { Notice } from '../../ui/notice.tsx'

export function TestOutcome({ result }: { result: TestResult }): ReactNode {
  if (!result.ok) {
    return <Notice tone="error">{`${result.cause}\n${result.cure}`}</Notice>
  }
  return (
    <div className="notice test-answer" role="status">
      <CircleCheck />
      <div>
        <p>{forApp([wordAnswer(result), ...result.notices].join('\n'))}</p>
        <code>{result.reply || '(an empty reply)'}</code>
      </div>
    </div>
  )
}
