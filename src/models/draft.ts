import { z } from 'zod'
import { inputError } from '../base/errors.ts'
import { parseEntry, type ModelEntry } from './config.ts'
import { checkKey, type Target } from './credential.ts'
import { endpointOf } from './endpoint.ts'
import { readKey } from './key-store.ts'
import { listSavedModels, removeSavedModel, saveModel, serverOf, type SavedModel } from './saved.ts'

/** What the form sets. It has no `api_key_env`, so that the window cannot send an environment variable to a server. */
export const draftSettingsSchema = z.strictObject({
  provider: z.string().optional(),
  protocol: z.enum(['chat', 'responses']).optional(),
  /** Always spelled out, so that a variable such as OPENAI_BASE_URL cannot lead a saved key elsewhere. */
  base_url: z.string(),
  model: z.string().optional(),
  workspace_id: z.string().optional(),
  max_tokens: z.number().optional(),
  temperature: z.number().optional(),
  reasoning_effort: z.string().optional(),
  price: z
    .strictObject({
      input: z.number(),
      output: z.number(),
      cache_read: z.number().optional(),
      cache_write: z.number().optional(),
    })
    .optional(),
})

export type DraftSettings = z.infer<typeof draftSettingsSchema>

export function draftSettingsOf({ model, entry, endpoint }: Target): DraftSettings {
  const shown = Object.entries(entry).filter(([field]) => field in draftSettingsSchema.shape)
  return { ...Object.fromEntries(shown), model, base_url: endpoint.url }
}

/** A model as it stands in the app's form. */
export interface Draft {
  name: string
  /** The saved model that is being edited. */
  replaces?: string
  settings: DraftSettings
  /** Left out, the edited model keeps its key while its server stays the same. `''` removes it. */
  key?: string
}

const WHERE = 'The model'

function entryFrom(draft: Draft): { entry: ModelEntry; before?: SavedModel; isSameServer: boolean } {
  const { replaces, settings } = draft
  const before = listSavedModels().find(({ name }) => name === replaces)
  if (replaces !== undefined && !before) throw inputError(`"${replaces}" has been removed. Add it again.`)
  if (!settings.base_url.trim()) throw inputError('Enter the address, such as https://example.org/v1.')
  const isSameServer =
    before !== undefined && serverOf(before.name, before.entry) === serverOf(WHERE, settings)
  // What the form does not show stays as it was.
  const { api_key_env, answers_as, price: storedPrice, ...stored } = before?.entry ?? {}
  const hidden = Object.entries(stored).filter(([field]) => !(field in draftSettingsSchema.shape))
  const entry = parseEntry(
    {
      ...Object.fromEntries(hidden),
      ...(isSameServer && { api_key_env }),
      ...(isSameServer && settings.model === stored.model && { answers_as }),
      ...settings,
      price: settings.price && { batch: storedPrice?.batch, ...settings.price },
    },
    WHERE,
  )
  return { entry, before, isSameServer }
}

/** For trying a model out before it is saved. */
export function draftTarget(draft: Draft): Target {
  const { entry, before, isSameServer } = entryFrom(draft)
  const model = entry.model ?? ''
  const target = {
    name: draft.name || model || 'this model',
    model,
    entry,
    endpoint: endpointOf(entry, model, WHERE),
  }
  if (draft.key?.trim()) return { ...target, typedKey: checkKey(draft.key.trim(), 'The key') }
  return before && isSameServer && draft.key === undefined
    ? { ...target, name: before.name, savedKey: before.key }
    : { ...target, savedKey: 'none' }
}

export async function saveDraft(draft: Draft): ReturnType<typeof saveModel> {
  const { name, key } = draft
  const { entry, before, isSameServer } = entryFrom(draft)
  if (name !== before?.name && listSavedModels().some((model) => model.name === name)) {
    throw inputError(`There is a model called "${name}" already. Choose another name, or edit that one.`)
  }
  if (!before || before.name === name) return saveModel(name, entry, key)

  const keptIn = isSameServer && before.key !== 'none' ? before.key : undefined
  const keptKey = key ?? (keptIn && (await readKey(before.name, keptIn)))
  const result = await saveModel(name, entry, keptKey, [...(before.formerNames ?? []), before.name])
  await removeSavedModel(before.name)
  return result
}
