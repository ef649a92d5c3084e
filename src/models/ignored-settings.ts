import { isRecord } from './config.ts'
import type { Target } from './credential.ts'
import { thinkingOf } from './remote/thinking.ts'
import { serviceAt } from './services.ts'
import type { Sampling } from './types.ts'

/** DeepSeek takes any effort, and has only three. */
const DEEPSEEK_EFFORTS = new Map([
  ['minimal', 'low'],
  ['medium', 'high'],
  ['xhigh', 'high'],
  ['ultra', 'max'],
])

/** What a model makes of some settings, as far as its provider's docs tell. No error would show it. */
export function samplingTaken({ model, entry, endpoint }: Target, sampling: Sampling): Sampling {
  const { temperature, reasoningEffort: effort, extraBody } = sampling
  const provider = serviceAt(new URL(endpoint.url).origin)?.name ?? entry.provider

  if (provider === 'deepseek' || /^deepseek-(reasoner|flash|pro)$/.test(model)) {
    const chosen = isRecord(extraBody?.thinking) ? extraBody.thinking.type : undefined
    const thinks = chosen ? chosen !== 'disabled' : effort !== 'none' && model !== 'deepseek-chat'
    if (!thinks) return sampling
    const taken = DEEPSEEK_EFFORTS.get(effort ?? 'medium') ?? effort
    return { ...sampling, temperature: undefined, reasoningEffort: taken }
  }
  // OpenRouter passes over a setting that the model would refuse.
  const isPassedOver = provider === 'openrouter' && /^openai\/(o\d|gpt-[5-9])(?!.*chat)/.test(model)
  const thinking = endpoint.api === 'anthropic' && /claude/i.test(model) && thinkingOf(model, sampling)?.type
  const isFixedAtOne = thinking === 'adaptive' || thinking === 'enabled'
  return isPassedOver || (isFixedAtOne && temperature !== 1)
    ? { ...sampling, temperature: undefined }
    : sampling
}
