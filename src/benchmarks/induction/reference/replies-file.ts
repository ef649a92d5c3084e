import { basename } from 'node:path'
import { z } from 'zod'
import { inputError } from '../../../base/errors.ts'
import { hashOf } from '../../../base/hash.ts'
import { term } from '../../../base/terms.ts'
import {
  COPY_SUFFIX,
  replySchema,
  type ExportedRun,
  type ImportedRun,
  type Reading,
} from '../../../engine/contract/formats.ts'
import { finishSchema } from '../../../engine/contract/stored.ts'
import { methodOf } from '../../../figures/design.ts'
import { counted } from '../../../figures/format.ts'
import { asConstant, dataToJson } from '../../../files/exact-json.ts'
import { fieldsBeside } from '../../../files/fields.ts'
import { eachRow, isLargeJson } from '../../../files/large-json.ts'
import { numeric, share } from '../../../files/options.ts'
import { safeFileName, type OutputFile } from '../../../files/output-files.ts'
import { checkedRows, isJson, type Row } from '../../../files/rows.ts'
import { check } from '../../../files/schema.ts'
import { parseTable } from '../../../files/table.ts'
import { readText } from '../../../files/text-file.ts'
import type { Entry } from '../../../store/records.ts'
import { chooseDatasets } from '../datasets/catalogue.ts'
import { entryOf, exportedNotes, openDataset, type InductionDataset } from '../datasets/dataset.ts'
import { datasetRowSchema, ROW_FIELDS } from '../datasets/read.ts'
import { fewestExamples, countFor } from '../examples/layouts.ts'
import { options as declared } from '../options.ts'
import { asScored } from '../scoring/score.ts'
import { inferTask, inferTypes } from '../task.ts'
import {
  NOISE_KINDS,
  NOISE_WARNINGS,
  schemas,
  TASKS,
  type InductionShapes,
  type Item,
  type Settings,
} from '../types.ts'

/** Rulelab's own file of replies: a row for each, from any program, with any method and factors. */

const EXPORTED_NAME = new RegExp(String.raw`\.replies${COPY_SUFFIX}\.jsonl$`)

export function isRepliesFile(path: string, { dataset, data_path }: Record<string, unknown> = {}): boolean {
  return EXPORTED_NAME.test(path) || (Boolean(dataset ?? data_path) && /\.(?:jsonl?|csv|tsv)$/i.test(path))
}

const text = z.union(
  [z.string().trim().min(1), z.number().transform(String)],
  'must be text or a number. Add it.',
)
const whole = (least: number): z.ZodOptional<z.ZodType<number>> => numeric(z.int().min(least)).optional()

const factorsSchema = z.object({
  model: text,
  mode: text.default('imported'),
  noise_ratio: share().default(0),
  position: whole(-1),
  noise_kind: z.enum(NOISE_KINDS).optional(),
  ood_ratio: share().default(0),
  n_train: whole(1),
  resample: z.union([z.boolean(), z.stringbool()]).optional(),
  noise_warning: z.enum(NOISE_WARNINGS).default('always'),
  rounds: whole(0),
  samples: whole(1),
  good_enough: numeric(z.number()).optional(),
  query_noise: share().optional(),
  seed: numeric(z.int()).default(0),
  temperature: numeric(z.number().min(0)).optional(),
  max_tokens: whole(1),
  reasoning_effort: z.string().optional(),
  prompts: z.string().optional(),
})

const rowSchema = z.object({
  item: text,
  repeat: numeric(z.int().min(0).max(999)).optional(),
  response: z.union(
    [replySchema, z.array(replySchema).min(1)],
    'must be the reply as text, or a list of replies. Add it.',
  ),
  finish: z.array(finishSchema).optional(),
  factors: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]).nullable()).default({}),
  /** Rulelab's exports stand alone, with these and the item itself. */
  task: z.enum(TASKS).optional().catch(undefined),
  shown: schemas.drawn.default([]),
  queried: schemas.answer.shape.queries,
})

const KNOWN_FIELDS = [factorsSchema, rowSchema, datasetRowSchema]
  .flatMap(({ shape }) => Object.keys(shape))
  .concat('method', 'dataset', 'fields')
const COLUMNS = { key: ['response'], all: KNOWN_FIELDS }

const ANY_ROW = z.record(z.string(), z.unknown())

