/** Which choice a row's answer names. */
import { inputError } from '../../../base/errors.ts'
import { isSameNumber } from '../numbers.ts'
import { letterAt, wordingOf } from '../reading.ts'

export interface ChoiceRow {
  where: string
  answer: string
  choices: string[]
}

/** `first` is the number of the first choice, or undefined where answers are the choices' own texts. */
export function choiceAt(answer: string, choices: string[], first?: number): string | undefined {
  if (first !== undefined) return choices[Number(answer.normalize('NFKC') || NaN) - first]
  return (
    choices.find((choice) => choice === answer) ??
    choices.find((choice) => wordingOf(choice) === wordingOf(answer)) ??
    // A spreadsheet stores the answer 1.50 as 1.5, and leaves the list of choices as it was typed.
    choices.find((choice) => isSameNumber(choice, answer)) ??
    choices.find((_, i) => letterAt(i) === answer.toUpperCase().replace(/^\((.)\)$/, '$1'))
  )
}

/**
 * The number of the first choice, where a file answers by number. It is the reading that most rows fit, so that
 * a slip is reported in its own row.
 */
export function firstIndexOf(rows: ChoiceRow[]): number | undefined {
  const readings = [undefined, 0, 1].map((first) => {
    const named = rows.map(({ answer, choices }) => choiceAt(answer, choices, first))
    return { first, named, fits: named.filter(Boolean).length }
  })
  const [best, ...others] = readings.toSorted((a, b) => b.fits - a.fits)
  for (const other of others.filter(({ fits }) => fits === rows.length)) {
    const at = other.named.findIndex((choice, i) => choice !== best!.named[i])
    if (at === -1) continue
    const [one, another] = [best!, other].map(
      ({ first, named }) => `"${named[at]}" (${first === undefined ? 'as text' : `counting from ${first}`})`,
    )
    throw inputError(
      `${rows[at]!.where}: the answer ${rows[at]!.answer} could be the choice ${one} or ${another}, and every row fits both readings. Give the answers as letters, with A for the first choice.`,
    )
  }
  return best!.first
}

/** An open question may list options of its own, and have a letter for its answer. That option's word is right too. */
export function wordOfOption(question: string, answer: string): string[] {
  const letter = /^\(?([A-Z])\)?$/.exec(answer)?.[1]
  const options = new Map(
    Array.from(question.matchAll(/^\(?([A-Z])[.)][^\S\n]+(.*\S)/gm), ([, at, text]) => [at, text!]),
  )
  const text = letter && options.has('A') && options.has('B') && options.get(letter)
  return text && /^\S{2,}$|^\d$/.test(text) ? [text] : []
}
