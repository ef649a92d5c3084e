import type { Command } from 'commander'
import { z } from 'zod'
import { numeric } from '../../files/options.ts'
import { check } from '../../files/schema.ts'
import { SCORINGS } from '../../sandbox/types.ts'
import { scoringOption } from '../../terminal/flags.ts'
import { onRun } from '../../terminal/terminal.ts'
import { wordJudgement } from './figures/wording.ts'
import { judge as judgeGuess, refuseRule } from './judge/index.ts'
import { readOwnRules } from './own-rules.ts'
import { narrowed, splitNamed } from './rule-sets.ts'

const optionsSchema = z.object({
  split: z.string().default('lite'),
  data_path: z.string().optional(),
  seed: numeric(z.int()).default(0),
  rule: numeric(z.int().min(1)),
  guess: z.string(),
  scoring: z.enum(SCORINGS).default('standard'),
})

export function judge(program: Command): void {
  const command = program
    .command('judge')
    .description('judge one WILT guess')
    .option('--split <name>', '(default: lite)')
    .option('--seed <n>', 'of the fresh split (default: 0)')
    .option('--data_path <file>', 'your own rules, instead of a split')
    .requiredOption('--rule <n>', 'counted from 1')
    .requiredOption('--guess <lambda>', 'such as "lambda x, y, z: x < y < z"')
    .addOption(scoringOption())
  onRun(command, async (terminal, given) => {
    const { split, data_path, seed, rule, guess, scoring } = check(optionsSchema, given)
    const dataset = data_path === undefined ? splitNamed(split, seed) : await readOwnRules(data_path)
    const [entry] = narrowed(dataset, [rule]).entries
    const judgement = await judgeGuess(entry!.item, guess, scoring, terminal.lab.sandbox).catch(refuseRule)
    terminal.print(judgement, () => wordJudgement(judgement))
  })
}
