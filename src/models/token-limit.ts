import type { Request, Sampling } from './types.ts'

/** The most that a reply gets where the user has set no limit. One that a lower default cuts off is asked for again. */
export const ROOM = 32_000

const REASONING_MODEL =
  /(^|[/:.])o\d|gpt-([5-9]|oss)|\br1\b|reason|think|qwq|qwen-?[3-9]|magistral|gemini-(2\.5|[3-9])|deepseek-(v[4-9]|flash|pro)|grok-[3-9]|glm-?(4\.[5-9]|[5-9])/i

/**
 * The token limit of a request. A budget must reserve all of it, so most models start low. Knowing a reasoning model
 * by its name only saves that first try.
 */
export function tokenLimit(model: string, request: Omit<Request, 'messages'>): number {
  const { maxTokens, reasoningEffort, extraBody, hints } = request
  if (maxTokens !== undefined) return maxTokens
  if (hints?.room) return hints.room.tokens
  if (reasoningEffort || extraBody?.thinking || extraBody?.reasoning || REASONING_MODEL.test(model))
    return ROOM
  // Recent Claude models may think without being asked to.
  return /claude-[a-z]/i.test(model) ? 16_000 : 4096
}

/** Whether this limit is a default of ours that leaves room for a second try. */
export const leavesRoom = ({ maxTokens }: Sampling, limit: number): boolean =>
  maxTokens === undefined && limit < ROOM

/** A request with all the room. A budget may lower that to `least`. */
export const withRoom = (request: Request, least: number): Request => ({
  ...request,
  hints: { ...request.hints, room: { tokens: ROOM, least: Math.min(ROOM, Math.ceil(least)) } },
})
