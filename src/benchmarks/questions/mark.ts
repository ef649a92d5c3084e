import { hashOf } from '../../base/hash.ts'
import type { Solved } from '../../engine/contract/benchmark.ts'
import { excerpt } from '../../figures/format.ts'
import { answerOf } from '../../models/reply.ts'
import type { Scoring } from '../../sandbox/types.ts'
import type { Marking, Verdict } from '../../store/records.ts'
import { cardinalOf, differInNumbers, holdsNumber, isNumber } from './numbers.ts'
import { isDate, isSameValue } from './values.ts'
import { withDecisions } from './decisions.ts'
import { bareAnswer, CHOSEN, referenceReading, standardReading, wordingOf, wordingsOf } from './reading.ts'
import { passesThreshold } from './figures/passing.ts'
import { thresholdInForce } from './thresholds.ts'
import {
  questionOf,
  type Answer,
  type Detail,
  type Diagnosis,
  type AnswerKey,
  type Question,
  type QuestionShapes,
  type QuestionsResult,
} from './types.ts'
import { splitCurrency, unwrapAnswer, type Unwrapped } from './unwrap.ts'
import { isSameWords } from './words/same-words.ts'

interface Match extends Detail {
  /** Right at any threshold. */
  isExact: boolean
}

export function mark(
  { item, drawn, answer, decisions }: Solved<QuestionShapes>,
  { scoring, keys: answerKeys }: Marking,
): Verdict<Detail> {
  const written = questionOf({ item, label: '', ...answerKeys![hashOf(item)]! })
  const key = withDecisions(written, decisions)
  const reading = drawn.choices ? undefined : standardReading(answer.reply, key.answers)
  const { isExact, ...detail } = !reading
    ? matchChoice(answer.reply, drawn.choices!, key, scoring)
    : scoring === 'standard'
      ? matchStandard(reading, key)
      : matchReference(answer.reply, key)
  const passesBy = (one: AnswerKey): boolean =>
    isExact ||
    (detail.similarity !== null &&
      passesThreshold(detail.similarity, detail.isSameWords!, thresholdInForce(one, scoring)))
  const passes = passesBy(key)
  const decided = [
    ...(reading && scoring === 'standard' ? [] : [detail.said]),
    ...(reading ? wordingsOf(answer.reply, reading) : []),
  ].find((wording) => [...key.reject, ...key.accept].includes(wordingOf(wording)))
  const override =
    decided === undefined ? undefined : key.reject.includes(wordingOf(decided)) ? 'reject' : 'accept'
  const correct = override ? override === 'accept' : passes
  const isOtherWord = passes && !override && detail.isSameWords === false
  const diagnosis = correct ? null : passes ? 'rejected' : diagnose(answer, detail.said, key, drawn.choices)
  return {
    correct,
    credit: Number(correct),
    diagnosis,
    isUnanswered: diagnosis === 'no-answer' || detail.said === '',
    measures: {
      overridden: Number(correct !== passes),
      retuned: Number(!override && passes !== passesBy(written)),
      similarity: detail.similarity ?? undefined,
      formatFailures: Number(diagnosis === 'format'),
      ...(isOtherWord && { [otherWordMeasure(detail.said, key.answers)]: 1 }),
    },
    detail: { ...detail, said: decided ?? detail.said, override },
  }
}

function matchReference(reply: string, { answers }: AnswerKey): Match {
  const said = referenceReading(reply)
  const similarities = answers.map((answer) => similarity(said, answer.toLowerCase()))
  return { said, similarity: Math.max(...similarities), isExact: false }
}

function matchStandard({ text, closing }: Unwrapped, { question, answers }: Question): Match {
  const said = text + closing
  const { amount, currency } = splitCurrency(text)
  const expected = answers
    .map((written) => {
      const answer = unwrapAnswer(wordingOf(written))
      return { written, closing: answer.closing, ...splitCurrency(answer.text) }
    })
    // Either side may leave out the currency, or the country of its dollar.
    .filter((answer) => answer.currency.endsWith(currency) || currency.endsWith(answer.currency))
  if (expected.some((answer) => isSameValue(amount, answer.amount, question)))
    return { said, similarity: null, isExact: true }
  // 10% is much like 100%, and 21st like 1st.
  const texts = expected.filter(
    (answer) => !isNumber(answer.amount) && !differInNumbers(amount, answer.amount),
  )
  // A number or a date is right by its value alone: 1000 must not pass for "100" on its likeness to "100 m".
  const isByValue = [isNumber, isDate].some(
    (is) => is(amount) && expected.some((answer) => is(answer.amount)),
  )
  if (said === '' || isByValue || texts.length === 0) return { said, similarity: null, isExact: false }
  return {
    said,
    // Closing punctuation counts, so that a strict threshold can demand the bare word.
    similarity: Math.max(
      ...texts.map((answer) => similarity(amount + closing, answer.amount + answer.closing)),
    ),
    isSameWords: texts.some((answer) =>
      isSameWords(amount, answer.amount, { question, written: answer.written }),
    ),
    isExact: false,
  }
}

function matchChoice(reply: string, choices: string[], { answers }: AnswerKey, scoring: Scoring): Match {
  const said = CHOSEN[scoring](reply, choices) ?? ''
  return { said, similarity: null, isExact: answers.includes(said) }
}

function diagnose({ reply, finish }: Answer, said: string, key: AnswerKey, choices?: string[]): Diagnosis {
  if (finish === 'cut-off' || finish === 'refused') return finish
  const text = wordingOf(answerOf(reply))
  if (text === '') return 'no-answer'
  const isFormat = choices ? said === '' : key.answers.some((answer) => contains(text, bareAnswer(answer)))
  return isFormat ? 'format' : 'wrong-answer'
}

/** As a word or a number of its own: "no" is not in "none", nor 100 in 1000. */
function contains(text: string, answer: string): boolean {
  if (isNumber(answer)) return holdsNumber(String(cardinalOf(unwrapAnswer(text).text) ?? text), answer)
  // Chinese, Japanese and Thai put no space between words.
  const letter = String.raw`[[\p{L}\p{N}]--[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]]`
  return new RegExp(`(?<!${letter})${RegExp.escape(answer)}(?!${letter})`, 'v').test(text)
}

/** 2 × the longest common subsequence / the total length, over code points: RapidFuzz's `ratio` / 100. */
export function similarity(reply: string, answer: string): number {
  const wanted = Array.from(answer)
  const longest = new Uint32Array(wanted.length + 1)
  let total = wanted.length
  for (const character of reply) {
    total++
    let diagonal = 0
    for (let i = 1; i <= wanted.length; i++) {
      const above = longest[i]!
      longest[i] = character === wanted[i - 1] ? diagonal + 1 : Math.max(above, longest[i - 1]!)
      diagonal = above
    }
  }
  return total === 0 ? 1 : (2 * longest[wanted.length]!) / total
}

/** A reply that only a chosen threshold lets pass is a measure of its own, so that a run can name it. */
const PREFIX = 'otherWord '
const LONGEST = 60

const otherWordMeasure = (reply: string, answers: string[]): string =>
  PREFIX + JSON.stringify([reply, answers.join(' | ')].map((text) => excerpt(text, LONGEST)))

export function otherWordsIn(sums: Record<string, number | undefined>): QuestionsResult['otherWords'] {
  return Object.entries(sums)
    .filter(([name]) => name.startsWith(PREFIX))
    .map(([name, trials = 0]) => {
      const [reply, answer]: [string, string] = JSON.parse(name.slice(PREFIX.length))
      return { reply, answer, trials }
    })
    .toSorted((a, b) => b.trials - a.trials)
}