function rowsOf(path: string, notify: (notice: string) => void): Iterable<Row<Record<string, unknown>>> {
  if (isLargeJson(path)) return eachRow(path, ANY_ROW, { warnOfCutOff: notify })
  const source = readText(path)
  const table = isJson(source) ? undefined : parseTable(source, path, COLUMNS)
  if (!table && /\.[ct]sv$/i.test(path) && !source.includes('{'))
    throw inputError(
      `${path}: the table has no column called response. Add a header row with model, item and response.`,
    )
  if (table?.length === 0) throw inputError(`${path}: the table has no rows under its header. Add some.`)
  // An empty cell is an empty reply.
  if (table) return table.map(({ where, data }) => ({ where, data: { response: '', ...data } }))
  return checkedRows(source, path, ANY_ROW, { warnOfCutOff: notify })
}

export async function datasetOfImport(
  options: Record<string, unknown>,
): Promise<InductionDataset | undefined> {
  const choice = check(z.object(declared).pick({ dataset: true, data_path: true, n_test: true }), options)
  if (!choice.dataset && !choice.data_path) return undefined
  const [file, ...others] = chooseDatasets(choice)
  if (others.length > 0)
    throw inputError('A file of replies is about one dataset. Name one, and import the others in turn.')
  return openDataset(file!, choice.n_test)
}

export function readRepliesFile(
  path: string,
  dataset: InductionDataset | undefined,
  { notify, spool }: Reading,
): ImportedRun<InductionShapes>[] {
  const rows = Array.from(rowsOf(path, notify), ({ where, data: { response, ...data } }) => {
    const { response: replies, ...row } = check(rowSchema, { ...data, response }, where)
    const candidates = [replies]
      .flat()
      .map((reply, i) => ({ step: `reply-${i}`, round: 0, reply, finish: row.finish?.[i] ?? 'stop' }))
    const answer = spool.hold({ candidates, selected: [[...candidates.keys()]], queries: row.queried })
    const cutOff = candidates.some(({ finish }) => finish === 'cut-off')
    const reply = { answer, calls: candidates.length, cutOff }
    return { where, data, row: { ...row, isEmpty: replies === '', reply } }
  })
  const find = dataset && finderIn(dataset)
  if (dataset) checkOneDataset(rows)
  const parsed = rows.map(({ where, data, row }) => {
    const given = Object.entries({ mode: data.method, ...row.factors, ...data }).filter(
      ([, value]) => value != null,
    )
    const factors = check(factorsSchema, Object.fromEntries(given), where)
    const own = Object.entries(row.factors).flatMap(([name, value]) =>
      name in factorsSchema.shape || name === 'dataset' || value === null ? [] : [[name, value] as const],
    )
    if (!find && !('train' in data))
      throw inputError(
        `${where}: nothing says which dataset these replies are about. Name it with ${term('dataset')}.`,
      )
    const fields = fieldsBeside(data.fields, ROW_FIELDS)
    const entry = find
      ? find(row.item, where, 'train' in data)
      : { ...entryOf({ ...fields, ...check(datasetRowSchema, data, where) }, 0), label: row.item }
    const name = dataset?.name ?? String(row.factors.dataset ?? 'dataset')
    return { where, row, entry, terms: { ...factors, name, own: Object.fromEntries(own) } }
  })
  const ignored = [...new Set(rows.flatMap(({ data }) => Object.keys(data)))].filter(
    (name) => !KNOWN_FIELDS.includes(name),
  )
  if (ignored.length > 0 && dataset)
    notify(`${basename(path)}: ${ignored.join(', ')} left out. A factor of your own goes under "factors".`)
  const empty = parsed.filter(({ row }) => row.isEmpty && !row.finish)
  if (empty.length > 0)
    notify(
      `${empty[0]!.where}: an empty reply counts as wrong, and the file has ${empty.length}. If its call failed, leave the row out.`,
    )
  const numbers = new Set(parsed.map(({ row }) => row.item))
  if (dataset && !/^[1-9]/.test(dataset.entries[0]!.label) && numbers.has('1') && !numbers.has('0'))
    notify(
      `${basename(path)} has item 1 and no item 0. Items count from 0: if yours count from 1, lower them.`,
    )

  return Array.from(Map.groupBy(parsed, ({ terms }) => hashOf(terms)).values(), (members) => {
    const { where, terms, row: first } = members[0]!
    const items = (dataset?.entries ?? members.map(({ entry }) => entry)).map(({ item }) => item)
    const taken = new Map<string, string>()
    const trials = members.map(({ where: place, row, entry }) => {
      const slot = `${hashOf(entry.item)} ${row.repeat ?? 0}`
      if (taken.has(slot)) {
        throw inputError(
          `${place}: ${taken.get(slot)} has a reply to this item already. Tell the two apart with "repeat", or with a factor such as "mode".`,
        )
      }
      taken.set(slot, place.slice(path.length + 2))
      return { entry, repeat: row.repeat ?? 0, drawn: row.shown, ...row.reply }
    })
    const { temperature, max_tokens: maxTokens, reasoning_effort: reasoningEffort, seed } = terms
    return {
      model: terms.model,
      source: basename(path),
      dataset: terms.name,
      hasDataset: Boolean(dataset),
      asked: { sampling: { temperature, maxTokens, reasoningEffort }, seed, promptsName: terms.prompts },
      settings: settingsOf(terms, items, dataset?.task ?? first.task ?? inferTask(items), where),
      trials,
    }
  })
}

