import { inputError } from '../../base/errors.ts'
import { UNFINISHED } from '../../figures/notes.ts'
import type { Level } from '../../stats/cells.ts'
import { choiceOf, measureOf, type Choice, type Measure, type Selection } from '../../stats/contrast.ts'
import type { ComparedRun, Glance } from '../../stats/results.ts'
import type { Workspace } from '../../store/workspace.ts'
import { offer } from './choices.ts'
import { comparedRuns, comparisonOf } from './comparison.ts'
import type { Measured } from './run-result.ts'
import { summaryOf } from './summary.ts'
import { trialTable, type Studies, type TrialTable } from './trial-table.ts'

/** `shown` are the runs that `where` keeps. */
export function glanceOf(whole: TrialTable, where: Selection[], shown: Measured[]): Glance {
  const table = whole.ofItems(where)
  if (shown.length === 0) throw inputError(`No run has all of those settings. ${offer(table)}`)
  const isUnfinished = table.runs.some(({ result }) => result.trials < result.planned)
  return {
    comparison: comparisonOf(table, shown),
    summary: summaryOf(whole, where, shown),
    notes: [...table.wordWhere(where), ...(isUnfinished ? [UNFINISHED] : [])],
  }
}

/** By factor, the levels that a screen's filters hide. The controls are hidden until their factor is there. */
export type Hidden = Record<string, string[]>

export interface Filtered {
  all: ComparedRun[]
  /** Those that vary, with their levels. */
  factors: [string, Level[]][]
  measures: Measure[]
  /** The filters, as `--where` takes them. */
  where: Choice[]
  /** Undefined where the filters leave no run. */
  glance?: Glance
}

/** A label of free text has a measure for each of its values. */
const MOST_OFFERED = 200

export function filteredResults(workspace: Workspace, studies: Studies, hidden: Hidden): Filtered {
  const table = trialTable(workspace, studies)
  const factors = [...table.offered()]
  const where = factors.flatMap(([factor, all]) => {
    const levels = all.filter((level) => !hidden[factor]?.includes(String(level)))
    return levels.length < all.length || (factor === table.design.kind && factor in hidden)
      ? { factor, levels }
      : []
  })
  const own = table.ofItems(where)
  const shown = where.some(({ levels }) => levels.length === 0)
    ? []
    : own.runsWhere(table.withoutControls(where))
  const glance = shown.length > 0 ? glanceOf(table, where, shown) : undefined
  return {
    all: comparedRuns(table, table.runs),
    factors,
    measures: table.columns().slice(0, MOST_OFFERED).map(measureOf),
    where: where.map(choiceOf),
    glance,
  }
}
