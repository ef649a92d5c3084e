import { hashOf } from '../../../../base/hash.ts'
import { count, counted } from '../../../../figures/format.ts'
import { equalityKey, repr } from '../../../../python/value.ts'
import type { Sandbox } from '../../../../sandbox/types.ts'
import type { DatasetFile } from '../../dataset.ts'
import { inferTask } from '../../task.ts'
import type { Task } from '../../types.ts'
import { rowsAt } from '../folder.ts'
import { originalPlaces, placesOf } from '../places.ts'
import { cipherAuditor } from './ciphers.ts'
import { auditConcepts, MOST_CONCEPTS } from './concepts.ts'
import {
  FINDING_KINDS,
  examplesOf,
  findingIn,
  quote,
  subjectOf,
  type AuditedRow,
  type Finding,
  type FindingKind,
  type Placed,
} from './finding.ts'
import { auditOutputs } from './outputs.ts'
import { auditSums } from './sums.ts'

export type { Finding, FindingKind } from './finding.ts'
export { auditTargets } from './targets.ts'

export interface Audit {
  name: string
  path: string
  task: Task
  rows: number
  /** How many of the rows' functions differ in behaviour. Null where rows have no rule of their own. */
  behaviours: number | null
  counts: Partial<Record<FindingKind, number>>
  findings: Finding[]
  /** What could not be checked, so that no finding is never taken for no fault. */
  notices: string[]
}

export async function auditDataset(file: DatasetFile, sandbox: Sandbox): Promise<Audit> {
  const { name, path } = file
  const rows = await rowsOf(file)
  const task = file.task ?? likelyTask(rows)
  const guessFor = task === 'arithmetic' ? auditSums : task === 'crypto' ? cipherAuditor(rows) : undefined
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
  const concepts = audited
    .filter(
      ({ row, guess, findings }) =>
        row.function && !guess && !findings.some(({ kind }) => kind === 'contradiction'),
    )
    .map(({ row }) => row)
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
    FINDING_KINDS.map((kind) => [kind, findings.filter((finding) => finding.kind === kind).length]),
  )
  return {
    name,
    path,
    task,
    rows: rows.length,
    behaviours: compared?.behaviours ?? null,
    counts,
    findings,
    notices,
  }
}

async function rowsOf(file: DatasetFile): Promise<AuditedRow[]> {
  const original = originalPlaces(file)
  const items = new Map<string, number>()
  return (await rowsAt(file.path)).map((row, i) => {
    const hash = hashOf([row.data.train, row.data.test])
    if (!items.has(hash)) items.set(hash, items.size)
    return { ...row.data, item: items.get(hash)!, places: original[i] ?? placesOf(row, file.path) }
  })
}

/** One wrong sum makes a file look like none, and an audit must expect wrong examples. */
function likelyTask(rows: AuditedRow[]): Task {
  const task = inferTask(rows)
  const sample = rows.slice(0, 10)
  return task === 'other' && sample.filter((row) => auditSums(row)?.isConvincing).length * 2 > sample.length
    ? 'arithmetic'
    : task
}

function repeatedInputs(row: AuditedRow): Finding[] {
  const seen = new Map<string, Placed>()
  return examplesOf(row, 'normal', 'ood', 'noise', 'test').flatMap((example): Finding[] => {
    const key = equalityKey(example.input) ?? repr(example.input)
    const first = seen.get(key)
    if (!first) {
      seen.set(key, example)
      return []
    }
    const isOverlap = first.field.startsWith('train') && example.field.startsWith('test')
    const message = `${subjectOf(example)} has the input of ${first.place ?? first.field}, ${quote(example.input)}.`
    return [findingIn(row, isOverlap ? 'overlap' : 'repeated-input', message, example, first)]
  })
}

function repeatedRows(rows: AuditedRow[]): Finding[] {
  const byItem = Map.groupBy(rows, ({ item }) => item)
  return rows.flatMap((row) => {
    const { task, repeats = [] } = row.places
    const first = byItem.get(row.item)![0]!
    return [...(first === row ? [] : [{ where: task, of: first.places.task }]), ...repeats].map(
      ({ where, of }) =>
        findingIn({ ...row, places: { task: where } }, 'repeated-row', `The row repeats ${of}.`),
    )
  })
}
