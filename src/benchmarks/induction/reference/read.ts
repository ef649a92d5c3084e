import { basename } from 'node:path'
import { z } from 'zod'
import { inputError } from '../../../base/errors.ts'
import { hashOf } from '../../../base/hash.ts'
import {
  replySchema,
  type ImportedRun,
  type ImportedTrial,
  type Reading,
} from '../../../engine/contract/formats.ts'
import { finishSchema } from '../../../engine/contract/stored.ts'
import { fieldsBeside } from '../../../files/fields.ts'
import { eachRow } from '../../../files/large-json.ts'
import { check, exampleSchema, valueSchema } from '../../../files/schema.ts'
import type { Example } from '../../../python/value.ts'
import type { Entry } from '../../../store/records.ts'
import { checkOutcomes, passesAmong } from '../check.ts'
import { entryOf } from '../datasets/dataset.ts'
import { datasetRowSchema, ROW_FIELDS } from '../datasets/read.ts'
import { effortOf } from '../methods/index.ts'
import { fittest } from '../methods/method.ts'
import { showExample } from '../prompts.ts'
import { inferTypes } from '../task.ts'
import {
  RANDOM_POSITION,
  NOISE_WARNINGS,
  type InductionShapes,
  type Item,
  type Layout,
  type Shown,
  type Answer,
  type Candidate,
  type ExampleKind,
  type Settings,
} from '../types.ts'
import { parseFileName, type FileLabel } from './file-name.ts'

/** One of the research script's files of replies, as a run. A row whose item came earlier is a repeat. */
export function readReplies(path: string, { notify, spool }: Reading): ImportedRun<InductionShapes> {
  const source = basename(path)
  const label = parseFileName(source)!
  const rows = eachRow(path, replyRowSchema, { warnOfCutOff: notify })
  const met = new Map<string, { entry: Entry<Item>; repeats: number }>()
  let layout: Layout | undefined
  let noiseWarning: ReplyRow['noise_warning']
  let unfinished = 0
  const trials = Array.from(rows, ({ where, data: row }, i): ImportedTrial<InductionShapes> => {
    if (i === 0) noiseWarning = row.noise_warning
    if (row.selected_response === undefined) unfinished++
    // The script passes on the fields of a dataset's row.
    const fields = { ...fieldsBeside(row, REPLY_FIELDS), ...fieldsBeside(row.fields, ROW_FIELDS) }
    const entry = entryOf({ ...fields, ...datasetRowSchema.parse(row) }, met.size)
    const hash = hashOf(entry.item)
    const known = met.get(hash) ?? { entry, repeats: 0 }
    met.set(hash, known)

    const drawn = shownIn(row, entry.item, where)
    const own = layoutOf(drawn, label)
    layout ??= own
    if (hashOf(own) !== hashOf(layout)) {
      throw inputError(
        `${where}: this row shows ${own.noisy} noisy of ${own.nTrain} examples, but the first shows ${layout.noisy} of ` +
          `${layout.nTrain}. A file holds one condition: split it.`,
      )
    }
    const answer = answerIn(row, label, where)
    const calls = answer.candidates.length + (answer.critiques?.length ?? 0)
    const cutOff = answer.candidates.some(({ finish }) => finish === 'cut-off')
    return { entry: known.entry, repeat: known.repeats++, drawn, answer: spool.hold(answer), calls, cutOff }
  })

  const { noisy, nTrain } = layout!
  if (Math.abs(noisy - label.noiseRatio * nTrain) >= 1) {
    notify(
      `${source}: its name says noise ${label.noiseRatio}, but its labels show ${noisy} of ${nTrain}. The labels count.`,
    )
  }
  if (unfinished > 0 && (label.mode === 'hr' || label.mode === 'srr')) {
    notify(
      `${source}: the script had not finished ${unfinished} of ${trials.length} rows. Their best rule so far counts.`,
    )
  }

  const { model, task, mode, taskType } = label
  return {
    model,
    source,
    dataset: taskType.replaceAll('__', '/') || (task === 'list_function' ? 'list_functions' : task),
    settings: {
      ...layout!,
      ...effortOf(mode),
      task,
      mode,
      noiseWarning: noiseWarning ?? referenceWarningOf(mode),
      types: inferTypes([trials[0]!.entry.item]),
      templates: {},
    },
    trials,
  }
}

