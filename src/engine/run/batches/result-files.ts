import { inputError } from '../../../base/errors.ts'
import { headOf } from '../../../base/disk.ts'
import { isLargeJson, objectsIn } from '../../../files/large-json.ts'
import { isJson, parseRows } from '../../../files/rows.ts'
import { check } from '../../../files/schema.ts'
import { readText } from '../../../files/text-file.ts'
import { inspected } from '../../../models/flaws.ts'
import { outcomeOf, resultSchema } from '../../../models/remote/batch/results.ts'
import { readErrorBody } from '../../../models/remote/classify.ts'
import type { Reply } from '../../../models/types.ts'
import { askerOf, findBatch, findParked } from '../../../store/batches.ts'
import type { Workspace } from '../../../store/workspace.ts'
import type { Reading } from '../../contract/formats.ts'
import { Meter } from '../budget.ts'
import { settleCall } from './settle.ts'

/** Files of batch results that the user has fetched from a provider. */

const HEAD_BYTES = 65_536

export interface ResultFile {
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
    return {
      key: result.custom_id,
      reason: readErrorBody(outcome.error)
        .message.replace(/[\s\p{Cc}]+/gu, ' ')
        .slice(0, 300),
    }
  })
  return { path, results }
}

/** Stores the replies that the workspace awaits, and returns the studies that asked for any of the file's. */
export function takeResults(
  workspace: Workspace,
  { path, results }: ResultFile,
  notify: (notice: string) => void,
): string[] {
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
    counts[
      call
        ? reply
          ? 'stored'
          : 'not run by the provider'
        : asker
          ? 'already stored'
          : 'not asked for by this workspace'
    ]++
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
