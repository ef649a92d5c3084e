import { isDeepStrictEqual } from 'node:util'
import { z } from 'zod'
import { inputError, RulelabError } from '../../../base/errors.ts'
import { hashOf } from '../../../base/hash.ts'
import { checkName } from '../../../files/dataset-files.ts'
import type { DatasetOrigin, Verdict } from '../../../store/records.ts'
import type { Workspace } from '../../../store/workspace.ts'
import { mark } from '../mark.ts'
import { withDecisions } from '../decisions.ts'
import { membersOf } from '../set/fields.ts'
import { questionsFrom } from '../set/read.ts'
import { readSet, setStore } from '../set/store.ts'
import { fieldsOf, setAsCsv, setAsJsonLines } from '../set/write.ts'
import { entryOf, type Detail, type Question, type QuestionsResult } from '../types.ts'
import { decisionsFor } from './stored-question.ts'

export interface ListedSet extends Pick<QuestionsResult, 'authors'> {
  name: string
  origin: DatasetOrigin
  /** Why its file cannot be read. */
  problem?: string
}

/** The reader of sets checks the fields, in the same words as for a file. */
export const editSchema = z.object({
  set: z.string(),
  /** The id that the question has in its set, unless it is new. */
  replaces: z.string().optional(),
  fields: z.record(z.string(), z.unknown()),
  /** The fields as they stood when the edit began. */
  base: z.record(z.string(), z.unknown()).optional(),
})

type QuestionEdit = z.infer<typeof editSchema>

export interface Checked {
  problem?: string
  /** What this workspace has decided about it, where that differs from the fields. */
  tuned?: { threshold?: number; replies: number }
  verdict?: Verdict<Detail>
}

/** A question as it is typed, under the names of a set's columns. */
export type Typed = Record<
  'id' | 'question' | 'threshold' | 'category' | 'source' | 'notes' | 'author_kind',
  string
> &
  Record<'answer' | 'choices' | 'accept' | 'reject', string[]>

function typedOf(question: Question): Typed {
  return {
    id: question.id,
    question: question.question,
    answer: question.answers,
    threshold: question.isChosen ? String(question.threshold) : '',
    choices: question.choices ?? [],
    accept: question.accept,
    reject: question.reject,
    category: question.category ?? '',
    source: question.source ?? '',
    notes: question.notes ?? '',
    author_kind: question.authorKind,
  }
}

export function listSets(): ListedSet[] {
  return setStore.files().map((set) => {
    const { name, origin } = set
    try {
      const authors = { human: 0, model: 0, unknown: 0 }
      for (const { authorKind } of readSet(set)) authors[authorKind]++
      return { name, origin, authors }
    } catch (error) {
      if (!(error instanceof RulelabError)) throw error
      return { name, origin, problem: error.message }
    }
  })
}

/** A new set has no file until its first question is saved. */
function questionsIn(name: string): Question[] {
  const set = setStore.holderOf(name)
  return set ? readSet(set) : []
}

export function checkNewName(name: string): void {
  checkName(name)
  if (setStore.holderOf(name))
    throw inputError(`There is already a set called "${name}". Choose another name.`)
}

type Opened = Question & { typed: Typed; tunedThreshold?: number }

const tuned = (workspace: Workspace, question: Question): Question =>
  withDecisions(question, decisionsFor(workspace, question))

/** Undefined where it is still the question's own. */
const tunedThreshold = (own: Question, now: Question): number | undefined =>
  now.threshold !== own.threshold || now.isChosen !== own.isChosen ? now.threshold : undefined

export function openSet(workspace: Workspace, name: string): Opened[] {
  return questionsIn(name).map((question) => ({
    ...question,
    typed: typedOf(question),
    tunedThreshold: tunedThreshold(question, tuned(workspace, question)),
  }))
}

export function tunedSet(workspace: Workspace, name: string): string {
  return setAsCsv(readSet(setStore.named(name)).map((question) => tuned(workspace, question)))
}

const TYPED = 'Cannot be saved'

