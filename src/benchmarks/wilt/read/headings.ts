import { hasLambda } from './guess.ts'
import { NEARBY } from './mention.ts'
import { readTest } from './test.ts'

const ORNAMENT = String.raw`(?:[*_ =~#\-–—\]】\ufe0f]|\p{Extended_Pictographic}|</\w{1,6}>){0,30}`
const NUMBER = String.raw`(?: ?(?:#|no\. ?|number )?\d{1,3}(?:(?:/| of )\d{1,3})?)?`
/** It holds a word, or it would be the test itself. */
const REMARK = String.raw`[(\[](?=[^)\]\n]*[a-z]{2}|\d+/\d+[)\]])[^)\]\n\x60]{1,80}[)\]]|(?<=[-–—] ?)[a-z][a-z' -]{1,60}`
const DECORATED = new RegExp(
  String.raw`(?<words>(?<test>test)[ _-]?case|final[ _-]?guess)${NUMBER}${ORNAMENT}(?<remark>${REMARK})?${ORNAMENT}` +
    String.raw`(?:(?<colon>(?:is *)?[:：])|[.!]?[*_ ]*(?=\n))`,
  'giu',
)
/** All that may stand before a heading's words: marks, a number, and "My". */
const OPENS_HEADING =
  /^\P{L}*(?:<\w{1,6}>\P{L}*){0,2}(?:(?:(?:step|part|section|turn|round) \w{1,3}|[ivx]{1,4}[.)]|[a-z][.)]|conclusion|\p{L}+ (?:and|&))\P{L}+)?(?:(?:my|the|our|next|new|first|making|submitting|proposed) ){0,2}[*_]*$/iu
const PUTS_OFF =
  /\b(?:if|not|no|yet|later|pending|draft|tentative|provisional|preliminary|so far|for now|lambda \w+(?= ?[,:])|true|false|results?|recap|summary|review|analysis|example)\b/i

/** Rewrites `### 4. Final Guess (after 9 tests)` as `### 4. Final Guess:`, where an action stands under it. */
export function withPlainHeadings(answer: string, arity: number): string {
  return answer.replace(DECORATED, (heading, words, test, remark = '', colon, index: number) => {
    const lead = answer
      .slice(Math.max(0, index - 80), index)
      .split('\n')
      .at(-1)!
    if (PUTS_OFF.test(remark) || !(colon || OPENS_HEADING.test(lead))) return heading
    const from = index + heading.length
    const isUsable = test
      ? readTest(answer.slice(from, from + NEARBY), arity).kind === 'test'
      : hasLambda(answer.slice(from, from + 10 * NEARBY))
    return isUsable ? `${words}:` : heading
  })
}
