import { z } from 'zod'
import { inputError } from '../../../base/errors.ts'
import { replySchema } from '../../../engine/contract/formats.ts'
import { finishSchema } from '../../../engine/contract/stored.ts'
import { check, exampleSchema, valueSchema } from '../../../files/schema.ts'
import type { Example } from '../../../python/value.ts'
import { checkOutcomes } from '../check.ts'
import { datasetRowSchema } from '../datasets/read.ts'
import { fittest } from '../methods/method.ts'
import { showExample } from '../prompts.ts'
import {
  NOISE_WARNINGS,
  type Answer,
  type Candidate,
  type ExampleKind,
  type Item,
  type Settings,
  type Shown,
} from '../types.ts'
import type { FileLabel } from './file-name.ts'

/** The script's `labels` are indices into this. */
export const LABELLED_KINDS: ExampleKind[] = ['normal', 'ood', 'noise']

/** When the script's own prompts warn of noise. */
export const scriptWarningOf = (mode: string): Settings['noiseWarning'] =>
  mode === 'base' ? 'when-noisy' : 'always'

const attemptSchema = z.object({
  round: z.int().min(0).max(1000),
  response: replySchema,
  execution: z.array(z.object({ res: valueSchema.optional(), output: valueSchema })).optional(),
})

export const replyRowSchema = datasetRowSchema.extend({
  examples: z.union([z.string(), z.array(exampleSchema)]).optional(),
  labels: z.array(z.literal([0, 1, 2])).min(1),
  response: z.unknown(),
  feedback: z.array(replySchema).optional(),
  selected_response: replySchema.optional(),
  /** Rulelab's own, for each reply, where one was cut off or refused. */
  finish: z.array(finishSchema).optional(),
  /** Rulelab's own, where the prompt warned otherwise than the script's would. */
  noise_warning: z.enum(NOISE_WARNINGS).optional().catch(undefined),
})

export type ReplyRow = z.infer<typeof replyRowSchema>

/** The examples that the model saw. Some files hold them as the text of the prompt, which is matched to the row's. */
export function shownIn({ examples, labels }: ReplyRow, item: Item, where: string): Shown[] {
  const unused = structuredClone(item.train)
  let text = typeof examples === 'string' ? `${examples}\n` : ''
  return labels.map((label, i) => {
    const kind = LABELLED_KINDS[label]!
    const match = unused[kind].findIndex((example) => text.startsWith(`${showExample(example)}\n`))
    const example: Example | undefined = Array.isArray(examples)
      ? examples[i]
      : unused[kind].splice(Math.max(0, match), 1)[0]
    if (!example)
      throw inputError(`${where}: labels lists more examples than the row has. Mend or remove the row.`)
    text = text.slice(showExample(example).length + 1)
    return { ...example, kind }
  })
}

export function answerIn(row: ReplyRow, label: FileLabel, where: string): Answer {
  const answer = readAnswer(row, label, where)
  answer.candidates.forEach((candidate, i) => (candidate.finish = row.finish?.[i] ?? 'stop'))
  // The script's own choice stands, even where its inflated accuracies made it keep the worse rule.
  const chosen = answer.candidates.findLastIndex((candidate) => candidate.reply === row.selected_response)
  const ours = answer.candidates[answer.selected.at(-1)![0]!]!
  if (row.selected_response === undefined || ours.reply === row.selected_response) return answer
  if (chosen === -1)
    throw inputError(`${where}: selected_response is not one of the row's responses. Mend or remove the row.`)
  return { ...answer, selected: [...answer.selected.slice(0, -1), [chosen]] }
}

function readAnswer(row: ReplyRow, { mode, task }: FileLabel, where: string): Answer {
  const response = <T>(schema: z.ZodType<T>): T =>
    check(z.object({ response: schema }), row, `${where} (mode ${mode})`).response
  const candidate = (step: string, round: number, text: string): Candidate => ({
    step,
    round,
    reply: text,
    finish: 'stop',
  })

  if (mode === 'base' || mode === 'cot')
    return { candidates: [candidate('answer', 0, response(replySchema))], selected: [[0]] }
  if (mode === 'sc' || mode === 'sr') {
    const texts = response(z.array(replySchema).min(1))
    if (mode === 'sc')
      return {
        candidates: texts.map((text, i) => candidate(`sample-${i}`, 0, text)),
        selected: [[...texts.keys()]],
      }
    const candidates = texts.map((text, i) => candidate(i === 0 ? 'answer' : `revision-${i}`, i, text))
    return { candidates, selected: texts.map((_, i) => [i]), critiques: row.feedback }
  }

  const attempts = response(z.array(attemptSchema).min(1)).map(
    ({ round, response: text, execution }, index) => {
      const outcomes = execution?.map(({ res = null }) => ({ status: 'ok' as const, value: res }))
      const seen =
        outcomes &&
        checkOutcomes(
          outcomes,
          execution!.map(({ output }) => ({ input: null, output })),
          task,
          'reference',
        )
      // The row's own `accuracy` counts earlier rounds again, so the fit is worked out anew.
      const fit = seen ? seen.filter(({ passed }) => passed).length : -1
      return { index, round, fit, candidate: { ...candidate(`reply-${index}`, round, text), seen } }
    },
  )
  const rounds = [...new Set(attempts.map(({ round }) => round))]
  const bestAfter = (round: number): number => {
    const soFar = attempts.filter((attempt) => attempt.round <= round)
    const latest = soFar.filter((attempt) => attempt.round === round && attempt.fit >= 0)
    return fittest(mode === 'hr' && latest.length > 0 ? latest : soFar).index
  }
  return {
    candidates: attempts.map((attempt) => attempt.candidate),
    selected: rounds.map((round) => [bestAfter(round)]),
  }
}
