import type { Change } from '../queries/stored-question.ts'
import type { DistinctReply, Tuning } from '../queries/tuning.ts'
import { passesThreshold } from './passing.ts'

/** What a threshold would do, worked out from the stored similarities while it is still being dragged. */

export function passesAt(reply: DistinctReply, threshold: number | null): boolean {
  const { correct, override, similarity, isSameWords } = reply
  if (override || similarity === null) return correct
  return passesThreshold(similarity, isSameWords ?? correct, threshold)
}

export const otherWordsAt = (replies: DistinctReply[], threshold: number | null): DistinctReply[] =>
  replies.filter((reply) => reply.isSameWords === false && !reply.override && passesAt(reply, threshold))

const MOST_NAMED = 3

/** The first few, and how many more there are. */
export function wordSome(all: string[]): string {
  const more = all.length - MOST_NAMED
  return all.slice(0, MOST_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '')
}

export function scoresAt(
  { runs, replies }: Tuning,
  threshold: number | null,
): (Tuning['runs'][number] & { here: number; asked: number })[] {
  return runs.map((run, i) => {
    const total = (counts: (reply: DistinctReply) => boolean): number =>
      replies.filter(counts).reduce((sum, reply) => sum + reply.counts[i]!, 0)
    const [here, asked] = [total((reply) => passesAt(reply, threshold)), total(() => true)]
    const gain = (here - total(({ correct }) => correct)) / asked
    return { ...run, accuracy: run.accuracy + gain / run.items, here, asked }
  })
}

/** Rounded down, so that a reply never seems to reach a threshold that it misses. */
export const hundredthsOf = (similarity: number): number => Math.floor(similarity * 100 + 1e-7)

export const wordSimilarity = (similarity: number): string => (hundredthsOf(similarity) / 100).toFixed(2)

export const wordThreshold = (threshold: number): string =>
  Number(threshold.toFixed(2)) === threshold ? threshold.toFixed(2) : String(threshold)

const VERBS = { accept: 'Accepted', reject: 'Rejected', clear: 'Cleared the decision on' }

export const wordChange = ({ content }: Change): string =>
  content.kind === 'threshold'
    ? content.to === content.from && !content.isChosen
      ? 'Reset the threshold'
      : `Set the threshold to ${wordThreshold(content.to)}`
    : `${VERBS[content.kind]} “${content.reply.slice(0, 200)}”`
