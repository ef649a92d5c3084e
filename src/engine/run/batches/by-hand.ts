import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { headOf } from '../../../base/disk.ts'
import { inputError } from '../../../base/errors.ts'
import { isLargeJson, objectsIn } from '../../../files/large-json.ts'
import { safeFileName, writeFiles } from '../../../files/output-files.ts'
import { isJson, parseRows } from '../../../files/rows.ts'
import { check } from '../../../files/schema.ts'
import { readText } from '../../../files/text-file.ts'
import { inspected } from '../../../models/flaws.ts'
import { outcomeOf, resultSchema } from '../../../models/remote/batch/results.ts'
import { readErrorBody } from '../../../models/remote/classify.ts'
import type { Model, Reply } from '../../../models/types.ts'
import { askerOf, batchOf, findBatch, findParked } from '../../../store/batches.ts'
import { findReply, hasCall } from '../../../store/journal.ts'
import type { Workspace } from '../../../store/workspace.ts'
import type { Reading } from '../../contract/formats.ts'
import type { Plan } from '../../plan/plan.ts'
import type { Notify } from '../../results/progress.ts'
import { Meter } from '../budget.ts'
import { settleCall } from './collect.ts'

// Batches that the user carries by hand: OpenAI's files of requests to upload, and any provider's results.

const MOST_LINES = 50_000
const MOST_BYTES = 195e6
const HEAD_BYTES = 65_536

export function checkRequestFiles({ models, spec }: Plan): void {
  const other = models.find(({ requestLine }) => !requestLine)
  if (other)
    throw inputError(
      `--do_batch writes OpenAI's file of requests, and ${other.name} does not take that. Use --batch.`,
    )
  if (spec.budget !== undefined || spec.batch)
    throw inputError(
      '--do_batch sends nothing, so it goes with neither --budget nor --batch. See its cost with --dry-run.',
    )
}

export interface RequestFiles {
  /** The paths of the files to upload, and the number of requests in them. */
  files: string[]
  written: number
  /** Earlier files that hold some of the requests, and may have been uploaded. `others` counts the rest in them. */
  earlier: { path: string; own: number; others: number }[]
}

const DATED = /_\d\d_\d\d(?:_part\d+)?\.jsonl$/

/**
 * Nothing tells whether a file has been uploaded. So until a batch's reply to it is stored, it is never added to, and
 * its requests go into no other. After that, today's file is written again with what is left to ask.
 */
export function writeRequestFiles(
  workspace: Workspace,
  folder: string,
  model: Model,
  keys: string[],
): RequestFiles {
  const today = new Date()
  const day = [today.getMonth() + 1, today.getDate()].map((part) => String(part).padStart(2, '0')).join('_')
  const stem = `${safeFileName(model.name)}_${day}`
  const nameOf = (part: number): string => `${stem}${part > 0 ? `_part${part + 1}` : ''}.jsonl`
  const write = (name: string, part: string[]): string[] =>
    writeFiles(folder, [{ name, kind: 'derived', lines: () => (part.length > 0 ? part : ['']) }], () => {})

  const lines = new Map<string, string>()
  const mayBeOut = new Map<string, Set<string>>()
  const reusable = new Set<string>()
  // Under any name, since one model may have two.
  for (const name of readdirSync(folder)
    .filter((one) => DATED.test(one))
    .toSorted()) {
    const [path, isTodays] = [join(folder, name), name.startsWith(stem)]
    if (!isTodays && batchFileKind(path) !== 'requests') continue
    const held = requestsIn(path)
    const wanted = new Map([...held].filter(([key]) => !hasCall(workspace, key) && !batchOf(workspace, key)))
    if (wanted.size > 0 && !held.keys().some((key) => findReply(workspace, key)?.batched)) {
      mayBeOut.set(name, new Set(wanted.keys()))
      if (wanted.size < held.size) write(name, [...wanted.values()])
    } else if (isTodays) {
      reusable.add(name)
      for (const [key, line] of wanted) lines.set(key, line)
    }
  }
  for (const key of keys) {
    const call = findParked(workspace, key)
    if (call?.batch === null) lines.set(key, model.requestLine!(key, call.request))
  }
  for (const held of mayBeOut.values()) for (const key of held) lines.delete(key)

  let at = 0
  const files = inParts(lines.values()).flatMap((part) => {
    while (mayBeOut.has(nameOf(at))) at++
    reusable.delete(nameOf(at))
    return write(nameOf(at++), part)
  })
  // A file that is no longer needed is emptied, lest it be uploaded again.
  for (const name of reusable) write(name, [])
  const earlier = [...mayBeOut].flatMap(([name, held]) => {
    const own = keys.filter((key) => held.has(key)).length
    return own > 0 ? { path: join(folder, name), own, others: held.size - own } : []
  })
  return { files, written: lines.size, earlier }
}

