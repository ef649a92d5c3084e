import { inputError } from '../../base/errors.ts'
import { canonicalJson, hashOf } from '../../base/hash.ts'
import { memo } from '../../base/memo.ts'
import { type Design, designOf, doseOf, kindOf, placeOf } from '../../figures/design.ts'
import { wordRules } from '../../figures/format.ts'
import { distinct } from '../../figures/series.ts'
import { share } from '../../files/options.ts'
import type { Condition, Level } from '../../stats/cells.ts'
import { isShare, type Choice, type Measure, type Selection } from '../../stats/contrast.ts'
import { estimateOf, pool, type Pooled, type Tallies } from '../../stats/estimator.ts'
import { sum } from '../../stats/intervals.ts'
import type { Factors } from '../../stats/results.ts'
import { markingKey } from '../../store/markings.ts'
import { joinViews, repeatsByItem, runsOfStudy, type StudyRun } from '../../store/runs.ts'
import { isInShare } from '../../store/shards.ts'
import { findStudy, type Study } from '../../store/studies.ts'
import type { Workspace } from '../../store/workspace.ts'
import { withDatasetLabels } from './dataset-labels.ts'
import { itemReader, type ItemsOf } from './item-fields.ts'
import { TALLIES, withFailed } from './measures.ts'
import { measureRun, pairWithClean, type Measured } from './run-result.ts'

export interface RunsAt extends Condition {
  runs: Measured[]
}

const MOST_LISTED = 12

export type Studies = (string | Study)[]

/** The runs of several studies taken together: a clean run of one stands for the noisy runs of another. */
export function trialTable(workspace: Workspace, studies: Studies): TrialTable {
  const itemsOf = itemReader(workspace)
  const measured = workspace.read(() => {
    const runs = studies.flatMap((study) =>
      runsOfStudy(workspace, typeof study === 'string' ? findStudy(workspace, study) : study),
    )
    const views = Map.groupBy(withDatasetLabels(workspace, runs), (run) =>
      hashOf([run.id, run.modelName, markingKey(run.marking)]),
    )
    return Array.from(views.values(), (own) => measureViews(workspace, own, itemsOf))
  })
  const series = Map.groupBy(measured, ({ result }) => result.series)
  return new TrialTable(pairWithClean([...series.values()].flatMap(separateSamples)), itemsOf)
}

