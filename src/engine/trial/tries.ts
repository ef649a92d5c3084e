import { hashOf } from '../../base/hash.ts'
import { objectionTo, type Asked, type Objection } from '../../models/flaws.ts'
import type { Reply } from '../../models/types.ts'
import { findReply } from '../../store/journal.ts'
import type { Workspace } from '../../store/workspace.ts'

/** One stored reply to a call. */
export interface Try {
  key: string
  reply: Reply
  objection: Objection | undefined
}

/** A stored reply is never replaced. Where it cannot be scored, the next try has a key that follows from its own. */
export const keyAfter = (key: string): string => hashOf([key, 'again'])

export function storedTries(workspace: Workspace, firstKey: string, model: Asked): Try[] {
  const tries: Try[] = []
  for (let key = firstKey, reply; (reply = findReply(workspace, key)); key = keyAfter(key)) {
    tries.push({ key, reply, objection: objectionTo(reply, model) })
    if (!reply.flaws && !reply.answeredBy) break
  }
  return tries
}

/** Accepting a name can make an earlier try good too. The conversation went on from the later one. */
export const tryThatCounts = (tries: Try[]): Try | undefined => tries.findLast(({ objection }) => !objection)
