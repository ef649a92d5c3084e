import { z } from 'zod'
import { addDataset, type AddOptions } from '../../../engine/contract/dataset-store.ts'
import { threadTasks } from '../../../engine/lab/threads.ts'
import { fileOptionsSchema } from '../../../engine/scripts/options.ts'
import { check } from '../../../files/schema.ts'
import { withSandbox } from '../../../sandbox/pool.ts'
import { createRouter, procedure } from '../../../workbench/trpc.ts'
import { auditDataset, type Audit } from '../datasets/audit/index.ts'
import { datasetNamed, datasetStore } from '../datasets/catalogue.ts'
import type { DatasetList, DatasetSummary } from '../datasets/dataset.ts'
import type { GenerateOptions } from '../generators/index.ts'
import { datasetOutline, datasetRow } from '../queries/browse.ts'

const listDatasets = (): DatasetList => datasetStore.list()

const addOne = (source: string, options: AddOptions): Promise<DatasetSummary[]> =>
  addDataset([datasetStore], source, options)

const auditByName = (name: string): Promise<Audit> =>
  withSandbox(async (sandbox) => auditDataset(datasetNamed(name), sandbox))

async function generateOne(generator: string, options: GenerateOptions): Promise<DatasetSummary[]> {
  const { generateDatasets } = await import('../generators/index.ts')
  return withSandbox((sandbox) => generateDatasets([generator], options, sandbox))
}

threadTasks({ listDatasets, datasetOutline, datasetRow, auditByName, generateOne, addOne })

const named = z.object({ name: z.string() })
const chosenSchema = z.object({ option: fileOptionsSchema.optional() })
const saving = z.object({ name: z.string().optional(), replace: z.boolean() })

/** Long work goes to the lab's threads, which leaves the others free for the screens. */
export const datasets = createRouter({
  list: procedure.query(({ ctx }) => ctx.screenThreads.run(listDatasets)),
  outline: procedure
    .input(named)
    .query(({ ctx, input }) => ctx.screenThreads.run(datasetOutline, input.name)),
  row: procedure
    .input(named.extend({ ordinal: z.int() }))
    .query(({ ctx, input }) => ctx.screenThreads.run(datasetRow, input.name, input.ordinal)),
  audit: procedure.input(named).mutation(({ ctx, input }) => ctx.lab.threads.run(auditByName, input.name)),
  generate: procedure
    .input(
      saving.extend({
        generator: z.string(),
        seed: z.number(),
        size: z.number().optional(),
        examples: z.number().optional(),
        option: z.string().optional(),
      }),
    )
    .mutation(({ ctx, input: { generator, option, ...options } }) =>
      ctx.lab.threads.run(generateOne, generator, { ...options, ...check(chosenSchema, { option }) }),
    ),
  /** `source` is a path, a URL, or `published`. */
  add: procedure
    .input(
      saving.extend({ source: z.string(), from: z.string().optional(), nTest: z.int().min(1).optional() }),
    )
    .mutation(({ ctx, input: { source, ...options } }) => ctx.lab.threads.run(addOne, source, options)),
})
