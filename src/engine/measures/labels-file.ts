import { basename } from 'node:path'
import { inputError } from '../../base/errors.ts'
import { withTypedFields } from '../../files/fields.ts'
import { columnName, parseTable } from '../../files/table.ts'
import { readText } from '../../files/text-file.ts'
import {
  deleteRater,
  ratersOf,
  saveRatings,
  scoredSlots,
  type Cells,
  type Rater,
} from '../../store/columns.ts'
import { runsOfStudy } from '../../store/runs.ts'
import type { Study } from '../../store/studies.ts'
import type { Workspace } from '../../store/workspace.ts'
import type { Notify } from '../results/progress.ts'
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

/** Gives the studies the columns of a CSV file, in place of those of an earlier file of its name. Returns the trials that it labels. */
export function takeLabels(
  workspace: Workspace,
  path: string,
  studies: Study[],
  { notify, isDry }: { notify: Notify; isDry?: boolean },
): number {
  const text = readText(path)
  const spelt = headerOf(text)
  const table = parseTable(text, path, { key: HASH, all: [...KEY, ...spelt.keys()] })
  if (!table?.length)
    throw inputError(
      `${path}: there are no labels. The file needs the columns run, itemHash and repeat, as trials.csv has them, and yours beside them.`,
    )
  const builtIn = new Set(
    studies.flatMap((study) => [...builtInNames(workspace, runsOfStudy(workspace, study))]),
  )
  const known = studies
    .flatMap(({ id }) => ratersOf(workspace, id))
    .filter(({ file }) => file !== basename(path))
  const kinds = known.flatMap(({ columns }) => Object.entries(columns))

  // A copy of trials.csv has Rulelab's columns too, and a table from pandas or R has one without a name.
  const headers = [...new Set(table.flatMap(({ data }) => Object.keys(data)))].filter(
    (name) => name && !KEY.includes(name),
  )
  const own = headers.filter((name) => !builtIn.has(loosely(name)) && !name.includes('.'))
  const leftOut = headers.filter((name) => !own.includes(name)).join(', ')
  if (own.length === 0)
    throw inputError(
      `${path}: it has no column of yours${leftOut && `, only Rulelab's own (${leftOut})`}. Add one under another name.`,
    )
  const texts = kinds.flatMap(([name, kind]) =>
    kind === 'label' ? own.filter((one) => loosely(one) === loosely(name)) : [],
  )
  const nameOf = (header: string): string =>
    kinds.find(([name]) => loosely(name) === loosely(header))?.[0] ?? spelt.get(header) ?? header

  const slots = studies.flatMap((study) => scoredSlots(workspace, study).map((slot) => ({ ...slot, study })))
  const byKey = Map.groupBy(slots, ({ run, hash, repeat }) => [run, shortHash(hash), repeat].join())
  const columns: Rater['columns'] = {}
  const labelled = new Map<string, Cells>()
  for (const [i, { where, data }] of withTypedFields(table, [...KEY, ...texts]).entries()) {
    const { run, itemhash, item_hash, repeat = '0' } = table[i]!.data
    const key = [shortHash(run), shortHash(itemhash ?? item_hash), Number(repeat)].join()
    const cells = labelled.get(key) ?? {}
    for (const header of own.filter((one) => Object.hasOwn(data, one) && data[one] !== '')) {
      const [name, cell] = [nameOf(header), data[header]!]
      const value = typeof cell === 'string' ? cell.trim() : cell
      const objection =
        (objectionToName(name, builtIn) ??
          (String(value).length > LONGEST_LABEL &&
            `${name} has more than ${LONGEST_LABEL} characters. Shorten it.`)) ||
        (!byKey.has(key) &&
          `no scored trial of ${studies.map((study) => `"${study.name}"`).join(' or ')} has this run, itemHash and repeat. Copy them from trials.csv as text, or name the study.`) ||
        (Object.hasOwn(cells, name) &&
          cells[name] !== value &&
          `an earlier row gives this trial another ${name}. Keep one, or give each rater a file.`) ||
        admit(columns, name, value)
      if (objection) throw inputError(`${where}: ${objection}`)
      labelled.set(key, Object.assign(cells, { [name]: value }))
    }
  }
  if (leftOut) notify(`These columns of ${path} are Rulelab's own, and are left out: ${leftOut}.`)

  const file = basename(path)
  const rated = [...labelled].flatMap(([key, cells]) => byKey.get(key)!.map((slot) => ({ ...slot, cells })))
  workspace.write(() => {
    for (const [study, some] of isDry ? [] : Map.groupBy(rated, (one) => one.study)) {
      const rater: Rater = {
        study: study.id,
        by: 'file',
        name: file,
        file,
        source: null,
        judge: null,
        columns,
      }
      deleteRater(workspace, rater)
      saveRatings(
        workspace,
        rater,
        some.map(({ id, cells }) => [id, cells]),
        study.marking,
      )
    }
  })
  return labelled.size
}
