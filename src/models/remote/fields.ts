import { z } from 'zod'
import type { Reply, Tokens } from '../types.ts'
import { NotAReply } from './wire.ts'

/** Compatible servers differ in all that is optional, and a paid reply must not be lost over it. */
export const lenient = <T>(schema: z.ZodType<T>): z.ZodCatch<z.ZodOptional<z.ZodNullable<z.ZodType<T>>>> =>
  schema.nullish().catch(undefined)
export const optionalText = lenient(z.string())
export const optionalCount = lenient(z.number())
/** What both of OpenAI's APIs say of the prompt's tokens. */
export const cacheDetails = lenient(
  z.object({ cached_tokens: optionalCount, cache_write_tokens: optionalCount }),
)

// Gateways pass on the words of whoever is behind them, so any reason can come in any protocol.
const CUT_OFF = /^(length|max_(output_)?tokens|model_length|model_context_window_exceeded|pause_turn)$/i
const REFUSED =
  /^(content_filter|refusal|safety|sensitive|recitation|prohibited_content|blocklist|spii|guardrail_intervened)/i
const BROKEN_OFF = /^(error|network_error|abort|insufficient_system_resource|schema_enforcement_failed)$/i

/** Throws `NotAReply` where the reason is a fault of the server's. */
export function finishOf(reason: string): Reply['finish'] {
  if (BROKEN_OFF.test(reason)) throw new NotAReply('broke off its reply', reason)
  return REFUSED.test(reason) ? 'refused' : CUT_OFF.test(reason) ? 'cut-off' : 'stop'
}

export function usageOf(
  input: number,
  output: number,
  cachedInput: number,
  cacheWrite: number,
  reasoning?: number | null,
): Tokens {
  return {
    input,
    output,
    ...(cachedInput > 0 && { cachedInput }),
    ...(cacheWrite > 0 && { cacheWrite }),
    ...(typeof reasoning === 'number' && reasoning >= 0 && { reasoning: Math.round(reasoning) }),
  }
}
