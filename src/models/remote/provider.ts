import type { BatchApi } from '../batch-api.ts'
import { isRecord } from '../config.ts'
import { scrubber, type Credential, type Target } from '../credential.ts'
import { LOADING_NOTICE, onceEach, ProviderError } from '../faults.ts'
import { inspected } from '../flaws.ts'
import type { Api } from '../services.ts'
import type { Provider, Reply, Request, Tokens } from '../types.ts'
import { Adaptations, stoppingAtSettings } from './adaptations.ts'
import { classify } from './classify.ts'
import { formatOf } from './formats.ts'
import type { Loaded } from './loaded.ts'
import { Deadline, receive } from './receive.ts'
import { Streaming } from './streaming.ts'
import { clientOptions, type ClientOptions } from './transport.ts'
import { NoFinishReason, NotAReply, Oversized, replyIn, type Outgoing } from './wire.ts'

const DEFAULT_TIMEOUT_SECONDS = 1800

export async function connectRemote(
  target: Target,
  { key, cure: keyCure }: Credential,
  notify: (notice: string) => void,
): Promise<Provider> {
  const { name, endpoint, entry } = target
  const options = clientOptions(endpoint, key)
  const send = await senderFor(endpoint.api, options)
  const context = { target, keyCure, scrub: scrubber(key, endpoint) }
  const adaptations = new Adaptations(target)
  const streaming = new Streaming(entry.stream)
  let server = entry.provider
  let fileOfLlamaCpp: string | undefined
  const seconds = entry.timeout ?? DEFAULT_TIMEOUT_SECONDS
  const tellOnce = onceEach(name, notify)

  function cumulative(usage?: Tokens): NotAReply {
    streaming.sawCumulative()
    tellOnce(
      'cumulative',
      'the server repeats the whole text in each piece of a stream, so no more streams are asked for.',
    )
    const fault = new NotAReply('repeated the whole text in each piece of its stream')
    return Object.assign(fault, { usage, hasRun: true })
  }

  async function exchange(outgoing: Outgoing, signal?: AbortSignal): Promise<Reply | ProviderError> {
    signal?.throwIfAborted()
    const format = formatOf(outgoing)
    const assembler = format.assembler()
    const isCumulative = (tokens?: number): boolean =>
      assembler.pieces.some((one) => one.areCumulative(tokens))
    const deadline = new Deadline(seconds)
    const over = new AbortController()
    const abort = (): void => over.abort()
    for (const cause of [signal, deadline.signal]) cause?.addEventListener('abort', abort)
    try {
      const response = await send(outgoing, over.signal)
      const { body, isWholeStream } = await receive(response, assembler, deadline)
      const reply = replyIn(body, format)
      if (isCumulative(reply.usage?.output)) throw cumulative(reply.usage)
      if (isWholeStream) streaming.saw(reply.usage ? 'good' : 'poor')
      const fingerprint = isRecord(body) ? String(body.system_fingerprint) : ''
      if (fingerprint === 'fp_ollama') server = 'ollama'
      else if (/^b\d+-\w+$/.test(fingerprint)) server = 'llamacpp'
      return reply
    } catch (fault) {
      signal?.throwIfAborted()
      // Such a stream soon grows past any reply's size.
      const error = fault instanceof Oversized && isCumulative(Infinity) ? cumulative() : fault
      if (error instanceof NoFinishReason) streaming.saw('poor')
      if (error instanceof NoFinishReason || !deadline.signal.aborted) return classify(error, context)
      return new ProviderError('timeout', `${endpoint.url} sent nothing of its reply for ${seconds} s`, {
        cure: 'If the model is that slow, raise timeout in its entry of the config file.',
      })
    } finally {
      deadline.clear()
      signal?.removeEventListener('abort', abort)
    }
  }

  async function loadedNow(): Promise<Loaded> {
    if (server !== 'ollama' && server !== 'llamacpp') return {}
    const { loadedInOllama, weightsInLlamaCpp } = await import('./loaded.ts')
    if (server === 'ollama') return loadedInOllama(options, target.model)
    return { weights: (fileOfLlamaCpp ??= await weightsInLlamaCpp(options, target.model)) }
  }

  function annotate(request: Request, sent: Outgoing, received: Reply, loaded: Loaded = {}): Reply {
    const reply = { ...received, answeredBy: received.answeredBy && context.scrub(received.answeredBy) }
    if (loaded.weights) reply.weights = loaded.weights
    if (sent.protocol === 'responses') {
      if (!entry.protocol)
        tellOnce('protocol', 'the model is not on chat completions, so the Responses API is used.')
      // llama.cpp calls a response completed even when it has run into the limit.
      if (reply.finish === 'stop' && (reply.usage?.output ?? 0) >= sent.maxTokens) reply.finish = 'cut-off'
    }
    for (const { label, notice } of adaptations.changes(request, sent)) {
      if (notice) tellOnce(label, notice)
      reply.adaptations = [...(reply.adaptations ?? []), label]
    }
    const limits = { limit: sent.maxTokens, loweredBy: sent.loweredBy, context: loaded.context }
    return inspected(sent.model, request, reply, limits)
  }

  return {
    async complete(request, signal): Promise<Reply> {
      let outgoing = adaptations.apply(request)
      outgoing = { ...outgoing, stream: streaming.mode, cache: adaptations.cacheFor(outgoing) }
      for (;;) {
        const outcome = await exchange(outgoing, signal)
        if (!(outcome instanceof ProviderError))
          return annotate(request, outgoing, outcome, await loadedNow())
        // An attempt that may be charged must reach the budget before another is made.
        if (outcome.mayBeCharged) throw outcome
        const adapted = streaming.learn(outgoing, outcome) ?? adaptations.learn(request, outgoing, outcome)
        if (!adapted) throw stoppingAtSettings(outgoing, outcome)
        outgoing = adapted
      }
    },
    async weights(): Promise<string | undefined> {
      const { servedWeights } = await import('./loaded.ts')
      return servedWeights(options, target.model, () => tellOnce('loading', LOADING_NOTICE))
    },
    async batches(): Promise<BatchApi<Outgoing>> {
      const { connectBatches } = await import('./batch/index.ts')
      return connectBatches(options, context, annotate)
    },
  }
}

/** Sends one request, and resolves once a good status has come. It rejects with the SDK's error. */
type Send = (outgoing: Outgoing, signal: AbortSignal) => Promise<Response>

/** The SDKs' typed methods would drop or warn of fields that they no longer know, and trust the content type. */
async function senderFor(api: Api, options: ClientOptions): Promise<Send> {
  const anthropic = api === 'anthropic' ? await import('./anthropic.ts') : undefined
  const client = anthropic?.anthropicClient(options) ?? new (await import('openai')).OpenAI(options)
  return (outgoing, signal) => {
    const format = formatOf(outgoing)
    const headers = anthropic?.versionHeader([outgoing])
    return client.post(format.path, { body: format.request(outgoing), headers, signal }).asResponse()
  }
}
