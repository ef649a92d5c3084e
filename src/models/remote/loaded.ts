/** What Ollama and llama.cpp tell, in APIs of their own, of the model that they have loaded. */
import { win32 } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import OpenAI, { APIError } from 'openai'
import { z } from 'zod'
import { hashOf } from '../../base/hash.ts'
import { DEFAULT_DELAYS } from '../retry-policy.ts'
import { isLoading } from './classify.ts'
import type { ClientOptions } from './transport.ts'

const SECONDS = 5

export interface Loaded {
  /** Ollama fits a prompt and a reply into this by forgetting their start, and no reply shows that. */
  context?: number
  weights?: string
}

const ollamaSchema = z.object({
  models: z.array(
    z.object({ name: z.string(), digest: z.string().optional(), context_length: z.number().optional() }),
  ),
})
const propsSchema = z.object({ model_path: z.string().min(1) })
const sizesSchema = z.object({ data: z.array(z.object({ meta: z.object({ size: z.number() }) })) })

function get(options: ClientOptions, path: string, query?: object): Promise<unknown> {
  const client = new OpenAI({ ...options, baseURL: options.baseURL.replace(/\/v1$/, '') })
  return client.get(path, { query, signal: AbortSignal.timeout(SECONDS * 1000) })
}

/** One word, which `models accept` takes. */
const labelOf = (name: string, hash: string): string =>
  `${win32.basename(name).replace(/[^\w.:-]/g, '_')}@${hash.slice(0, 12)}`

/** `ps` lists the models in memory, and `tags` those on the disk. */
export async function loadedInOllama(
  options: ClientOptions,
  model: string,
  list: 'ps' | 'tags' = 'ps',
): Promise<Loaded> {
  const body = await get(options, `/api/${list}`).catch(() => {})
  const tagged = (name: string): string => name.toLowerCase().replace(/:latest$/, '')
  const found = ollamaSchema.safeParse(body).data?.models.find(({ name }) => tagged(name) === tagged(model))
  return {
    context: found?.context_length || undefined,
    weights: found?.digest ? labelOf(found.name, found.digest) : undefined,
  }
}

/** llama.cpp gives no hash, so a file is known by its path and its size. */
export async function weightsInLlamaCpp(options: ClientOptions, model: string): Promise<string | undefined> {
  const [props, list] = await Promise.all([
    get(options, '/props', { model, autoload: false }).catch(() => {}),
    get(options, '/v1/models').catch(() => {}),
  ])
  const path = propsSchema.safeParse(props).data?.model_path
  // A router lists no sizes, and a list that failed must not pass for that.
  if (!path || !list) return undefined
  return labelOf(path, hashOf([path, sizesSchema.safeParse(list).data?.data[0]?.meta.size ?? null]))
}

/** Of either server, once it has loaded them. Undefined if it is down, or is another kind. */
export async function servedWeights(
  options: ClientOptions,
  model: string,
  onLoading: () => void,
): Promise<string | undefined> {
  const saysLoading = (error: unknown): boolean =>
    error instanceof APIError && isLoading(error.status, error.message)
  const until = Date.now() + DEFAULT_DELAYS.loadingPatience
  while (Date.now() < until && (await get(options, '/health').then(() => false, saysLoading))) {
    onLoading()
    await sleep(500)
  }
  return (await loadedInOllama(options, model, 'tags')).weights ?? weightsInLlamaCpp(options, model)
}