function measureViews(workspace: Workspace, views: StudyRun[], itemsOf: ItemsOf): Measured {
  const measured = measureRun(workspace, joinViews(views), itemsOf)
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

/** The scored trials of some runs, with each run's factors. Every chart, pivot, contrast and finding is a query on it. */
export class TrialTable {
  readonly runs: Measured[]
  readonly design: Design
  readonly itemsOf: ItemsOf
  readonly tallies: (measure: Measure) => (run: Measured) => Tallies
  readonly #factors: (run: Measured) => Factors
  readonly #planned: (run: Measured) => Set<number>
  #levels?: Map<string, Level[]>

  /** A part of the table `whole` works out nothing again. */
  constructor(runs: Measured[], itemsOf: ItemsOf, whole?: TrialTable) {
    const names = distinct(runs.map(({ run }) => run.benchmark))
    if (names.length > 1)
      throw inputError(
        `These studies are of ${names.join(' and ')}, which share no item. Take one benchmark at a time.`,
      )
    this.runs = runs
    this.design = whole?.design ?? designOf(names[0])
    this.itemsOf = itemsOf
    this.tallies = whole?.tallies ?? memo((measure) => memo(TALLIES[measure]))
    this.#factors = whole ? whole.#factors : memo((run) => this.#factorsOf(run))
    const plans = new Map<string, Set<number>>()
    this.#planned = whole
      ? whole.#planned
      : ({ run }) => {
          const key = [run.dataset, run.items, run.share].join()
          const isPlanned = (_: unknown, ordinal: number): boolean =>
            ordinal < run.items && isInShare(run, ordinal)
          if (!plans.has(key))
            plans.set(
              key,
              new Set(
                itemsOf(run)
                  .filter(isPlanned)
                  .map(({ id }) => id),
              ),
            )
          return plans.get(key)!
        }
  }

  only(runs: Measured[]): TrialTable {
    return new TrialTable(runs, this.itemsOf, this)
  }

  /** Each factor's levels: numbers in ascending order, and others in the study's. */
  levels(where: Selection[] = []): Map<string, Level[]> {
    if (where.length > 0) return this.only(this.runsWhere(where)).levels()
    const all = this.#levels ? [] : this.runs.map(this.#factors)
    return (this.#levels ??= new Map(
      distinct(all.flatMap(Object.keys)).flatMap((name) => {
        const levels = distinct(all.flatMap((factors) => factors[name] ?? []))
        const sorted = levels.every((level) => typeof level === 'number')
          ? levels.toSorted((a, b) => a - b)
          : levels
        return levels.length > 0 ? [[name, sorted] as const] : []
      }),
    ))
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

  /** What can be compared, for the end of a refusal. */
  offer(): string {
    const listed = (levels: Level[]): string =>
      levels.slice(0, MOST_LISTED).join(', ') + (levels.length > MOST_LISTED ? ', …' : '')
    const lines = [...this.varied()].map(([name, levels]) => `\n  ${name}: ${listed(levels)}`)
    return lines.length > 0
      ? `The runs differ in:${lines.join('')}`
      : 'The runs differ in nothing. Add another study, or a wider grid.'
  }

  factorNamed(typed: string): string {
    const all = this.levels()
    const factor = [typed, typed.replaceAll('-', '_').toLowerCase()].find((name) => all.has(name))
    if (factor === undefined) throw inputError(`There is no factor called "${typed}". ${this.offer()}`)
    return factor
  }

  /** The levels that a choice means. With none named, those of the runs that `where` keeps. */
  select({ factor: typed, levels: texts }: Choice, where: Selection[] = []): Selection {
    const [all, factor] = [this.levels(), this.factorNamed(typed)]
    const levels = texts?.map((text) => {
      const level =
        all.get(factor)!.find((one) => String(one) === text) ??
        all.get(factor)!.find((one) => isSpelling(one, text) || this.design.wordLevel(factor, one) === text)
      if (level === undefined)
        throw inputError(
          `No run has ${factor} ${text}. It is ${all.get(factor)!.join(', ')}. ${this.offer()}`,
        )
      return level
    })
    return { factor, levels: distinct(levels ?? this.levels(where).get(factor) ?? []) }
  }

  /** A factor that is named twice keeps the levels that both name. */
  selectAll(choices: Choice[]): Selection[] {
    const chosen = Map.groupBy(
      choices.map((choice) => this.select(choice)),
      ({ factor }) => factor,
    )
    return Array.from(chosen, ([factor, all]) => ({
      factor,
      levels: all[0]!.levels.filter((level) => all.every(({ levels }) => levels.includes(level))),
    }))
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
    return where.map(
      ({ factor, levels }) =>
        `Only ${design.nameOf(factor)} ${levels.map((level) => design.wordLevel(factor, level)).join(', ')}.`,
    )
  }

  /** A run that lacks a factor, as a clean one lacks a position, is kept. */
  runsWhere(where: Selection[], measure?: Measure): Measured[] {
    return this.runs
      .filter(({ result }) => measure !== 'consistency' || doseOf(result) > 0 || result.versusClean)
      .filter((run) =>
        where.every(({ factor, levels }) => levels.includes(this.#factors(run)[factor] ?? levels[0]!)),
      )
  }

  /** The runs behind one number. One that lacks a factor which is named counts only where no run has it. */
  runsAt(measure: Measure, heading: Record<string, Level>, where: Selection[]): Measured[] {
    const named = [
      ...Object.entries(heading).map(([factor, level]) => ({ factor, levels: [level] })),
      ...where,
    ]
    return named.reduce(
      (runs, { factor }) => {
        const having = runs.filter((run) => (this.#factors(run)[factor] ?? null) !== null)
        return having.length > 0 ? having : runs
      },
      this.runsWhere(named, measure),
    )
  }

  estimate(measure: Measure, runs: Measured[]): Pooled | undefined {
    return estimateOf(runs.map(this.tallies(measure)), isShare(measure))
  }

  /** Datasets are told apart only where `byDataset` asks: items are matched by what they are. */
  conditions(
    measure: Measure,
    some: Measured[],
    { byDataset, failedAs }: { byDataset?: boolean; failedAs?: number } = {},
  ): RunsAt[] {
    const factorsOf = (run: Measured): Factors => ({
      ...this.#factors(run),
      ...(!byDataset && { dataset: undefined }),
    })
    const alike = Map.groupBy(some, (run) => canonicalJson(factorsOf(run)))
    return Array.from(alike.values(), (all) => {
      const runs = [...new Map(all.map((one) => [one.run.id, one])).values()]
      const tallies = this.tallies(measure)
      const scored = pool(
        runs.map((one) =>
          failedAs === undefined ? tallies(one) : withFailed(tallies(one), one.failed, failedAs),
        ),
      )
      const planned = runs.map(this.#planned).reduce((a, b) => a.union(b))
      return { factors: factorsOf(runs[0]!), runs, scored, planned }
    })
  }

  #factorsOf({ run, result }: Measured): Factors {
    const factors = Object.keys(result.factors).map((name) => [name, this.design.levelOf(result, name)])
    const seed = run.source !== null && run.seed === 0 ? undefined : run.seed
    return {
      ...Object.fromEntries(factors),
      seed,
      scoring: [result.scoring, ...wordRules(run.marking.rules)].join(' '),
    }
  }
}

/** Such as `0.30`, `30%` and `3/10` for 0.3. */
function isSpelling(level: Level, text: string): boolean {
  if (typeof level !== 'number') return String(level).toLowerCase() === text.toLowerCase()
  const number = text.endsWith('%')
    ? Number(text.slice(0, -1)) / 100
    : (share().safeParse(text).data ?? Number(text))
  return Math.abs(level - number) < (text.endsWith('%') ? 5e-4 : 1e-6)
}
