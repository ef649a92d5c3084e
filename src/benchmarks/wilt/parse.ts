import { passagesOf } from '../../models/reply.ts'
import { hasLambda, readGuess } from './read/guess.ts'
import { actionOf, markersIn, type Marker } from './read/markers.ts'
import { isFirm, isOnlyMentioned, isRecalled, NEARBY } from './read/mention.ts'
import { readTest } from './read/test.ts'
import type { Action, Evidence } from './types.ts'

/** More than a recap of every test of the longest game, and a bound on the work for a reply that loops. */
const MOST_MARKERS = 250
/** The referee's own words, under a test that it has not yet seen. */
const INVENTED_RESULT = /^[^\n]*\n[\s`]*(?:\w+: *)?Input [^\n]{1,100} gives (?:True|False)\. Tests left:/

/** What a reply does. `tested` is what the player was told so far. */
export function parseAction(reply: string, arity: number, tested: Evidence[] = []): Action {
  const actions = passagesOf(reply).map((passage) => actionIn(passage, arity, tested))
  return actions.find(({ kind }) => kind !== 'none') ?? actions[0] ?? actionIn('', arity, tested)
}

/** The last marker decides, of those that are not only spoken of. */
export function actionIn(answer: string, arity: number, tested: Evidence[]): Action {
  const known = new Set(tested.map(({ input }) => input.join()))
  const acting: Marker[] = []
  let firm: Marker | undefined
  let hasAction = false
  for (const marker of markersIn(withPlainHeadings(answer, arity)).slice(-MOST_MARKERS)) {
    const test = marker.isTest ? readTest(marker.after.slice(0, NEARBY), arity) : undefined
    const isUsable = test ? test.kind === 'test' : hasLambda(marker.after)
    const isKnown = test?.kind === 'test' && known.has(test.input.join())
    const earlier = firm ?? (isKnown && hasAction ? acting.at(-1) : undefined)
    if (earlier ? isOnlyMentioned(marker, earlier) : isKnown && isRecalled(marker)) continue
    // "It fits every test case: all were True" takes back nothing.
    if (!isUsable && !marker.startsLine && hasAction) continue
    acting.push(marker)
    hasAction ||= isUsable
    if (isUsable && !isKnown && INVENTED_RESULT.test(marker.after)) break
    if (isUsable && isFirm(marker)) firm = marker
  }
  return actionOf(acting, arity, readGuess)
}

const ORNAMENT = String.raw`(?:[*_ =~#\-–—\]}】\ufe0f]|\p{Extended_Pictographic}|</\w{1,6}>){0,30}`
const NUMBER = String.raw`(?: ?(?:#|no\. ?|number )?(?:\d{1,3}(?:(?:/| of )\d{1,3})?|one|two|three|four|five|six|seven|eight|nine|ten))?`
/** It holds a word, or it would be the test itself. */
const BRACKETED = String.raw`[(\[](?=[^)\]\n]*[a-z]{2}|\d+/\d+[)\]])[^)\]\n\x60]{1,80}[)\]]`
const PHRASE = String.raw`(?:(?<=[-–—] ?)[a-z]|(?:, )?(?:after|for|with|based on) )[a-z\d' -]{1,60}`
const DECORATED = new RegExp(
  String.raw`(?:(?<test>test)[ _-]?case|final[ *_-]{0,5}guess)${NUMBER}${ORNAMENT}` +
    String.raw`(?:(?<bracketed>${BRACKETED})|(?<phrase>${PHRASE}))?${ORNAMENT}(?:(?<colon>(?:is *)?[:：])|[→⇒]|[.!]?[*_ ]*(?=\n))`,
  'giu',
)
/** Numbers on a line of their own, below the heading's first sentences. */
const SET_APART = /^[ *`-]*(?:(?:input|test|triple)[ *`:]+)?([([][^)\]\n]*[)\]])[ *`.]*$/im
/** x, y and z, each on a line of its own, as in a list. */
const LISTED = new RegExp(
  String.raw`(test[ _-]?case[^\n]{0,20})\n\s{0,9}` +
    ['x', 'y', 'z']
      .map(
        (name) =>
          String.raw`[-*•+ \t\x60$]{0,9}${name}[*\x60 ]{0,4}[=:][*\x60 ]{0,4}([-−]?\d[\d.]{0,30})[*\x60$, \r]{0,5}`,
      )
      .join(String.raw`\n`) +
    '$',
  'gim',
)
/** All that may stand before a heading's words: marks, a number, and "My". */
const OPENS_HEADING =
  /^\P{L}*(?:(?:<\w{1,6}>|\\\w+\{)\P{L}*){0,2}(?:(?:(?:step|part|section|turn|round) \w{1,3}|[ivx]{1,4}[.)]|[a-z][.)]|conclusion|\p{L}+ (?:and|&))\P{L}+)?(?:(?:my|the|our|next|new|first|making|submitting|proposed) ){0,2}[*_]*$/iu
const PUTS_OFF =
  /\b(?:if|not|no|yet|later|pending|draft|tentative|provisional|preliminary|so far|for now|lambda \w+(?= ?[,:])|true|false|results?|recap|summary|review|analysis|example)\b/i

/** Rewrites `### 4. Final Guess (after 9 tests)` as `### 4. Final Guess:`, where an action stands under it. */
function withPlainHeadings(written: string, arity: number): string {
  const answer = written.replace(LISTED, '$1\n($2, $3, $4)')
  return answer.replace(DECORATED, (heading, test, bracketed, phrase, colon, index: number) => {
    const before = answer.slice(Math.max(0, index - 80), index)
    const lead = before.split('\n').at(-1)!
    const isMarked = OPENS_HEADING.test(lead) || (colon && !phrase)
    if (!isMarked || PUTS_OFF.test(bracketed ?? phrase ?? '')) return heading
    const from = index + heading.length
    if (!test) return hasLambda(answer.slice(from, from + 10 * NEARBY)) ? 'Final Guess:' : heading

    const below = answer.slice(from, from + NEARBY)
    if (readTest(below, arity).kind === 'test') return 'Test Case:'
    const apart = colon ? undefined : SET_APART.exec(below)
    const hasResult =
      apart && /^\W*(?:\w+\W+)?(?:true|false)/i.test(below.slice(apart.index + apart[0].length))
    return apart && !hasResult && readTest(apart[1]!, arity).kind === 'test'
      ? `Test Case: ${apart[1]}`
      : heading
  })
}
