/**
 * A reply taken at its word, with no allowance for prose or notation. `reference` scoring judges this guess.
 * Stored imports and calls are recognised by this reading, so it must not change.
 */
import { quotedInFormat1 } from '../../../models/reply/former.ts'
import type { Action } from '../types.ts'
import { actionOf, markersIn, type Marker } from './markers.ts'
import { NO_EXPRESSION, NO_LAMBDA } from './guess.ts'

const LAMBDA = /\blambda\s+(?!function|expression)\*?\w+(?:\s*,\s*\w+)*\s*,?\s*:/i

export const literalAction = (reply: string, arity: number): Action =>
  actionOf(markersIn(quotedInFormat1(reply)), arity, readLiterally)

/** The reply's last guess, whatever follows it. */
export function literalGuess(reply: string): Action {
  const marker = markersIn(quotedInFormat1(reply)).findLast(({ isTest }) => !isTest)
  return marker ? readLiterally(marker) : NO_LAMBDA
}

function readLiterally({ after: rest }: Marker): Action {
  const start = rest.search(LAMBDA)
  if (start === -1) return NO_LAMBDA
  const lines = rest
    .slice(start + 'lambda'.length)
    .split('`')[0]!
    .split('\n')
  let [code, depth] = ['lambda', 0]
  for (const [i, whole] of lines.entries()) {
    const line = whole.replace(/\s#.*/, '')
    for (const character of line) {
      if ('([{'.includes(character)) depth++
      // A bracket that the lambda did not open is one that it stands in.
      if (')]}'.includes(character) && --depth < 0) return guessOf(code)
      code += character
    }
    const goesOn =
      depth > 0 ||
      /(?:[:\\]|\b(?:and|or|not|if|else))\s*$/.test(line) ||
      /^\s*(?:and|or)\b|^\s+(?:if|else)\b/.test(lines[i + 1] ?? '')
    if (!goesOn) break
    code = `${code.replace(/\\\s*$/, '')}\n`
  }
  return guessOf(code)
}

function guessOf(code: string): Action {
  const python = code
    .replaceAll('≤', '<=')
    .replaceAll('≥', '>=')
    .replaceAll('≠', '!=')
    .replace(/\s*\n\s*/g, ' ')
  const end = python.split('').findLastIndex((character) => !' *._$;'.includes(character))
  const lambda = python.slice(0, end + 1)
  return /^[^:]*:[\s…]*$/.test(lambda) ? NO_EXPRESSION : { kind: 'guess', code: lambda }
}
