import type { Action } from '../types.ts'
import { readTest } from './test.ts'

const WORDS = /(?:(test)[ _-]?case|final[ _-]?guess)(?: ?#?\d{1,3}(?=[*_ ]*[:：]))?/gi
/** The words are a marker when a colon or their content follows, and not in "my final guess comes later". */
const INTRODUCES =
  /^(?:[*_"' ]*(?:(?:is|will be)[*_ ]*)?[:：]|[*_ ]*(?:is |[-–—=] )?\s*(?:`|\(\s*[-−\d.x]|\[|lambda\b))/i
const HEADING = /(?:^|\n)[#*_>\s]*$/
const LONGEST_ACTION = 20_000

/** One `Test Case` or `Final Guess` of a reply. */
export interface Marker {
  isTest: boolean
  startsLine: boolean
  /** Where its words stand. */
  from: number
  to: number
  /** The end of the text before it. */
  before: string
  after: string
}

export function markersIn(answer: string): Marker[] {
  const text = answer.replaceAll('\r', '').replace(/[−–](?=\s*[\w.(])/g, '-')
  return [...text.matchAll(WORDS)].flatMap(({ 0: words, 1: test, index }) => {
    const before = text.slice(Math.max(0, index - 200), index)
    const after = text.slice(index + words.length, index + words.length + LONGEST_ACTION)
    const startsLine = HEADING.test(before.slice(-20))
    const next = after.slice(0, 200)
    const isMarker = INTRODUCES.test(next) || (startsLine && /^[*_ ]*\n/.test(next))
    return isMarker
      ? { isTest: Boolean(test), startsLine, from: index, to: index + words.length, before, after }
      : []
  })
}

/** The last marker decides, unless that is an empty guess after a test. */
export function actionOf(markers: Marker[], arity: number, readGuess: (marker: Marker) => Action): Action {
  const marker = markers.at(-1)
  if (!marker) return { kind: 'none', problem: 'it has no test and no guess' }
  if (marker.isTest) return readTest(marker.after, arity)

  // Models fill in both of the prompt's forms, the second with "not yet", "True" or the prompt's own dots.
  const guess = readGuess(marker)
  const earlier = markers.findLast(({ isTest }) => isTest)
  if (guess.kind === 'guess' || !earlier?.startsLine) return guess
  const isRecalled = /\b(?:true|false)\b/i.test(earlier.after.split('\n')[0]!)
  const test = readTest(earlier.after, arity)
  return test.kind === 'test' && !isRecalled ? test : guess
}