/** The lines of a file, by their keys. */
function requestsIn(path: string): Map<string, string> {
  const lines = readText(path).split('\n')
  return new Map(
    lines
      .filter((line) => line.trim())
      .map((line) => [/"custom_id":\s*"([^"]*)"/.exec(line)?.[1] ?? line, line]),
  )
}

function inParts(lines: Iterable<string>): string[][] {
  const parts: string[][] = []
  let room = 0
  for (const line of lines) {
    const bytes = Buffer.byteLength(line) + 1
    if (bytes > room || parts.at(-1)!.length === MOST_LINES) {
      parts.push([])
      room = MOST_BYTES
    }
    parts.at(-1)!.push(line)
    room -= bytes
  }
  return parts
}

interface ResultFile {
  path: string
  /** A request that was not run has no reply, and the provider's reason. */
  results: { key: string; reply?: () => Reply; reason?: string }[]
}

/** By the content, since providers name these files by ids. */
export function batchFileKind(path: string): 'requests' | 'results' | undefined {
  // The marks are ASCII, which every encoding spells alike but for a byte-order mark and UTF-16's zeros.
  const head = headOf(path, HEAD_BYTES)
    .toString('latin1')
    .replace(/^[\x80-\xff]+/, '')
    .replaceAll('\0', '')
  if (!isJson(head) || !/[{,]\s*"custom_id"\s*:/.test(head)) return undefined
  return /[{,]\s*"(?:response|result|error)"\s*:/.test(head) ? 'results' : 'requests'
}

export function readResultFile(path: string, { notify, spool }: Reading): ResultFile {
  const options = { warnOfCutOff: notify }
  const rows = isLargeJson(path) ? objectsIn(path, 0, options) : parseRows(readText(path), path, options)
  const results = Array.from(rows, ({ where, data }) => {
    const result = check(resultSchema, data, where)
    const outcome = outcomeOf(result)
    if ('text' in outcome) return { key: result.custom_id, reply: spool.hold(outcome) }
    const { message } = readErrorBody(outcome.error)
    return { key: result.custom_id, reason: message.replace(/[\s\p{Cc}]+/gu, ' ').slice(0, 300) }
  })
  return { path, results }
}

/** Stores the replies that the workspace awaits, and returns the studies that asked for any of the file's. */
export function takeResults(workspace: Workspace, { path, results }: ResultFile, notify: Notify): string[] {
  const studies = new Set<string>()
  const meters = new Map<string, Meter>()
  const counts = {
    stored: 0,
    'already stored': 0,
    'not run by the provider': 0,
    'not asked for by this workspace': 0,
  }
  for (const { key, reply } of results) {
    const asker = askerOf(workspace, key)
    const call = findParked(workspace, key)
    if (asker) studies.add(asker.study)
    if (call && reply) {
      const model = asker?.model ?? '{}'
      const meter = meters.get(model) ?? new Meter(JSON.parse(model), null, { isBatched: true })
      meters.set(model, meter)
      const study = call.batch ? findBatch(workspace, call.batch).study : (asker?.study ?? '')
      const { model: id = '' }: { model?: string } = JSON.parse(model)
      settleCall(workspace, call, inspected(id, call.request, reply()), { study, meter })
    }
    if (call) counts[reply ? 'stored' : 'not run by the provider']++
    else counts[asker ? 'already stored' : 'not asked for by this workspace']++
  }
  if (counts['not asked for by this workspace'] === results.length) {
    throw inputError(
      `${path}: this workspace asked for none of these results. Import them into the workspace in which --do_batch wrote the requests, or run that command here first. The research script's own batches cannot be imported, as they do not keep what was drawn for each prompt.`,
    )
  }
  const parts = Object.entries(counts).flatMap(([what, count]) => (count > 0 ? `${count} ${what}` : []))
  const reason = results.find((result) => result.reason)?.reason
  notify(
    `${path}: of ${results.length} results, ${parts.join(', ')}.${reason ? ` The first fault: ${reason}` : ''}`,
  )
  return [...studies]
}
