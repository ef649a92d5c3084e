import { FIELD, isField } from '../../figures/design.ts'
import type { Level } from '../../stats/cells.ts'
import { notesOf } from '../../store/datasets.ts'
import type { StudyRun } from '../../store/runs.ts'
import { isInShare } from '../../store/shards.ts'
import type { Workspace } from '../../store/workspace.ts'
import { benchmarkNamed } from '../contract/registry.ts'

/** An item's notes that are its label, or too long for a cell of every trial. */
const UNLISTED = ['id', 'index', 'function']

export interface ItemFields {
  id: number
  hash: string
  label: string
  fields: Record<string, Level>
  cluster?: string
}

const isPlain = (value: unknown): value is Level => ['string', 'number', 'boolean'].includes(typeof value)

export const fieldsIn = (notes: Record<string, unknown>): ItemFields['fields'] =>
  Object.fromEntries(
    Object.entries(notes).filter(
      (field): field is [string, Level] => isPlain(field[1]) && !UNLISTED.includes(field[0]),
    ),
  )

export type ItemsOf = (run: { benchmark: string; dataset: string }) => ItemFields[]

/** Gives the items of a run's dataset, in order, and reads each dataset once. */
export function itemReader(workspace: Workspace): ItemsOf {
  const known = new Map<string, ItemFields[]>()
  const read: ItemsOf = ({ benchmark, dataset }) =>
    notesOf(workspace, dataset).map(({ notes: text, ...item }) => {
      const notes: Record<string, unknown> = JSON.parse(text)
      const { cluster } = notes
      const own = isPlain(cluster) && cluster !== '' ? String(cluster) : undefined
      return {
        ...item,
        fields: fieldsIn(notes),
        cluster: own ?? benchmarkNamed(benchmark).report.cluster?.(notes),
      }
    })
  return (run) => (known.has(run.dataset) ? known : known.set(run.dataset, read(run))).get(run.dataset)!
}

/** An item's level of the factor `item.NAME`. */
export const fieldNamed = ({ fields }: ItemFields, factor: string): Level | undefined =>
  Object.hasOwn(fields, factor.slice(FIELD.length)) ? fields[factor.slice(FIELD.length)] : undefined

export const isPlanned = (run: StudyRun, ordinal: number): boolean =>
  ordinal < run.items && isInShare(run, ordinal)

/** A run with only those of its items whose fields `where` keeps, as a shard has only some. */
export function narrowed(
  run: StudyRun,
  items: ItemFields[],
  where: { factor: string; levels?: Level[] }[],
): StudyRun {
  const named = where.filter(({ factor }) => isField(factor))
  const isKept = (item: ItemFields, ordinal: number): boolean =>
    isPlanned(run, ordinal) &&
    named.every(
      ({ factor, levels }) =>
        levels?.some((level) => String(level) === fieldNamed(item, factor)?.toString()) ?? true,
    )
  return named.length === 0
    ? run
    : { ...run, share: items.map((item, i) => Number(isKept(item, i))).join('') }
}
