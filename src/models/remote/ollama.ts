import OpenAI from 'openai'
import { z } from 'zod'
import type { ClientOptions } from './transport.ts'

const loadedSchema = z.object({
  models: z.array(z.object({ name: z.string(), context_length: z.number().positive() })),
})
const SECONDS = 5

/**
 * Ollama fits a prompt and a reply into its context by forgetting their start, and no reply shows that. Its own API
 * tells the context's length, which may differ after each load. Undefined where that cannot be had.
 */
export async function ollamaContext(options: ClientOptions, model: string): Promise<number | undefined> {
  const client = new OpenAI({ ...options, baseURL: options.baseURL.replace(/\/v1$/, '') })
  const body = await client.get('/api/ps', { signal: AbortSignal.timeout(SECONDS * 1000) }).catch(() => {})
  const tagged = (name: string): string => name.toLowerCase().replace(/:latest$/, '')
  return loadedSchema.safeParse(body).data?.models.find(({ name }) => tagged(name) === tagged(model))
    ?.context_length
}
