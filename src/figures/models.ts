import type { KeyPlace } from '../models/credential.ts'
import type { ListedModel } from '../models/inventory.ts'
import type { TestResult } from '../models/test-call.ts'
import { count } from './format.ts'

const KEY_LABELS: Record<KeyPlace['source'], string> = {
  keychain: 'System keychain',
  file: 'Private file',
  config: 'Config file',
  environment: 'Environment',
  'not-needed': 'None',
  missing: 'Missing',
}

export const wordKey = ({ source, detail }: KeyPlace): string =>
  source === 'environment' ? detail : KEY_LABELS[source]

const dollars = (amount: number): string =>
  `$${amount.toLocaleString('en-US', { minimumFractionDigits: 2, maximumFractionDigits: 6 })}`

/** Input and output, for a million tokens. */
export function wordPrice(price: ListedModel['price']): string {
  if (!price) return 'Unknown'
  return price.input + price.output === 0 ? 'Free' : `${dollars(price.input)} / ${dollars(price.output)}`
}

export function wordAnswer({ latencyMs, usage, finish }: TestResult & { ok: true }): string {
  const tokens = usage ? `, with ${count(usage.input)} tokens in and ${count(usage.output)} out` : ''
  const ending = { stop: '', 'cut-off': " The test's low token limit cut it off.", refused: ' It refused.' }[
    finish
  ]
  return `Answered in ${count(latencyMs)} ms${tokens}.${ending}`
}
