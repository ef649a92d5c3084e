import { inputError } from '../../base/errors.ts'
import { term } from '../../base/terms.ts'
import { objectionTo } from '../../models/flaws.ts'
import { lastReplies } from '../../store/journal.ts'
import type { Workspace } from '../../store/workspace.ts'
import type { Connected } from './dispatcher.ts'

/** Most servers tell no weights, and all their replies should not be read for that. */
const MOST_READ = 50

/**
 * Replies are stored under a model's id, and a local server can have another quantisation or checkpoint under that
 * id from one day to the next. The stored replies would then pass for the new model's.
 */
export async function refuseOtherWeights(
  workspace: Workspace,
  { model, provider }: Connected,
): Promise<void> {
  if (!provider.weights) return
  const latest = lastReplies(workspace, model.identity, MOST_READ).find(
    (reply) => reply.weights && objectionTo(reply, model)?.kind !== 'other-model',
  )
  const before = latest?.weights
  const now = before && (await provider.weights())
  const accepted = model.tolerance?.answersAs ?? []
  if (!now || now === before || accepted.includes(now)) return
  throw inputError(
    `${model.name}: the stored replies came from ${before}, but the server now has ${now} under that id. ` +
      `Give that model an id of its own (llama.cpp's --alias, or "ollama cp"), or load the first again. ` +
      `If both are one model, ${term('acceptWeights', model.name, now, [...accepted, now].join())}.`,
  )
}
