/** Tells a threshold that somebody chose from one that was only filled in. */
import type { Scoring } from '../../sandbox/types.ts'
import type { AnswerKey, Question } from './types.ts'

export const DEFAULT_THRESHOLD = 0.8

const STARTER_SOURCE = 'Rulelab starter set, model-written'

/** The starter set's answers whose threshold is not the default. Stored answer keys are read with it, so it can never change. */
const STARTER_THRESHOLDS = new Map([
  [1, ['h', 'p', 'nretnal', 'crvn', 'strain', 'Friday']],
  [0.85, ['west', 'south', 'east', 'right']],
  [0.9, ['goat', 'father']],
])

/** For an answer key or a file that does not say: any threshold but the one that Rulelab would have filled in. */
export function seemsChosen(key: Pick<Question, 'threshold' | 'answers' | 'source'>): boolean {
  const starters = key.source === STARTER_SOURCE ? (STARTER_THRESHOLDS.get(key.threshold) ?? []) : []
  return key.threshold !== DEFAULT_THRESHOLD && !key.answers.some((answer) => starters.includes(answer))
}

/** Null where none applies. */
export const thresholdInForce = ({ threshold, isChosen }: AnswerKey, scoring: Scoring): number | null =>
  isChosen || scoring === 'reference' ? threshold : null
