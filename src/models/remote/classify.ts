import { messageOf, systemCodeOf } from '../../base/errors.ts'
import { flag, term } from '../../base/terms.ts'
import { isRecord } from '../config.ts'
import type { Target } from '../credential.ts'
import { ProviderError, type FaultKind } from '../faults.ts'
import { NoFinishReason, NotAReply, Oversized, parseBody, WORKSPACE_HEADER } from './wire.ts'

export interface FaultContext {
  target: Target
  keyCure: string
  scrub: (text: string) => string
  /** The provider has said that it did not run the request. */
  isFree?: boolean
}

const NO_CONNECTION =
  /^(ECONNREFUSED|ENOTFOUND|EAI_\w+|E(HOST|NET)(UNREACH|DOWN)|EADDRNOTAVAIL|UND_ERR_(CONNECT_TIMEOUT|PRX\w*))$/
const BAD_TLS = /CERT|^UNABLE_TO_|^ERR_SSL_(WRONG_VERSION|PACKET_LENGTH)/
const NO_CREDIT =
  /credit balance is too low|insufficient (balance|credits)|specified (workspace )?API usage limits/i
const BAD_KEY = /API key (not valid|expired)|(invalid|incorrect|valid) API key/i
const NO_MODEL =
  /\bmodel\b( \S+)? (does not exist|not exist|(is |was )?not found|has been decommissioned)|\b(invalid|unknown|no such|not a valid) model\b|model identifier is invalid/i
const LOADING = /\bloading (the )?model\b|\bmodel\b.* is (still |currently )?loading/i
/** llama.cpp's words when its slots' shared memory runs out. A single prompt that is too long gets a 400. */
const CROWDED = /context size has been exceeded/i
export const TOO_LONG = /context[ _](size|length|window)|maximum model length|prompt is too long/i
const NO_CREDIT_CODE =
  /^(insufficient_quota|billing_error|billing_hard_limit_reached|budget_exceeded|credit_balance_exhausted|\w+_spend_limit_(reached|exceeded)|organization_usage_limit_exceeded)$/
/** A fault in a stream comes after a status of 200, so only its code tells that the request is to blame. */
const BAD_REQUEST_CODE =
  /^(400|413|422|invalid_(request_error|prompt)|context_length_exceeded|\w+_policy(_violation)?)$/
export const REFUSED =
  /unsupported|not support|n't support|deprecated|not (allowed|permitted|accepted|enabled|available)|unrecogni[sz]ed|unknown (field|param|name)|extra_forbidden|only (the default|be set to|1\b)|cannot be (set|used)/i
export const NOT_ON_CHAT =
  /v1\/responses|\bResponses (API|endpoint)|not a chat model|(not support|unsupported|not accessible|not available).{0,40}chat[ /]completions|chatCompletion operation does not work/i

/** Turns whatever an exchange threw into a fault whose message is safe to show and to store. */
export function classify(error: unknown, context: FaultContext): ProviderError {
  const { url } = context.target.endpoint
  // Both SDKs' errors have these fields.
  const fields: Record<string, unknown> = isRecord(error) ? error : {}
  const status = typeof fields.status === 'number' ? fields.status : undefined
  if (status === undefined && !fields.error && !(error instanceof NotAReply))
    return networkFault(error, context)

  const body = readErrorBody(fields.error)
  const said = body.message || (status === undefined ? '' : messageOf(error).replace(/^\d+ /, ''))
  const answered = status === undefined ? 'answered with an error' : term('answered', status)
  const what = error instanceof NotAReply ? error.message : answered
  const kind = kindOf(status, body.codes, said)
  const quote = excerpt(context.scrub(said.slice(0, 10_000)))
  return new ProviderError(kind, `${url} ${what}${quote && `: ${quote}`}`, {
    status,
    said: quote,
    retryAfterMs: isHeaders(fields.headers) ? retryAfter(fields.headers) : undefined,
    cure:
      error instanceof NoFinishReason
        ? 'If it always does, set "stream": false in its entry of the config file.'
        : cureFor(kind, status, said, context),
    isFree: context.isFree,
    hasRun: error instanceof NotAReply && error.hasRun,
    isCostly: error instanceof Oversized,
    usage: error instanceof NotAReply ? error.usage : undefined,
  })
}

function kindOf(status: number | undefined, codes: string[], said: string): FaultKind {
  const has = (...wanted: string[]): boolean => codes.some((code) => wanted.includes(code))
  // Only the code tells: Gemini words a passing rate limit as an exceeded quota.
  if (status === 402 || has('402') || codes.some((code) => NO_CREDIT_CODE.test(code))) return 'quota'
  if (isLoading(status, said)) return 'loading'
  if (CROWDED.test(said)) return 'crowded'
  if (status === undefined) {
    if (has('429', 'rate_limit_error', 'rate_limit_exceeded', 'overloaded_error')) return 'overloaded'
    return codes.some((code) => BAD_REQUEST_CODE.test(code)) ? 'rejected' : 'transient'
  }
  if (status === 429) return /request too large/i.test(said) ? 'rejected' : 'overloaded'
  if (status === 529) return 'overloaded'
  if (status >= 500 || [408, 409, 423, 424, 425, 498, 499].includes(status)) return 'transient'
  if (NO_CREDIT.test(said)) return 'quota'
  // OpenRouter answers 403 to a single prompt that its moderation flags.
  if (status === 403 && /flagged/i.test(said)) return 'rejected'
  if ([401, 403, 407].includes(status) || BAD_KEY.test(said) || said.includes(WORKSPACE_HEADER)) return 'auth'
  if (status < 400 || [404, 405, 410].includes(status)) return 'not-found'
  return has('model_not_found', 'invalid_model') || NO_MODEL.test(said) ? 'not-found' : 'rejected'
}

