import { messageOf, RulelabError } from '../base/errors.ts'
import { BASELINE_NAMES, baselineModel } from './baselines.ts'
import { findCredential, scrubber, type Target } from './credential.ts'
import { ProviderError, type FaultKind } from './faults.ts'
import { objectionTo, type Asked } from './flaws.ts'
import { askedOf, resolveTarget, samplingOf } from './resolve.ts'
import type { BaselineSearch, Provider, Reply, Sampling } from './types.ts'

export type TestResult =
  | ({ ok: true; latencyMs: number; reply: string; notices: string[] } & Pick<Reply, 'finish' | 'usage'>)
  | { ok: false; kind: FaultKind; cause: string; cure: string }

const PROMPT = 'Answer with the one word: ready'
const TOKEN_LIMIT = 256
/** A local server may first have to load the model. */
const SECONDS = 120

const CURES: Partial<Record<FaultKind, string>> = {
  overloaded: 'The provider is busy, or limits your rate. Try again in a minute.',
  rejected: "Check the model's id and its sampling settings.",
  timeout: 'If the server is still loading the model, try again.',
}

/** One tiny call, with no retry. It is stored nowhere. */
export async function testModel(
  name: string,
  options: { configPath?: string; search: BaselineSearch },
): Promise<TestResult> {
  if (!BASELINE_NAMES.includes(name)) return testTarget(resolveTarget(name, options.configPath))
  return timeCall(await baselineModel(name).connect(() => {}, options.search), {}, [])
}

export async function testTarget(target: Target): Promise<TestResult> {
  const { entry, endpoint } = target
  const sampling = samplingOf(entry)
  // A thinking budget must fit within the limit.
  if (!entry.extra_body?.thinking) sampling.maxTokens = Math.min(entry.max_tokens ?? TOKEN_LIMIT, TOKEN_LIMIT)
  const notices: string[] = []
  try {
    const credential = await findCredential(target)
    const { connectRemote } = await import('./remote/provider.ts')
    const hurried = { ...target, entry: { ...entry, timeout: Math.min(entry.timeout ?? SECONDS, SECONDS) } }
    const provider = await connectRemote(hurried, credential, (notice) => notices.push(notice))
    const result = await timeCall(provider, sampling, notices, askedOf(target))
    return { ...result, reply: scrubber(credential.key, endpoint)(result.reply) }
  } catch (error) {
    if (error instanceof RulelabError)
      return { ok: false, kind: 'auth', cause: 'No call was sent.', cure: messageOf(error) }
    if (!(error instanceof ProviderError)) throw error
    // A test has its own timeout, which the config file cannot raise.
    const known = error.kind === 'timeout' ? undefined : error.cure
    const cure = known ?? CURES[error.kind] ?? 'Check the address, and try again.'
    return { ok: false, kind: error.kind, cause: error.message, cure }
  }
}

async function timeCall(
  provider: Provider,
  sampling: Sampling,
  notices: string[],
  model?: Asked,
): Promise<TestResult & { ok: true }> {
  const start = performance.now()
  const reply = await provider.complete({ ...sampling, messages: [{ role: 'user', content: PROMPT }] })
  const { text, finish, usage } = reply
  const objection = model && objectionTo(reply, model)
  if (objection && 'message' in objection) notices.push(objection.message)
  return { ok: true, latencyMs: Math.round(performance.now() - start), reply: text, finish, usage, notices }
}
