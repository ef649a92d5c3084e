import { basename } from 'node:path'
import { inputError } from '../../../base/errors.ts'
import { hashOf } from '../../../base/hash.ts'
import type { ImportedRun, ImportedTrial, Reading } from '../../../engine/contract/formats.ts'
import { eachRow } from '../../../files/large-json.ts'
import type { Entry } from '../../../store/records.ts'
import { entryOf } from '../dataset.ts'
import { datasetRowSchema } from '../datasets/read.ts'
import { effortOf } from '../methods/index.ts'
import { inferTypes } from '../task.ts'
import { RANDOM_POSITION, type InductionShapes, type Item, type Layout, type Shown } from '../types.ts'
import { parseFileName, type FileLabel } from './file-name.ts'
import { answerIn, replyRowSchema, scriptWarningOf, shownIn, type ReplyRow } from './read-row.ts'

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
    const entry = entryOf(datasetRowSchema.parse(row), met.size)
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
      noiseWarning: noiseWarning ?? scriptWarningOf(mode),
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
