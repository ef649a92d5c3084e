import { basename } from 'node:path'
import { inputError } from '../../base/errors.ts'
import { columnName, parseTable } from '../../files/table.ts'
import { readText } from '../../files/text-file.ts'
import {
  columnsOfRun,
  deleteRater,
  saveRatings,
  scoredSlots,
  type Cell,
  type Cells,
  type Rater,
  type Rating,
  type StoredColumn,
} from '../../store/columns.ts'
import { runsOfStudy } from '../../store/runs.ts'
import type { Study } from '../../store/studies.ts'
import type { Workspace } from '../../store/workspace.ts'
import type { Notify } from '../results/progress.ts'
import { cellReader } from './label-cells.ts'
import { admit, builtInNames, LONGEST_LABEL, loosely, objectionToName } from './names.ts'

const HASH = ['itemhash', 'item_hash']
const KEY = ['run', ...HASH, 'repeat']
/** As trials.csv has it. A spreadsheet drops the leading zeros of one that is all digits. */
const shortHash = (cell = ''): string => cell.trim().toLowerCase().padStart(12, '0').slice(0, 12)

/** By the name that a table's rows have for it, each column's name in the file's own capitals. */
function headerOf(text: string): Map<string, string> {
  const line = /^.*item[ _-]?hash.*$/im.exec(text)?.[0] ?? ''
  const names = line.split(/[,;\t|]/).map((cell) =>
    cell
      .replaceAll('"', '')
      .trim()
      .replace(/[\s-]+/g, '_'),
  )
  return new Map(names.filter(Boolean).map((name) => [columnName(name), name]))
}

/** `trial` is its run, item and repeat. */
interface LabelRow {
  where: string
  trial: string
  data: Record<string, string | undefined>
}

function readRows(path: string): { rows: LabelRow[]; spelt: Map<string, string> } {
  const text = readText(path)
  const spelt = headerOf(text)
  const table = parseTable(text, path, { key: HASH, all: [...KEY, ...spelt.keys()] })
  if (!table?.length)
    throw inputError(
      `${path}: there are no labels. The file needs the columns run, itemHash and repeat, as trials.csv has them, and yours beside them.`,
    )
  const rows = table.map(({ where, data }) => {
    const { run, itemhash, item_hash, repeat = '0' } = data
    return { where, data, trial: [shortHash(run), shortHash(itemhash ?? item_hash), Number(repeat)].join() }
  })
  return { rows, spelt }
}

/** A column's values by `trial`. */
function valuesOf(
  rows: LabelRow[],
  header: string,
  name: string,
  rated: StoredColumn[],
  objectionTo: (trial: string) => string | false | undefined,
): Map<string, Cell> {
  const texts = rows.map(({ data }) => (Object.hasOwn(data, header) ? data[header]!.trim() : ''))
  const read = cellReader(name, texts, rated)
  const values = new Map<string, Cell>()
  for (const [i, { where, trial }] of rows.entries()) {
    const value = texts[i] ? read(texts[i]) : ''
    if (value === '') continue
    if (typeof value === 'object') throw inputError(`${where}: ${value.objection}`)
    const objection =
      objectionTo(trial) ||
      (String(value).length > LONGEST_LABEL &&
        `${name} has more than ${LONGEST_LABEL} characters. Shorten it.`) ||
      ((values.get(trial) ?? value) !== value &&
        `an earlier row gives this trial another ${name}. Keep one, or give each rater a file.`)
    if (objection) throw inputError(`${where}: ${objection}`)
    values.set(trial, value)
  }
  return values
}

/** A spreadsheet saves fewer digits than it read. */
const isSame = (a: Cell | undefined, b: Cell): boolean =>
  typeof a === 'number' && typeof b === 'number' ? Math.abs(a - b) <= 1e-6 * Math.abs(a) : a === b

/** Gives the studies the columns of a CSV file, in place of those of an earlier file of its name. Returns the trials that it labels. */
export function takeLabels(
  workspace: Workspace,
  path: string,
  studies: Study[],
  { notify, isDry }: { notify: Notify; isDry?: boolean },
): number {
  const file = basename(path)
  const { rows, spelt } = readRows(path)
  const runs = studies.map((study) => runsOfStudy(workspace, study))
  const builtIn = new Set(runs.flatMap((own) => [...builtInNames(workspace, own)]))
  const others = runs
    .flat()
    .flatMap((run) => columnsOfRun(workspace, run))
    .filter(({ rater }) => rater.by !== 'file' || rater.name !== file)
  const slots = Map.groupBy(
    studies.flatMap((study) => scoredSlots(workspace, study).map((slot) => ({ ...slot, study }))),
    ({ run, hash, repeat }) => [run, shortHash(hash), repeat].join(),
  )
  const noTrial = `no scored trial of ${studies.map((study) => `"${study.name}"`).join(' or ')} has this run, itemHash and repeat. Copy them from trials.csv as text, or name the study.`

  // A copy of trials.csv has Rulelab's columns too, and a table from pandas or R has one without a name.
  const headers = [...new Set(rows.flatMap(({ data }) => Object.keys(data)))].filter(
    (name) => name && !KEY.includes(name),
  )
  const leftOut = headers.filter((name) => builtIn.has(loosely(name)) || name.includes('.'))
  const copied: string[] = []
  const columns: Rater['columns'] = {}
  const labelled = new Map<string, Cells>()
  for (const header of headers.filter((one) => !leftOut.includes(one))) {
    const rated = others.filter(({ name }) => loosely(name) === loosely(header))
    const name = rated[0]?.name ?? spelt.get(header) ?? header
    const badName = objectionToName(name, builtIn)
    const values = valuesOf(rows, header, name, rated, (trial) => badName ?? (!slots.has(trial) && noTrial))
    const isKnown = ([trial, value]: [string, Cell]): boolean =>
      rated.some((column) => isSame(column.values.get(slots.get(trial)![0]!.id), value))
    // As a second rating, it would be in perfect agreement with its own source.
    const isCopied = leftOut.length > 0 && values.size > 0 && values.entries().every(isKnown)
    if (isCopied) copied.push(name)
    for (const [trial, value] of isCopied ? [] : values) {
      const objection = admit(columns, name, value)
      if (objection) throw inputError(`${path}: ${objection}`)
      labelled.set(trial, { ...labelled.get(trial), [name]: value })
    }
  }

  const rulelabs = leftOut.map((header) => spelt.get(header) ?? header).join(', ')
  const unchanged = `These columns are as they were exported, and so are no second rating: ${copied.join(', ')}. For one, use a file without Rulelab's other columns.`
  if (labelled.size === 0)
    throw inputError(
      `${path}: it has no value of yours${rulelabs && `, only Rulelab's own (${rulelabs})`}. ${copied.length > 0 ? unchanged : 'Add a column under another name.'}`,
    )
  if (rulelabs) notify(`These columns of ${path} are Rulelab's own, and are left out: ${rulelabs}.`)
  if (copied.length > 0) notify(unchanged)

  const given = [...labelled].flatMap(([trial, cells]) =>
    slots.get(trial)!.map((slot) => ({ ...slot, cells })),
  )
  workspace.write(() => {
    for (const study of isDry ? [] : studies) {
      const rater: Rater = {
        study: study.id,
        by: 'file',
        name: file,
        file,
        source: null,
        judge: null,
        columns,
      }
      const ratings = given.filter((one) => one.study === study).map(({ id, cells }): Rating => [id, cells])
      deleteRater(workspace, rater)
      if (ratings.length > 0) saveRatings(workspace, rater, ratings, study.marking)
    }
  })
  return labelled.size
}
