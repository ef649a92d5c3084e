import { inputError, RulelabError } from '../../base/errors.ts'
import { memo } from '../../base/memo.ts'
import { splitsItems } from '../../figures/design.ts'
import { isAlwaysLast } from '../../figures/dose-series.ts'
import { distinct, refOf } from '../../figures/series.ts'
import { isAt, itemMeans, matchApart, matchCells, type Level, type Matched } from '../../stats/cells.ts'
import {
  choiceOf,
  measureOf,
  SIGNIFICANT,
  type Contrast,
  type Question,
  type Selection,
} from '../../stats/contrast.ts'
import { changesOf, effectOf } from '../../stats/effect.ts'
import { boundsOf, extremesOf, mayTurn, type Outcome } from '../../stats/failed-trials.ts'
import type { Workspace } from '../../store/workspace.ts'
import { factorNamed, offer, select, selectAll } from './choices.ts'
import type { Measured } from './run-result.ts'
import { trialTable, type RunsAt, type TrialTable } from './trial-table.ts'

export interface Answer {
  contrast: Contrast
  matched: Matched<RunsAt>
  /** The runs that it stands on. */
  runs: Measured[]
  /** How its test could have come out, had no trial failed. */
  extremes: Outcome[]
}

/** Throws an input error that says why it cannot be made, and what the studies offer. */
export const contrastOf = (table: TrialTable, question: Question): Contrast =>
  withSeries(table, question, answer(table, question))

/** Undefined where these runs cannot answer it, as for a temperature that varies only with the method. */
export function answerIfAny(table: TrialTable, question: Question): Answer | undefined {
  try {
    return answer(table, question)
  } catch (error) {
    if (error instanceof RulelabError && error.code === 'input') return undefined
    throw error
  }
}

/** A mean over models or methods describes none of them, so each gets the question for itself. */
function withSeries(table: TrialTable, question: Question, { contrast, runs }: Answer): Contrast {
  const pooled = table.design.ofSeries.filter((factor) => factor in contrast.averagedOver)
  if (pooled.length === 0) return contrast
  const bySeries = table
    .only(runs)
    .combinations(pooled)
    .flatMap(
      (series) =>
        answerIfAny(table, { ...question, where: [...question.where, ...series.map(choiceOf)] }) ?? [],
    )
  return { ...contrast, bySeries: bySeries.map((one) => one.contrast) }
}

function answer(whole: TrialTable, question: Question): Answer {
  const { design } = whole
  const [column, { detect }] = [whole.column(question.measure), question]
  const isShare = column.unit === 'share'
  const refuse = (why: string): never => {
    throw inputError(`${why} ${offer(whole)}`)
  }
  const asked = selectAll(whole, question.where)
  const choices = [question.between, question.across ?? []].flat()
  const compared = choices.map((one) => factorNamed(whole, one.factor))
  if (compared[0] === compared[1]) refuse(`"Between" and "across" are both ${compared[0]}. Name two factors.`)
  const table = whole.ofItems(
    [
      ...asked,
      ...selectAll(
        whole,
        choices.filter(({ levels }) => levels),
      ),
    ],
    compared,
  )
  const where = whole.withoutControls(asked, compared)
  const [between, across] = choices.map((choice) => select(choice.levels ? whole : table, choice, where))
  const { factor, levels: offered } = between!
  if (offered.length < 2)
    refuse(`A contrast needs two levels of ${factor}, and here it is only ${offered[0] ?? 'unset'}.`)
  if (across && across.levels.length !== 2)
    refuse(
      `"Across" takes two levels of ${across.factor}, as in ${across.factor}=${select(whole, { factor: across.factor }).levels.slice(0, 2).join()}.`,
    )
  if (across && splitsItems(across.factor)) {
    // A difference of differences is the same either way round.
    if (offered.length === 2 && !splitsItems(factor))
      return answer(whole, { ...question, between: choiceOf(across), across: choiceOf(between!) })
    refuse(
      `No item changes across ${across.factor}. Put it under "between", and two levels of the runs under "across".`,
    )
  }
  if (detect !== undefined && isShare && detect > (across ? 2 : 1))
    throw inputError(`The difference to detect is a share: for ${detect} points, give ${detect / 100}.`)

  const cornersOf = (level: Level): Record<string, Level>[] =>
    across?.levels.map((other) => ({ [factor]: level, [across.factor]: other })) ?? [{ [factor]: level }]
  const some = table.runsWhere(where, column)
  const conditionsWith = (failedAs?: number): RunsAt[] =>
    table.conditions(column, some, { byDataset: factor === 'dataset', failedAs })
  const conditions = conditionsWith()
  const isScored = (corner: Record<string, Level>): boolean =>
    conditions.some((one) => one.scored.size > 0 && isAt(one, corner))
  const unscored = offered.filter((level) => !cornersOf(level).every(isScored))
  const levels = offered.filter((level) => !unscored.includes(level))
  if (levels.length < 2)
    refuse(
      `No cell can be matched: ${factor} ${unscored[0]} has ${LACKS[column.measure] ?? `no trial with a value of ${column.measure}`}${asked.length > 0 || across ? ' under those conditions' : ''}.`,
    )
  const corners = levels.flatMap(cornersOf)
  const needed = [...compared, ...asked.map((one) => one.factor).filter((name) => !splitsItems(name))]
  const match = (own: RunsAt[], how = isApart ? matchApart : matchCells): Matched<RunsAt> =>
    how(own, corners, design.follows, needed)
  // A label of wrong trials, say, is on other items at each level. Pairing would keep only a few of them.
  const isSparse = (): boolean =>
    match(conditions, matchCells).items.length * 2 <
    distinct(match(conditions, matchApart).items.map(({ item }) => item)).length
  const isApart: boolean = splitsItems(factor) || (!(column.measure in LACKS) && isSparse())
  const matched = match(conditions)
  const { cells, leftOut } = matched
  if (cells === 0)
    refuse(
      `None of the ${leftOut} cells is scored at every level of ${factor}: those runs have other items, or differ in another factor too. Name fewer levels.`,
    )
  const effect = effectOf(itemMeans(matched), {
    levels,
    isShare,
    isScale:
      factor !== 'seed' &&
      levels.every((level) => typeof level === 'number' && (factor !== design.place || level >= 0)),
    detect,
    whole: across
      ? undefined
      : corners.map((corner) => table.estimate(column, table.runsAt(column, corner, where))!),
  })

  const isBounded = isShare && some.some(({ failed }) => failed.length > 0)
  const [low, high] = (isBounded ? [0, 1] : []).map((value) => itemMeans(match(conditionsWith(value))))
  const extremes = low && high ? extremesOf(low, high, effect) : []
  const { runs, ...reach } = reachOf(table, some, matched)
  const contrast: Contrast = {
    benchmark: design.declared.name,
    dose: whole.reading.dose,
    ...measureOf(column),
    between: factor,
    across,
    where: recordOf(asked),
    ...reach,
    ...effect,
    cells,
    leftOut,
    unscored,
    isUndecided: mayTurn(effect.pValue, extremes, (p) => p < SIGNIFICANT),
    bounds: levels.length === 2 ? boundsOf(extremes) : undefined,
  }
  return { contrast, matched, runs, extremes }
}

