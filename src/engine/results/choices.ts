// What a user types of factors and levels, read against a table of trials.
import { inputError } from '../../base/errors.ts'
import { FIELD, isField } from '../../figures/design.ts'
import { oneLine } from '../../figures/format.ts'
import { distinct } from '../../figures/series.ts'
import { share } from '../../files/options.ts'
import type { Level } from '../../stats/cells.ts'
import type { Choice, Selection } from '../../stats/contrast.ts'
import { MOST_LISTED, type TrialTable } from './trial-table.ts'

const listed = (levels: Level[]): string =>
  oneLine(levels.slice(0, MOST_LISTED).join(', ')) + (levels.length > MOST_LISTED ? ', …' : '')

/** What can be compared, for the end of a refusal. */
export function offer(table: TrialTable): string {
  const lines = [...table.offered()].map(([name, levels]) => `\n  ${name}: ${listed(levels)}`)
  return lines.length > 0
    ? `The runs differ in:${lines.join('')}`
    : 'The runs differ in nothing. Add another study, or a wider grid.'
}

export function factorNamed(table: TrialTable, typed: string): string {
  const factor =
    [typed, typed.replaceAll('-', '_').toLowerCase()].find((name) => table.levels().has(name)) ??
    [typed, FIELD + typed].find((name) => table.fields().has(name))
  if (factor === undefined) throw inputError(`There is no factor called "${typed}". ${offer(table)}`)
  return factor
}

/** The levels that a choice means. With none named, those of the runs that `where` keeps. */
export function select(
  table: TrialTable,
  { factor: typed, levels: texts }: Choice,
  where: Selection[] = [],
): Selection {
  const factor = factorNamed(table, typed)
  const all = table.levels().has(factor) ? table.levels() : table.fields()
  const levels = texts?.map((text) => {
    const level =
      all.get(factor)!.find((one) => String(one) === text) ??
      all.get(factor)!.find((one) => isSpelling(one, text) || table.design.wordLevel(factor, one) === text)
    if (level === undefined)
      throw inputError(
        `No ${isField(factor) ? 'item' : 'run'} has ${factor} ${text}. It is ${listed(all.get(factor)!)}. ${offer(table)}`,
      )
    return level
  })
  return {
    factor,
    levels: distinct(levels ?? (all === table.levels() ? table.levels(where) : all).get(factor) ?? []),
  }
}

/** A factor that is named twice keeps the levels that both name. */
export function selectAll(table: TrialTable, choices: Choice[]): Selection[] {
  const chosen = Map.groupBy(
    choices.map((choice) => select(table, choice)),
    ({ factor }) => factor,
  )
  return Array.from(chosen, ([factor, all]) => ({
    factor,
    levels: all[0]!.levels.filter((level) => all.every(({ levels }) => levels.includes(level))),
  }))
}

/** Such as `0.30`, `30%` and `3/10` for 0.3. */
function isSpelling(level: Level, text: string): boolean {
  if (typeof level !== 'number') return String(level).toLowerCase() === text.toLowerCase()
  const number = text.endsWith('%')
    ? Number(text.slice(0, -1)) / 100
    : (share().safeParse(text).data ?? Number(text))
  return Math.abs(level - number) < (text.endsWith('%') ? 5e-4 : 1e-6)
}
