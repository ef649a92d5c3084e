import { readStored, readTrial, type Annotations, type StoredTrial } from '../../engine/contract/stored.ts'
import type { Entry } from '../../store/records.ts'
import { wordSimilarity } from './figures/tuning.ts'
import { questionOf, schemas } from './types.ts'

export const describe = ({ item }: Entry): string => readStored(schemas.item, item).question

/** `own` is the question's id in the workspace, by which the tuner knows it. */
export function annotate(stored: StoredTrial): Annotations<number> {
  const { entry, detail } = readTrial(schemas, stored)
  const { said, similarity = null, override } = detail ?? {}
  const answers = questionOf(entry).answers.map((one) => `“${one}”`)
  const reasons = [
    said?.trim() ? `The reply was read as “${said}”.` : 'No answer was found in the reply.',
    `The set has ${answers.join(' or ')}.`,
    similarity !== null && `Their similarity is ${wordSimilarity(similarity)}.`,
    override && `A person chose to ${override} it.`,
  ]
  return { reason: detail && reasons.filter(Boolean).join(' '), own: entry.id }
}
