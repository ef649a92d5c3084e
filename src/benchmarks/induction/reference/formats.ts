import { basename } from 'node:path'
import { term } from '../../../base/terms.ts'
import type { Formats } from '../../../engine/contract/formats.ts'
import { LONGEST_NAME, usableName } from '../../../files/dataset-files.ts'
import { datasetHash } from '../../../store/datasets.ts'
import type { Entry } from '../../../store/records.ts'
import { datasetStore } from '../datasets/catalogue.ts'
import { toJsonLines } from '../datasets/dataset.ts'
import type { InductionShapes, Item } from '../types.ts'
import { NAME_PATTERN, parseFileName } from './file-name.ts'
import { readReplies } from './read.ts'
import { datasetOfImport, isRepliesFile, readRepliesFile } from './replies-file.ts'
import { writeRuns } from './write.ts'

/** The script's scores, and its batch requests, which are named for a model and a day. */
const WITHOUT_REPLIES = /^(?:results|completed|consistency_score|.+_[01]\d_[0-3]\d)\.jsonl$/

/** The files of the "Patterns Over Principles" research script, and Rulelab's own file of replies. */
export const formats: Formats<InductionShapes> = {
  names: `${NAME_PATTERN} (replies from another program need ${term('dataset')})`,
  recognise(path, options) {
    if (parseFileName(basename(path)) || isRepliesFile(path, options)) return 'replies'
    return WITHOUT_REPLIES.test(basename(path)) ? 'summary' : undefined
  },
  async read(paths, reading, options) {
    const isOfReference = (path: string): boolean => parseFileName(basename(path)) !== undefined
    const dataset = paths.every(isOfReference) ? undefined : await datasetOfImport(options)
    return paths.flatMap((path) =>
      isOfReference(path) ? readReplies(path, reading) : readRepliesFile(path, dataset, reading),
    )
  },
  continues: (earlier, later) =>
    earlier.candidates.every(({ reply }, i) => reply === later.candidates[i]?.reply) &&
    (earlier.candidates.length < later.candidates.length ||
      earlier.candidates.some(({ seen }, i) => !seen && later.candidates[i]!.seen)),
  saveDataset: saveImported,
  write: writeRuns,
}

/** Nobody chose this name, so it is never refused: it is made usable, and gains part of the hash if it is taken. */
function saveImported(dataset: string, entries: Entry<Item>[]): string {
  const hash = datasetHash(entries).slice(0, 12)
  const plain = usableName(`imported-${dataset}`)
  const stem = usableName(
    Array.from(plain)
      .slice(0, LONGEST_NAME - 13)
      .join(''),
  )
  let name = plain
  for (name of [plain, `${stem}-${hash.slice(0, 6)}`, `${stem}-${hash}`]) {
    const holder = datasetStore.holderOf(name)
    if (!holder) break
    if (datasetStore.list([holder]).datasets[0]?.hash === hash) return holder.name
  }
  const text = toJsonLines(entries.map(({ item, notes }) => ({ ...notes, ...item })))
  return datasetStore.save([{ name, origin: 'import', text }])[0]!.name
}
