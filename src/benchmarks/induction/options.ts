import { z } from 'zod'
import type { OptionValues } from '../../engine/contract/define.ts'
import { promptsOption } from '../../engine/contract/templates.ts'
import { fileOptionsSchema } from '../../engine/scripts/options.ts'
import { share, listOf, numeric, option, wholeNumbers } from '../../files/options.ts'
import { NOISE_KINDS, MODES, NOISE_WARNINGS, RANDOM_POSITION, TASKS, USUAL_QUERIES } from './types.ts'

const ratios = (): z.ZodDefault<z.ZodType<number[]>> => listOf(share()).default([0])
const effort = (): z.ZodOptional<z.ZodType<number[]>> => wholeNumbers(z.int().min(1).max(100)).optional()

export const options = {
  dataset: option(listOf(z.string()).optional(), {
    help: 'such as caesar or base7',
    isForImport: true,
    argument: 'names',
    isAxis: true,
  }),
  data_path: option(listOf(z.string(), 'paths').optional(), {
    help: 'your own examples: JSON Lines, JSON, a table, or a folder of tasks',
    argument: 'files',
    isForImport: true,
    isAxis: true,
  }),
  task: option(z.enum(TASKS).optional(), { help: TASKS.join(', '), argument: 'name', default: 'inferred' }),
  task_type: option(listOf(z.string()).optional(), {
    help: "the task's subset, such as base7",
    argument: 'names',
    isAxis: true,
  }),
  mode: option(listOf(z.string(), 'paths').default(['base']), {
    help: `${MODES.join(', ')}, or a Python file of your own`,
    argument: 'names',
    isAxis: true,
  }),
  option: option(fileOptionsSchema.optional(), {
    help: "sets one of your method's OPTIONS, as in guesses=4,8",
    argument: 'name=list',
    isAxis: true,
  }),
  noise_ratio: option(ratios(), {
    label: 'Noise ratios',
    help: 'the share of examples that are wrong, such as 0.3 or 1/3',
    argument: 'ratios',
    isAxis: true,
  }),
  noise_kind: option(listOf(z.enum(NOISE_KINDS)).optional(), {
    label: 'Kinds of noise',
    help: `what stands in the noisy slots: ${NOISE_KINDS.join(', ')}`,
    argument: 'kinds',
    default: 'dataset, or near where it has no noise',
    isAxis: true,
  }),
  position: option(wholeNumbers(z.int().min(RANDOM_POSITION)).optional(), {
    help: 'where the noisy block starts; -1 for random slots',
    argument: 'indices',
    default: 'last',
    isAxis: true,
  }),
  resample: option(z.boolean().optional(), {
    label: 'Resample',
    help: "draw each repeat's examples, and their order, anew",
  }),
  n_train: option(wholeNumbers(z.int().min(1).max(10_000)).optional(), {
    label: 'Examples shown',
    help: 'examples shown',
    argument: 'list',
    default: '10, or what the rows have',
    isAxis: true,
  }),
  n_test: option(numeric(z.int().min(1)).optional(), {
    label: 'Tests that count',
    help: 'tests that count; of flat rows, how many of each task are held out',
    argument: 'n',
    default: 'all',
    isMarking: true,
  }),
  ood_ratio: option(ratios(), {
    label: 'Out of distribution',
    help: 'the share of examples out of distribution',
    argument: 'ratios',
    isAxis: true,
  }),
  noise_warning: option(listOf(z.enum(NOISE_WARNINGS)).default(['always']), {
    label: 'Warn of noise',
    help: 'warn of wrong examples',
    argument: 'when',
    choices: { always: 'Always', 'when-noisy': 'When there is some', never: 'Never' },
    isAxis: true,
  }),
  rounds: option(effort(), {
    label: 'Rounds',
    help: 'for sr, hr and srr',
    argument: 'list',
    default: '3',
    isAxis: true,
  }),
  samples: option(effort(), {
    label: 'Samples',
    help: 'for sc, and in each round of hr',
    argument: 'list',
    default: '5 for sc, 3 for hr',
    isAxis: true,
  }),
  good_enough: option(listOf(numeric(z.number().positive().max(1))).optional(), {
    label: 'Fit that ends a search',
    help: 'hr and srr stop once a rule fits this share of the examples',
    argument: 'shares',
    default: '0.9',
    isAxis: true,
  }),
  queries: option(wholeNumbers(z.int().min(0).max(100)).optional(), {
    label: 'Query budgets',
    help: 'inputs whose output a method that queries may ask for',
    argument: 'list',
    default: String(USUAL_QUERIES),
    isAxis: true,
  }),
  query_noise: option(listOf(share()).optional(), {
    label: 'Lie rates',
    help: 'the share of answers to queries that are wrong',
    argument: 'shares',
    default: '0',
    isAxis: true,
  }),
  eval_round: option(numeric(z.int().min(0)).optional(), {
    label: 'Round to score',
    help: 'score what would have counted after this round, the first being 0',
    argument: 'r',
    default: 'the last',
    isMarking: true,
  }),
  prompts: promptsOption,
}

export type Options = OptionValues<typeof options>
