import { basename, dirname, resolve } from 'node:path'
import { z } from 'zod'
import { inputError } from '../../../base/errors.ts'
import {
  COPY_SUFFIX,
  replySchema,
  type ImportedRun,
  type ImportedTrial,
  type Reading,
} from '../../../engine/contract/formats.ts'
import { finishSchema } from '../../../engine/contract/stored.ts'
import { isLargeJson, objectsIn } from '../../../files/large-json.ts'
import { readDocument } from '../../../files/rows.ts'
import { check } from '../../../files/schema.ts'
import type { Spool } from '../../../files/spool.ts'
import { letterAt } from '../reading.ts'
import { EASY_PROBLEMS, isTheirs, THEIR_NOTES } from '../set/easy-problems.ts'
import { questionFrom } from '../set/fields.ts'
import { entryOf, type QuestionShapes } from '../types.ts'

const REPLIES_NAME = new RegExp(`^final_answers-(.+?)${COPY_SUFFIX}\\.json$`)
const ROUND = /^round_([1-9]\d{0,2})$/

export function recognise(path: string): 'replies' | 'summary' | undefined {
  if (REPLIES_NAME.test(basename(path))) return 'replies'
  return /^(?:final_stats|replies|.+-tuned)\.csv$/.test(basename(path)) ? 'summary' : undefined
}

const rowSchema = z.looseObject({
  model_answer: replySchema,
  correct_letter: z.string().nullish(),
  /** What Rulelab adds to a row that it exports. */
  rulelab: z
    .object({
      model: z.string(),
      set: z.string(),
      finish: finishSchema,
      question: z.record(z.string(), z.unknown()),
    })
    .optional(),
  multiple_choice: z
    .array(z.union([z.string(), z.number()]).transform((choice) => String(choice).trim().normalize()))
    .nullish(),
})

/** The Easy Problems project's files: a run for each model, with the rounds as its repeats. */
export function readReplies(paths: string[], { notify, spool }: Reading): ImportedRun<QuestionShapes>[] {
  const files = paths.map((path) => {
    const folder = dirname(resolve(path))
    const round = ROUND.exec(basename(folder))?.[1]
    const model = REPLIES_NAME.exec(basename(path))![1]!
    return { path, model, round, run: JSON.stringify([model, round && dirname(folder)]) }
  })
  return [...Map.groupBy(files, ({ run }) => run).values()].flatMap((rounds) => {
    const { model, round: isNumbered } = rounds[0]!
    const twice =
      isNumbered && rounds.find(({ round }, i) => rounds.findIndex((other) => other.round === round) < i)
    if (twice)
      throw inputError(`${twice.path}: its folder holds two files of replies by ${model}. Remove one.`)
    const read = rounds.flatMap(({ path, round }, i) => readRound(path, round ? Number(round) - 1 : i, spool))
    const own = read[0]?.own
    if (read.length === 0) notify(`${rounds[0]!.path} holds no reply.`)
    if (read.length === 0) return []
    return {
      model: own?.model ?? model,
      source: `final_answers-${model}.json`,
      dataset: own?.set ?? EASY_PROBLEMS,
      settings: { templates: {} },
      trials: read.map(({ trial }) => trial),
    }
  })
}

function readRound(
  path: string,
  repeat: number,
  spool: Spool,
): { trial: ImportedTrial<QuestionShapes>; own: z.infer<typeof rowSchema>['rulelab'] }[] {
  const rows: Iterable<[string, unknown]> = isLargeJson(path)
    ? objectsIn(path, 1).map(({ name, data }) => [name, data])
    : Object.entries(check(z.record(z.string(), z.unknown()), readDocument(path), path))
  return Array.from(rows, ([id, data], i) => {
    const where = `${path}, question ${id}`
    const { rulelab: own, model_answer: reply, ...row } = check(rowSchema, data, where)
    const choices = row.multiple_choice ?? undefined
    if (!own && !choices) {
      throw inputError(
        `${where}: this is a free-text reply, which people graded and fuzzy matching cannot. Import the multiple-choice runs.`,
      )
    }
    // The letter is what the project scores by.
    const answer = choices?.filter((_, place) => letterAt(place) === row.correct_letter)
    if (!own && answer!.length === 0)
      throw inputError(`${where}: correct_letter names none of the choices. Mend it.`)
    const context = { where, number: i + 1, hasDecimalComma: false, isOurs: own !== undefined }
    const question = questionFrom(own?.question ?? { ...row, id, answer }, context)
    if (!own) {
      // Each round has an order of its own, and the other fields tell of the reply.
      question.choices?.sort()
      delete question.fields
    }
    const finish = own?.finish ?? 'stop'
    const trial = {
      entry: entryOf(own || !isTheirs(question) ? question : { ...question, ...THEIR_NOTES }),
      repeat,
      drawn: { choices },
      answer: spool.hold({ reply, finish }),
      calls: 1,
      cutOff: finish === 'cut-off',
    }
    return { trial, own }
  })
}
