import { passagesOf } from '../../models/reply.ts'
import { hasLambda, readGuess } from './read/guess.ts'
import { withPlainHeadings } from './read/headings.ts'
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
