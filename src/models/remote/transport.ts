import { fetch as undiciFetch, Response, type RequestInit } from 'undici'
import { dispatcherFor } from '../../base/network.ts'
import type { Endpoint } from '../endpoint.ts'
import { serviceAt } from '../services.ts'
import { WORKSPACE_HEADER } from './wire.ts'

/** The options that both SDKs take. */
export interface ClientOptions {
  apiKey: string
  baseURL: string
  defaultQuery: Record<string, string>
  fetch: typeof fetch
  maxRetries: 0
  timeout: number
  logLevel: 'off'
}

/** The SDKs add headers from the environment that no option turns off. Only these ones pass. */
const SDK_HEADERS = /^(accept|content-type|anthropic-version)$/

/** The last version of Anthropic's API with `temperature`, `top_p` and `top_k`. The SDK's own refuses them. */
export const SAMPLING_VERSION = '2023-06-01'

const MOST_ERROR_BYTES = 1e6

export function clientOptions(endpoint: Endpoint, key: string | undefined): ClientOptions {
  const dispatcher = dispatcherFor(endpoint)
  // Anthropic's SDK sends a bearer token, but many servers that copy the API read only `x-api-key`.
  const isAnthropicGateway =
    endpoint.api === 'anthropic' && !serviceAt(new URL(endpoint.url).origin)?.keyVariable
  // Azure reads a key from `api-key`, and only a sign-in token, which is a JWT, as a bearer token.
  const isAzureKey = endpoint.api === 'openai' && endpoint.isAzure && !key?.startsWith('eyJ')
  const send = async (url: string, init: RequestInit & { headers: Headers }): Promise<Response> => {
    const headers = Object.fromEntries([...init.headers].filter(([name]) => SDK_HEADERS.test(name)))
    headers['user-agent'] = 'Rulelab'
    // Anthropic's SDK takes it from ANTHROPIC_CUSTOM_HEADERS.
    const workspaceId = endpoint.workspaceId ?? (endpoint.keyVariable && init.headers.get(WORKSPACE_HEADER))
    if (workspaceId) headers[WORKSPACE_HEADER] = workspaceId
    if (key && (isAnthropicGateway || headers['anthropic-version'] === SAMPLING_VERSION))
      headers['x-api-key'] = key
    if (key && isAzureKey) headers['api-key'] = key
    if (key) headers.authorization = `Bearer ${key}`
    if (endpoint.login) headers.authorization = `Basic ${Buffer.from(endpoint.login).toString('base64')}`
    // A redirect would carry the prompt, and `x-api-key`, to a server that the user did not name.
    const response = await undiciFetch(url, { ...init, headers, dispatcher, redirect: 'manual' })
    if (response.ok || !response.body) return response
    // The SDKs read an error's body whole.
    const start = await startOf(response.body, MOST_ERROR_BYTES).catch(() => '')
    return new Response(start, { status: response.status, headers: response.headers })
  }
  return {
    // Any text stops the SDK's own search for credentials. The real key is added above.
    apiKey: 'unused',
    baseURL: endpoint.url,
    defaultQuery: endpoint.query,
    // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- undici has its own copies of fetch's types
    fetch: send as unknown as typeof fetch,
    maxRetries: 0,
    // The longest that a timer can wait. The caller's signal holds the real deadline.
    timeout: 2 ** 31 - 1,
    logLevel: 'off',
  }
}

/** A body's text, up to the chunk that passes `mostBytes`. */
export async function startOf(body: AsyncIterable<Uint8Array> | null, mostBytes: number): Promise<string> {
  const chunks: Uint8Array[] = []
  let bytes = 0
  for await (const chunk of body ?? []) {
    chunks.push(chunk)
    if ((bytes += chunk.length) > mostBytes) break
  }
  return new TextDecoder().decode(Buffer.concat(chunks))
}
