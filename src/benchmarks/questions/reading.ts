import { answerOf, passagesOf, readReply } from '../../models/reply.ts'
import { quotedInFormat1, quotedInFormat2 } from '../../models/reply/former.ts'
import { firstTurn } from '../../models/reply/turn.ts'
import type { Scoring } from '../../sandbox/types.ts'
import { unwrapAnswer, unwrapReply, type Unwrapped } from './unwrap.ts'

/** How each scoring finds the answer in a reply. */

export const MOST_CHOICES = 26
export const letterAt = (index: number): string => String.fromCodePoint(65 + index)

/** One spelling for what a person would call the same reply. */
export const wordingOf = (text: string): string =>
  text.replace(/\r\n?/g, '\n').trim().toLowerCase().normalize()

export const bareAnswer = (written: string): string => unwrapAnswer(wordingOf(written)).text

/** The study's rule: text of several paragraphs is taken to open with a line of reasoning. */
function withoutFirstLine(text: string, breaks = /\n/g): string {
  return text.split('\n').length > 2 ? text.slice(text.indexOf('\n') + 1).replace(breaks, '') : text
}

/** A 2 above a 3 is not 23. */
const NOT_BY_A_DIGIT = /(?<![\d\n])\n+(?![\d\n])/g

export const referenceReading = (reply: string): string =>
  withoutFirstLine(reply.split('</think>').at(-1)!).toLowerCase()

export function standardReading(reply: string, answers: string[]): Unwrapped {
  const bare = answers.map(bareAnswer)
  const { answer: said, tagged = said } = readReply(reply)
  const whole = wordingOf(tagged)
  // A fence or a formula takes lines of its own, which are no reasoning.
  const unwrapped = unwrapReply(whole, bare)
  return unwrapped.text.includes('\n') || unwrapped.text === whole
    ? unwrapReply(withoutFirstLine(whole, NOT_BY_A_DIGIT).trim(), bare)
    : unwrapped
}

/** The wordings by which a decision may name an open reply, the most literal first. Earlier releases stored those. */
export function wordingsOf(reply: string, { text, closing }: Unwrapped): string[] {
  const [first, second, present] = [quotedInFormat1, quotedInFormat2, answerOf].map((quote) =>
    withoutFirstLine(wordingOf(quote(reply))).trim(),
  )
  const unwrapped = unwrapReply(second!, [])
  // A decision on a word does not reach a reply that says it only in an invented turn.
  const invented = wordingOf(reply.slice(firstTurn(reply).length))
  const former = [first!, second!, ...(/[\n\d]/.test(text) ? [unwrapped.text + unwrapped.closing] : [])]
  return [...former.filter((one) => !invented.includes(one)), present!, text + closing, text]
}

const QUOTE = String.raw`\\?["'“”‘’]`
const EMPHASIS = '[*_`]{0,3}'
const NAME = `${EMPHASIS}answer${EMPHASIS}`
/** A key of an object. After a comma it needs its quotes, or it could be a phrase of an explanation. */
const ANSWER_FIELD = new RegExp(
  String.raw`(\{\s*${NAME}|[{,]\s*${EMPHASIS}${QUOTE}${NAME}${QUOTE}${EMPHASIS})\s*:(?:\*\*(?=\s))?\s*` +
    String.raw`(?:\\?"([^"\n]*?)\\?"|['“‘]([^'”’\n]*)['”’]|((?:\{[^{}\n]*\}|[^,}\n])*))`,
  'gi',
)
/** What takes an earlier answer back without naming a choice: none of them, or several. */
const WITHDRAWAL = /^(?:none|neither|both|all|unknown|n\/a|not sure)\b|^[a-z](?:$|\s*[,/&]| (?:or|and) )/
/** The prompt's form, said again. */
const PLACEHOLDER = /^(?:[<[][a-z_ ]*(?:letter|choice|option|answer)[a-z_ ]*[>\]]|letter|\.{3}|…)$/
/** A letter alone, or set off from the words that follow it. */
const LETTER = /^[(<[*]*([a-z])(?:[)>\]*.]*$|[.):\]]+\s| - )/

export const CHOSEN: Record<Scoring, (reply: string, choices: string[]) => string | undefined> = {
  reference(reply, choices) {
    for (const [candidate] of reply.replaceAll('\n', '').matchAll(/\{.*?\}|\[.*?\]/gs)) {
      try {
        const { ANSWER: letter } = JSON.parse(candidate)
        return choices.find((_, i) => letterAt(i) === letter)
      } catch {
        continue
      }
    }
    return undefined
  },
  standard(reply, choices) {
    const answer = passagesOf(reply).toReversed().join('\n')
    const fields = Array.from(answer.matchAll(ANSWER_FIELD), ([, name, ...values]) => {
      const value = wordingOf(values.find((one) => one !== undefined)!)
      const choice = choiceIn(value, choices)
      const isAsked = name!.includes('ANSWER') && !PLACEHOLDER.test(value)
      return { choice, decides: isAsked || choice || WITHDRAWAL.test(value) }
    })
    // Under a key of its own spelling, a model may go on to explain.
    return fields.findLast(({ decides }) => decides)?.choice
  },
}

function choiceIn(value: string, choices: string[]): string | undefined {
  const wordings = choices.map(wordingOf)
  const { text } = unwrapReply(wordings.includes(value) ? value : value.replaceAll('\\\\', '\\'), wordings)
  const alike = choices.filter((_, i) => unwrapAnswer(wordings[i]!).text === text)
  const byText = choices[wordings.indexOf(text)] ?? (alike.length === 1 ? alike[0] : undefined)
  const letter = LETTER.exec(text)?.[1]?.toUpperCase()
  const byLetter = choices.find((_, i) => letterAt(i) === letter)
  // A letter is what was asked for, so it wins over a choice whose text is a letter.
  return text.length === 1 ? (byLetter ?? byText) : (byText ?? byLetter)
}
