import { entryReader, fieldNamesOf } from '../../store/datasets.ts'
import type { Cell, Rater } from '../../store/columns.ts'
import type { StudyRun } from '../../store/runs.ts'
import type { Workspace } from '../../store/workspace.ts'
import { tidyRun } from '../transfer/tidy-trials.ts'
import { benchmarkNamed } from '../contract/registry.ts'

/** What a user's column may be called, and what it may hold. */

const MOST_COLUMNS = 100
export const LONGEST_LABEL = 200
const KINDS = { number: 'a number', truth: 'a truth value', label: 'a label' }
/** The measures of `contrast` that are no column of trials.csv. */
const DERIVED = ['accuracy', 'consistency', 'tokens']

/** `noisySlots`, `noisy_slots` and `Noisy slots` are one name. */
export const loosely = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '')

/** Loosely spelt: those of trials.csv, and all that its runs may yet bring. */
export function builtInNames(workspace: Workspace, runs: StudyRun[]): Set<string> {
  const { measures, factors } = benchmarkNamed(runs[0]!.benchmark)
  const entryAt = entryReader(workspace)
  const ofTrials = runs.flatMap((run) => {
    const row = Iterator.from(tidyRun(workspace, run, entryAt)).find(({ status }) => status === 'scored')
    return Object.keys(row ?? {})
  })
  const fields = [...new Set(runs.map(({ dataset }) => dataset))].flatMap((one) =>
    fieldNamesOf(workspace, one),
  )
  return new Set(
    [...DERIVED, ...Object.keys({ ...measures, ...factors }), ...ofTrials, ...fields].map(loosely),
  )
}

export function objectionToName(name: string, builtIn: Set<string>): string | undefined {
  if (!/^\p{L}[\p{L}\p{N}_]{0,59}$/u.test(name))
    return `a column cannot be called "${name.slice(0, 70)}". Use a letter, then up to 59 letters, digits and underscores.`
  if (builtIn.has(loosely(name)))
    return `${name} is the name of one of Rulelab's own columns. Call yours something else.`
  return undefined
}

/** Notes a value's kind in its rater's columns, or says why it does not fit there. Truth values among numbers are 0 and 1. */
export function admit(columns: Rater['columns'], name: string, value: Cell): string | undefined {
  const kind = typeof value === 'string' ? 'label' : typeof value === 'boolean' ? 'truth' : 'number'
  const known = Object.hasOwn(columns, name) ? columns[name] : undefined
  if (known === undefined && Object.keys(columns).length === MOST_COLUMNS)
    return `there are more than ${MOST_COLUMNS} columns. Give every trial the same few names.`
  if (known && (known === 'label') !== (kind === 'label'))
    return `${name} is ${KINDS[kind]} here, and ${KINDS[known]} for another trial. Keep to one kind.`
  if (known !== null && known !== 'number') columns[name] = kind
  return undefined
}
