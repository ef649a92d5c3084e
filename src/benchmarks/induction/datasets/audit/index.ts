import { count, counted } from '../../../../figures/format.ts'
import { repr } from '../../../../python/value.ts'
import type { Sandbox, Outcome } from '../../../../sandbox/types.ts'
import { checkOutcomes, inputsOf, keyOfValue } from '../../check.ts'
import { inferTask } from '../../task.ts'
import type { Task } from '../../types.ts'
import { placed, type DatasetFile } from '../dataset.ts'
import { rowsAt } from '../read.ts'
import { auditConcepts, MOST_CONCEPTS } from './concepts.ts'
import {
  FLAW_KINDS,
  examplesOf,
  flawIn,
  quote,
  subjectOf,
  cleanExamples,
  type AuditedRow,
  type Flaw,
  type FlawKind,
  type Placed,
  type Guess,
} from './flaw.ts'
import { auditSums, guesserFor } from './guesses.ts'

export interface Audit {
  name: string
  path: string
  task: Task
  rows: number
  /** How many of the rows' functions differ in behaviour. Null where rows have no rule of their own. */
  behaviours: number | null
  counts: Partial<Record<FlawKind, number>>
  findings: Flaw[]
  /** What could not be checked, so that no finding is never taken for no fault. */
  notices: string[]
}

export async function auditDataset(file: DatasetFile, sandbox: Sandbox): Promise<Audit> {
  const { name, path } = file
  const rows = placed(file, await rowsAt(path))
  const task = file.task ?? likelyTask(rows)
  const guessFor = guesserFor(task, rows)
  const audited = await Promise.all(
    rows.map(async (row) => {
      const best = guessFor?.(row)
      const guess = best?.isConvincing ? best : undefined
      const outputs = await auditOutputs(row, task, guess, sandbox)
      return { row, guess, findings: [...outputs, ...repeatedInputs(row), ...(guess?.findings ?? [])] }
    }),
  )

  const notices: string[] = []
  const { guessed, unknown } = Object.groupBy(audited, ({ row, guess }) =>
    row.function ? 'known' : guess ? 'guessed' : 'unknown',
  )
  const share = ({ length }: unknown[]): string => `In ${count(length)} of ${counted(rows.length, 'task')}`
  if (guessed) {
    const { row, guess } = guessed[0]!
    notices.push(
      `${share(guessed)} the rule is not given, and was guessed from the examples: at ${row.places.task}, ${guess!.name}. An output that breaks a guess may still be right.`,
    )
  }
  if (unknown) {
    notices.push(
      `${share(unknown)} the rule is not given, and is no plain sum or cipher (the first is at ${unknown[0]!.row.places.task}). Only repeats were looked for there.`,
    )
  }
  // A function that fails its own row is reported as that, and is no concept to compare with.
  const concepts = audited.flatMap(({ row, guess, findings }) =>
    row.function && !guess && !findings.some(({ kind }) => kind === 'contradiction') ? [row] : [],
  )
  if (concepts.length > MOST_CONCEPTS)
    notices.push(`Only the first ${MOST_CONCEPTS} functions were compared with each other.`)
  const hasManyRules = new Set(concepts.map((row) => row.function)).size > 1
  const compared = hasManyRules ? await auditConcepts(concepts.slice(0, MOST_CONCEPTS), sandbox) : undefined

  const findings = [
    ...audited.flatMap((row) => row.findings),
    ...repeatedRows(rows),
    ...(compared?.findings ?? []),
  ].toSorted((a, b) => a.place.localeCompare(b.place, 'en', { numeric: true }))
  const counts = Object.fromEntries(
    FLAW_KINDS.map((kind) => [kind, findings.filter((finding) => finding.kind === kind).length]),
  )
  const behaviours = compared?.behaviours ?? null
  return { name, path, task, rows: rows.length, behaviours, counts, findings, notices }
}

