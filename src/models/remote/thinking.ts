import { isRecord } from '../config.ts'
import type { Sampling } from '../types.ts'

/** How a reasoning effort is spelled on Anthropic's API, where an effort alone does not turn thinking on. */

/** From Claude 5 on, a model thinks unless it is told not to. */
const THINKS_UNASKED = /claude-(?:[a-z]+-[5-9]\b|mythos)/i

/** Models before Claude 4.6 take no effort, but a share of the token limit to think in. */
const BUDGET_SHARES: Record<string, number> = {
  low: 1 / 8,
  medium: 1 / 4,
  high: 1 / 2,
  xhigh: 3 / 4,
  max: 7 / 8,
}
const LEAST_BUDGET = 1024

export function thinkingBudget(effort: string | undefined, maxTokens: number): number | undefined {
  if (!effort || !Object.hasOwn(BUDGET_SHARES, effort)) return undefined
  return Math.max(LEAST_BUDGET, Math.floor(BUDGET_SHARES[effort]! * maxTokens))
}

/** The request's `thinking`. Newer models send none of it back unless they are asked for a summary. */
export function thinkingOf(
  model: string,
  { reasoningEffort, extraBody }: Sampling,
  budget?: number,
): Record<string, unknown> | undefined {
  const chosen = extraBody?.thinking
  if (isRecord(chosen)) return chosen.type === 'adaptive' ? { display: 'summarized', ...chosen } : chosen
  if (reasoningEffort === 'none') return { type: 'disabled' }
  if (budget) return { type: 'enabled', budget_tokens: budget }
  if (reasoningEffort || THINKS_UNASKED.test(model)) return { type: 'adaptive', display: 'summarized' }
  return undefined
}
