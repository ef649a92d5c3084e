import { readStored } from '../../engine/contract/stored.ts'
import { isSameNumber } from './numbers.ts'
import { bareAnswer, wordingOf } from './reading.ts'
import { reaches } from './figures/passing.ts'
import { decisionSchema, type Decision, type AnswerKey } from './types.ts'
import { isSameWords } from './words/same-words.ts'

/**
 * A decision lapses when one of the answers that it was made on goes. An added answer sets aside only the
 * rejection of a reply that says that answer.
 */
export function isInForce(decision: Decision, key: AnswerKey): boolean {
  const [then, now] = [new Set(decision.answers.map(wordingOf)), new Set(key.answers.map(wordingOf))]
  if (!then.isSubsetOf(now)) return false
  if (decision.kind === 'threshold') return decision.from === key.threshold
  const added = key.answers.filter((answer) => !then.has(wordingOf(answer)))
  return decision.kind !== 'reject' || !added.some((answer) => says(decision.reply, answer))
}

function says(reply: string, written: string): boolean {
  const [said, answer] = [bareAnswer(reply), bareAnswer(written)]
  return isSameNumber(said, answer) || isSameWords(said, answer, { question: '', written })
}

/** A set's answer key, with what people have decided since. */
export function withDecisions<K extends AnswerKey>(key: K, decisions: unknown[] = []): K {
  return decisions
    .map((decision) => readStored(decisionSchema, decision))
    .filter((decision) => isInForce(decision, key))
    .reduce((now, decision) => {
      if (decision.kind === 'threshold') {
        const isChosen = decision.isChosen ?? (key.isChosen || decision.to !== decision.from)
        return { ...now, threshold: decision.to, isChosen }
      }
      const reply = wordingOf(decision.reply)
      const listed = (kind: 'accept' | 'reject'): string[] => [
        ...now[kind].filter((other) => other !== reply),
        ...(decision.kind === kind ? [reply] : []),
      ]
      return { ...now, accept: listed('accept'), reject: listed('reject') }
    }, key)
}

export interface Proposal {
  threshold: number
  /** The decisions that it would still go against. Above 0, no threshold separates them. */
  misfits: number
}

/**
 * The threshold, in hundredths, that agrees with the most decisions on replies. The present one stays if none
 * does better. Otherwise it is the middle of the strictest stretch of best ones.
 */
export function proposeThreshold(
  decided: { similarity: number; isAccepted: boolean }[],
  present: number,
): Proposal {
  const at = (threshold: number): Proposal => ({
    threshold,
    misfits: decided.filter(({ similarity, isAccepted }) => reaches(similarity, threshold) !== isAccepted)
      .length,
  })
  const candidates = Array.from({ length: 100 }, (_, i) => at((i + 1) / 100))
  const fewest = Math.min(...candidates.map(({ misfits }) => misfits))
  if (at(present).misfits <= fewest) return at(present)
  const last = candidates.findLastIndex(({ misfits }) => misfits === fewest)
  const first = candidates.findLastIndex(({ misfits }, i) => i < last && misfits > fewest) + 1
  // With nothing rejected below it, the stretch has no lower end, and its middle would accept far too much.
  return candidates[first === 0 ? last : Math.ceil((first + last) / 2)]!
}