function layoutOf(shown: Shown[], { position }: FileLabel): Layout {
  const count = (kind: Shown['kind']): number => shown.filter((example) => example.kind === kind).length
  const first = shown.findIndex(({ kind }) => kind === 'noise')
  return {
    nTrain: shown.length,
    noisy: count('noise'),
    ood: count('ood'),
    position: first === -1 ? null : position === RANDOM_POSITION ? position : first,
  }
}

/** The script's `labels` are indices into this. */
export const LABELLED_KINDS: ExampleKind[] = ['normal', 'ood', 'noise']

/** When the script's own prompts warn of noise. */
export const referenceWarningOf = (mode: string): Settings['noiseWarning'] =>
  mode === 'base' ? 'when-noisy' : 'always'

const repliesSchema = z.array(replySchema).min(1)
const attemptSchema = z.object({
  round: z.int().min(0).max(1000),
  response: replySchema,
  execution: z.array(z.object({ res: valueSchema.optional(), output: valueSchema })).optional(),
})

const replyRowSchema = z.looseObject({
  ...datasetRowSchema.shape,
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

const REPLY_FIELDS = Object.keys(replyRowSchema.shape)

type ReplyRow = z.infer<typeof replyRowSchema>

/** The examples that the model saw. Some files hold them as the text of the prompt, which is matched to the row's. */
function shownIn({ examples, labels }: ReplyRow, item: Item, where: string): Shown[] {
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

function answerIn(row: ReplyRow, label: FileLabel, where: string): Answer {
  const answer = readAnswer(row, label, where)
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
  const candidate = (index: number, step: string, round: number, reply: string): Candidate => {
    return { step, round, reply, finish: row.finish?.[index] ?? 'stop' }
  }

  if (mode === 'base' || mode === 'cot')
    return { candidates: [candidate(0, 'answer', 0, response(replySchema))], selected: [[0]] }
  if (mode === 'sc') {
    const candidates = response(repliesSchema).map((text, i) => candidate(i, `sample-${i}`, 0, text))
    return { candidates, selected: [[...candidates.keys()]] }
  }
  if (mode === 'sr') {
    const candidates = response(repliesSchema).map((text, i) =>
      candidate(i, i ? `revision-${i}` : 'answer', i, text),
    )
    return { candidates, selected: candidates.map((_, i) => [i]), critiques: row.feedback }
  }

  const candidates = response(z.array(attemptSchema).min(1)).map(
    ({ round, response: text, execution }, i) => {
      const outcomes = execution?.map(({ res = null }) => ({ status: 'ok' as const, value: res }))
      const cases = execution?.map(({ output }) => ({ input: null, output }))
      const seen = outcomes && checkOutcomes(outcomes, cases!, task, 'reference')
      return { ...candidate(i, `reply-${i}`, round, text), seen }
    },
  )
  // The row's own `accuracy` counts earlier rounds again, so the fit is worked out anew.
  const attempts = candidates.map(({ round, seen }, index) => ({
    index,
    round,
    fit: seen ? passesAmong(seen) : -1,
  }))
  const selected = Array.from(new Set(attempts.map(({ round }) => round)), (round) => {
    const soFar = attempts.filter((attempt) => attempt.round <= round)
    const latest = soFar.filter((attempt) => attempt.round === round && attempt.fit >= 0)
    return [fittest(mode === 'hr' && latest.length > 0 ? latest : soFar).index]
  })
  return { candidates, selected }
}
