import { z } from 'zod'
import { finishSchema, readStored, templatesSchema, type ShapesOf } from '../../engine/contract/stored.ts'
import { fieldsBeside, type ItemFields } from '../../files/fields.ts'
import type { RunResult } from '../../stats/results.ts'
import type { Entry } from '../../store/records.ts'
import { mayNamePlaces } from './places.ts'
import { seemsChosen } from './thresholds.ts'

const texts = z.array(z.string())

/** What marks a question's replies. */
const answerKeySchema = z.object({
  /** Any one will do. */
  answers: texts,
  threshold: z.number(),
  /**
   * Whether somebody chose the threshold. If not, only `reference` uses it. It is stored only where
   * `seemsChosen` would get it wrong, so that a set's marking has the hash that it had in format 1.
   */
  isChosen: z.boolean().optional(),
  /** Replies that a person has decided on, as `wordingOf` spells them. */
  accept: texts,
  reject: texts,
})

/** `order` is that of the set's choices, where they may name places. */
const storedKeySchema = answerKeySchema.extend({ order: texts.optional() })

const notesSchema = z.object({
  authorKind: z.enum(['human', 'model', 'unknown']),
  category: z.string().optional(),
  source: z.string().optional(),
  notes: z.string().optional(),
})

/**
 * A person's decision. It lapses where a set drops one of its answers, and one on the threshold also
 * where the set's own is no longer `from`. A threshold back at `from` is the set's own again, unless `isChosen`.
 */
export const decisionSchema = z.discriminatedUnion('kind', [
  z.object({
    answers: texts,
    kind: z.literal('threshold'),
    from: z.number(),
    to: z.number(),
    isChosen: z.boolean().optional(),
  }),
  z.object({ answers: texts, kind: z.enum(['accept', 'reject', 'clear']), reply: z.string() }),
])

export const schemas = {
  /** The choices are sorted, since trials shuffle them. */
  item: z.object({ question: z.string(), choices: texts.optional() }),
  /** `orders` has, by item hash, the choices that name places, as the set has them. */
  settings: z.object({ templates: templatesSchema, orders: z.record(z.string(), texts).optional() }),
  /** The choices in the order shown. */
  drawn: z.object({ choices: texts.optional() }),
  answer: z.object({ reply: z.string(), finish: finishSchema }),
  rules: z.object({}),
  detail: z.object({
    /** The part of the reply that was marked, the choice that it names, or the wording that a person decided on. Empty where it gives no answer. */
    said: z.string(),
    /** With the nearest answer. Null where a threshold plays no part: for choices, and where numbers decide under `standard`. */
    similarity: z.number().nullable(),
    /** Under `standard`, beside a similarity: whether it is an answer's own words, which decides where no threshold is chosen. */
    isSameWords: z.boolean().optional(),
    override: z.enum(['accept', 'reject']).optional(),
  }),
}

export type QuestionShapes = ShapesOf<typeof schemas, Item>
export type Item = z.infer<typeof schemas.item>
export type Settings = QuestionShapes['settings']
export type Answer = QuestionShapes['answer']
export type Detail = QuestionShapes['detail']
export type AnswerKey = Required<z.infer<typeof answerKeySchema>>
export type Notes = z.infer<typeof notesSchema>
export type Decision = z.infer<typeof decisionSchema>
export type Diagnosis = 'cut-off' | 'refused' | 'no-answer' | 'format' | 'wrong-answer' | 'rejected'

/** A row of a question set. */
export interface Question extends Item, AnswerKey, Notes {
  id: string
  /** Its other columns. */
  fields?: ItemFields
}

/** GSM8K gives a worked answer, whose last line is `#### 18`. */
export const finalAnswer = (answer: string): string =>
  /(?:^|\s)#### *([^#\s][^#\n]*)$/.exec(answer)?.[1] ?? answer

export function entryOf(row: Question): Entry<Item, z.infer<typeof storedKeySchema>> {
  const { id, question, choices, answers, threshold, isChosen, accept, reject, fields, ...notes } = row
  return {
    item: { question, choices: choices?.toSorted() },
    label: id,
    notes: { ...notes, ...fields },
    key: {
      answers,
      threshold,
      accept,
      reject,
      ...(isChosen !== seemsChosen(row) && { isChosen }),
      ...(mayNamePlaces(choices) && { order: choices }),
    },
  }
}

export function questionOf({ item, label, notes, key }: Entry<Item>): Question {
  const { order, answers, ...rest } = readStored(storedKeySchema, key)
  const stored = {
    id: label,
    ...item,
    ...(order && { choices: order }),
    ...rest,
    answers: item.choices ? answers : answers.map(finalAnswer),
    ...notesSchema.parse(readStored(notesSchema, notes)),
    fields: fieldsBeside(notes, Object.keys(notesSchema.shape)),
  }
  return { ...stored, isChosen: stored.isChosen ?? seemsChosen(stored) }
}

/** Users' programs read these fields: add to them, and rename none. */
export interface QuestionsResult extends RunResult {
  /** Verdicts that a person's decision on the reply reversed. */
  overridden?: number
  /** Verdicts that a tuned threshold reversed. */
  retuned?: number
  formatFailures?: number
  /** Questions whose choices name places, and were shuffled all the same. */
  shuffledPlaces?: number
  /** Replies that a chosen threshold let pass, though they are no spelling or form of the answer. */
  otherWords?: { reply: string; answer: string; trials: number }[]
  /** The scored questions, by the kind of their author. */
  authors?: { human: number; model: number; unknown: number }
  questions?: { id: string; question: string; category?: string; trials: number; correct: number }[]
}
