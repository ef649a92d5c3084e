import { inputError } from '../base/errors.ts'
import { flag, term } from '../base/terms.ts'
import { BASELINE_NAMES, baselineModel } from './baselines.ts'
import { parseEntry, readConfig, unknownFields, type Config, type ModelEntry } from './config.ts'
import { findCredential, type Target } from './credential.ts'
import { endpointOf } from './endpoint.ts'
import type { Asked } from './flaws.ts'
import { samplingTaken } from './ignored-settings.ts'
import { withAnthropicCache } from './prices.ts'
import { Adaptations } from './remote/adaptations.ts'
import { requestLine } from './remote/formats.ts'
import { acceptedNames, listSavedModels, type SavedModel } from './saved.ts'
import { serviceNamed, serviceOfModel, services } from './services.ts'
import type { Model, Provider, Sampling } from './types.ts'

/** Looks in the baselines, the config file, the saved models and the providers' names, in that order. */
export function resolveModel(name: string, options: { configPath?: string } = {}): Model {
  if (BASELINE_NAMES.includes(name)) return baselineModel(name)
  return remoteModel(resolveTarget(name, options.configPath))
}

export function resolveTarget(name: string, configPath?: string): Target {
  const config = readConfig(configPath)
  if (config?.entries.has(name)) return configuredTarget(name, config)
  const saved = listSavedModels()
  const match = saved.find((model) => model.name === name)
  const target = match ? savedTarget(match) : namedTarget(name)
  if (!target) throw inputError(unknownName(name, config, saved))
  return target
}

function remoteModel(target: Target): Model {
  const { name, model, entry, endpoint } = target
  return {
    ...askedOf(target),
    sampling: samplingOf(entry),
    takes: (sampling) => samplingTaken(target, sampling),
    price:
      entry.price &&
      (endpoint.api === 'anthropic' || /claude/i.test(model) ? withAnthropicCache(entry.price) : entry.price),
    // A server on this machine shares one processor among its calls.
    defaultConcurrency: endpoint.isLoopback ? 4 : 8,
    requestLine:
      endpoint.api === 'openai'
        ? (key, request) => requestLine(key, new Adaptations(target).apply(request))
        : undefined,
    async connect(notify): Promise<Provider> {
      const credential = await findCredential(target)
      for (const field of target.unknownFields ?? [])
        notify(`${target.configPath}, "${name}": the field ${field} is unknown, and is ignored.`)
      if (endpoint.urlVariable)
        notify(`${name}: calls go to ${endpoint.url}, as ${endpoint.urlVariable} says.`)
      const { connectRemote } = await import('./remote/provider.ts')
      return connectRemote(target, credential, notify)
    },
  }
}

export function askedOf({ name, model, entry, endpoint }: Target): Asked {
  const identity = { endpoint: endpoint.url, model }
  const answersAs = [...(entry.answers_as ?? []), ...acceptedNames(identity)]
  const trustsCounts = entry.trust_counts ?? true
  return { name, identity, tolerance: { answersAs, isDeployment: endpoint.isAzure, trustsCounts } }
}

/** Unset fields are left out, so that spreading the result overrides nothing. */
export function samplingOf(entry: ModelEntry): Sampling {
  return {
    ...(entry.temperature !== undefined && { temperature: entry.temperature }),
    ...(entry.max_tokens !== undefined && { maxTokens: entry.max_tokens }),
    ...(entry.reasoning_effort !== undefined && { reasoningEffort: entry.reasoning_effort }),
    ...(entry.extra_body !== undefined && { extraBody: entry.extra_body }),
  }
}

function unknownName(name: string, config: Config | undefined, saved: SavedModel[]): string {
  const providers = services().map((service) => service.name)
  const ways = [
    config
      ? `a key of ${config.path}: ${[...config.entries.keys()].join(', ') || 'it has none'}`
      : `a key of a config file, given with ${flag('config_path')}`,
    `provider/model, such as ollama/qwen3:8b (providers: ${providers.join(', ')})`,
    'a well-known name, such as gpt-4o-mini',
    ...(saved.length > 0 ? [`a model added in the app: ${saved.map((model) => model.name).join(', ')}`] : []),
    `a built-in baseline, which needs no key: ${BASELINE_NAMES.join(', ')}`,
  ]
  return `There is no model called "${name}". ${term('editModel')}Use one of these:${ways.map((way) => `\n  - ${way}`).join('')}`
}

function targetOf(name: string, data: unknown, where: string): Target {
  const entry = parseEntry(data, where)
  const model = entry.model ?? name
  return { name, model, entry, endpoint: endpointOf(entry, model, where) }
}

export function configuredTarget(name: string, { path, entries }: Config): Target {
  const data = entries.get(name)
  return {
    ...targetOf(name, data, `${path}, "${name}"`),
    configPath: path,
    unknownFields: unknownFields(data),
  }
}

export function savedTarget({ name, entry, key }: SavedModel): Target {
  return { ...targetOf(name, entry, `Saved model "${name}"`), savedKey: key }
}

/** A name of the form `provider/model`, or a well-known one. */
function namedTarget(name: string): Target | undefined {
  const [, prefix, model] = /^([^/]+)\/(\S.*)$/.exec(name) ?? []
  const service = prefix ? serviceNamed(prefix.toLowerCase()) : serviceOfModel(name)
  if (!service) return undefined
  const entry: ModelEntry = { provider: service.name, model: model ?? name }
  return targetOf(name, entry, `Model "${name}"`)
}
