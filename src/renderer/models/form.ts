import type { Draft, DraftSettings } from '../../models/draft.ts'
import type { KnownProvider } from '../../workbench/models.ts'

export const CUSTOM = { openai: 'custom-openai', anthropic: 'custom-anthropic' }

/** The fields as they were typed. */
export interface Form {
  provider: string
  protocol: NonNullable<DraftSettings['protocol']> | ''
  address: string
  key: string
  dropsKey: boolean
  workspaceId: string
  model: string
  name: string
  priceIn: string
  priceOut: string
  cacheRead: string
  cacheWrite: string
  temperature: string
  maxTokens: string
  effort: string
}

export const originOf = (address: string): string | undefined => URL.parse(address.trim())?.origin

/** Anthropic has one API, and OpenAI two. */
export const hasProtocols = ({ provider }: Form): boolean =>
  provider !== 'anthropic' && provider !== CUSTOM.anthropic

export function formOf(settings: DraftSettings, name: string, providers: KnownProvider[]): Form {
  const { provider = 'openai', base_url: address } = settings
  const isAtHome = providers.some(
    (known) => known.name === provider && originOf(known.address) === originOf(address),
  )
  return {
    provider: !isAtHome && (provider === 'openai' || provider === 'anthropic') ? CUSTOM[provider] : provider,
    protocol: settings.protocol ?? '',
    address,
    key: '',
    dropsKey: false,
    workspaceId: settings.workspace_id ?? '',
    model: settings.model ?? '',
    name,
    priceIn: String(settings.price?.input ?? ''),
    priceOut: String(settings.price?.output ?? ''),
    cacheRead: String(settings.price?.cache_read ?? ''),
    cacheWrite: String(settings.price?.cache_write ?? ''),
    temperature: String(settings.temperature ?? ''),
    maxTokens: String(settings.max_tokens ?? ''),
    effort: settings.reasoning_effort ?? '',
  }
}

export function draftOf(form: Form, replaces: string | undefined): Draft & { settings: { model: string } } {
  const [input, output] = [
    decimalIn(form.priceIn, 'The input price'),
    decimalIn(form.priceOut, 'The output price'),
  ]
  if ((input === undefined) !== (output === undefined)) throw new Error('Give both prices, or neither.')
  const cache = {
    cache_read: decimalIn(form.cacheRead, 'The price of cache reads'),
    cache_write: decimalIn(form.cacheWrite, 'The price of cache writes'),
  }
  if (input === undefined && (cache.cache_read ?? cache.cache_write) !== undefined)
    throw new Error("Give the input and output prices too, or clear the cache's.")
  if (!/^([1-9]\d{0,8})?$/.test(form.maxTokens.trim()))
    throw new Error('The token limit must be a whole number, such as 8000.')
  return {
    name: form.name.trim() || form.model.trim(),
    replaces,
    key: form.key.trim() || (form.dropsKey ? '' : undefined),
    settings: {
      provider:
        form.provider === CUSTOM.openai
          ? undefined
          : form.provider === CUSTOM.anthropic
            ? 'anthropic'
            : form.provider,
      protocol: (hasProtocols(form) && form.protocol) || undefined,
      base_url: form.address,
      workspace_id: hasProtocols(form) ? undefined : form.workspaceId,
      model: form.model,
      price: input === undefined || output === undefined ? undefined : { input, output, ...cache },
      temperature: decimalIn(form.temperature, 'The temperature'),
      max_tokens: Number(form.maxTokens) || undefined,
      reasoning_effort: form.effort,
    },
  }
}

function decimalIn(text: string, what: string): number | undefined {
  if (!text.trim()) return undefined
  const value = Number(text.trim().replace(/^\$/, '').replace(',', '.') || NaN)
  if (Number.isFinite(value) && value >= 0) return value
  throw new Error(`${what} must be a number from 0 up, such as 0.5.`)
}
