import OpenAI from 'openai'
import { z } from 'zod'
import { scrubber, type Credential, type Target } from '../credential.ts'
import { ProviderError } from '../faults.ts'
import { anthropicClient } from './anthropic.ts'
import { classify } from './classify.ts'
import { MOST_BYTES } from './receive.ts'
import { clientOptions, startOf } from './transport.ts'
import { NotAReply, parseBody } from './wire.ts'

const modelsSchema = z.array(z.object({ id: z.string() }))
// Ollama with nothing pulled sends null, and some servers send the bare list.
const listSchema = z.union([
  modelsSchema,
  z.object({ data: modelsSchema.nullable() }).transform(({ data }) => data ?? []),
])

/** The ids of the models that a server offers. It costs nothing, and rejects with a `ProviderError`. */
export async function offeredModels(
  target: Target,
  { key, cure }: Credential,
  seconds: number,
): Promise<string[]> {
  const { endpoint } = target
  const options = clientOptions(endpoint, key)
  const scrub = scrubber(key, endpoint)
  const signal = AbortSignal.timeout(seconds * 1000)
  try {
    const response = await (
      endpoint.api === 'anthropic'
        ? anthropicClient(options).get('/v1/models', { query: { limit: 1000 }, signal })
        : new OpenAI(options).get('/models', { signal })
    ).asResponse()
    const body = parseBody(await startOf(response.body, MOST_BYTES))
    const models = listSchema.safeParse(body).data
    if (!models) throw new NotAReply('sent something that is not a list of models', body)
    // Gemini lists its ids with a prefix that calls do without.
    const ids = models.map(({ id }) => scrub(id).replace(/^models\/(?=gem)/, ''))
    return [...new Set(ids)].toSorted((a, b) => a.localeCompare(b, 'en', { numeric: true }))
  } catch (error) {
    const typeIt = "Check the address. If the server has no list, type the model's id."
    if (signal.aborted)
      throw new ProviderError('timeout', `${endpoint.url} sent no list within ${seconds} s`, { cure: typeIt })
    const { kind, message, cure: known } = classify(error, { target, keyCure: cure, scrub })
    throw new ProviderError(kind, message, { cure: kind === 'not-found' || !known ? typeIt : known })
  }
}