/** The runs that a contrast stands on, and what they cover of `some`, the runs that were asked for. */
function reachOf(
  table: TrialTable,
  some: Measured[],
  { items, used, leftOut, alsoDiffer }: Matched<RunsAt>,
): Pick<Answer, 'runs'> & Pick<Contrast, 'averagedOver' | 'matchedAt' | 'kinds' | 'alsoDiffer'> {
  const { dose = '', place = '', kind = '' } = table.design
  const counted = new Set(items.map(({ item }) => item))
  // A condition holds the runs of every dataset, of which some may have no matched item.
  const runsIn = (conditions: RunsAt[]): Measured[] =>
    distinct(conditions)
      .flatMap((one) => one.runs)
      .filter(({ scored }) => scored.some(({ item }) => counted.has(item)))
  const runs = runsIn(used.flat())
  const differsIn = (own: Measured[]) => (name: string) =>
    name !== place || !isAlwaysLast(own.map(({ result }) => result))
  const atCorners = used[0]!.map((_, i) => table.only(runsIn(used.map((tuple) => tuple[i]!))).varied())
  const [all, offered] = [runs, some].map((own) => table.only(own).levels())
  const narrowed = (leftOut > 0 ? ['dataset', dose, place] : [place])
    .filter(differsIn(some))
    .filter((name) => all!.get(name)?.length === 1 && offered!.get(name)!.length > 1)
  return {
    runs,
    averagedOver: Object.fromEntries(
      [...all!].filter(([name]) => differsIn(runs)(name) && atCorners.some((own) => own.has(name))),
    ),
    matchedAt: Object.fromEntries(narrowed.map((name) => [name, all!.get(name)![0]!])),
    kinds: all!.get(kind) ?? [],
    alsoDiffer: alsoDiffer.filter(differsIn(runs)),
  }
}

const recordOf = (where: Selection[]): Contrast['where'] =>
  Object.fromEntries(where.map(({ factor, levels }) => [factor, levels.length === 1 ? levels[0]! : levels]))

const LACKS: Record<string, string> = {
  accuracy: 'no scored trial',
  consistency: 'no trial with a clean one to agree with',
  tokens: 'no trial whose tokens were counted',
  cost: 'no trial with a known cost',
}

export interface ItemBehind {
  label: string
  dataset: string
  /** At each level, as the contrast's `levels` are. Where those have different items, only its own has a value. */
  values: (number | null)[]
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
  const answered = answer(table, question)
  const [contrast, { matched }] = [withSeries(table, question, answered), answered]
  const byLevel = (values: number[]): number[] => (contrast.across ? changesOf(values) : values)
  const gapOf = (values: number[]): number =>
    contrast.paired ? Math.max(...values) - Math.min(...values) : 0
  const ordinalsIn = memo(
    ({ scored }: Measured) => new Map(scored.map(({ item, ordinal }) => [item, ordinal])),
  )
  const means = itemMeans(matched)
  const items = (contrast.bySeries ? [] : matched.items).map(({ item, cells }, i): ItemBehind => {
    const { conditions } = cells.reduce((a, b) =>
      gapOf(byLevel(b.values)) > gapOf(byLevel(a.values)) ? b : a,
    )
    const runs = [...new Set(conditions)].map((one) => one.runs.find((run) => ordinalsIn(run).has(item))!)
    const trials = runs.map((one) => ({ ref: refOf(one.run), ordinal: ordinalsIn(one).get(item)! }))
    const { run } = runs[0]!
    const { label } = table.itemsOf(run)[trials[0]!.ordinal]!
    return {
      label,
      dataset: run.datasetName,
      values: byLevel(means[i]!.values).map((value) => (Number.isNaN(value) ? null : value)),
      trials,
    }
  })
  return {
    contrast,
    items: items.toSorted((a, b) => gapOf(b.values.map(Number)) - gapOf(a.values.map(Number))),
  }
}
