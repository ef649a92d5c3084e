import { z } from 'zod'
import { typedPath } from '../base/paths.ts'
import { searchIn } from '../engine/contract/baselines.ts'
import { readConfig } from '../models/config.ts'
import { findLocalServers, listOffered } from '../models/discover.ts'
import { draftSettingsSchema, draftTarget, saveDraft } from '../models/draft.ts'
import { listModels } from '../models/inventory.ts'
import { removeSavedModel } from '../models/saved.ts'
import { services } from '../models/services.ts'
import { testModel, testTarget } from '../models/test-call.ts'
import { createRouter, procedure } from './trpc.ts'

export interface KnownProvider {
  name: string
  label: string
  address: string
  keyVariable?: string
  isKeySet: boolean
}

const inConfig = procedure.input(z.object({ configPath: z.string().optional() }).optional())
const byName = procedure.input(z.object({ name: z.string() }))

/** Only the shape. The core checks the values, in words that the user can act on. */
const byDraft = procedure.input(
  z.object({
    name: z.string().trim(),
    replaces: z.string().optional(),
    key: z.string().optional(),
    settings: draftSettingsSchema,
  }),
)

/** A key travels one way: in, with a draft. */
export const models = createRouter({
  list: inConfig.query(async ({ input }) => ({
    ...(await listModels(input?.configPath, true)),
    providers: services().map(({ name, label, baseUrl, keyVariable }): KnownProvider => ({
      name,
      label,
      address: baseUrl,
      keyVariable,
      isKeySet: Boolean(keyVariable && process.env[keyVariable]?.trim()),
    })),
  })),
  /** Gives its absolute path. */
  checkConfig: procedure
    .input(z.object({ path: z.string() }))
    .query(({ input }) => readConfig(typedPath(input.path))?.path),
  save: byDraft.mutation(({ input }) => saveDraft(input)),
  remove: byName.mutation(({ input }) => removeSavedModel(input.name)),
  test: byName
    .input(z.object({ configPath: z.string().optional() }))
    .mutation(({ ctx, input: { name, configPath } }) =>
      testModel(name, { configPath, search: searchIn(ctx.lab.threads) }),
    ),
  testDraft: byDraft.mutation(({ input }) => testTarget(draftTarget(input))),
  offered: byDraft.mutation(({ input }) => listOffered(draftTarget(input))),
  findLocal: procedure.mutation(() => findLocalServers()),
})
