import { inputError } from '../base/errors.ts'
import { term } from '../base/terms.ts'
import type { ModelEntry } from './config.ts'
import type { Endpoint } from './endpoint.ts'
import { keyFile, readKey, type KeyStore } from './key-store.ts'

/** A model behind an API, however it was named. */
export interface Target {
  name: string
  model: string
  entry: ModelEntry
  endpoint: Endpoint
  /** The config file that describes it, if one does. */
  configPath?: string
  /** Those of its entry there. */
  unknownFields?: string[]
  /** Set for a model that was added in the app. */
  savedKey?: KeyStore | 'none'
  /** A key that was entered in the app, and is not saved yet. */
  typedKey?: string
}

/** Where a key comes from. Never the key. */
export interface KeyPlace {
  source: KeyStore | 'config' | 'environment' | 'not-needed' | 'missing'
  /** The variable or the file, or what to do. */
  detail: string
}

/** A key that is stored apart is not read here. */
export function findKey({
  name,
  entry,
  endpoint,
  configPath,
  savedKey,
}: Target): KeyPlace & { key?: string } {
  if (entry.api_key)
    return { source: 'config', detail: `api_key of "${name}" in ${configPath}`, key: entry.api_key }
  if (savedKey && savedKey !== 'none')
    return { source: savedKey, detail: savedKey === 'file' ? keyFile.path : 'the system keychain' }
  const variable = entry.api_key_env ?? endpoint.keyVariable
  const key = variable && process.env[variable]?.trim()
  if (key) return { source: 'environment', detail: variable, key }

  const ways = [
    variable && `the environment variable ${variable}`,
    configPath && `api_key${variable ? '' : ' or api_key_env'} of "${name}" in ${configPath}`,
    savedKey && `the key of "${name}" in the app`,
  ].filter(Boolean)
  const cure = `Set ${ways.join(', or ') || 'api_key for this model in a config file'}.`
  if (!entry.api_key_env && (endpoint.isLoopback || endpoint.login))
    return { source: 'not-needed', detail: cure }
  return {
    source: 'missing',
    detail: variable ? cure : `${cure} If the server needs no key, any text will do.`,
  }
}

export interface Credential {
  key?: string
  /** What to do when the provider refuses it. */
  cure: string
}

export async function findCredential(target: Target): Promise<Credential> {
  const { name, typedKey } = target
  const found = (key: string, from: string): Credential => ({
    key: checkKey(key, `The key ${from}`),
    cure: `Check the key ${from}, and that it may use this model.`,
  })
  if (typedKey) return found(typedKey, 'from this form')
  const { source, detail, key } = findKey(target)
  const edit = term('editModel', name)
  if (source === 'not-needed') return { cure: detail }
  if (source === 'missing') throw inputError(`There is no API key for "${name}". ${detail}${edit}`)
  if (source === 'config' || source === 'environment') return found(key!, `from ${detail}`)
  const saved = await readKey(name, source)
  if (saved) return found(saved, term('savedKey', detail))
  throw inputError(`The key of "${name}" is gone from ${detail}. Enter it again in the app.${edit}`)
}

/** A header cannot carry other characters, and the error that says so would quote the key. */
export function checkKey(key: string, what: string): string {
  if (/^[ -~]+$/.test(key)) return key
  throw inputError(`${what} has a line break or a character that no key has. Copy it again.`)
}

const HIDDEN = '[hidden]'

/** Makes a function that takes a connection's secrets out of a text, in the spellings that servers echo. */
export function scrubber(key: string | undefined, { login, query }: Endpoint): (text: string) => string {
  const logins = login ? [Buffer.from(login).toString('base64'), login, ...login.split(':')] : []
  const spellings = [key ?? '', ...logins, ...Object.values(query)].filter(Boolean).flatMap((secret) => {
    const inJson = JSON.stringify(secret).slice(1, -1)
    return [secret, encodeURIComponent(secret.toWellFormed()), inJson, inJson.replaceAll('/', '\\/')]
  })
  const patterns = spellings
    .toSorted((a, b) => b.length - a.length)
    // A stand-in key such as `x` must not eat the letters of other words.
    .map((secret) =>
      secret.length < 8 ? `(?<![\\w.])${RegExp.escape(secret)}(?!\\w|\\.\\w)` : RegExp.escape(secret),
    )
  // Providers quote a wrong key with its middle starred out.
  const secrets = new RegExp([...patterns, String.raw`[\w-]{0,16}\*{4,}[\w-]*`].join('|'), 'g')
  return (text) => text.replace(secrets, HIDDEN)
}
