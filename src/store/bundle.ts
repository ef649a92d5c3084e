import { canonicalJson } from '../base/hash.ts'
import type { Sampling } from '../models/types.ts'
import { judgePayer } from './judges.ts'
import { markingKey } from './markings.ts'
import { mergeAccounts, mergeColumns } from './merge/columns.ts'
import { copyRow, type Row } from './merge/rows.ts'
import { runsOfStudy } from './runs.ts'
import { itemsInShare } from './shards.ts'
import {
  shareableFailure,
  shareableModel,
  shareableName,
  shareableRemark,
  shareableReply,
  shareableSampling,
  shareableSpec,
} from './shareable.ts'
import type { Study } from './studies.ts'
import { unpack } from './texts.ts'
import { trialsOfRun } from './trials.ts'
import type { Workspace } from './workspace.ts'

/** Changes a column of JSON, or leaves it null. */
// oxlint-disable-next-line typescript/no-unnecessary-type-parameters -- only the column knows its JSON
const within = <T>(json: unknown, change: (data: T) => unknown): unknown =>
  typeof json === 'string' && json !== '' ? canonicalJson(change(JSON.parse(json))) : json

const text = (value: unknown, change: (text: string) => string): unknown =>
  typeof value === 'string' ? change(value) : value

/** A trial that was stopped halfway has no row, but its calls are paid for. */
const OF_UNFINISHED_TRIALS = `run = @run AND key NOT IN (
  SELECT value ->> 'key' FROM trials JOIN transcripts ON trial = trials.id, json_each(steps) WHERE run = @run)`

/** Copies what is shareable of one study into an empty workspace. Rows keep their numbers, and calls their keys. */
export function copyStudy(from: Workspace, to: Workspace, study: Study): void {
  const copy = (table: string, where: string, value: unknown, change?: (row: Row) => Row): Row[] => {
    const rows = from.all<Row>(`SELECT * FROM ${table} WHERE ${where}`, value)
    for (const row of rows) copyRow({ ours: to, theirs: from }, table, { ...row, ...change?.(row) })
    return rows
  }
  /** What is shareable as it stands stays packed, and so is not compressed again. */
  const shared = <T>(packed: string, change: (data: T) => T): string => {
    const json = unpack(from, packed)
    const changed = JSON.stringify(change(JSON.parse(json)))
    return changed === json ? packed : changed
  }
  const runs = runsOfStudy(from, study)
  const ofDataset = 'IN (SELECT item FROM dataset_items WHERE dataset = ?)'
  for (const dataset of new Set(runs.map((run) => run.dataset))) {
    copy('items', `id ${ofDataset}`, dataset)
    copy('datasets', 'hash = ?', dataset)
    copy('dataset_items', 'dataset = ?', dataset)
    copy('decisions', `item ${ofDataset}`, dataset)
  }
  const { revision } = markingKey(study.marking)
  copy('revisions', 'revision = ?', revision)
  for (const { id } of runs)
    copy('runs', 'id = ?', id, ({ model, sampling }) => ({
      model: within(model, shareableModel),
      sampling: within<Sampling>(sampling, shareableSampling),
    }))
  copy('studies', 'id = ?', study.id, () => ({
    name: shareableName(study.name),
    spec: JSON.stringify(shareableSpec(study.spec)),
    lease: null,
    message: null,
  }))
  copy('study_runs', 'study = ?', study.id, (row) => ({
    model_name: text(row.model_name, shareableName),
    prompts_name: text(row.prompts_name, shareableName),
  }))
  const pair = { ours: to, theirs: from }
  const judges = mergeAccounts(pair, study.id, study.id).map(([account]) => account)
  for (const account of [study.id, ...judges])
    copy('ledger', 'study = ?', account, ({ model }) => ({ model: within(model, shareableModel) }))

  for (const run of runs) {
    copy('executions', 'run = ?', run.id)
    const copyCalls = (where: string, value: unknown, payer = run.id): Row[] =>
      copy('calls', where, value, ({ request, reply }) => ({
        // A call that another run paid for first becomes this one's.
        run: payer,
        request: shared<Sampling>(String(request), shareableSampling),
        reply: shared(String(reply), shareableReply),
      }))
    if (judges.length > 0) copyCalls('run = ?', judgePayer(run.id), judgePayer(run.id))
    const trials = trialsOfRun(from, run)
    if (trials.length < itemsInShare(run) * run.repeats) copyCalls(OF_UNFINISHED_TRIALS, { run: run.id })
    for (const { id } of trials) {
      copy('trials', 'id = ?', id, ({ failure, remarks }) => ({
        failure: text(failure, shareableFailure),
        remarks: within(remarks, (all: string[]) => [...new Set(all.map(shareableRemark))]),
      }))
      const [transcript] = copy('transcripts', 'trial = ?', id)
      copyCalls("key IN (SELECT value ->> 'key' FROM json_each(?))", transcript!.steps)
      copy('verdicts', 'trial = @id AND revision = @revision', { id, revision }, () => ({
        was_correct: null,
      }))
      copy('verdict_details', 'trial = @id AND revision = @revision', { id, revision })
    }
  }
  mergeColumns(pair, study.id, study.id)
}
