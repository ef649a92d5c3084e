import { inputError } from '../../base/errors.ts'
import { canonicalJson, hashOf } from '../../base/hash.ts'
import { distinctBy } from '../../base/lists.ts'
import { memo } from '../../base/memo.ts'
import { type Design, designOf, doseOf, FIELD, isField, kindOf, placeOf } from '../../figures/design.ts'
import { wordRules } from '../../figures/format.ts'
import { distinct } from '../../figures/series.ts'
import type { Condition, Level } from '../../stats/cells.ts'
import type { Selection } from '../../stats/contrast.ts'
import { estimateOf, pool, type Pooled, type Tallies } from '../../stats/estimator.ts'
import { sum } from '../../stats/intervals.ts'
import type { Factors } from '../../stats/results.ts'
import { markingKey } from '../../store/markings.ts'
import { joinViews, repeatsByItem, runsOfStudy, type StudyRun } from '../../store/runs.ts'
import { findStudy, type Study } from '../../store/studies.ts'
import type { Workspace } from '../../store/workspace.ts'
import { withDatasetLabels } from './dataset-labels.ts'
import { fieldNamed, isPlanned, narrowed, type ItemFields, type ItemsOf } from './item-fields.ts'
import { ACCURACY, columnNamed, columnsOf, withFailed, type Column } from './measures.ts'
import { measureRun, pairWithClean, readingOf, type Measured, type Reading } from './run-result.ts'

export interface RunsAt extends Condition {
  runs: Measured[]
}

export const MOST_LISTED = 12
const MOST_PARTS = 100

export type Studies = (string | Study)[]

/** The runs of several studies taken together: a clean run of one stands for the noisy runs of another. */
export function trialTable(workspace: Workspace, studies: Studies): TrialTable {
  return workspace.read(() => {
    const runs = studies.flatMap((study) =>
      runsOfStudy(workspace, typeof study === 'string' ? findStudy(workspace, study) : study),
    )
    const names = distinct(runs.map(({ benchmark }) => benchmark))
    if (names.length > 1)
      throw inputError(
        `These studies are of ${names.join(' and ')}, which share no item. Take one benchmark at a time.`,
      )
    const reading = readingOf(workspace, runs)
    const views = Map.groupBy(withDatasetLabels(workspace, runs), (run) =>
      hashOf([run.id, run.modelName, markingKey(run.marking)]),
    )
    const measured = Array.from(views.values(), (own) => measureViews(own, reading))
    const series = Map.groupBy(measured, ({ result }) => result.series)
    return new TrialTable(pairWithClean([...series.values()].flatMap(separateSamples)), reading)
  })
}

function measureViews(views: StudyRun[], reading: Reading): Measured {
  const measured = measureRun(reading.workspace, joinViews(views), reading)
  const { result } = measured
  if (views.length > 1 && !result.source)
    result.planned = Math.max(sum(repeatsByItem(views)), result.trials + result.failed)
  return measured
}

/** A series holds one run for each condition. Where studies drew separate samples, each gets a series of its own. */
function separateSamples(series: Measured[]): Measured[] {
  const slots = Map.groupBy(series, ({ result }) => `${doseOf(result)} ${placeOf(result)} ${kindOf(result)}`)
  if (slots.size === series.length) return series
  return series.map((one) => ({
    ...one,
    result: { ...one.result, series: `${one.result.series}:${one.run.study}` },
  }))
}

/** What a table and its parts work out once. */
function memoriesOf(reading: Reading, runs: Measured[]): Memories {
  const plans = new Map<string, Set<number>>()
  let columns: Column[] | undefined
  return {
    columns: () => (columns ??= columnsOf(runs)),
    tallies: memo(({ tally }: Column) => memo(tally)),
    factors: memo(({ run, result }: Measured) => ({
      ...Object.fromEntries(
        Object.keys(result.factors).map((name) => [name, designOf(result).levelOf(result, name)]),
      ),
      seed: run.source !== null && run.seed === 0 ? undefined : run.seed,
      scoring: [result.scoring, ...wordRules(run.marking.rules)].join(' '),
    })),
    planned({ run }) {
      const key = planOf(run)
      if (!plans.has(key)) plans.set(key, new Set(plannedItems(reading, run).map(({ id }) => id)))
      return plans.get(key)!
    },
  }
}

interface Memories {
  columns: () => Column[]
  tallies: (column: Column) => (run: Measured) => Tallies
  factors: (run: Measured) => Factors
  planned: (run: Measured) => Set<number>
}

const planOf = (run: StudyRun): string => [run.dataset, run.items, run.share].join()

