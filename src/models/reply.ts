/** The one reader of replies: every benchmark takes a model's answer from here. */

import { outsideLiterals, withoutLiterals } from '../python/quoted.ts'
import { BARE_ANALYSIS, isQuoted, MARKERS } from './reply/markers.ts'
import { firstTurn, TOKENS } from './reply/turn.ts'
import type { Reply } from './types.ts'

/** They set an answer off from the words around it, so they leave a line break. */
const BREAKS = /<\/?(?:answer|final_answer|response)>|\r\n?|[\u0085\u2028\u2029]/gi
/** Joiners stay: Persian and emoji need them. */
const INVISIBLE = /[\u00ad\u200b\u200e\u200f\u2060\ufeff]/g
const ODD_SPACES = /[\p{Zs}--\x20]/gv
/** A model that is stuck in a loop must not stall the study. */
const MOST_PASSAGES = 5

interface ReplyParts {
  /** The last passage outside the reasoning, without special tokens, and with plain spaces and line breaks. */
  answer: string
  reasoning: string
  /** The part of the answer that stands in its last `<answer>` tags. */
  tagged?: string
}

export function readReply(reply: string): ReplyParts {
  const { passages, thoughts } = partsOf(reply)
  const answer = passages.at(-1) ?? ''
  const [, ...opened] = answer.split(/<(?:final_)?answer>/i)
  const tagged = opened.at(-1)?.split(/<\/(?:final_)?answer>/i)[0]
  return {
    answer: plain(answer),
    tagged: tagged?.trim() ? plain(tagged) : undefined,
    reasoning: plain(thoughts.join('\n')).trim(),
  }
}

/** A reply apart from its reasoning, which came in a field of its own or between tags in the text. */
export function textsOf({
  text,
  reasoning,
}: Pick<Reply, 'text' | 'reasoning'>): Record<'reply' | 'reasoning', string> {
  const { passages, thoughts } = partsOf(text)
  return {
    reply: thoughts.length > 0 ? plain(passages.join('\n')).trim() : text,
    reasoning: [reasoning, plain(thoughts.join('\n')).trim()].filter(Boolean).join('\n'),
  }
}

export const answerOf = (reply: string): string => readReply(reply).answer

/**
 * The passages outside the reasoning, the last first. A reader takes the first that holds what it looks for, so the
 * words after a second `</think>` erase nothing. With `isPython`, string literals stay as they were written.
 */
export function passagesOf(reply: string, { isPython = false } = {}): string[] {
  return partsOf(reply)
    .passages.slice(-MOST_PASSAGES)
    .toReversed()
    .map((text) => (isPython ? outsideLiterals(text.replace(/\r\n?/g, '\n'), plain) : plain(text)))
}

function partsOf(reply: string): { passages: string[]; thoughts: string[] } {
  const turn = firstTurn(reply)
  const markers = [...withoutLiterals(turn).matchAll(MARKERS)].filter((marker) => !isQuoted(marker))
  const [passages, thoughts]: [string[], string[]] = [[], []]
  const open = new Set<string>()
  // Many chat templates put the start of the reasoning in the prompt.
  let isReasoning = BARE_ANALYSIS.test(turn) || (markers.length > 0 && !markers[0]![1])
  let from = 0
  const take = (to: number): void => {
    const text = turn.slice(from, to)
    if (plain(text).trim()) (isReasoning ? thoughts : passages).push(text)
  }
  for (const { 0: marker, 1: isStart, index } of markers) {
    if (isStart) open.add(marker)
    // The outer of two nested tags.
    else if (open.delete(marker.replace('/', ''))) isReasoning = true
    take(index)
    isReasoning = Boolean(isStart)
    from = index + marker.length
  }
  take(turn.length)
  // A stray full stop does not replace an answer, though a sign may be one.
  const worded = passages.filter((text) => /[\p{L}\p{N}]/u.test(plain(text)))
  return { passages: worded.length > 0 ? worded : passages, thoughts }
}

const plain = (text: string): string =>
  text.replace(TOKENS, '').replace(BREAKS, '\n').replace(INVISIBLE, '').replace(ODD_SPACES, ' ')