function checkOneDataset(rows: Row<Record<string, unknown>>[]): void {
  const named = rows.flatMap(({ where, data }) => {
    const name = data.dataset ?? Object(data.factors).dataset
    return name == null ? [] : { where, name: String(name) }
  })
  const other = named.find(({ name }) => name !== named[0]!.name)
  if (other)
    throw inputError(
      `${other.where}: this reply is about ${other.name}, and earlier ones about ${named[0]!.name}. Give each dataset a file of its own, and import them in turn.`,
    )
}

/** By its id, or else by its number, counted from 0. An export's numbers leave out repeated rows, as Rulelab's do. */
function finderIn({
  name,
  entries,
  firstCopy,
}: InductionDataset): (item: string, where: string, isExported: boolean) => Entry<Item> {
  const byLabel = Map.groupBy(entries, ({ label }) => label)
  const hasNumbers = entries.some(({ label }) => /^\d+$/.test(label))
  const ids = new Set(entries.map(({ notes }) => String(notes.id ?? notes.index)))
  return (item, where, isExported) => {
    if (firstCopy && !isExported && !ids.has(item) && Number(item) >= firstCopy.ordinal)
      throw inputError(
        `${where}: item ${item} could be either of two rows, because ${firstCopy.where} repeats an earlier one. Give the rows ids, and name the items by those.`,
      )
    const found =
      byLabel.get(item) ??
      (!hasNumbers && /^\d+$/.test(item) ? entries.slice(Number(item), Number(item) + 1) : [])
    if (found.length === 1) return found[0]!
    throw inputError(
      found.length > 1
        ? `${where}: ${counted(found.length, 'row')} of ${name} have the id "${item}". Give each its own.`
        : `${where}: ${name} has no item "${item}". Use a row's id, or where it has none its number, from 0: "${entries[0]!.label}" to "${entries.at(-1)!.label}".`,
    )
  }
}

function settingsOf(
  terms: z.infer<typeof factorsSchema> & { own: NonNullable<Settings['factors']> },
  items: Item[],
  task: Settings['task'],
  where: string,
): Settings {
  const { noise_kind: kind } = terms
  const nTrain = terms.n_train ?? fewestExamples(items)
  const [noisy = 0, ood = 0] = (['noise_ratio', 'ood_ratio'] as const).map((flag) =>
    countFor(`${where}: ${flag}`, terms[flag], nTrain),
  )
  return {
    nTrain,
    noisy,
    ood,
    position: noisy === 0 || kind === 'drop' ? null : (terms.position ?? nTrain - noisy),
    noiseKind: noisy === 0 || kind === 'dataset' ? undefined : kind,
    resample: terms.resample || undefined,
    rounds: terms.rounds,
    samples: terms.samples,
    goodEnough: terms.good_enough,
    queryNoise: terms.query_noise,
    task,
    mode: terms.mode,
    noiseWarning: terms.noise_warning,
    types: inferTypes(items.slice(0, 1)),
    templates: {},
    factors: terms.own,
  }
}

/** For a run that the research script's files cannot describe. It holds the replies that counted, and imports as it is. */
export function repliesFileOf(run: ExportedRun<InductionShapes>): OutputFile {
  const { result, settings, rules } = run
  const lines = (): Iterable<string> =>
    run.trials().map(({ entry, repeat, drawn, answer, detail }) => {
      const { selected } = asScored({ answer, detail }, rules)
      const chosen = selected.at(-1)!.map((i) => answer.candidates[i]!)
      return dataToJson({
        model: result.model,
        item: entry.label,
        repeat,
        response: chosen.length === 1 ? chosen[0]!.reply : chosen.map(({ reply }) => reply),
        finish: chosen.map(({ finish }) => finish),
        factors: result.factors,
        task: settings.task,
        shown: drawn,
        queried: answer.queries?.map(({ step: _step, ...query }) => query),
        ...exportedNotes(entry.notes),
        train: asConstant(entry.item.train),
        test: asConstant(entry.item.test),
      })
    })
  return {
    name: safeFileName(`${result.model}_${result.dataset}_${methodOf(result)}_${result.id}.replies.jsonl`),
    kind: 'replies',
    lines,
  }
}
