import { inputError } from '../base/errors.ts'
import { term } from '../base/terms.ts'
import type { Model, ModelIdentity, Price, Tokens } from './types.ts'

const MILLION = 1_000_000
/** Below any provider's long-context tier. */
const SHORT_CALL = 1000
const HALVE_BATCHES = ['openai', 'anthropic']
const HOURS = [0, 3, 6, 9, 12, 15, 18, 21]

/**
 * The price in the table that ships with Rulelab. It goes by the server as well as the name, since a proxy or a
 * local copy of a model does not charge what its maker does. Of a day's rates, it takes the dearest.
 */
export async function listedPrice(identity: ModelIdentity): Promise<Price | null> {
  if (!('endpoint' in identity) || !identity.endpoint.startsWith('https:')) return null
  const { calcPrice, findProvider } = await import('@pydantic/genai-prices')
  const provider = findProvider({ providerApiUrl: identity.endpoint })
  if (!provider) return null

  const dearestFor = (cache: Record<string, number>): ReturnType<typeof calcPrice> | undefined =>
    HOURS.flatMap((hour) => {
      const usage = { input_tokens: SHORT_CALL, output_tokens: SHORT_CALL, ...cache }
      const timestamp = new Date(new Date().setUTCHours(hour))
      return calcPrice(usage, identity.model, { providerId: provider.id, timestamp }) ?? []
    }).toSorted((a, b) => b.total_price - a.total_price)[0]
  const dearest = dearestFor({})
  // The table also lists models whose rates it does not know.
  if (dearest?.model_price.input_mtok === undefined) return null
  const perMillion = (dollars: number): number => Number(((dollars * MILLION) / SHORT_CALL).toPrecision(10))
  const price: Price = { input: perMillion(dearest.input_price), output: perMillion(dearest.output_price) }
  for (const use of ['cache_read', 'cache_write'] as const) {
    const rate = perMillion(dearestFor({ [`${use}_tokens`]: SHORT_CALL })!.input_price)
    if (rate !== price.input) price[use] = rate
  }
  return HALVE_BATCHES.includes(provider.id) ? { ...price, batch: 0.5 } : price
}

export const priceOf = async ({ price, identity }: Model): Promise<Price | null> =>
  price ?? listedPrice(identity)

/** Anthropic charges a tenth for what is read from its cache, and a quarter more for what is written to it. */
export const withAnthropicCache = (price: Price): Price => ({
  ...price,
  cache_read: price.cache_read ?? rounded(price.input * 0.1),
  cache_write: price.cache_write ?? rounded(price.input * 1.25),
})

/** Sheds the error of binary fractions. */
export const rounded = (dollars: number): number => Number(dollars.toPrecision(12))

/** In dollars. Null where the price or the tokens are unknown, unless the model is free. */
export function costOf(price: Price | null, tokens: Tokens | null): number | null {
  if (price?.input === 0 && price.output === 0) return 0
  if (price === null || tokens === null) return null
  const { input, output, cachedInput = 0, cacheWrite = 0 } = tokens
  const { cache_read = price.input, cache_write = price.input } = price
  const plain = Math.max(0, input - cachedInput - cacheWrite)
  return rounded(
    (plain * price.input + cachedInput * cache_read + cacheWrite * cache_write + output * price.output) /
      MILLION,
  )
}

/** The tokens of some calls, and the part of them that went in batches. */
export interface MixedTokens {
  /** Null where a provider did not count. */
  inputTokens: number | null
  outputTokens: number | null
  cachedInput?: number
  cacheWrite?: number
  batchedInput?: number
  batchedOutput?: number
  batchedCachedInput?: number
  batchedCacheWrite?: number
}

export function costOfTokens(price: Price | null, tokens: MixedTokens): number | null {
  if (tokens.inputTokens === null || tokens.outputTokens === null) return costOf(price, null)
  const saved = 1 - (price?.batch ?? 1)
  const charged = (all = 0, batched = 0): number => all - saved * batched
  return costOf(price, {
    input: charged(tokens.inputTokens, tokens.batchedInput),
    output: charged(tokens.outputTokens, tokens.batchedOutput),
    cachedInput: charged(tokens.cachedInput, tokens.batchedCachedInput),
    cacheWrite: charged(tokens.cacheWrite, tokens.batchedCacheWrite),
  })
}

export function inBatches({ batch = 1, input, output, cache_read, cache_write }: Price): Price {
  return {
    input: input * batch,
    output: output * batch,
    cache_read: cache_read && cache_read * batch,
    cache_write: cache_write && cache_write * batch,
  }
}

export function checkBudget(budget: number | undefined, model: string, price: Price | null): void {
  if (budget === undefined || price) return
  throw inputError(
    `The price of ${model} is unknown, so a budget could not be kept. Give it one on the Models screen, or in the config file as "price": {"input": …, "output": …} in dollars per million tokens (0 for a local model).${term('editModel', model)}`,
  )
}

export const tokensIn = ({ inputTokens, outputTokens }: MixedTokens): number | null =>
  inputTokens === null || outputTokens === null ? null : inputTokens + outputTokens
