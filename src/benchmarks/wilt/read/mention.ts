/** Tells a test or a guess that a player makes from one that it only speaks of: a recap, an example or a plan. */

import { hasLambda } from './guess.ts'
import type { Marker } from './markers.ts'

export const NEARBY = 400

const RESULT = /\b(?:true|false|gave|returned|passed|failed)\b|[✓✔✅✗✘❌]/i
const RESULT_BELOW = /^\W*(?:(?:result|output|outcome)\W*)?(?:true|false)\W*$/i
const REPEATS = /\b(?:again|once more|repeat(?:ing)?|re-?(?:test|run|check|try|do)(?:n?ing)?|double-check)\b/i
const FORESEES = /\b(?:expect\w*|predict\w*|whether|if|should|still|to (?:see|check|confirm|verify))\b/i
const ASKS =
  /\b(?:wait|actually|instead|hold on|second thought|scratch that|one (?:more|last)|another test|please|(?:but|though|however),? first|before (?:I|we|that|\w+ing)|(?:let me|let's|let us|I'll|I will|I'd like to|I (?:want|need|should|must)(?: to)?) (?:\w+ )?(?:test|try|run|use|do|go|submit|(?:check|verify|confirm)(?! (?:it |this )?against)))\b/i
const ILLUSTRATES =
  /\be\.g\b|\b(?:examples?|for instance|such as|illustrat\w+|evidence|recap|summary|history|so far|previous\w*|earlier|consistent|agrees|fits|matches|explains|support\w*|based on|results|predictions|tests (?:run|done|made|used|performed))\b/i
/** A sentence that says what the rule makes of the numbers. */
const JUDGES =
  /^[^\n\d]*[^\n)\]]*[)\]][`*,\s]*(?:(?:which|this|also) )?(?:satisfies|violates|fits|matches|fails|passes|is (?:accepted|rejected|true|false))\b/i
const SUPPOSES =
  /\b(?:if|unless|assuming|depending|once(?! more)|would|could|might|afterwards?|after (?:that|this)|later|next turn)\b/i
const OPENS_SENTENCE = /[.:!?,][\s*_]*$/
const HAS_COLON = /^[*_ ]*[:：\n]/

const lastSentenceOf = (text: string): string => text.split(/\n|(?<!\.\w|^ *\d+)[.!?] /m).at(-1)!

/** The line that holds a test's numbers, from the first of them, and whether a result is given for them. */
function restOf({ after }: Marker): { line: string; statesResult: boolean } {
  const [line = '', below = ''] = after
    .slice(0, NEARBY)
    .replace(/^\D*/, '')
    .split(/\n(?:\s*`+)?\s*/)
  return { line, statesResult: (RESULT.test(line) && !FORESEES.test(line)) || RESULT_BELOW.test(below) }
}

/** Whether a test that was already run is only spoken of. A player may also run it again, to expose a lie. */
export function isRecalled(marker: Marker): boolean {
  const { before, after, startsLine } = marker
  const { line, statesResult } = restOf(marker)
  const isInForm = (startsLine || OPENS_SENTENCE.test(before)) && HAS_COLON.test(after)
  // The prompt asks for this form at the end of a reply, where a reason for the repeat may follow it.
  if (isInForm) return statesResult && !(REPEATS.test(line) || /^[^\n\d]*```/.test(after))
  return statesResult || /\b(?:true|false)\b[^,;]*$/i.test(lastSentenceOf(marker.before))
}

/** Whether it is the player's move unless the player takes it back, and no thought on the way to one. */
export function isFirm(marker: Marker): boolean {
  const lead = lastSentenceOf(marker.before)
  if (SUPPOSES.test(lead) || /\b(?:before|not|tentative|draft)\b/i.test(lead)) return false
  if (marker.isTest) return HAS_COLON.test(marker.after) && !restOf(marker).statesResult
  return hasLambda(marker.after.slice(0, 2 * NEARBY)) && !/^\W*(?:not|none|later)\b/i.test(marker.after)
}

/** Whether what follows a move leaves that move standing. */
export function isOnlyMentioned(marker: Marker, move: Marker): boolean {
  const since = move.after.slice(0, marker.from - move.to).slice(-10 * NEARBY)
  const lead = lastSentenceOf(since)
  // "If it fails, I will try…" is a plan, and "Let me test if…" is none.
  const isPlan = SUPPOSES.test(lead.split(ASKS)[0]!)
  if (!marker.isTest) return move.isTest && isPlan
  const paragraph = marker.after.slice(0, NEARBY).replace(/(\p{L}.*)\n\n[^]*/u, '$1')
  // "Test Case: none needed"
  if (isPlan || !/\d/.test(paragraph)) return true

  const { line, statesResult } = restOf(marker)
  const clause = line.split(/\. |\b(?:since|because|as)\b|\b(?:true|false) (?:would|will|means)\b/i)[0]!
  const isListed = /^\s*(?:[-*•] |\d+[.)] )/.test(lead)
  if (RESULT.test(line) ? RESULT.test(clause) && (statesResult || isListed) : statesResult) return true

  if (JUDGES.test(marker.after.slice(0, NEARBY)) && !ASKS.test(lead)) return true

  const introduction = /\p{L}/u.test(lead) ? lead : headingOver(since)
  const asks = ASKS.test(introduction) || REPEATS.test(`${introduction} ${line}`)
  if (asks || /\b(?:please|first|instead)\W*$/i.test(clause)) return false
  const isInForm = HAS_COLON.test(marker.after) || /^ (?:is|will be)\b/.test(marker.after)
  return !isInForm || ILLUSTRATES.test(introduction)
}

/** The line that introduces a list of tests, or the sentence before a lone one where it takes the move back. */
function headingOver(text: string): string {
  const above = text.split('\n').slice(0, -1)
  const line = above.findLast(
    (one) => /\p{L}{2}/u.test(one) && !/test.?case\W*\d|^\W*(?:result\b|true|false)/i.test(one),
  )
  return line && (/^\s*(?:#|\*\*)|:\W*$/.test(line) || ASKS.test(line)) ? line : ''
}
