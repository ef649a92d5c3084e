import { inputError } from '../../base/errors.ts'
import { refOf } from '../../figures/series.ts'
import { itemMeans, matchCells, type Level, type Matched } from '../../stats/cells.ts'
import { isShare, type Contrast, type Question } from '../../stats/contrast.ts'
import { changesOf, effectOf } from '../../stats/effect.ts'
import { labelsOf } from '../../store/datasets.ts'
import type { Study } from '../../store/studies.ts'
import type { Workspace } from '../../store/workspace.ts'
import { measureStudies } from './comparison.ts'
import { Conditions, type RunsAt, type Selection } from './conditions.ts'

export const conditionsOf = (workspace: Workspace, studies: (string | Study)[]): Conditions =>
  new Conditions(workspace, measureStudies(workspace, studies))

/** Throws an input error that says why it cannot be made, and what the studies offer. */
export const contrastOf = (conditions: Conditions, question: Question): Contrast =>
  answer(conditions, question).contrast

function answer(
  conditions: Conditions,
  question: Question,
): { contrast: Contrast; matched: Matched<RunsAt> } {
  const { measure, detect } = question
  const refuse = (why: string): never => {
    throw inputError(`${why} ${conditions.offer()}`)
  }
  const where = question.where.map((choice) => conditions.select(choice))
  const [between, across] = [question.between, question.across].map(
    (choice) => choice && conditions.select(choice, where),
  )
  const { factor, levels } = between!
  if (levels.length < 2)
    refuse(`A contrast needs two levels of ${factor}, and here it is only ${levels[0] ?? 'unset'}.`)
  if (across && across.levels.length !== 2)
    refuse(
      `"Across" takes two levels of ${across.factor}, as in ${across.factor}=${conditions.levels().get(across.factor)!.slice(0, 2).join()}.`,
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
  const matched = matchCells(
    conditions.of(measure, conditions.runsWhere(where, measure)),
    corners,
    conditions.design.follows,
    needed,
  )
  if (matched.cells === 0) refuse(whyUnmatched(conditions, question, between!, where, matched))
  const { cells, leftOut, alsoDiffer } = matched
  const whole = across
    ? undefined
    : corners.map((corner) => conditions.estimate(measure, conditions.runsAt(measure, corner, where))!)
  const effect = effectOf(itemMeans(matched), levels, question, whole)
  return {
    contrast: {
      benchmark: conditions.benchmark.name,
      measure,
      between: factor,
      across,
      where,
      ...effect,
      cells,
      leftOut,
      alsoDiffer,
    },
    matched,
  }
}

const LACKS = {
  accuracy: 'no scored trial',
  consistency: 'no trial with a clean one to agree with',
  tokens: 'no trial whose tokens were counted',
  cost: 'no trial with a known cost',
}

function whyUnmatched(
  conditions: Conditions,
  { measure }: Question,
  { factor, levels }: Selection,
  where: Selection[],
  { leftOut }: Matched<RunsAt>,
): string {
  const all = conditions.of(measure, conditions.runsWhere(where, measure))
  const empty = levels.find(
    (level) => !all.some(({ factors, scored }) => factors[factor] === level && scored.size > 0),
  )
  if (empty !== undefined)
    return `No cell can be matched: ${factor} ${empty} has ${LACKS[measure]}${where.length > 0 ? ' under those conditions' : ''}.`
  return `None of the ${leftOut} cells is scored at every level of ${factor}: those runs have other items, or differ in another factor too. Name fewer levels.`
}

export interface ItemBehind {
  /** Its id in the workspace. */
  item: number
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
  const { contrast, matched } = answer(conditionsOf(workspace, studies), question)
  const byLevel = (values: number[]): number[] => (contrast.across ? changesOf(values) : values)
  const gapOf = (values: number[]): number => Math.max(...values) - Math.min(...values)
  const places = new Map<string, Map<number, { label: string; ordinal: number }>>()
  const placeIn = (dataset: string, item: number): { label: string; ordinal: number } | undefined => {
    if (!places.has(dataset))
      places.set(
        dataset,
        new Map(labelsOf(workspace, dataset).map(({ id, label }, ordinal) => [id, { label, ordinal }])),
      )
    return places.get(dataset)!.get(item)
  }
  const means = itemMeans(matched)
  const items = [...matched.items].map(([item, cells], i): ItemBehind => {
    const { conditions } = cells.reduce((a, b) =>
      gapOf(byLevel(b.values)) > gapOf(byLevel(a.values)) ? b : a,
    )
    const runs = [...new Set(conditions)].map(
      (condition) => condition.runs.find(({ run }) => placeIn(run.dataset, item))!.run,
    )
    const trials = runs.map((run) => ({ ref: refOf(run), ordinal: placeIn(run.dataset, item)!.ordinal }))
    return {
      item,
      label: placeIn(runs[0]!.dataset, item)!.label,
      dataset: runs[0]!.datasetName,
      values: byLevel(means[i]!),
      trials,
    }
  })
  return { contrast, items: items.toSorted((a, b) => gapOf(b.values) - gapOf(a.values)) }
}
