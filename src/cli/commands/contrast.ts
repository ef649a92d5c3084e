import type { Command } from 'commander'
import { z } from 'zod'
import { inputError } from '../../base/errors.ts'
import { benchmarks } from '../../engine/contract/registry.ts'
import { offer } from '../../engine/results/choices.ts'
import { contrastOf } from '../../engine/results/contrast.ts'
import { trialTable } from '../../engine/results/trial-table.ts'
import { designOf } from '../../figures/design.ts'
import { levelsTable, wordContrast, wordMore } from '../../figures/findings.ts'
import { toText } from '../../figures/table.ts'
import { numeric } from '../../files/options.ts'
import { check } from '../../files/schema.ts'
import type { Question } from '../../stats/contrast.ts'
import { findStudies } from '../../store/studies.ts'
import { parseChoice, whereOption } from '../../terminal/flags.ts'
import { updateVerdicts } from '../../terminal/rescoring.ts'
import { onRun } from '../../terminal/terminal.ts'

/** In the terms of the first benchmark that has a dose. */
function examples(): string {
  const benchmark = benchmarks().find(({ name }) => designOf(name).dose)
  const { dose, place, method = 'model' } = designOf(benchmark?.name)
  const some = benchmark?.factors[dose!]!.unit === '%' ? 0.3 : 3
  const lines = [
    [`--between model=a,b${dose ? ` --where ${dose}=${some}` : ''}`, 'is b better?'],
    dose && [`--between model=a,b --across ${dose}=0,${some}`, 'is b more robust?'],
    place && [`--between ${place} --where model=a`, `does ${place} matter?`],
    ['--between item.difficulty', 'which items are hard?'],
    [`pilot --between ${method}=a,b --detect 0.05`, 'how many items do I need?'],
  ]
  return lines.map((line) => (line ? `\n  rulelab contrast ${line[0]!.padEnd(48)} ${line[1]}` : '')).join('')
}

export function contrast(program: Command): void {
  const command = program
    .command('contrast')
    .description('estimate and test a difference between models, methods or any other settings')
    .argument('[studies...]', 'their ids or names (default: the latest)')
    .option(
      '--between <factor=levels>',
      'what to compare: the second level less the first, or all of them',
      parseChoice,
    )
    .option('--across <factor=two>', 'compare the changes from its first level to its second', parseChoice)
    .addOption(whereOption())
    .option(
      '--measure <name>',
      'any number that trials have, or LABEL=VALUE for the share of that value',
      'accuracy',
    )
    .option(
      '--detect <difference>',
      'also give the items that it takes to find this difference, such as 0.05',
    )
    .addHelpText('after', examples)
  onRun(command, async (terminal, flags: Partial<Question> & Pick<Question, 'measure'>, ...wanted) => {
    const { detect } = check(z.object({ detect: numeric(z.number().positive()).optional() }), flags)
    const workspace = await updateVerdicts(terminal, terminal.lab.workspaceToRead)
    const table = trialTable(workspace, findStudies(workspace, wanted))
    if (!flags.between) throw inputError(`Name a factor with --between. ${offer(table)}`)
    const found = contrastOf(table, { where: [], ...flags, between: flags.between, detect })
    terminal.print(found, () =>
      (found.bySeries ?? [found])
        .flatMap((one) => [wordContrast(one), toText(levelsTable(one)), wordMore(one, detect)])
        .filter(Boolean)
        .join('\n\n'),
    )
  })
}
