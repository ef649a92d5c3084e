import { distinctBy } from '../../base/lists.ts'
import { isField } from '../../figures/design.ts'
import { measureOf, type Choice } from '../../stats/contrast.ts'
import { kappaOf } from '../../stats/kappa.ts'
import type { Agreement, Breakdown } from '../../stats/results.ts'
import type { StoredColumn } from '../../store/columns.ts'
import type { Workspace } from '../../store/workspace.ts'
import { selectAll } from './choices.ts'
import { poolsOf } from './comparison.ts'
import { fieldNamed } from './item-fields.ts'
import { ACCURACY, estimate, estimateRounds, ownColumnsOf, type Column } from './measures.ts'
import type { Measured } from './run-result.ts'
import { trialTable, type Studies, type TrialTable } from './trial-table.ts'

/** Pooled points by round and by the items' fields, those of the other measures, and how raters agree. */

/** A label with more values than this is free text, and has no chart. */
const MOST_VALUES = 12

export function breakDown(workspace: Workspace, studies: Studies, choices: Choice[]): Breakdown {
  const whole = trialTable(workspace, studies)
  const where = selectAll(whole, choices)
  const table = whole.ofItems(where)
  return breakdownOf(table, table.runsWhere(where))
}

export function breakdownOf(table: TrialTable, measured: Measured[]): Breakdown {
  const pools = poolsOf(table, measured)
  const fields = [...table.only(measured).offered()].filter(([factor]) => isField(factor))
  return {
    byRound: pools.flatMap(({ members, pointOf }) =>
      estimateRounds(members).map((pooled, round) => ({ ...pointOf(pooled), round })),
    ),
    byField: fields.map(([factor, levels]) => ({
      factor,
      levels,
      points: pools.flatMap(({ members, pointOf }) => {
        const parts = members.map(({ run, scored }) => {
          const items = table.itemsOf(run)
          return { run, byLevel: Map.groupBy(scored, ({ ordinal }) => fieldNamed(items[ordinal]!, factor)) }
        })
        return levels.flatMap((level) => {
          const pooled = estimate(
            ACCURACY,
            parts.map(({ run, byLevel }) => ({ run, scored: byLevel.get(level) ?? [] })),
          )
          return pooled ? { ...pointOf(pooled), level } : []
        })
      }),
    })),
    byMeasure: chartedOf(table, measured).flatMap((column) => {
      const points = pools.flatMap(({ members, pointOf }) => {
        const pooled = estimate(column, members)
        return pooled ? pointOf(pooled) : []
      })
      return points.length > 0 ? { ...measureOf(column), points } : []
    }),
    agreement: agreementOf(measured),
  }
}

/** The users' own columns, and the built-in ones that the tables of runs do not add up. */
function chartedOf(table: TrialTable, measured: Measured[]): Column[] {
  const own = Map.groupBy(ownColumnsOf(measured), ({ measure, label }) => label?.name ?? measure)
  const means = Object.entries(table.design.declared.measures).flatMap(([name, { isMean }]) =>
    isMean ? name : [],
  )
  return [
    ...[...own.values()].filter(({ length }) => length <= MOST_VALUES).flat(),
    ...[...means, 'reasoningTokens'].map((name) => table.column(name)),
  ]
}

const wordRater = ({ rater: { by, name } }: StoredColumn): string =>
  by === 'model' ? `${name} (a model)` : by === 'person' ? 'a person' : name

/** For each two raters of one column, over the trials that both rated. */
function agreementOf(measured: Measured[]): Agreement[] {
  const rated = distinctBy(measured, ({ run }) => run.id).flatMap(({ columns = [] }) =>
    columns.flatMap((first, i) =>
      columns
        .slice(i + 1)
        .filter(({ name }) => name === first.name)
        .map((second) => ({
          column: first.name,
          raters: [first, second].map(wordRater),
          pairs: [...second.values].flatMap(([trial, value]): [string, string][] =>
            first.values.has(trial) ? [[String(first.values.get(trial)), String(value)]] : [],
          ),
        })),
    ),
  )
  return [...Map.groupBy(rated, ({ column, raters }) => JSON.stringify([column, raters])).values()].flatMap(
    (all) => {
      const [{ column, raters }, pairs] = [all[0]!, all.flatMap((one) => one.pairs)]
      const agreement = pairs.filter(([a, b]) => a === b).length / pairs.length
      return pairs.length > 0 ? { column, raters, trials: pairs.length, agreement, ...kappaOf(pairs) } : []
    },
  )
}
