import { flag } from '../../base/terms.ts'
import type { Target } from '../credential.ts'
import { ProviderError } from '../faults.ts'
import { samplingTaken } from '../ignored-settings.ts'
import { tokenLimit } from '../token-limit.ts'
import { TEMPERATURE_DROPPED, type Message, type Request } from '../types.ts'
import { NOT_ON_CHAT, REFUSED, TOO_LONG } from './classify.ts'
import { lowerLimit } from './lower-limit.ts'
import type { Quirks } from './quirks.ts'
import { thinkingBudget } from './thinking.ts'
import type { Outgoing, Protocol } from './wire.ts'

/** What is recorded with a reply, and what the user is told. */
interface Change {
  label: string
  notice?: string
}

const EMPTY_TURN = '(no reply)'

const NO_ADAPTIVE_THINKING = /adaptive|support the effort|output_config\b.* not permitted/i
/** Those that OpenAI's SDK lists for the Responses API alone. Others are found by their refusal. */
const RESPONSES_ONLY =
  /^(o\d|gpt-[\d.]+)-pro\b|codex|deep-research|computer-use|daybreak|cyber|rosalind|-law\b/

/** Fits requests to what a model takes. Finding a quirk costs one refused request, which is free. */
export class Adaptations {
  readonly quirks: Quirks
  readonly #target: Target
  readonly #hostname: string
  readonly #isOpenai: boolean

