import type { Random } from '../../../base/random.ts'
import type { Value, Example } from '../../../python/value.ts'
import type { Prompt, TemplateName } from '../prompts.ts'
import type { Candidate, Effort, Miss } from '../types.ts'

/** A candidate that has been run on the seen examples. */
export interface Hypothesis {
  candidate: Candidate
  /** The share of them that it gets right, noisy ones included. */
  fit: number
  right: Example[]
  wrong: Miss[]
}

export interface Tools extends Required<Effort> {
  random: Random
  testInputs?: Value[]
  /** Asks the model for a rule. */
  propose(round: number, step: string, prompt: Prompt): Promise<Candidate>
  /** Asks for a rule, and runs it on all the seen examples. */
  hypothesise(round: number, step: string, prompt: Prompt): Promise<Hypothesis>
  /** Asks for words about a rule. */
  review(step: string, prompt: Prompt): Promise<string>
}

export interface Method {
  temperature: number
  templates: TemplateName[]
  /** The settings that it heeds, with their defaults. */
  effort?: Effort
  calls(effort: { rounds: number; samples: number; queries: number }): [fewest: number, most: number]
  /** Returns, for each round, the candidates that count if the trial ends there. */
  solve(examples: Example[], tools: Tools): Promise<Candidate[][]>
}

/** Ties go to the earliest. */
export function fittest<T extends { fit: number }>(hypotheses: T[]): T {
  return hypotheses.reduce((best, other) => (other.fit > best.fit ? other : best))
}

export function together<T>(count: number, sample: (index: number) => Promise<T>): Promise<T[]> {
  return Promise.all(Array.from({ length: count }, (_, index) => sample(index)))
}
