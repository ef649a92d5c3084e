import { win32 } from 'node:path'
import { hashOf } from '../base/hash.ts'
import { term, termsIn } from '../base/terms.ts'
import { isScriptPath } from '../files/options.ts'
import { isRecord } from '../models/config.ts'
import { withoutFolders } from '../models/same-model.ts'
import { services } from '../models/services.ts'
import type { ModelIdentity, Reply, Sampling } from '../models/types.ts'

/**
 * What may leave the user's machine, in a bundle, an export or a report. A short hash stands for what is withheld, so
 * that two things that differ stay apart, and each is known again where it is configured. All of these give what is
 * shareable already as it is.
 */

const WITHHELD = 'withheld'
const markOf = (secret: unknown): string => hashOf(secret).slice(0, 12)

/** An absolute path, at the start of a word or after a provider's prefix, as in `llamacpp//models/a.gguf`. */
const FOLDERS = /(?<=^|[\s/])(?:[A-Za-z]:[\\/]|\\\\|(?:~|\.\.?)?\/)(?:[^\s\\/,:][^\\/,:]*[\\/])+(?=[^\s\\/])/g

/** A name without the folders of any path in it. */
export const shareableName = (name: string): string =>
  name.replace(FOLDERS, (folders) => `${markOf(folders).slice(0, 6)}-`)

/** A provider's own address is public. Any other may be a lab's, and a model's id may be a file's path. */
export function shareableModel(model: ModelIdentity): ModelIdentity {
  if (!('endpoint' in model))
    return { ...model, ...('imported' in model && { imported: shareableName(model.imported) }) }
  const { endpoint } = model
  const isPublic = services().some(({ baseUrl }) => baseUrl === endpoint && baseUrl.startsWith('https:'))
  return {
    endpoint: isPublic || isWithheld(endpoint) ? endpoint : `${WITHHELD}:${markOf(endpoint)}`,
    model: shareableName(model.model),
  }
}

export const isWithheld = (endpoint: string): boolean => endpoint.startsWith(`${WITHHELD}:`)

/** The fields of `extra_body`, at any depth, that only shape a reply. */
const SAMPLING_FIELDS = new Set(
  `top_k top_p top_a min_p typical_p tfs_z seed random_seed n best_of stop stop_sequences min_tokens ignore_eos
   frequency_penalty presence_penalty repetition_penalty repeat_penalty repeat_last_n length_penalty
   mirostat mirostat_tau mirostat_eta logit_bias logprobs top_logprobs verbosity text
   reasoning reasoning_effort effort summary exclude enabled max_tokens output_config
   thinking think type display budget_tokens thinking_budget enable_thinking chat_template_kwargs
   extra_body google thinking_config thinking_level include_thoughts options num_ctx num_predict
   response_format ${WITHHELD}`.split(/\s+/),
)

function samplingIn(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(samplingIn)
  if (!isRecord(value)) return value
  // Those of `logit_bias` are tokens' numbers.
  const known = Object.entries(value).filter(
    ([field]) => SAMPLING_FIELDS.has(field) || /^\d{1,7}$/.test(field),
  )
  return Object.fromEntries(known.map(([field, member]) => [field, samplingIn(member)]))
}

/** Of a run, or of a request. */
export function shareableSampling<S extends Sampling>(sampling: S): S {
  const { extraBody } = sampling
  const kept = samplingIn(extraBody)
  if (!extraBody || hashOf(kept) === hashOf(extraBody)) return sampling
  return { ...sampling, extraBody: { ...Object(kept), [WITHHELD]: markOf(extraBody) } }
}

/** Nothing tells which words of an error are private, so only the code of its HTTP status is kept, if it has one. */
export function shareableFailure(failure: string): string {
  const status = Number(termsIn(failure).find(({ code }) => code === 'answered')?.values[0])
  const what = status ? `The server ${term('answered', status)}` : 'The trial failed'
  return `${what}. The error's text is not shared.`
}

/** A remark that a release stored may hold a path. Nothing tells where that starts, so only its end is kept. */
export function shareableRemark(remark: string): string {
  const file = withoutFolders(remark)
  return file === remark ? remark : `the server named the file ${file}`
}

export const shareableReply = (reply: Reply): Reply => ({
  ...reply,
  answeredBy: reply.answeredBy && withoutFolders(reply.answeredBy),
  adaptations: reply.adaptations?.map(shareableRemark),
})

/** A spec that names its files without their folders, and no config file. */
export function shareableSpec(given: Record<string, unknown>): Record<string, unknown> {
  const { config_path: _config, output_path: _folder, ...spec } = given
  const fields = Object.entries(spec).map(([field, value]) => {
    const isPath = (one: string): boolean => ['data_path', 'prompts'].includes(field) || isScriptPath(one)
    const shared = (one: unknown): unknown =>
      typeof one !== 'string' ? one : isPath(one) ? win32.basename(one) : shareableName(one)
    return [field, Array.isArray(value) ? value.map(shared) : shared(value)]
  })
  return Object.fromEntries(fields)
}