/** An edit keeps what another window has saved meanwhile, unless both changed one field. */
function merged({ fields, base }: QuestionEdit, former?: Question): Record<string, unknown> {
  if (!base || !former) return fields
  const changed = Object.entries(typedOf(former)).filter(
    ([field, now]) => !isDeepStrictEqual(now, base[field]),
  )
  for (const [field, now] of changed) {
    if (!isDeepStrictEqual(fields[field], base[field]) && !isDeepStrictEqual(fields[field], now))
      throw inputError(
        `${TYPED}: another window has changed its ${field} to “${[now].flat().join(' | ')}”. Copy what you need, discard your edits, and make them again.`,
      )
  }
  return { ...fields, ...Object.fromEntries(changed) }
}

function applied(edit: QuestionEdit): { questions: Question[]; question: Question } {
  const { set, replaces } = edit
  const stored = questionsIn(set)
  const place = stored.findIndex((other) => other.id === replaces)
  const former = stored[place]
  const fields = merged(edit, former)
  const others = stored.filter(({ id }) => id !== replaces)
  const ids = new Set(others.map(({ id }) => id))
  let next = others.length + 1
  while (ids.has(String(next))) next++
  const id = (typeof fields.id === 'string' && fields.id.trim()) || (replaces ?? String(next))
  // The editor shows only a chosen threshold. While that is blank, `reference` keeps the one that it had.
  const isBlank = typeof fields.threshold === 'string' && fields.threshold.trim() === ''
  const kept = isBlank && former && !former.isChosen ? { default_threshold: former.threshold } : {}
  // A line is read as a cell of a file is, unless the set already has it as it stands, or it only starts or ends with a bar.
  const known = [former?.answers, former?.choices, former?.accept, former?.reject].flat()
  const isWhole = (line: string): boolean => known.includes(line) || /^\s*\||\|\s*$/.test(line)
  const listed = Object.entries(fields).map(([field, lines]) => [
    field,
    Array.isArray(lines) ? lines.flatMap((line) => (isWhole(line) ? line : membersOf(line, field))) : lines,
  ])
  // It goes last, so that a clash with another question is reported against this one.
  const rows = [
    ...others.map((other) => ({ where: `question ${other.id}`, data: fieldsOf(other) })),
    { where: TYPED, data: { ...former?.fields, ...kept, ...Object.fromEntries(listed), id } },
  ]
  const question = questionsFrom(rows, set).at(-1)!
  return { question, questions: place < 0 ? [...stored, question] : stored.with(place, question) }
}

/** Marks under `standard`, with the choices in the order that they are typed. */
export function checkQuestion(workspace: Workspace, edit: QuestionEdit, reply: string): Checked {
  let question: Question
  try {
    question = applied(edit).question
  } catch (error) {
    if (!(error instanceof RulelabError)) throw error
    return { problem: error.message }
  }
  const decisions = decisionsFor(workspace, question)
  const now = withDecisions(question, decisions)
  const added = (kind: 'accept' | 'reject'): number =>
    now[kind].filter((one) => !question[kind].includes(one)).length
  const { item, ...entry } = entryOf(question)
  const trial = { item, settings: { templates: {} }, drawn: { choices: question.choices }, decisions }
  const marking = { scoring: 'standard', rules: {}, keys: { [hashOf(item)]: entry } } as const
  return {
    tuned: { threshold: tunedThreshold(question, now), replies: added('accept') + added('reject') },
    verdict: reply === '' ? undefined : mark({ ...trial, answer: { reply, finish: 'stop' } }, marking),
  }
}

function saveSet(name: string, questions: Question[], { replace = false } = {}): void {
  setStore.save([{ name, text: setAsJsonLines(questions) }], { replace })
}

/** Returns its id. */
export function saveQuestion(edit: QuestionEdit): string {
  const { questions, question } = applied(edit)
  saveSet(edit.set, questions, { replace: true })
  return question.id
}

export function deleteQuestion(name: string, id: string): void {
  const questions = readSet(setStore.named(name)).filter((question) => question.id !== id)
  if (questions.length === 0)
    throw inputError('A set needs one question at least. Delete the whole set instead.')
  saveSet(name, questions, { replace: true })
}

export function copySet(from: string, name: string): void {
  checkNewName(name)
  saveSet(name, readSet(setStore.named(from)))
}