const plannedItems = ({ itemsOf }: Reading, run: StudyRun): ItemFields[] =>
  itemsOf(run).filter((_, ordinal) => isPlanned(run, ordinal))

const DIFFICULTIES: Level[] = ['easy', 'medium', 'hard', 'very hard']

/** Each factor's levels: numbers and difficulties in ascending order, and others as they come. */
function levelsAmong(all: Factors[]): Map<string, Level[]> {
  const rankOf = (level: Level): number =>
    typeof level === 'number' ? level : DIFFICULTIES.indexOf(level) + 1 || NaN
  return new Map(
    distinct(all.flatMap(Object.keys)).flatMap((name) => {
      const levels = distinct(all.flatMap((factors) => factors[name] ?? []))
      const sorted = levels.map(rankOf).some(Number.isNaN)
        ? levels
        : levels.toSorted((a, b) => rankOf(a) - rankOf(b))
      return levels.length > 0 ? [[name, sorted] as const] : []
    }),
  )
}

/** The scored trials of some runs, with each run's factors. Every chart, pivot, contrast and finding is a query on it. */
export class TrialTable {
  readonly runs: Measured[]
  readonly reading: Reading
  readonly design: Design
  readonly itemsOf: ItemsOf
  readonly #known: Memories
  readonly #narrowed = new Map<string, TrialTable>()
  #levels?: Map<string, Level[]>
  #fields?: Map<string, Level[]>

  constructor(runs: Measured[], reading: Reading, known = memoriesOf(reading, runs)) {
    this.runs = runs
    this.reading = reading
    this.design = designOf(runs[0]?.result)
    this.itemsOf = reading.itemsOf
    this.#known = known
  }

