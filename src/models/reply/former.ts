/**
 * What earlier releases quoted of a reply in later prompts. It serves to find the calls that they paid for, and the
 * decisions that people made in them, so it must never change.
 */
import { anyOf, BARE_ANALYSIS, isQuoted, REASONING_ENDS, REASONING_STARTS } from './markers.ts'

export function quotedInFormat1(reply: string): string {
  const answer = reply.split(/<\/think>/i).at(-1)!
  return answer.split(/<think>/i)[0]!.trim()
}

const DROPPED = anyOf(
  /<\|(?:start|im_start)\|>assistant|<\|start_header_id\|>assistant|<(?:\|turn|start_of_turn)>model/,
  /<\|(?:open|close)\|>(?:response|message)<\|sep\|>/,
  /<[|｜][\w▁]{1,40}[|｜]>|<\|turn>|<turn\|>/,
  /<(?:end_of_turn|(?:\w{1,8}:)?[be]os|pad)>|^\s*<s>|(?:<\/s>|\[EOS\])\s*$/,
  /[\u00ad\u200b\u200e\u200f\u2060\ufeff]/,
)

export function quotedInFormat2(reply: string): string {
  const end = [...reply.matchAll(REASONING_ENDS)].findLast((marker) => !isQuoted(marker))
  const rest = reply.slice(end ? end.index + end[0].length : 0)
  const start = [...rest.matchAll(REASONING_STARTS)].find((marker) => !isQuoted(marker))
  return rest
    .slice(0, !end && BARE_ANALYSIS.test(rest) ? 0 : start?.index)
    .replace(DROPPED, '')
    .replace(/<\/?(?:answer|final_answer|response)>|\r\n?|[\u0085\u2028\u2029]/gi, '\n')
    .replace(/\p{Zs}/gu, ' ')
}
