import { inputError } from '../../base/errors.ts'
import { memo } from '../../base/memo.ts'
import { refOf } from '../../figures/series.ts'
import { itemMeans, matchCells, type Level, type Matched } from '../../stats/cells.ts'
import { isShare, type Contrast, type Question } from '../../stats/contrast.ts'
import { changesOf, effectOf } from '../../stats/effect.ts'
import type { Workspace } from '../../store/workspace.ts'
import type { Measured } from './run-result.ts'
import { trialTable, type RunsAt, type TrialTable } from './trial-table.ts'

/** Throws an input error that says why it cannot be made, and what the studies offer. */
export const contrastOf = (table: TrialTable, question: Question): Contrast =>
  answer(table, question).contrast

function answer(table: TrialTable, question: Question): { contrast: Contrast; matched: Matched<RunsAt> } {
  const { measure, detect } = question
  const refuse = (why: string): never => {
    throw inputError(`${why} ${table.offer()}`)
  }
  const where = question.where.map((choice) => table.select(choice))
  const [between, across] = [question.between, question.across].map(
    (choice) => choice && table.select(choice, where),
  )
  const { factor, levels } = between!
  if (levels.length < 2)
    refuse(`A contrast needs two levels of ${factor}, and here it is only ${levels[0] ?? 'unset'}.`)
  if (across && across.levels.length !== 2)
    refuse(
      `"Across" takes two levels of ${across.factor}, as in ${across.factor}=${table.levels().get(across.factor)!.slice(0, 2).join()}.`,
    )
  if (across?.factor === factor) refuse(`"Between" and "across" are both ${factor}. Name two factors.`)
  if ([factor, across?.factor].includes('dataset'))
    refuse(
      'Datasets have different items, so there is no cell to match between them. Ask the same question "where" each is the dataset.',
    )
  if (detect !== undefined && isShare(measure) && detect > (across ? 2 : 1))
    throw inputError(`The difference to detect is a share: for ${detect} points, give ${detect / 100}.`)

  const corners = levels.flatMap((level): Record<string, Level>[] =>
    across
      ? across.levels.map((other) => ({ [factor]: level, [across.factor]: other }))
      : [{ [factor]: level }],
  )
  const needed = [between!, across ?? [], ...where].flat().map((choice) => choice.factor)
  const conditions = table.conditions(measure, table.runsWhere(where, measure))
  const matched = matchCells(conditions, corners, table.design.follows, needed)
  if (matched.cells === 0) {
    const empty = levels.find(
      (level) => !conditions.some(({ factors, scored }) => factors[factor] === level && scored.size > 0),
    )
    refuse(
      empty === undefined
        ? `None of the ${matched.leftOut} cells is scored at every level of ${factor}: those runs have other items, or differ in another factor too. Name fewer levels.`
        : `No cell can be matched: ${factor} ${empty} has ${LACKS[measure]}${where.length > 0 ? ' under those conditions' : ''}.`,
    )
  }
  const { cells, leftOut, alsoDiffer } = matched
  const whole = across
    ? undefined
    : corners.map((corner) => table.estimate(measure, table.runsAt(measure, corner, where))!)
  const effect = effectOf(itemMeans(matched), levels, question, whole)
  const asked = { benchmark: table.design.declared.name, measure, between: factor, across, where }
  return { contrast: { ...asked, ...effect, cells, leftOut, alsoDiffer }, matched }
}

const LACKS = {
  accuracy: 'no scored trial',
  consistency: 'no trial with a clean one to agree with',
  tokens: 'no trial whose tokens were counted',
  cost: 'no trial with a known cost',
}

export interface ItemBehind {
  label: string
  dataset: string
  /** At each level, as the contrast's `levels` are. */
  values: number[]
  /** The cell in which its levels differ most. */
  trials: { ref: string; ordinal: number }[]
}

/** A contrast, and its items: those that differ most come first. */
export function explainContrast(
  workspace: Workspace,
  studies: string[],
  question: Question,
): { contrast: Contrast; items: ItemBehind[] } {
  const table = trialTable(workspace, studies)
  const { contrast, matched } = answer(table, question)
  const byLevel = (values: number[]): number[] => (contrast.across ? changesOf(values) : values)
  const gapOf = (values: number[]): number => Math.max(...values) - Math.min(...values)
  const ordinalsIn = memo(
    ({ scored }: Measured) => new Map(scored.map(({ item, ordinal }) => [item, ordinal])),
  )
  const means = itemMeans(matched)
  const items = [...matched.items].map(([item, cells], i): ItemBehind => {
    const { conditions } = cells.reduce((a, b) =>
      gapOf(byLevel(b.values)) > gapOf(byLevel(a.values)) ? b : a,
    )
    const runs = [...new Set(conditions)].map((one) => one.runs.find((run) => ordinalsIn(run).has(item))!)
    const trials = runs.map((one) => ({ ref: refOf(one.run), ordinal: ordinalsIn(one).get(item)! }))
    const { dataset, datasetName } = runs[0]!.run
    const { label } = table.itemsOf(dataset)[trials[0]!.ordinal]!
    return { label, dataset: datasetName, values: byLevel(means[i]!), trials }
  })
  return { contrast, items: items.toSorted((a, b) => gapOf(b.values) - gapOf(a.values)) }
}
