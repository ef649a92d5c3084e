/** Special tokens, known by their shape and the words in their names, and the end of a model's first turn. */

import { withoutLiterals } from '../../python/quoted.ts'
import { anyOf, MARKERS } from './markers.ts'

const TURN =
  'im|turn|text|utterance|message|msg|sentence|sequence|seq|response|reply|answer|conversation|chat|dialog(?:ue)?|generation|completion|doc(?:ument)?|assistant|model|bot|user'
const OTHER_SPEAKER = 'user|human|system|observation'

/** Bars make a token of any name. Without them, `<end_index>` may be a placeholder, so the name must be of a turn. */
const TOKEN = anyOf(
  /<[|｜]\w[\w▁ :/-]{0,40}[|｜]>|\[\|\w{1,40}\|\]|<\|turn>|<turn\|>|\[e~\[/,
  new RegExp(`<(?:(?:start|begin|end)[_▁-]?(?:of[_▁-]?)?(?:${TURN})|(?:${TURN})[_-](?:start|end))>`),
  /<(?:\w{1,8}:)?(?:bos|eo[stmad]|pad|extra_id_\d+|special_\d+)>/,
  /(?:<end_of_\w{1,20}>|<end>|\[(?:EO[ST]|END_OF_\w{1,20})\](?![\])]))(?=[ \t]*(?:$|\n|<\||\[INST))/,
  /<\/?(?:s|assistant)>|\[\/?INST\]|\[(?:EO[ST]|END_OF_\w{1,20})\](?=\w)/,
)

/** A token, with the name of the speaker or channel that it opens. */
export const TOKENS = anyOf(
  /<\|(?:open|close)\|>(?:response|message)<\|sep\|>/,
  /<(?:\|(?:start|im_start|start_header_id|start_of_role)\||\|turn|start_of_turn)>(?:assistant|model)/,
  TOKEN,
)

const ENDS = /^(?:end\w*|eo[a-z]{1,2}|stop|return|call|done|finish(?:ed)?)$/
const STARTS = /^(?:start|begin)$/
const FILLER = /^(?:of|id|token)$/
const IS_TURN = new RegExp(`^(?:${TURN})?$`)
/** A template may have opened these in the prompt. */
const IS_PART = /header|of_role|box|th(?:ink|ought)|reason|analysis|tool|prefix/
const NAMES_SPEAKER = new RegExp(`^(?:${OTHER_SPEAKER})(?![a-z])`, 'i')
const OPENS_TURN = new RegExp(`^(?:${OTHER_SPEAKER})[ \\t]*(?:\\n|<)`, 'i')
const NAMELESS_END = /^(?:\[INST|\[e~|<turn\||<\/assistant|<[a-z_]+\d+>)/i
const SPEAKS_AGAIN = /^(?:<[|｜]assistant[|｜]>|<[^>]*start[^>]*>(?:assistant|model)\n)/i
const NEARBY = 120
/** A model that is stuck in a loop must not stall the study. */
const MOST_EXCHANGES = 100
/** Some models, such as gpt-oss, end their reasoning as they would a turn. */
const NEXT_CHANNEL = /^<\|end\|>\s*(?:<\|(?:start|begin)\|>\s*)?(?:assistant\s*)?<\|(channel|content)\|>/

/** What a server that drops special tokens leaves of an invented exchange. */
const BARE_EXCHANGE =
  /(?<=[^\s:]\s{0,9}\n)(?:(?:#+ )?(?:User|Human|USER):|user\n)(?=[^]{0,1000}?\n(?:(?:#+ )?(?:Assistant|ASSISTANT):|(?:assistant|model)\n))/g

/** The reply up to where its model ended the turn, or began another. */
export function firstTurn(reply: string): string {
  const text = withoutLiterals(reply)
  const markers = [...text.matchAll(MARKERS)]
  const turn = text.slice(0, endByToken(text, markers))
  const exchange = turn
    .matchAll(BARE_EXCHANGE)
    .take(MOST_EXCHANGES)
    .find(({ index }) => !isReasoningAt(index, markers))
  return reply.slice(0, exchange?.index ?? turn.length)
}

function endByToken(text: string, markers: RegExpExecArray[]): number | undefined {
  const opened = new Set<string>()
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    const before = text.slice(Math.max(0, index - NEARBY), index)
    const after = text.slice(index + token.length, index + token.length + NEARBY)
    if (isMentioned(before, after)) continue
    const words: string[] = token.toLowerCase().match(/[a-z]+/g) ?? []
    const subject = words.filter((word) => ![ENDS, STARTS, FILLER].some((kind) => kind.test(word))).join('')
    if (NAMELESS_END.test(token) || NAMES_SPEAKER.test(subject) || OPENS_TURN.test(after)) return index
    if (SPEAKS_AGAIN.test(token + after) && /[^>\s]\s*$/.test(before)) return index
    // `<s>…</s>` also strikes words out.
    if (token === '<s>' || words.some((word) => STARTS.test(word))) opened.add(subject)
    else if (token === '</s>' || words.some((word) => ENDS.test(word))) {
      const endsPart = !IS_TURN.test(subject) && (opened.delete(subject) || IS_PART.test(token.toLowerCase()))
      const channel = NEXT_CHANNEL.exec(token + after)?.[1]
      if (!endsPart && channel !== 'content' && !(channel && isReasoningAt(index, markers))) return index
    }
  }
  return undefined
}

/** In backticks, in a sentence that goes on, or in a comment. A model puts no space before a token that it means. */
const isMentioned = (before: string, after: string): boolean =>
  (/(?<!`)`$/.test(before) && /^`(?!`)/.test(after)) ||
  (/[ (]$/.test(before) && (/^(?: [a-z]|[.,:;)])/.test(after) || /[ \t]# .*$/.test(before)))

/** After a start marker, or before any end: many chat templates put the start in the prompt. */
function isReasoningAt(at: number, markers: RegExpExecArray[]): boolean {
  const last = markers.findLast(({ index }) => index < at)
  return last ? Boolean(last[1]) : markers.length > 0 && !markers[0]![1]
}
