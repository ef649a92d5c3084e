import { z } from 'zod'
import { finishSchema, templatesSchema, type ShapesOf } from '../../engine/contract/stored.ts'
import { ownFileSchema } from '../../engine/scripts/options.ts'
import { exampleSchema, valueSchema } from '../../files/schema.ts'
import type { Value, Example } from '../../python/value.ts'
import type { Outcome } from '../../sandbox/types.ts'

export const TASKS = ['arithmetic', 'crypto', 'list_function', 'other'] as const
export type Task = (typeof TASKS)[number]

/** The methods that the research script has too. */
export const REFERENCE_MODES = ['base', 'cot', 'sc', 'sr', 'hr', 'srr'] as const
export const MODES = [...REFERENCE_MODES, 'io', 'query'] as const
export type Mode = (typeof MODES)[number]

export const NOISE_KINDS = ['dataset', 'near', 'random', 'swap', 'input', 'placebo', 'drop'] as const
export const NOISE_WARNINGS = ['always', 'never', 'when-noisy'] as const

/** The position that draws the noisy examples' slots at random. */
export const RANDOM_POSITION = -1

export const USUAL_QUERIES = 10

const kind = z.enum(['normal', 'ood', 'noise'])
const examples = z.array(exampleSchema)

/** How many examples of each kind the model sees, and where the noisy ones stand. */
const layout = z.object({
  nTrain: z.number(),
  noisy: z.number(),
  ood: z.number(),
  /** The index of the first noisy example, `RANDOM_POSITION`, or null where there is none. */
  position: z.number().nullable(),
  /** Left out where there is no noise, and for the dataset's own. */
  noiseKind: z.enum(NOISE_KINDS).optional(),
  resample: z.literal(true).optional(),
})

/** How hard a method tries. Each mode has only the settings that it heeds. */
const effort = z.object({
  rounds: z.number().optional(),
  samples: z.number().optional(),
  /** The share of the seen examples that a rule must fit to end the search. */
  goodEnough: z.number().optional(),
})

const checked = z.object({
  outcome: z.custom<Outcome>((outcome) => 'status' in Object(outcome)),
  passed: z.boolean(),
})

/** An input that was asked about, and the answer. It has no `output` where the rule gave none. */
const query = z.object({
  input: valueSchema,
  output: valueSchema.optional(),
  /** Only for a lie. */
  truth: z.object({ output: valueSchema }).optional(),
  /** It was too long, or no plain data. `input` is then the start of its text. */
  isUnread: z.boolean().optional(),
  /** The turn that asked, in the built-in method. */
  step: z.string().optional(),
})

/** One reply that was meant to hold the rule. */
const candidate = z.object({
  step: z.string(),
  round: z.number(),
  reply: z.string(),
  finish: finishSchema,
  /** How it did on the seen examples, in the modes that run it. Empty where it held no code. */
  seen: z.array(checked).optional(),
})

export const schemas = {
  item: z.object({ train: z.record(kind, examples), test: examples }),
  settings: layout.extend(effort.shape).extend({
    task: z.enum(TASKS),
    mode: z.string(),
    method: ownFileSchema.optional(),
    /** For made noise, where the dataset's outputs are a few labels. */
    labels: z.array(valueSchema).optional(),
    /** For noise that needs the rule: by `keyOfItem`, what it gave for each example of the pool. */
    byRule: z.record(z.string(), z.array(exampleSchema.nullable())).optional(),
    /** Only for a method that queries: how often it may, the share of lies, and by `keyOfItem` the code that answers. */
    queries: z.number().optional(),
    queryNoise: z.number().optional(),
    oracles: z.record(z.string(), z.string()).optional(),
    /** Those of an imported run that Rulelab has no setting for. */
    factors: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])).optional(),
    noiseWarning: z.enum(NOISE_WARNINGS),
    /** Python type hints for the prompt. */
    types: z.object({ input: z.string(), output: z.string() }),
    templates: templatesSchema,
  }),
  /** The examples as they were shown, with the labels that the model never sees. */
  drawn: z.array(
    z.object({ input: valueSchema, output: valueSchema, kind: z.enum([...kind.options, 'placebo']) }),
  ),
  answer: z.object({
    candidates: z.array(candidate),
    /** For each round, the indices of the candidates that count if the trial ends there. Several of them vote. */
    selected: z.array(z.array(z.number())),
    /** Under self-refinement, the model's review of each candidate. */
    critiques: z.array(z.string()).optional(),
    queries: z.array(query).optional(),
  }),
  rules: z.object({
    /** How many of an item's tests count. All of them, when left out. */
    nTest: z.number().optional(),
    /** Scores what would have counted after this round, the first being 0. */
    evalRound: z.number().optional(),
  }),
  detail: z.object({
    /** The candidate that was scored, and the program that this scoring found in it. */
    candidate: z.number(),
    code: z.string().nullable(),
    /** One for each test that counts; none where there is no code. */
    tests: z.array(checked),
    /** Where candidates lacked a package when they were chosen among: what those do with it, and the choice then. */
    chosenAgain: z
      .object({ seen: z.array(z.array(checked).nullable()), selected: z.array(z.array(z.number())) })
      .optional(),
  }),
}

export interface Puzzle {
  examples: Example[]
  /** Only for `io`, which is asked for their outputs. */
  testInputs?: Value[]
  /** Only for the `Oracle`: the rule, and the examples that its lies are made to look like. */
  hidden?: { code: string; train: Item['train'] }
}

export type InductionShapes = ShapesOf<typeof schemas, Puzzle>
export type Item = InductionShapes['item']
export type Settings = InductionShapes['settings']
export type Shown = InductionShapes['drawn'][number]
export type Answer = InductionShapes['answer']
export type Rules = InductionShapes['rules']
export type Detail = InductionShapes['detail']
export type ExampleKind = z.infer<typeof kind>
export type Layout = z.infer<typeof layout>
/** All that decides which examples a trial shows. */
export type Drawing = Layout & Pick<Settings, 'labels' | 'byRule'>
export type Effort = z.infer<typeof effort>
export type Checked = z.infer<typeof checked>
export type Query = z.infer<typeof query>
export type Candidate = z.infer<typeof candidate>

/** An example that a rule got wrong, with what the rule gave, if there was one to run. */
export interface Miss extends Example {
  got?: Outcome
}