/** One wrong sum makes a file look like none, and an audit must expect wrong examples. */
function likelyTask(rows: AuditedRow[]): Task {
  const task = inferTask(rows)
  const sample = rows.slice(0, 10)
  return task === 'other' && sample.filter((row) => auditSums(row)?.isConvincing).length * 2 > sample.length
    ? 'arithmetic'
    : task
}

function repeatedInputs(row: AuditedRow): Flaw[] {
  const examples = examplesOf(row, 'normal', 'ood', 'noise', 'test')
  const byInput = Map.groupBy(examples, ({ input }) => keyOfValue(input))
  return examples.flatMap((example) => {
    const first = byInput.get(keyOfValue(example.input))![0]!
    if (first === example) return []
    const isOverlap = first.field.startsWith('train') && example.field.startsWith('test')
    const message = `${subjectOf(example)} has the input of ${first.place ?? first.field}, ${quote(example.input)}.`
    return [flawIn(row, isOverlap ? 'overlap' : 'repeated-input', message, example, first)]
  })
}

function repeatedRows(rows: AuditedRow[]): Flaw[] {
  const byItem = Map.groupBy(rows, ({ item }) => item)
  return rows.flatMap((row) => {
    const { task, repeats = [] } = row.places
    const first = byItem.get(row.item)![0]!
    return [...(first === row ? [] : [{ where: task, of: first.places.task }]), ...repeats].map(
      ({ where, of }) =>
        flawIn({ ...row, places: { task: where } }, 'repeated-row', `The row repeats ${of}.`),
    )
  })
}

/** Holds a row's outputs against its own function or, without one, against the rule that was guessed. */
async function auditOutputs(
  row: AuditedRow,
  task: Task,
  guess: Guess | undefined,
  sandbox: Sandbox,
): Promise<Flaw[]> {
  /** Undefined where nothing is known of the right output. */
  const truthsOf = async (examples: Placed[]): Promise<(Outcome | undefined)[]> =>
    row.function
      ? sandbox.run({ code: row.function, inputs: inputsOf(examples), scoring: 'standard' })
      : examples.map(({ input }) => {
          const value = guess?.rule(input)
          return value === undefined ? undefined : { status: 'ok', value }
        })
  const judge = async (examples: Placed[]): Promise<(Placed & { outcome: Outcome; passed: boolean })[]> =>
    (await truthsOf(examples)).flatMap((truth, i) =>
      truth ? [{ ...examples[i]!, ...checkOutcomes([truth], [examples[i]!], task)[0]! }] : [],
    )
  const [clean, noise] = await Promise.all([judge(cleanExamples(row)), judge(examplesOf(row, 'noise'))])

  const wrong = clean.filter(({ passed }) => !passed)
  const guessed = `the guessed rule (${guess?.name}, which fits ${clean.length - wrong.length} of ${clean.length} examples)`
  const source = row.function ? "the row's function" : guessed
  const contradictions = Array.from(Map.groupBy(wrong, ({ place }) => place).values(), (own) => {
    const first = own[0]!
    const more = own.length > 1 ? ` It contradicts ${own.length - 1} more.` : ''
    const message = `${subjectOf(first)} has the output ${quote(first.output)}, but ${source} ${wording(first.outcome)}.${more}`
    return flawIn(row, 'contradiction', message, ...own)
  })
  const rightNoise = noise.flatMap((one) => {
    const message = `${one.field} is right by ${source}: ${quote(one.input)} gives ${quote(one.output)}.`
    return one.passed ? flawIn(row, 'right-noise', message, one) : []
  })
  return [...contradictions, ...rightNoise]
}

function wording(outcome: Outcome): string {
  if (outcome.status === 'ok') return `gives ${quote(outcome.value)}`
  if (outcome.status === 'error') return `raises ${repr(outcome.message)}`
  return outcome.status === 'timeout' ? 'runs out of time' : 'runs out of memory'
}
