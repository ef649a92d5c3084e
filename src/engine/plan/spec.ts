import { z } from 'zod'
import { flag } from '../../base/terms.ts'
import {
  wholeNumbers,
  listOf,
  numeric,
  option,
  describeOptions,
  type OptionInfo,
} from '../../files/options.ts'
import { check } from '../../files/schema.ts'
import { SCORINGS } from '../../sandbox/types.ts'
import type { Benchmark } from '../contract/benchmark.ts'
import { shardSchema } from './shard.ts'

/** Takes `$1`, `1 USD`, `0,50` and `1,000`. `none` takes away one that there was. */
function dollarsIn(value: unknown): unknown {
  if (typeof value !== 'string') return value
  if (/^\s*(?:none|no limit)\s*$/i.test(value)) return undefined
  const amount = value.replace(/^\s*(?:US)?\$|(?:\$|USD|dollars?)\s*$/i, '').trim()
  if (/^[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?$/.test(amount)) return amount.replaceAll(',', '')
  return amount.replace(/^(\d+),(\d\d?)$/, '$1.$2') || value
}

/** How fast a study goes, and how far. It changes no prompt, so a resume may choose otherwise. */
export const limitsSchema = z.object({
  concurrency: option(numeric(z.int().min(1).max(1000)).optional(), {
    label: 'Calls in flight',
    help: 'calls in flight for each model: the start and the ceiling',
    argument: 'n',
  }),
  rpm: option(numeric(z.number().positive()).optional(), {
    label: 'Requests a minute',
    help: 'most requests a minute for each model',
    argument: 'n',
    default: 'no limit',
  }),
  sleep: option(numeric(z.number().min(0).max(3600)).optional(), {
    help: 'a pause between the turns of a conversation',
    argument: 'seconds',
  }),
  budget: option(z.preprocess(dollarsIn, numeric(z.number().min(0).max(1_000_000)).optional()).optional(), {
    label: 'Budget in dollars',
    help: 'the most that the study may cost, over all its resumes; "none" removes it',
    argument: 'usd',
    default: 'no limit',
  }),
  batch: option(z.boolean().optional(), {
    label: 'In batches',
    help: "use the provider's batch API: cheaper, and up to a day for each round",
  }),
  config_path: option(z.string().optional(), {
    label: 'Config file of models',
    help: 'a JSON file of models and keys, such as api_key.json',
    argument: 'file',
    isPath: true,
  }),
})

export type Limits = z.infer<typeof limitsSchema>

/** A stored study's limits, with a resume's changes. */
export function limitsOf({ spec }: { spec: Record<string, unknown> }, changes: Limits): Limits {
  return check(limitsSchema, { ...spec, ...changes })
}

const effortSchema = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[a-z]+$/, 'must be a word, such as low or high.')

const NO_MODEL = `is missing. Name one with ${flag('model')}, such as baseline, which needs no key.`

/** The fields of every study, named as its flags are. Any other field belongs to its benchmark. */
export const commonSpecSchema = z.object({
  benchmark: z.string().trim().toLowerCase(),
  model: option(listOf(z.string({ error: ({ input }) => (input === undefined ? NO_MODEL : undefined) })), {
    help: 'config keys, provider/model, well-known names, baseline or baseline-strict',
    argument: 'names',
    isAxis: true,
  }),
  name: option(z.string().trim().min(1).max(200).optional(), {
    help: 'what to call the study',
    argument: 'text',
  }),
  limit: option(numeric(z.int().min(1)).optional(), {
    label: 'Items per dataset',
    help: 'only the first N items',
    argument: 'n',
    default: 'all',
  }),
  repeats: option(numeric(z.int().min(1).max(1000)).default(1), {
    label: 'Repeats',
    help: 'trials for each item',
    argument: 'n',
  }),
  seed: option(wholeNumbers(z.int()).default([0]), {
    label: 'Seed',
    help: 'the source of all random draws',
    argument: 'list',
    isAxis: true,
  }),
  temperature: option(listOf(numeric(z.number().min(0).max(2))).optional(), {
    label: 'Temperature',
    help: "instead of the method's own",
    argument: 'list',
    isAxis: true,
  }),
  max_tokens: option(wholeNumbers(z.int().min(1)).optional(), {
    label: 'Token limit',
    help: 'the limit on each reply',
    argument: 'list',
    isAxis: true,
  }),
  reasoning_effort: option(listOf(effortSchema).optional(), {
    label: 'Reasoning effort',
    help: 'such as low or high; "default" leaves it to the model',
    argument: 'list',
    isAxis: true,
  }),
  scoring: option(z.enum(SCORINGS).default('standard'), {
    label: 'Scoring',
    help: "Rulelab's own, or the research script's",
    argument: 'name',
    choices: { standard: 'Standard', reference: 'Reference' },
  }),
  ...limitsSchema.shape,
  output_path: option(z.string().optional(), {
    help: "also write the research script's files there",
    argument: 'folder',
  }),
  shard: option(shardSchema.optional(), {
    help: 'only part I of N, counted from 0; "rulelab import" merges the parts',
    argument: 'I/N',
  }),
  fresh: option(z.boolean().default(false), {
    label: 'Fresh samples',
    help: 'pay for fresh samples, and keep the stored ones',
  }),
})

/** The options of a benchmark's study: its own, and those of every study that it does not declare anew. */
export function optionsOf({ options }: Benchmark): { own: OptionInfo[]; common: OptionInfo[] } {
  const common = describeOptions(commonSpecSchema.shape).filter(({ name }) => !(name in options))
  return { own: describeOptions(options), common }
}

export type CommonSpec = z.infer<typeof commonSpecSchema>

export function benchmarkOptions(spec: Record<string, unknown>): Record<string, unknown> {
  const given = Object.entries(spec).filter(([, value]) => value !== undefined)
  return Object.fromEntries(given.filter(([field]) => !(field in commonSpecSchema.shape)))
}
