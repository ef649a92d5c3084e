import { hashOf } from '../base/hash.ts'
import type { Scoring } from '../sandbox/types.ts'
import type { Marking } from './records.ts'
import type { Workspace } from './workspace.ts'

/** The columns that key a verdict, beside its trial. */
export interface MarkingKey {
  scoring: Scoring
  revision: string
}

/** A marking may hold the keys of a whole dataset, and every verdict needs its hash. */
const revisions = new WeakMap<Marking, string>()

export function markingKey(marking: Marking): MarkingKey {
  const { scoring, ...content } = marking
  if (!revisions.has(marking)) revisions.set(marking, hashOf(content).slice(0, 16))
  return { scoring, revision: revisions.get(marking)! }
}

export function saveMarking(workspace: Workspace, marking: Marking): MarkingKey {
  const key = markingKey(marking)
  if (!workspace.has('SELECT 1 FROM revisions WHERE revision = ?', key.revision)) {
    const content = JSON.stringify({ ...marking, scoring: undefined })
    workspace.run('INSERT OR IGNORE INTO revisions (revision, content) VALUES (?, ?)', key.revision, content)
  }
  return key
}

export function loadMarking(workspace: Workspace, { scoring, revision }: MarkingKey): Marking {
  const content = workspace.value<string>('SELECT content FROM revisions WHERE revision = ?', revision)!
  const marking: Marking = { scoring, ...JSON.parse(content) }
  revisions.set(marking, revision)
  return marking
}
