import { z } from 'zod'
import { isRecord } from '../../config.ts'
import type { Reply } from '../../types.ts'
import { FORMATS } from '../formats.ts'
import { NotAReply, replyIn } from '../wire.ts'

/** A line of either API's file of results. */
export const resultSchema = z
  .object({
    custom_id: z.string(),
    response: z.object({ status_code: z.number().nullish(), body: z.unknown().optional() }).nullish(),
    error: z.unknown().optional(),
    result: z
      .object({ type: z.string(), message: z.unknown().optional(), error: z.unknown().optional() })
      .nullish(),
  })
  .refine(({ response, error, result }) => response || error || result, 'holds neither a reply nor an error.')

/** A request that the provider did not run, with the fields of an SDK's error. */
interface NotRun {
  status?: number
  error: unknown
}

/** Anthropic's results name the error's type in place of a status. */
const STATUSES: Record<string, number> = {
  invalid_request_error: 400,
  authentication_error: 401,
  billing_error: 402,
  permission_error: 403,
  not_found_error: 404,
  request_too_large: 413,
}

const typedError = z.object({ error: z.object({ type: z.string() }) })

export function outcomeOf(line: z.infer<typeof resultSchema>): Reply | NotRun | NotAReply {
  const { response, error, result } = line
  if (result && result.type !== 'succeeded') {
    const type = typedError.safeParse(result.error).data?.error.type ?? ''
    return { status: STATUSES[type], error: result.error ?? `the request was ${result.type}` }
  }
  const status = response?.status_code ?? undefined
  if (!result && (error || (status ?? 200) !== 200))
    return { status: status === 200 ? undefined : status, error: error || response?.body || 'no reason' }
  try {
    const body = result ? result.message : response?.body
    const protocol = result ? 'messages' : isRecord(body) && 'output' in body ? 'responses' : 'chat'
    return { ...replyIn(body, FORMATS[protocol]), batched: true }
  } catch (fault) {
    if (fault instanceof NotAReply) return fault
    throw fault
  }
}
