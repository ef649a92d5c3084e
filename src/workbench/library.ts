import { z } from 'zod'
import { inputError } from '../base/errors.ts'
import {
  addDataset,
  removeDatasets,
  type AddOptions,
  type DatasetStore,
  type DatasetSummary,
} from '../engine/contract/dataset-store.ts'
import { benchmarkNamed } from '../engine/contract/registry.ts'
import { threadTasks } from '../engine/lab/threads.ts'
import { ownerOf } from '../engine/transfer/dropped.ts'
import { nameOfSource } from '../files/dataset-files.ts'
import { createRouter, procedure } from './trpc.ts'

function storeOf(benchmark: string): DatasetStore {
  const { datasets, about } = benchmarkNamed(benchmark)
  if (!datasets) throw inputError(`${about.label} takes no datasets.`)
  return datasets
}

const addFile = (benchmark: string, path: string, options: AddOptions): Promise<DatasetSummary[]> =>
  addDataset([storeOf(benchmark)], path, options)

async function ownersOf(paths: string[], open?: string): Promise<(string | null)[]> {
  const owners = []
  for (const path of paths) owners.push(await ownerOf(path, open))
  return owners
}

threadTasks({ addFile, ownersOf })

const ofBenchmark = procedure.input(z.object({ benchmark: z.string() }))

/** The user's own datasets, whatever the benchmark. */
export const library = createRouter({
  ownersOf: procedure
    .input(z.object({ paths: z.array(z.string()), open: z.string().optional() }))
    .query(({ ctx, input }) => ctx.screenThreads.run(ownersOf, input.paths, input.open)),
  option: ofBenchmark.query(({ input }) => storeOf(input.benchmark).option),
  added: ofBenchmark.query(({ input }) =>
    storeOf(input.benchmark)
      .files()
      .flatMap(({ name, origin }) => (origin === 'bundled' ? [] : name)),
  ),
  nameOf: procedure.input(z.object({ path: z.string() })).query(({ input }) => nameOfSource(input.path)),
  add: ofBenchmark
    .input(z.object({ path: z.string(), name: z.string(), replace: z.boolean() }))
    .mutation(({ ctx, input: { benchmark, path, ...options } }) =>
      ctx.screenThreads.run(addFile, benchmark, path, options),
    ),
  remove: ofBenchmark
    .input(z.object({ name: z.string() }))
    .mutation(({ input }) => removeDatasets([storeOf(input.benchmark)], [input.name])),
})
