import type { Command } from 'commander'
import { z } from 'zod'
import {
  addDataset,
  removeDatasets,
  wordCollections,
  type AddOptions,
} from '../../engine/contract/dataset-store.ts'
import { benchmarks } from '../../engine/contract/registry.ts'
import { numeric } from '../../files/options.ts'
import { check } from '../../files/schema.ts'
import { printAdded, wordDatasets } from '../../terminal/datasets.ts'
import { onRun } from '../../terminal/terminal.ts'

export function datasets(program: Command): void {
  const stores = benchmarks().flatMap((benchmark) => benchmark.datasets ?? [])
  const group = program.command('datasets').description('list, generate, add, remove and audit datasets')

  onRun(group.command('list').description('the datasets that --dataset can name'), (terminal) => {
    const lists = stores.map((store) => store.list())
    const readable = lists.flatMap((list) => list.datasets)
    const unreadable = lists.flatMap((list) => list.unreadable)
    for (const { problem } of unreadable) terminal.warn(problem)
    terminal.print({ datasets: readable, unreadable }, () => wordDatasets(readable))
  })

  const add = group
    .command('add')
    .description('keep a copy of a dataset under a name')
    .argument(
      '<source>',
      `a file, a folder of tasks or a URL, or published files: ${wordCollections(stores)}`,
    )
    .option('--name <name>', "what --dataset will call it (default: the file's name)")
    .option('--from <place>', 'for published files: a folder or a mirror that holds the files')
    .option('--n_test <n>', 'for flat rows of examples: how many of each task to hold out (default: a third)')
    .option('--replace', 'overwrite a different dataset of that name')
  onRun(add, async (terminal, options: AddOptions, source) => {
    const { n_test: nTest } = check(z.object({ n_test: numeric(z.int().min(1)).optional() }), options)
    printAdded(terminal, await addDataset(stores, source, { ...options, nTest }))
  })

  const remove = group
    .command('remove')
    .description('forget added datasets; their results stay')
    .argument('<names...>')
  onRun(remove, (terminal, _options, ...names) => {
    const removed = removeDatasets(stores, names)
    terminal.print({ removed }, () => `Removed ${removed.join(', ')}.`)
  })
}