  constructor(target: Target, quirks: Quirks = {}) {
    const { endpoint, model } = target
    this.quirks = quirks
    this.#target = target
    this.#hostname = new URL(endpoint.url).hostname
    this.#isOpenai =
      /(^|\.)(api\.openai\.com|openai\.azure\.com)$/.test(this.#hostname) ||
      (endpoint.urlVariable === 'OPENAI_BASE_URL' && /^(gpt-|o\d)/.test(model))
  }

  /** The request as it goes into a batch. A live call adds streaming and caching. */
  apply(request: Request): Outgoing {
    const { model, endpoint } = this.#target
    const { quirks } = this
    const { temperature, hints } = request
    const messages = quirks.refusesSystem ? withoutSystem(request.messages) : request.messages
    const isRefused = !hints?.isSwept && quirks.refusedTemperatures?.some((one) => one === temperature)
    const limit = tokenLimit(model, request)
    const ceiling = request.maxTokens === undefined ? (quirks.defaultLimitCeiling ?? Infinity) : Infinity
    return {
      ...request,
      model,
      protocol: this.#protocol,
      messages:
        quirks.refusesEmptyTurns || endpoint.api === 'anthropic' ? withoutEmptyTurns(messages) : messages,
      temperature: isRefused ? undefined : samplingTaken(this.#target, request).temperature,
      maxTokens: Math.min(limit, ceiling),
      loweredBy: ceiling <= limit ? 'model' : undefined,
      limitField: this.#limitField(quirks.wantsOtherLimitField),
      phase: quirks.refusesPhase ? undefined : hints?.before?.phase,
      isThinkingFixed: quirks.refusesAdaptiveThinking,
    }
  }

  /** To write to a cache can cost extra, so only a conversation that is under way asks for it. */
  cacheFor({ messages, extraBody, protocol, model }: Outgoing): Outgoing['cache'] {
    if (this.#target.entry.prompt_cache === false || this.quirks.refusesCaching) return undefined
    if (extraBody?.cache_control || !messages.some(({ role }) => role === 'assistant')) return undefined
    if (protocol === 'messages' || (protocol === 'chat' && /claude/i.test(model))) return 'mark'
    return this.#isOpenai ? 'key' : undefined
  }

  get #protocol(): Protocol {
    const { endpoint, entry, model } = this.#target
    if (endpoint.api === 'anthropic') return 'messages'
    const isListed = this.#hostname.endsWith('api.openai.com') && RESPONSES_ONLY.test(model)
    return entry.protocol ?? (isListed || this.quirks.needsResponses ? 'responses' : 'chat')
  }

  #limitField(isOther = false): Outgoing['limitField'] {
    return this.#isOpenai === isOther ? 'max_tokens' : 'max_completion_tokens'
  }

  /** The request to send instead of a refused one, if the refusal names something that may be changed. */
  learn(request: Request, sent: Outgoing, { kind, said: message }: ProviderError): Outgoing | undefined {
    const { endpoint, entry } = this.#target
    const { quirks } = this
    const isChat = endpoint.api === 'openai' && sent.protocol !== 'responses'
    if (
      isChat &&
      entry.protocol !== 'chat' &&
      ['rejected', 'not-found'].includes(kind) &&
      NOT_ON_CHAT.test(message)
    ) {
      quirks.needsResponses = true
      return { ...sent, protocol: 'responses' }
    }
    if (kind !== 'rejected') return undefined
    const isRefusal = REFUSED.test(message)

    const otherField = this.#limitField(true)
    const asksOtherField =
      (isRefusal && message.includes(sent.limitField)) ||
      new RegExp(`use \\W?${otherField}`, 'i').test(message)
    if (asksOtherField && sent.limitField !== otherField && isChat) {
      quirks.wantsOtherLimitField = true
      return { ...sent, limitField: otherField }
    }
    if (refusesTemperature(sent, message)) {
      // A format 1 workspace's batch went with an API version that takes no temperature from any model.
      if (endpoint.api === 'anthropic' && !sent.protocol) return this.apply(request)
      if (request.hints?.isSwept) return undefined
      quirks.refusedTemperatures = [...new Set(quirks.refusedTemperatures).add(sent.temperature!)]
      return { ...sent, temperature: undefined }
    }
    const hasFixedForm = !sent.reasoningEffort || thinkingBudget(sent.reasoningEffort, sent.maxTokens)
    const isOurThinking = sent.protocol === 'messages' && !sent.isThinkingFixed && !sent.extraBody?.thinking
    if (isOurThinking && hasFixedForm && NO_ADAPTIVE_THINKING.test(message)) {
      quirks.refusesAdaptiveThinking = true
      return { ...sent, isThinkingFixed: true }
    }
    if (sent.phase && /\bphase\b/.test(message)) {
      quirks.refusesPhase = true
      return { ...sent, phase: undefined }
    }
    if (isRefusal && hasSystem(sent.messages) && /\bsystem\b|developer instruction/i.test(message)) {
      quirks.refusesSystem = true
      return { ...sent, messages: withoutSystem(sent.messages) }
    }
    const lowered = request.maxTokens === undefined && lowerLimit(sent, message)
    if (lowered) {
      // One long prompt must not shorten the replies to all others.
      if (lowered.loweredBy === 'model')
        quirks.defaultLimitCeiling = Math.min(quirks.defaultLimitCeiling ?? Infinity, lowered.maxTokens)
      return { ...sent, ...lowered }
    }
    if (TOO_LONG.test(message)) return undefined

    // Servers word these two in many ways, so each gets a try, and is remembered only where it is named.
    const namesEmptyTurn = /empty|assistant/i.test(message) && sent.messages.some(isEmptyTurn)
    if (sent.cache && !namesEmptyTurn) {
      if (/cach/i.test(message) || (sent.cache === 'mark' && /\bstr(ing)?\b/i.test(message)))
        quirks.refusesCaching = true
      return { ...sent, cache: undefined }
    }
    if (sent.messages.some(isEmptyTurn) && endpoint.api === 'openai') {
      if (namesEmptyTurn) quirks.refusesEmptyTurns = true
      return { ...sent, messages: withoutEmptyTurns(sent.messages) }
    }
    return undefined
  }

  /** The changes that can alter a reply, each with what to tell the user. */
  changes(request: Request, sent: Outgoing): Change[] {
    const changes: Change[] = []
    const keepsEmptyTurns = this.#target.endpoint.api === 'openai' && sent.messages.some(isEmptyTurn)
    if (request.messages.some(isEmptyTurn) && !keepsEmptyTurns) changes.push({ label: 'empty turn replaced' })
    if (sent.temperature !== request.temperature) {
      changes.push({
        label: TEMPERATURE_DROPPED,
        notice:
          'the model refuses or ignores the temperature, so none is sent. Its runs are labelled with the default one, and its replies may vary.',
      })
    }
    if (hasSystem(request.messages) && !hasSystem(sent.messages)) {
      changes.push({
        label: 'system message merged',
        notice: 'the model refuses a system message, so that text starts the first user message.',
      })
    }
    if (sent.maxTokens < tokenLimit(sent.model, request)) {
      const limit = sent.loweredBy === 'context' ? 'what the context leaves' : sent.maxTokens
      changes.push({
        label: `token limit lowered to ${limit}`,
        notice: `the server refuses the default token limit, so ${limit} is used. Set ${flag('max_tokens')} to choose.`,
      })
    }
    const budget = sent.isThinkingFixed && thinkingBudget(sent.reasoningEffort, sent.maxTokens)
    if (budget && !sent.extraBody?.thinking) {
      changes.push({
        label: `effort sent as a thinking budget of ${budget}`,
        notice: `the model takes no reasoning effort, so "${sent.reasoningEffort}" gives it ${budget} tokens to think in.`,
      })
    }
    return changes
  }
}

/** A refusal that no change may cure stops the model, if it is of a setting that the runs are labelled with. */
export function stoppingAtSettings(sent: Outgoing, fault: ProviderError): ProviderError {
  const { kind, message, withTerms, status } = fault
  if (kind !== 'rejected') return fault
  const stop = (cure: string): ProviderError => new ProviderError('setting', withTerms, { status, cure })
  if (sent.hints?.isSwept && refusesTemperature(sent, message)) {
    return stop(
      `The model refuses a temperature of ${sent.temperature}, so this study cannot compare temperatures on it. Leave out the model, or the list of temperatures.`,
    )
  }
  if (sent.reasoningEffort && /effort|\bthinking\b/i.test(message))
    return stop(`The model refuses the reasoning effort "${sent.reasoningEffort}". Choose another, or none.`)
  return fault
}

/** A value out of range is the user's to mend, so that is no such refusal. */
function refusesTemperature({ temperature }: Outgoing, message: string): boolean {
  const isNamed =
    (REFUSED.test(message) && /temperature/i.test(message)) || /anthropic-version/i.test(message)
  return temperature !== undefined && isNamed
}

function isEmptyTurn({ role, content }: Message): boolean {
  return role === 'assistant' && !content.trim()
}

function withoutEmptyTurns(messages: Message[]): Message[] {
  return messages.map((message) => (isEmptyTurn(message) ? { ...message, content: EMPTY_TURN } : message))
}

function hasSystem(messages: Message[]): boolean {
  return messages.some(({ role }) => role === 'system')
}

function withoutSystem(messages: Message[]): Message[] {
  const system = messages.filter(({ role }) => role === 'system')
  const turns = messages.filter(({ role }) => role !== 'system')
  if (system.length === 0) return messages
  const opening = turns[0]?.role === 'user' ? turns.splice(0, 1) : []
  return [
    { role: 'user', content: [...system, ...opening].map(({ content }) => content).join('\n\n') },
    ...turns,
  ]
}
