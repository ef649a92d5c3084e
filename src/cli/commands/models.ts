import type { Command } from 'commander'
import { searchIn } from '../../engine/contract/baselines.ts'
import { NONE, NOT_A_MODEL } from '../../figures/format.ts'
import { wordAnswer, wordKey, wordPrice } from '../../figures/models.ts'
import { listing } from '../../figures/table.ts'
import { splitCommas } from '../../files/options.ts'
import { setAcceptedNames } from '../../models/saved.ts'
import { listModels, type ListedModel } from '../../models/inventory.ts'
import { resolveModel } from '../../models/resolve.ts'
import { testModel, type TestResult } from '../../models/test-call.ts'
import { EXIT, onRun } from '../../terminal/terminal.ts'

interface Options {
  config_path?: string
}

export function models(program: Command): void {
  const group = program.command('models').description('list and test models')
  const command = (name: string, description: string): Command =>
    group
      .command(name)
      .description(description)
      .option('--config_path <file>', 'a JSON file of models and keys')

  const list = command('list', "the baselines, the models added in the app, and the config file's")
  onRun(list, async (terminal, options: Options) => {
    const inventory = await listModels(options.config_path)
    for (const problem of inventory.problems) terminal.warn(problem)
    terminal.print(inventory, () => wordModels(inventory.models))
  })

  const test = command('test', 'send one tiny call to a model').argument(
    '<model>',
    'any name that --model takes',
  )
  onRun(test, async (terminal, options: Options, name) => {
    const result = await testModel(name, {
      configPath: options.config_path,
      search: searchIn(terminal.lab.threads),
    })
    terminal.print({ model: name, ...result }, () => `${name}: ${wordTest(result)}`)
    if (!result.ok) process.exitCode = EXIT.badInput
  })

  const accept = command('accept', 'score the replies of a model whose server answers under another name')
    .argument('<model>', 'any name that --model takes')
    .argument('[names]', 'the other names, with commas between; none takes them back')
  onRun(accept, async (terminal, options: Options, model, names) => {
    const answersAs = splitCommas(names ?? '')
    setAcceptedNames(resolveModel(model, { configPath: options.config_path }).identity, answersAs)
    terminal.print({ model, answersAs }, () =>
      answersAs.length > 0
        ? `${model} may answer as ${answersAs.join(', ')}. Resume its study to score the stored replies.`
        : `${model} may answer only under its own name, and those in its config entry.`,
    )
  })
}

function wordModels(list: ListedModel[]): string {
  return listing(
    list,
    [
      { label: 'Model', cell: ({ name }) => name },
      { label: 'Origin', cell: ({ origin }) => origin },
      {
        label: 'Provider',
        cell: ({ origin, remote }) => remote?.provider ?? (origin === 'baseline' ? NOT_A_MODEL : NONE),
      },
      { label: 'Id', cell: ({ remote }) => remote?.model ?? NONE },
      { label: 'Address', cell: ({ remote }) => remote?.address ?? NONE },
      { label: 'Key', cell: ({ remote }) => (remote ? wordKey(remote.key) : NONE) },
      { label: 'Price', numeric: true, cell: ({ price }) => wordPrice(price) },
    ],
    ['Prices are for a million tokens, in / out.', ...list.flatMap(({ problem }) => problem ?? [])],
  )
}

function wordTest(result: TestResult): string {
  if (!result.ok) return `${result.cause}\n${result.cure}`
  // A reply's escape codes must not reach the terminal.
  return [wordAnswer(result), result.reply.replace(/[^\P{Cc}\n]/gu, ' '), ...result.notices].join('\n')
}