function cureFor(
  kind: FaultKind,
  status: number | undefined,
  said: string,
  { target, keyCure }: FaultContext,
): string | undefined {
  if (kind === 'quota') return 'Add credit, or raise the spending limit, with the provider.'
  if (status === 407) return 'Check the login in HTTPS_PROXY or HTTP_PROXY.'
  if (said.includes(WORKSPACE_HEADER))
    return 'Give the id of the workspace in ANTHROPIC_WORKSPACE_ID, as workspace_id in the config file, or under Models.'
  if (kind === 'auth') return keyCure + term('editModel', target.name)
  if (kind === 'loading') return 'Try again once the model is loaded.'
  if (kind === 'crowded')
    return `Raise the server's context length, or lower ${flag('concurrency')} or ${flag('max_tokens')}.`
  if (kind === 'rejected' && TOO_LONG.test(said))
    return "The prompt and its reply must fit the model's context. If the server is yours, raise its context length."
  if (target.entry.protocol === 'chat' && NOT_ON_CHAT.test(said))
    return 'Choose the Responses API for this model: "protocol": "responses".'
  if (kind !== 'not-found') return undefined
  if (status !== undefined && status < 400)
    return `The address redirects. Use the final one as the base URL.${term('editModel', target.name)}`
  const hint = target.endpoint.api === 'openai' ? ', which usually ends in /v1' : ''
  const protocol = target.entry.protocol === 'responses' ? ' Not every server has the Responses API.' : ''
  return `Check the model's id, "${target.model}", and the base URL${hint}.${protocol}${term('editModel', target.name)}`
}

/** Servers wrap their message in `error`, in `detail`, in a list, or in nothing. */
export function readErrorBody(body: unknown): { message: string; codes: string[] } {
  if (Array.isArray(body) && body.length === 1) return readErrorBody(body[0])
  if (!isRecord(body))
    return { message: typeof body === 'string' ? body : body ? JSON.stringify(body) : '', codes: [] }
  if (body.error && !body.message) return readErrorBody(body.error)
  const detail = isRecord(body.details) ? body.details.error_code : undefined
  const codes = [body.code, body.type, detail].filter(
    (code) => typeof code === 'string' || typeof code === 'number',
  )
  const message = body.message ?? body.detail ?? body
  const text = typeof message === 'string' ? message : JSON.stringify(message)
  const param = typeof body.param === 'string' && !text.includes(body.param) ? ` (${body.param})` : ''
  // OpenRouter's own message says only that the provider behind it failed.
  const raw = isRecord(body.metadata) ? body.metadata.raw : undefined
  const behind = readErrorBody(typeof raw === 'string' ? parseBody(raw) : raw).message
  return { message: text + param + (behind && `: ${behind}`), codes: codes.map(String) }
}

function excerpt(text: string): string {
  const title = /^\s*</.test(text) && `a web page, ${/<title>([^<]+)/i.exec(text)?.[1] ?? 'with no title'}`
  const line = (title || text).replace(/[\s\p{Cc}]+/gu, ' ').trim()
  return line.length > 500 ? `${line.slice(0, 500).toWellFormed()}…` : line
}

/** undici's `Headers` is not the global class. */
function isHeaders(value: unknown): value is Headers {
  return isRecord(value) && typeof value.get === 'function'
}

function retryAfter(headers: Headers): number | undefined {
  const milliseconds = headers.get('retry-after-ms')
  const secondsOrDate = headers.get('retry-after')
  const readings = [
    milliseconds ? Number(milliseconds) : NaN,
    secondsOrDate ? Number(secondsOrDate) * 1000 : NaN,
    secondsOrDate ? Date.parse(secondsOrDate) - Date.now() : NaN,
  ]
  const wait = readings.find(Number.isFinite)
  return wait === undefined ? undefined : Math.max(0, wait)
}

function networkFault(error: unknown, { target, scrub, isFree }: FaultContext): ProviderError {
  const { url, isLoopback } = target.endpoint
  const chain = [error]
  for (let link = error; link instanceof Error && link.cause && chain.length < 10; link = link.cause) {
    chain.push(link.cause)
  }
  const codes = chain.flatMap((link) => systemCodeOf(link) ?? [])
  const reason = excerpt(scrub(messageOf(chain.at(-1)))) || codes.at(-1)
  const unreachable = (cure: string): ProviderError =>
    new ProviderError('unreachable', `${url} cannot be reached: ${reason}`, {
      cure: cure + term('editModel', target.name),
    })

  if (codes.some((code) => BAD_TLS.test(code))) {
    return unreachable(
      'Check http or https in the base URL. For a private certificate, set NODE_EXTRA_CA_CERTS.',
    )
  }
  // The SDKs drop the cause of a connection that timed out. Their own timeout is never reached.
  const neverConnected = chain.some((link) =>
    /Proxy response|^Request .*timed out|^bad port/.test(messageOf(link)),
  )
  if (neverConnected || codes.some((code) => NO_CONNECTION.test(code))) {
    return unreachable(
      isLoopback ? 'Start the server, or check its port.' : 'Check the base URL, the network and any proxy.',
    )
  }
  return new ProviderError('transient', `The exchange with ${url} broke off: ${reason}`, { isFree })
}

export const isLoading = (status: number | undefined, said: string): boolean =>
  status === 503 && LOADING.test(said)
