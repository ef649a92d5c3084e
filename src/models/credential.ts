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
  /** Set for a model that was added in the app. */
  savedKey?: KeyStore | 'none'
  /** A key that was entered in the app, and is not saved yet. */
  typedKey?: string
}

type KeySource =
  | { status: 'found'; from: string; isSaved?: boolean; read(): Promise<string | undefined> }
  | { status: 'missing' | 'not-needed'; cure: string }

export function keySource({ name, entry, endpoint, configPath, savedKey, typedKey }: Target): KeySource {
  const found = (from: string, key?: string): KeySource => ({
    status: 'found',
    from,
    read: () => Promise.resolve(key),
  })
  if (typedKey) return found('this form', typedKey)
  if (entry.api_key) return found(`api_key of "${name}" in ${configPath}`, entry.api_key)
  if (savedKey && savedKey !== 'none') {
    const from = savedKey === 'file' ? keyFile.path : 'the system keychain'
    return { status: 'found', from, isSaved: true, read: () => readKey(name, savedKey) }
  }
  const variable = entry.api_key_env ?? endpoint.keyVariable
  const key = variable && process.env[variable]?.trim()
  if (key) return found(variable, key)

  const ways = [
    variable && `the environment variable ${variable}`,
    configPath && `api_key${variable ? '' : ' or api_key_env'} of "${name}" in ${configPath}`,
    savedKey && `the key of "${name}" in the app`,
  ].filter(Boolean)
  const cure = `Set ${ways.join(', or ') || 'api_key for this model in a config file'}.`
  if (!entry.api_key_env && (endpoint.isLoopback || endpoint.login)) return { status: 'not-needed', cure }
  return {
    status: 'missing',
    cure: variable ? cure : `${cure} If the server needs no key, any text will do.`,
  }
}

export interface Credential {
  key?: string
  /** What to do when the provider refuses it. */
  cure: string
}

export async function findCredential(target: Target): Promise<Credential> {
  const source = keySource(target)
  const edit = term('editModel', target.name)
  if (source.status !== 'found') {
    if (source.status === 'not-needed') return { cure: source.cure }
    throw inputError(`There is no API key for "${target.name}". ${source.cure}${edit}`)
  }
  const key = await source.read()
  if (!key)
    throw inputError(
      `The key of "${target.name}" is gone from ${source.from}. Enter it again in the app.${edit}`,
    )
  const from = source.isSaved ? term('savedKey', source.from) : `from ${source.from}`
  return {
    key: checkKey(key, `The key ${from}`),
    cure: `Check the key ${from}, and that it may use this model.`,
  }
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
