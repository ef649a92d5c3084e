import type { ReactNode } from 'react'
import type { ChangedFiles } from '../../engine/plan/duplicate.ts'
import type { Spec } from '../../ui/benchmarks.ts'
import { Segments } from '../../ui/fields.tsx'
import { change, textOf, useDraft } from '../../ui/form/draft.ts'
import { Notice } from '../../ui/notice.tsx'

const wordFiles = (names: string[], one: string, several: string): string[] =>
  names.length === 0
    ? []
    : [`${names.map((name) => `“${name}”`).join(' and ')} ${names.length === 1 ? one : several}`]

function wordChanges({ edited, gone }: ChangedFiles): string {
  return [
    ...wordFiles(edited, 'has been edited since the study ran.', 'have been edited since the study ran.'),
    ...wordFiles(
      gone,
      'is not here, or cannot be read, so the study’s own copy stands in for it.',
      'are not here, or cannot be read, so the study’s own copies stand in for them.',
    ),
  ].join(' ')
}

/** Tells which files differ from what a duplicated study stored, and offers both. */
export function ChangedFilesNotices(): ReactNode {
  const { spec = {}, changed = [] } = useDraft()
  const holds = (fields: Spec): boolean =>
    Object.entries(fields).every(([field, value]) => textOf(spec[field]) === textOf(value))
  return changed.map((files) => {
    const { stored, now } = files
    const versions = now && (
      <Segments<string>
        label={`Version of ${files.edited.join(' and ')}`}
        value={holds(stored) ? 'stored' : holds(now) ? 'now' : ''}
        options={{ stored: 'As the study stored it', now: 'As it is now' }}
        onChange={(version) => change(version === 'stored' ? stored : now)}
      />
    )
    return (
      (now || holds(stored)) && (
        <Notice key={Object.keys(stored).join()} tone={now ? 'warning' : 'info'} action={versions}>
          {wordChanges(files)}
        </Notice>
      )
    )
  })
}