  only(runs: Measured[]): TrialTable {
    return new TrialTable(runs, this.reading, this.#known)
  }

  /** The same runs on the items whose fields `where` keeps, each cut in a part for every level of the fields in `by`. */
  ofItems(where: Selection[], by: string[] = []): TrialTable {
    const [kept, cut] = [where.filter(({ factor }) => isField(factor)), by.filter(isField)]
    const key = JSON.stringify([kept, cut])
    if (kept.length + cut.length === 0) return this
    if (!this.#narrowed.has(key)) this.#narrowed.set(key, this.only(pairWithClean(this.#partsOf(kept, cut))))
    return this.#narrowed.get(key)!
  }

  #partsOf(where: Selection[], by: string[]): Measured[] {
    const { workspace, itemsOf } = this.reading
    const parts = this.runs.flatMap((whole) => {
      const run = narrowed(whole.run, itemsOf(whole.run), where)
      const all = plannedItems(this.reading, run).map((item) => by.map((factor) => fieldNamed(item, factor)))
      const cuts = distinctBy(all, (levels) => JSON.stringify(levels)).filter(
        (levels) => !levels.includes(undefined),
      )
      if (cuts.length > MOST_PARTS)
        throw inputError(
          `${by.join(' by ')} has ${cuts.length} levels, and the most is ${MOST_PARTS}. Name some of them.`,
        )
      return cuts.map((levels) => ({ whole, run, levels }))
    })
    return workspace.read(() =>
      parts.map(({ whole, run, levels }) => {
        const named = by.map((factor, i) => ({ factor, levels: [levels[i]!] }))
        const part = measureRun(workspace, narrowed(run, itemsOf(run), named), this.reading)
        const mark = by.length > 0 ? JSON.stringify(levels) : ''
        by.forEach((factor, i) => (part.result.factors[factor] = levels[i]))
        part.result.series = whole.result.series + mark
        return { ...part, controlSeries: whole.controlSeries && whole.controlSeries + mark }
      }),
    )
  }

  levels(where: Selection[] = []): Map<string, Level[]> {
    if (where.length > 0) return this.only(this.runsWhere(where)).levels()
    return (this.#levels ??= levelsAmong(this.runs.map(this.#known.factors)))
  }

  /** The levels of each field of the items, as the factor `item.NAME`. */
  fields(): Map<string, Level[]> {
    const items = (): ItemFields[] =>
      distinctBy(this.runs, ({ run }) => planOf(run)).flatMap(({ run }) => plannedItems(this.reading, run))
    return (this.#fields ??= new Map(
      Array.from(levelsAmong(items().map(({ fields }) => fields)), ([name, levels]) => [
        FIELD + name,
        levels,
      ]),
    ))
  }

  /** The factors that vary, and the fields that put the items in a few groups. */
  offered(): Map<string, Level[]> {
    const items = Math.max(...this.runs.map((run) => this.#known.planned(run).size))
    const isFew = (levels: Level[]): boolean =>
      levels.every((level) => typeof level === 'number')
        ? levels.length <= 2 * MOST_LISTED
        : levels.length <= MOST_LISTED && levels.length < items
    const fields = [...this.fields()].filter(
      ([factor, levels]) => levels.length > 1 && isFew(levels) && factor !== `${FIELD}cluster`,
    )
    return new Map([...this.varied(), ...fields])
  }

  columns(): Column[] {
    return this.#known.columns()
  }

  column(name: string): Column {
    return name === ACCURACY.measure ? ACCURACY : columnNamed(this.columns(), name)
  }

  tallies(column: Column, run: Measured): Tallies {
    return this.#known.tallies(column)(run)
  }

  varied(): Map<string, Level[]> {
    return new Map([...this.levels()].filter(([, levels]) => levels.length > 1))
  }

  /** Each way in which some run combines these factors' levels. */
  combinations(factors: string[], where: Selection[] = []): Selection[][] {
    return factors.reduce<Selection[][]>(
      (some, factor) =>
        some.flatMap((one) =>
          (this.levels([...where, ...one]).get(factor) ?? []).map((level) => [
            ...one,
            { factor, levels: [level] },
          ]),
        ),
      [[]],
    )
  }

  /** A control is no dose, so it is left out beside a real one, unless the kind is in `where` or is `named`. */
  withoutControls(where: Selection[], named: string[] = []): Selection[] {
    const { kind = '', controls } = this.design
    if ([...named, ...where.map(({ factor }) => factor)].includes(kind)) return where
    const kinds = this.levels().get(kind) ?? []
    const real = kinds.filter((one) => !controls.includes(String(one)))
    return real.length > 0 && real.length < kinds.length ? [...where, { factor: kind, levels: real }] : where
  }

  /** The runs that a report shows. Its controls stand beside the dose, but for where a dose is asked for. */
  runsShown(where: Selection[]): Measured[] {
    const namesDose = where.some(({ factor }) => factor === this.design.dose)
    return this.runsWhere(namesDose ? this.withoutControls(where) : where)
  }

  wordWhere(where: Selection[]): string[] {
    const { design } = this
    return where.map(({ factor, levels }) =>
      factor === design.kind
        ? `Only ${levels.map((level) => design.phrase(factor, level)).join(', ')}.`
        : `Only ${design.nameOf(factor)} ${levels.map((level) => design.wordLevel(factor, level)).join(', ')}.`,
    )
  }

  /** A run that lacks a factor, as a clean one lacks a position, is kept. */
  runsWhere(where: Selection[], column?: Column): Measured[] {
    return this.runs
      .filter(({ result }) => column?.measure !== 'consistency' || doseOf(result) > 0 || result.versusClean)
      .filter((run) =>
        where.every(({ factor, levels }) => levels.includes(this.#known.factors(run)[factor] ?? levels[0]!)),
      )
  }

  /** The runs behind one number. One that lacks a factor which is named counts only where no run has it. */
  runsAt(column: Column, heading: Record<string, Level>, where: Selection[]): Measured[] {
    const named = [
      ...Object.entries(heading).map(([factor, level]) => ({ factor, levels: [level] })),
      ...where,
    ]
    return named.reduce(
      (runs, { factor }) => {
        const having = runs.filter((run) => (this.#known.factors(run)[factor] ?? null) !== null)
        return having.length > 0 ? having : runs
      },
      this.runsWhere(named, column),
    )
  }

  estimate(column: Column, runs: Measured[]): Pooled | undefined {
    return estimateOf(runs.map(this.#known.tallies(column)), column.unit === 'share')
  }

  /** Datasets are told apart only where `byDataset` asks: items are matched by what they are. */
  conditions(
    column: Column,
    some: Measured[],
    { byDataset, failedAs }: { byDataset?: boolean; failedAs?: number } = {},
  ): RunsAt[] {
    const factorsOf = (run: Measured): Factors => ({
      ...this.#known.factors(run),
      ...(!byDataset && { dataset: undefined }),
    })
    const alike = Map.groupBy(some, (run) => canonicalJson(factorsOf(run)))
    return Array.from(alike.values(), (all) => {
      const runs = [...new Map(all.map((one) => [one.run.id, one])).values()]
      const tallies = this.#known.tallies(column)
      const scored = pool(
        runs.map((one) =>
          failedAs === undefined ? tallies(one) : withFailed(tallies(one), one.failed, failedAs),
        ),
      )
      const planned = runs.map(this.#known.planned).reduce((a, b) => a.union(b))
      return { factors: factorsOf(runs[0]!), runs, scored, planned }
    })
  }
}
