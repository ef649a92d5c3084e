import { resolve } from 'node:path'
import { messageOf, RulelabError } from '../base/errors.ts'
import { BASELINE_NAMES } from './baselines.ts'
import { readConfig } from './config.ts'
import { findKey, type KeyPlace, type Target } from './credential.ts'
import { draftSettingsOf, type DraftSettings } from './draft.ts'
import { listedPrice } from './prices.ts'
import { configuredTarget, savedTarget } from './resolve.ts'
import { listSavedModels } from './saved.ts'
import { serviceAt, serviceNamed } from './services.ts'
import type { Price } from './types.ts'

export interface ListedModel {
  name: string
  origin: 'baseline' | 'saved' | 'config'
  /** Null for a baseline, and for an entry that cannot be read. */
  remote: { model: string; provider: string; address: string; key: KeyPlace } | null
  /** Null where it is unknown. */
  price: Price | null
  /** Why the name cannot be used as it stands. */
  problem: string | null
  /** What the form shows of a saved model. */
  settings?: DraftSettings
}

interface Inventory {
  models: ListedModel[]
  configPath: string | null
  /** Files that cannot be read. They must not hide the other models. */
  problems: string[]
}

/** The baselines, the saved models and those of the config file. It sends nothing, and reads no stored key. */
export async function listModels(chosenConfig?: string, notesBadConfig = !chosenConfig): Promise<Inventory> {
  const problems: string[] = []
  const note = (problem: string): undefined => void problems.push(problem)
  const config = notesBadConfig ? orElse(() => readConfig(chosenConfig), note) : readConfig(chosenConfig)

  const saved = (orElse(listSavedModels, note) ?? []).map((model) => {
    const listed = describe(model.name, 'saved', () => savedTarget(model))
    if (!config?.entries.has(model.name)) return listed
    return {
      ...listed,
      problem: `${config.path} has a model of this name, which is used instead. Rename this one.`,
    }
  })
  const configured = config
    ? [...config.entries.keys()]
        .filter((name) => !BASELINE_NAMES.includes(name))
        .map((name) => describe(name, 'config', () => configuredTarget(name, config)))
    : []
  const baselines = BASELINE_NAMES.map((name): ListedModel => ({
    name,
    origin: 'baseline',
    remote: null,
    price: { input: 0, output: 0 },
    problem: null,
  }))
  return {
    models: await Promise.all([...baselines, ...saved, ...configured].map(withListedPrice)),
    configPath: config ? resolve(config.path) : null,
    problems,
  }
}

function describe(name: string, origin: 'saved' | 'config', find: () => Target): ListedModel {
  const read = (): ListedModel => {
    const target = find()
    const { model, entry, endpoint } = target
    const { source, detail } = findKey(target)
    const key = { source, detail: source === 'not-needed' ? '' : detail }
    return {
      name,
      origin,
      remote: { model, provider: providerOf(target), address: endpoint.url, key },
      price: entry.price ?? null,
      problem: null,
      ...(origin === 'saved' && { settings: draftSettingsOf(target) }),
    }
  }
  return orElse(read, (problem) => ({ name, origin, remote: null, price: null, problem }))
}

async function withListedPrice(listed: ListedModel): Promise<ListedModel> {
  const { price, remote } = listed
  if (price || !remote) return listed
  return { ...listed, price: await listedPrice({ endpoint: remote.address, model: remote.model }) }
}

function providerOf({ entry, endpoint }: Target): string {
  const named = serviceNamed(entry.provider ?? '')
  // These two also name an API that other servers speak.
  const service =
    serviceAt(new URL(endpoint.url).origin) ?? (named?.name === endpoint.api ? undefined : named)
  return service?.label ?? `${serviceNamed(endpoint.api)!.label}-compatible`
}

function orElse<T, Fallback>(read: () => T, fallback: (problem: string) => Fallback): T | Fallback {
  try {
    return read()
  } catch (error) {
    if (error instanceof RulelabError) return fallback(messageOf(error))
    throw error
  }
}
