import { z, type ZodType } from 'zod'
import { RulelabError } from '../../base/errors.ts'
import type { Message, Reply } from '../../models/types.ts'
import { loadMarkedEntry } from '../../store/datasets.ts'
import type { Entry } from '../../store/records.ts'
import type { StudyRun } from '../../store/runs.ts'
import { findDetail, findTrial } from '../../store/trials.ts'
import type { Workspace } from '../../store/workspace.ts'
import type { Shapes } from './benchmark.ts'

/** A schema for each kind of JSON that a benchmark stores. */
export type Schemas = Record<Exclude<keyof Shapes, 'puzzle'>, ZodType>

export type ShapesOf<S extends Schemas, Puzzle> = { [Part in keyof Schemas]: z.infer<S[Part]> } & {
  puzzle: Puzzle
}

export const finishSchema = z.enum(['stop', 'cut-off', 'refused'])

/** The text of the templates, so that a study resumes with the prompts that it began with. */
export const templatesSchema = z.record(z.string(), z.string())

function assertStored<S extends ZodType>(schema: S, value: unknown): asserts value is z.infer<S> {
  const issue = schema.safeParse(value).error?.issues[0]
  if (!issue) return
  throw new RulelabError(
    'workspace',
    `The workspace holds a record that this release cannot read (${z.core.toDotPath(issue.path) || 'record'}: ${issue.message}). Open it with the release that wrote it, or restore a backup.`,
  )
}

/** The value itself and not zod's copy, so that no field is lost and no hash changes. */
export function readStored<S extends ZodType>(schema: S, value: unknown): z.infer<S> {
  assertStored(schema, value)
  return value
}

type Found = Omit<NonNullable<ReturnType<typeof findTrial>>, 'drawn' | 'answer'>

export interface StoredTrial<S extends Schemas = Schemas> extends Found {
  entry: Entry<z.infer<S['item']>> & { id: number }
  drawn: z.infer<S['drawn']>
  /** Null where it failed. */
  answer: z.infer<S['answer']> | null
  /** Undefined until it is scored under the run's marking. */
  detail: z.infer<S['detail']> | undefined
}

/** One trial in full. It is found by index, so the cost does not grow with the run or the workspace. */
export function storedTrial(
  workspace: Workspace,
  run: StudyRun,
  { ordinal, repeat }: { ordinal: number; repeat: number },
): StoredTrial | undefined {
  const trial = findTrial(workspace, run, ordinal, repeat)
  if (!trial) return undefined
  const entry = loadMarkedEntry(workspace, run, ordinal)
  return { ...trial, entry, detail: findDetail(workspace, trial.id, run.marking) }
}

export function readTrial<S extends Schemas>(schemas: S, trial: StoredTrial): StoredTrial<S> {
  const { entry, drawn, answer, detail } = trial
  return {
    ...trial,
    entry: { ...entry, item: readStored<S['item']>(schemas.item, entry.item) },
    drawn: readStored<S['drawn']>(schemas.drawn, drawn),
    answer: answer === null ? null : readStored<S['answer']>(schemas.answer, answer),
    detail: detail === undefined ? undefined : readStored<S['detail']>(schemas.detail, detail),
  }
}

/** What a benchmark says of one step of a trial. Its prompt and reply stand in where the journal has none. */
export interface StepNote {
  step: string
  title?: string
  round?: number
  prompt?: Message[]
  reply?: Reply
  /** What was said to the reply. */
  response?: { by: string; text: string }
  note?: string
  /** Whether it is one of the replies that were scored. */
  isScored?: boolean
}

/** What a benchmark adds to a trial's transcript. */
export interface Annotations<Own = unknown> {
  steps?: StepNote[]
  /** Why the trial got its verdict. */
  reason?: string
  /** For its own parts of the view. */
  own?: Own
}
