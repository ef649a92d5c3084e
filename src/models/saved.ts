import { z } from 'zod'
import { inputError, unlessFault } from '../base/errors.ts'
import { PrivateFile } from '../files/private-file.ts'
import { BASELINE_NAMES } from './baselines.ts'
import { parseEntry, type ModelEntry } from './config.ts'
import { checkKey } from './credential.ts'
import { endpointOf } from './endpoint.ts'
import { deleteKey, keyFile, storeKey } from './key-store.ts'
import type { ModelIdentity } from './types.ts'

const recordSchema = z.object({
  entry: z.record(z.string(), z.unknown()),
  /** Where its key is. */
  key: z.enum(['keychain', 'file', 'none']),
  /** By these, its unfinished studies find it. */
  formerNames: z.array(z.string()).optional(),
})

export interface SavedModel extends z.infer<typeof recordSchema> {
  name: string
  entry: Omit<ModelEntry, 'api_key'>
}

interface SaveResult {
  key: SavedModel['key']
  /** For the user, when the key is not where they would expect it. */
  notice?: string
}

const records = new PrivateFile('models.json', recordSchema)

/** The entries are as they were saved. They are checked again when a model is resolved. */
export function listSavedModels(): SavedModel[] {
  return [...records.read()].map(([name, { entry, ...record }]) => {
    const { api_key: _, ...rest } = entry
    return { name, entry: rest, ...record }
  })
}

/** Adds or replaces a model. Without `apiKey` it keeps its key, unless its server changed; `''` removes the key. */
export async function saveModel(
  name: string,
  entry: ModelEntry,
  apiKey?: string,
  formerNames?: string[],
): Promise<SaveResult> {
  checkName(name)
  const where = `Model "${name}"`
  const { api_key: entryKey, ...settings } = parseEntry(entry, where)
  const { login, query } = endpointOf(settings, settings.model ?? name, where)
  if (login || Object.keys(query).length > 0) {
    throw inputError(
      `${where}: base_url has a password or a query, which would be shown wherever the model is listed. Remove it, or describe the model in a config file.`,
    )
  }

  const newKey = apiKey?.trim() ?? entryKey
  const before = listSavedModels().find((model) => model.name === name)
  const result: SaveResult = { key: 'none' }
  if (newKey) {
    result.key = await storeKey(name, checkKey(newKey, `The key of "${name}"`))
    if (result.key === 'file') {
      result.notice = `No system keychain is in use, so the key is in ${keyFile.path}, unencrypted. Only your account can read that file.`
    }
  } else if (newKey === undefined && before && before.key !== 'none') {
    if (serverOf(name, before.entry) === serverOf(name, settings)) result.key = before.key
    else result.notice = `The server of "${name}" changed, so its old key was removed. Enter the new one.`
  }

  records.set(name, { entry: settings, key: result.key, formerNames: formerNames ?? before?.formerNames })
  if (before && before.key !== 'none' && before.key !== result.key) await deleteKey(name, before.key)
  return result
}

/** Removes a model and its key. Resolves to false if there was no such model. */
export async function removeSavedModel(name: string): Promise<boolean> {
  const record = records.read().get(name)
  if (!record) return false
  const isKeyGone = record.key === 'none' || (await deleteKey(name, record.key))
  records.set(name, undefined)
  if (isKeyGone) return true
  throw inputError(
    `"${name}" was removed, but the system keychain could not be opened. Delete its Rulelab entry there yourself.`,
  )
}

function checkName(name: string): void {
  if (BASELINE_NAMES.includes(name)) throw inputError(`"${name}" is a built-in model. Choose another name.`)
  // A comma separates the models of a grid.
  if (!/^[\p{L}\p{N}][^,\p{C}]{0,99}$/u.test(name) || name !== name.trim()) {
    throw inputError(
      `A model cannot be called ${JSON.stringify(name)}. Start with a letter or digit, and use up to 100 characters, with no comma and no space at the end.`,
    )
  }
}

export function serverOf(name: string, entry: ModelEntry): string | undefined {
  return unlessFault(() => new URL(endpointOf(entry, entry.model ?? name, name).url).origin)
}

/** The other names under which the user lets a model answer, kept for models with no config entry to hold them. */
const accepted = new PrivateFile('accepted-names.json', z.array(z.string()))
const idOf = (identity: ModelIdentity): string => Object.values(identity).join(' ')

export const acceptedNames = (identity: ModelIdentity): string[] => accepted.read().get(idOf(identity)) ?? []

export function setAcceptedNames(identity: ModelIdentity, names: string[]): void {
  accepted.set(idOf(identity), [...new Set(names)])
}
