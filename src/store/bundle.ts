import { canonicalJson } from '../base/hash.ts'
import type { Reply, Sampling } from '../models/types.ts'
import { markingKey } from './markings.ts'
import { copyRow, type Row } from './merge/rows.ts'
import { runsOfStudy } from './runs.ts'
import {
  shareableFailure,
  shareableModel,
  shareableName,
  shareableRemark,
  shareableSampling,
  shareableSpec,
} from './shareable.ts'
import type { Study } from './studies.ts'
import { unpacked } from './texts.ts'
import { trialsOfRun } from './trials.ts'
import type { Workspace } from './workspace.ts'

/** Changes a column of JSON, or leaves it null. */
// oxlint-disable-next-line typescript/no-unnecessary-type-parameters -- only the column knows its JSON
const within = <T>(json: unknown, change: (data: T) => unknown): unknown =>
  typeof json === 'string' && json !== '' ? canonicalJson(change(JSON.parse(json))) : json

const text = (value: unknown, change: (text: string) => string): unknown =>
  typeof value === 'string' ? change(value) : value

/** Copies what is shareable of one study into an empty workspace. Rows keep their numbers, and calls their keys. */
export function copyStudy(from: Workspace, to: Workspace, study: Study): void {
  const copy = (
    table: string,
    where: string,
    value: unknown,
    change: (row: Row) => Row = () => ({}),
  ): Row[] => {
    const rows = from.all<Row>(`SELECT * FROM ${table} WHERE ${where}`, value)
    for (const row of rows) copyRow({ ours: to, theirs: from }, table, { ...row, ...change(row) })
    return rows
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
  copy('ledger', 'study = ?', study.id, ({ model }) => ({ model: within(model, shareableModel) }))

  for (const run of runs) {
    copy('executions', 'run = ?', run.id)
    for (const { id } of trialsOfRun(from, run)) {
      copy('trials', 'id = ?', id, ({ failure, remarks }) => ({
        failure: text(failure, shareableFailure),
        remarks: within(remarks, (all: string[]) => [...new Set(all.map(shareableRemark))]),
      }))
      const [transcript] = copy('transcripts', 'trial = ?', id)
      // A call that another run paid for first becomes this one's.
      copy('calls', "key IN (SELECT value ->> 'key' FROM json_each(?))", transcript!.steps, (call) => {
        const reply = unpacked<Reply>(from, String(call.reply))
        return {
          run: run.id,
          request: JSON.stringify(shareableSampling(unpacked(from, String(call.request)))),
          reply: JSON.stringify({ ...reply, adaptations: reply.adaptations?.map(shareableRemark) }),
        }
      })
      copy('verdicts', 'trial = @id AND revision = @revision', { id, revision }, () => ({
        was_correct: null,
      }))
      copy('verdict_details', 'trial = @id AND revision = @revision', { id, revision })
    }
  }
}
