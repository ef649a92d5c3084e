import type { BatchApi, BatchResult } from '../../batch-api.ts'
import { ProviderError } from '../../faults.ts'
import type { Reply, Request } from '../../types.ts'
import { Adaptations, stoppingAtSettings } from '../adaptations.ts'
import { classify, type FaultContext } from '../classify.ts'
import { loadQuirks, saveQuirks } from '../quirks.ts'
import type { ClientOptions } from '../transport.ts'
import { NotAReply, parseBody, type Download, type Outgoing } from '../wire.ts'
import { outcomeOf, resultSchema } from './results.ts'

const QUERY_MS = 120_000
const TRANSFER_MS = 3_600_000

export async function connectBatches(
  options: ClientOptions,
  context: FaultContext,
  annotate: (request: Request, sent: Outgoing, reply: Reply) => Reply,
): Promise<BatchApi<Outgoing>> {
  const wire =
    context.target.endpoint.api === 'anthropic'
      ? (await import('./anthropic.ts')).anthropicBatches(options)
      : (await import('./openai.ts')).openaiBatches(options)

  const adaptations = new Adaptations(context.target, loadQuirks(context.target))

  /** If a changed request would be accepted, the fault becomes `adapted`, so that the call is sent again. */
  function adaptTo(fault: ProviderError, request: Request, sent: Outgoing): ProviderError {
    if (fault.mayBeCharged) return fault
    const known = JSON.stringify(adaptations.quirks)
    const isCured = adaptations.learn(request, sent, fault)
    if (JSON.stringify(adaptations.quirks) !== known) saveQuirks(context.target, adaptations.quirks)
    return isCured ? new ProviderError('adapted', fault.withTerms) : stoppingAtSettings(sent, fault)
  }

  const within = (milliseconds: number, signal: AbortSignal): AbortSignal =>
    AbortSignal.any([signal, AbortSignal.timeout(milliseconds)])
  const failWith =
    (signal: AbortSignal) =>
    (error: unknown): never => {
      signal.throwIfAborted()
      throw classify(error, context)
    }

  async function* resultsIn(files: Download[], signal: AbortSignal): AsyncGenerator<BatchResult> {
    try {
      for (const download of files) {
        for await (const line of linesOf(await download(within(TRANSFER_MS, signal)))) {
          const body = parseBody(line)
          // To pass over a line that was cut off or replaced would lose a paid reply.
          const result = resultSchema.safeParse(body).data
          if (!result) throw new NotAReply('sent something that is not a result', body)
          const outcome = outcomeOf(result)
          const isFree = !(outcome instanceof NotAReply)
          const key = result.custom_id
          yield { key, outcome: 'text' in outcome ? outcome : classify(outcome, { ...context, isFree }) }
        }
      }
    } catch (error) {
      failWith(signal)(error)
    }
  }

  return {
    mostCalls: wire.mostCalls,
    adapt: (request) => adaptations.apply(request),
    async submit(intent, calls, signal) {
      try {
        return await wire.submit(intent, calls, within(TRANSFER_MS, signal))
      } catch (error) {
        signal.throwIfAborted()
        const fault = classify(error, context)
        // Anthropic names the request that it objects to.
        const named = calls[Number(/\brequests\.(\d+)/.exec(fault.message)?.[1] ?? 0)]
        throw named ? adaptTo(fault, named.sent, named.sent) : fault
      }
    },
    candidates: (intent, signal) => wire.candidates(intent, within(QUERY_MS, signal)).catch(failWith(signal)),
    async poll(id, signal) {
      const ended = await wire.poll(id, within(QUERY_MS, signal)).catch(failWith(signal))
      const fault = ended?.fault && { ...ended.fault, message: context.scrub(ended.fault.message) }
      return ended && { fault, results: () => resultsIn(ended.files, signal) }
    },
    review(request, sent, outcome) {
      return outcome instanceof ProviderError
        ? adaptTo(outcome, request, sent)
        : annotate(request, sent, outcome)
    },
  }
}

/** Only `\n` ends a line: JSON may hold Unicode's other line ends as they are. */
async function* linesOf(response: Response): AsyncGenerator<string> {
  const decoder = new TextDecoder()
  let rest = ''
  for await (const chunk of response.body ?? []) {
    const lines = (rest + decoder.decode(chunk, { stream: true })).split('\n')
    rest = lines.pop()!
    yield* lines.filter((line) => line.trim())
  }
  if (rest.trim()) yield rest
}
