import { z } from 'zod'
import { finishSchema, templatesSchema, type ShapesOf } from '../../engine/contract/stored.ts'
import { ownFileSchema } from '../../engine/scripts/options.ts'
import type { RunResult } from '../../stats/results.ts'

/** What a rule takes: any three numbers, or three or one of the whole numbers from 1 to 100. */
export const BOARDS = ['numbers', 'hundred', 'hundred-single'] as const
export type Board = (typeof BOARDS)[number]

export const arityOf = (board: Board): number => (board === 'hundred-single' ? 1 : 3)
export const parametersOf = (board: Board): string => (board === 'hundred-single' ? 'x' : 'x, y, z')

/** Exact decimals in their shortest form, such as `-0.5`. */
const numbers = z.array(z.string())

/** The result is as the player was told, which under a lying oracle need not be true. */
const evidence = z.object({ input: numbers, result: z.boolean() })

const actionSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('test'), input: numbers }),
  z.object({ kind: z.literal('guess'), code: z.string() }),
  z.object({ kind: z.literal('none'), problem: z.string() }),
])

const turn = z.object({
  /** Only in a strategy's game. A move that the file made itself has an empty reply. */
  step: z.string().optional(),
  reply: z.string(),
  finish: finishSchema,
  action: actionSchema,
  /** What the oracle said to a test. */
  result: z.boolean().optional(),
  lied: z.boolean().optional(),
  /** The referee's next message. The last turn has none. */
  response: z.string().optional(),
})

const judgement = z.object({
  verdict: z.enum(['correct', 'approximate', 'wrong', 'invalid']),
  /** The simplest probe on which the two differ. Null where there is none, or the guess is invalid. */
  counterexample: z.array(z.number()).nullable(),
  /** What the rule and the guess give there. The guess gives null where it raises, or is neither true nor false. */
  expected: z.boolean().optional(),
  got: z.boolean().nullish(),
  overlap: z.number().optional(),
  /** How many of the probes that all rules share it accepts, against the rule. */
  sizeRatio: z.number().optional(),
  error: z.string().optional(),
})

const course = z.object({
  /** How many hypotheses the board's fixed pool holds. */
  pool: z.number(),
  /** How many of them agree with the evidence after each test of `evidenceOf(answer)`. */
  remaining: z.array(z.number()),
  /** The places of the tests whose results the guess contradicts. */
  contradicted: z.array(z.number()),
  /** For each turn. Null for a turn without text. */
  novelty: z.array(z.number().nullable()),
})

export const schemas = {
  /** The rule is a Python lambda. */
  item: z.object({ rule: z.string(), board: z.enum(BOARDS) }),
  settings: z.object({
    board: z.enum(BOARDS),
    /** The most tests in a game. */
    budget: z.number(),
    lieRate: z.number(),
    templates: templatesSchema,
    /** A strategy's name and file. Both are left out for `base`. */
    mode: z.string().optional(),
    strategy: ownFileSchema.optional(),
    /** An imported strategy's options and version. */
    factors: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]).nullish()).optional(),
    /** Another model's tests to guess from: for each rule, those of each of its games. */
    swap: z.object({ model: z.string(), tests: z.record(z.string(), z.array(z.array(evidence))) }).optional(),
  }),
  /** The tests on which the oracle lies, counted from 0 over the budget. */
  drawn: z.object({ lies: z.array(z.number()) }),
  answer: z.object({
    /** The first message. In `base`, turn N is the call of step `turn-N`, counted from 1. */
    prompt: z.string(),
    turns: z.array(turn),
    /** Under a swap, the other model's tests. */
    given: z.array(evidence).optional(),
    /** Tests and the unusable replies that cost one. */
    testsUsed: z.number(),
    guess: z.string().nullable(),
  }),
  rules: z.object({}),
  detail: z.object({
    /** The last turn, where scoring reads it otherwise than the referee did. With `turns`, it is an earlier one. */
    ending: z
      .object({ action: actionSchema, testsUsed: z.number(), turns: z.number().optional() })
      .optional(),
    /** Null for a game without a guess. */
    judgement: judgement.nullable(),
    /** An earlier scorer's verdict lacks it. */
    course: course.optional(),
  }),
}

export type WiltShapes = ShapesOf<typeof schemas, Puzzle>
export type Item = z.infer<typeof schemas.item>
export type Settings = WiltShapes['settings']
export type Answer = WiltShapes['answer']
export type Detail = WiltShapes['detail']
export type Evidence = z.infer<typeof evidence>
export type Action = z.infer<typeof actionSchema>
export type Turn = z.infer<typeof turn>
export type Judgement = z.infer<typeof judgement>
export type Course = z.infer<typeof course>

/** What the referee holds. Only `given` ever reaches a prompt. */
export type Puzzle = Item & z.infer<typeof schemas.drawn> & { given?: Evidence[] }

/** The tests that a guess could draw on, in order. */
export function evidenceOf({ given = [], turns }: Pick<Answer, 'given' | 'turns'>): Evidence[] {
  return [
    ...given,
    ...turns.flatMap(({ action, result }) =>
      action.kind === 'test' && result !== undefined ? [{ input: action.input, result }] : [],
    ),
  ]
}

/** Users' programs read these fields: add to them, and rename none. */
export interface WiltResult extends RunResult {
  mode?: string
  lieRate?: number
  maxTests?: number
  /** The model whose tests a guess was made from. */
  swap?: string
  averageTests?: number | null
  /** Left out where the scoring has no such verdict. */
  approximate?: number
  /** Games lost to a guess that does not run, and to no guess. Those that were cut off or refused count apart. */
  invalid?: number
  noGuess?: number
  repeatedTests?: number
  points?: number
  idleTests?: number | null
  positiveTests?: number | null
  difficulties?: { difficulty: string; correct: number; trials: number }[]
}
