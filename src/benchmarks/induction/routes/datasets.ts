import { z } from 'zod'
import { addDataset, removeDatasets } from '../../../engine/contract/dataset-changes.ts'
import { type AddOptions } from '../../../engine/contract/dataset-store.ts'
import { threadTasks } from '../../../engine/lab/threads.ts'
import { withSandbox } from '../../../sandbox/pool.ts'
import { createRouter, procedure } from '../../../workbench/trpc.ts'
import { datasetNamed, datasetStore } from '../catalogue.ts'
import type { DatasetList, DatasetSummary } from '../dataset.ts'
import { auditDataset, type Audit } from '../datasets/audit/index.ts'
import { datasetOutline, datasetRow } from '../datasets/browse.ts'
import type { GenerateOptions } from '../datasets/generate.ts'
import { isDataset } from '../datasets/dropped.ts'

const listDatasets = (): DatasetList => datasetStore.list()

const addOne = (source: string, options: AddOptions): Promise<DatasetSummary[]> =>
  addDataset([datasetStore], source, options)

const auditByName = (name: string): Promise<Audit> =>
  withSandbox(async (sandbox) => auditDataset(datasetNamed(name), sandbox))

async function generateOne(generator: string, options: GenerateOptions): Promise<DatasetSummary[]> {
  const { generateDatasets } = await import('../datasets/generate.ts')
  return withSandbox((sandbox) => generateDatasets([generator], options, sandbox))
}

threadTasks({ isDataset, listDatasets, datasetOutline, datasetRow, auditByName, generateOne, addOne })

const named = z.object({ name: z.string() })
const saving = z.object({ name: z.string().optional(), replace: z.boolean() })

/** Long work goes to the lab's threads, which leaves the others free for the screens. */
export const datasets = createRouter({
  list: procedure.query(({ ctx }) => ctx.screenThreads.run(listDatasets)),
  holdsExamples: procedure
    .input(z.object({ path: z.string() }))
    .query(({ ctx, input }) => ctx.screenThreads.run(isDataset, input.path)),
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
      }),
    )
    .mutation(({ ctx, input: { generator, ...options } }) =>
      ctx.lab.threads.run(generateOne, generator, options),
    ),
  /** `source` is a path, a URL, or `published`. */
  add: procedure
    .input(
      saving.extend({ source: z.string(), from: z.string().optional(), nTest: z.int().min(1).optional() }),
    )
    .mutation(({ ctx, input: { source, ...options } }) => ctx.lab.threads.run(addOne, source, options)),
  remove: procedure.input(named).mutation(({ input }) => removeDatasets([datasetStore], [input.name])),
})
