import { unescape } from 'node:querystring'
import { inputError } from '../base/errors.ts'
import { isLoopbackHost } from '../base/loopback.ts'
import type { ModelEntry } from './config.ts'
import { serviceAt, serviceNamed, serviceOfModel, type Api } from './services.ts'

export interface Endpoint {
  api: Api
  /** Normalised, and without the query or login. */
  url: string
  query: Record<string, string>
  /** `user:password`, where the base URL has them. */
  login?: string
  isLoopback: boolean
  /** There a model's id is the name that its user gave to a deployment. */
  isAzure: boolean
  /** The workspace that a key of Anthropic's acts in, where the key belongs to a person. */
  workspaceId?: string
  /** The variable whose key belongs to this address. A custom base URL has none. */
  keyVariable?: string
  /** The variable that the address came from. */
  urlVariable?: string
}

const AZURE_HOST = /\.(azure\.(com|us|cn)|azure-api\.net)$/

export function endpointOf(entry: ModelEntry, model: string, where: string): Endpoint {
  const endpoint = locate(entry, model, where)
  if (entry.protocol && endpoint.api === 'anthropic')
    throw inputError(
      `${where}: protocol chooses one of OpenAI's two APIs, and this model uses Anthropic's. Remove it.`,
    )
  if (endpoint.api !== 'anthropic') return endpoint
  // As with its key, Anthropic's variable goes to no other address.
  const fromVariable = endpoint.keyVariable && process.env.ANTHROPIC_WORKSPACE_ID?.trim()
  return { ...endpoint, workspaceId: entry.workspace_id ?? (fromVariable || undefined) }
}

function locate(entry: ModelEntry, model: string, where: string): Endpoint {
  const named = entry.provider ? serviceNamed(entry.provider) : undefined
  if (entry.base_url) {
    const url = parseUrl(entry.base_url, `${where}: base_url`)
    const owner = serviceAt(url.origin)
    return { ...split(url, (named ?? owner)?.api ?? 'openai'), keyVariable: owner?.keyVariable }
  }

  // Falling back on OpenAI would hand it another provider's key.
  const service = named ?? serviceOfModel(model)
  if (!service) {
    throw inputError(`${where}: Rulelab cannot tell who serves "${model}". Add base_url, or provider.`)
  }
  const { api = 'openai', keyVariable, urlVariable } = service
  const override = urlVariable && process.env[urlVariable]?.trim()
  return override
    ? { ...split(parseUrl(override, urlVariable), api), keyVariable, urlVariable }
    : { ...split(parseUrl(service.baseUrl, `The address of ${service.name}`), api), keyVariable }
}

function parseUrl(text: string, what: string): URL {
  const url = URL.parse(text)
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url
  // The text is not quoted, since it may hold a password.
  throw inputError(`${what} is not a web address. Write it in full, such as https://example.org/v1.`)
}

function split(url: URL, api: Api): Endpoint {
  // The SDKs add these endings themselves.
  const ending = api === 'anthropic' ? /\/v1(\/messages)?$/ : /\/chat\/completions$/
  return {
    api,
    url: url.origin + url.pathname.replace(/\/+$/, '').replace(ending, ''),
    query: Object.fromEntries(url.searchParams),
    login: url.username || url.password ? unescape(`${url.username}:${url.password}`) : undefined,
    isLoopback: isLoopbackHost(url.hostname),
    isAzure:
      AZURE_HOST.test(url.hostname) ||
      url.searchParams.has('api-version') ||
      url.pathname.includes('/openai/deployments/'),
  }
}
