import { doseOf, fieldOf, isControl, kindOf, methodOf, placeOf } from '../../figures/design.ts'
import { lossOf } from '../../figures/dose-series.ts'
import { ascending, distinct } from '../../figures/series.ts'
import { choiceOf, SIGNIFICANT, type Contrast, type Selection } from '../../stats/contrast.ts'
import { pool } from '../../stats/estimator.ts'
import { halfPointOf } from '../../stats/half-point.ts'
import type { Cause, RunResult, SeriesSummary } from '../../stats/results.ts'
import { answerIfAny } from './contrast.ts'
import { ACCURACY } from './measures.ts'
import type { Measured } from './run-result.ts'
import type { TrialTable } from './trial-table.ts'

/** A row for each series and dataset that has a scored trial among the runs `shown`. */
export function summaryOf(table: TrialTable, shown = table.runs): SeriesSummary[] {
  const whole = Map.groupBy(table.runs, ({ result }) => result.series)
  const noisy = table.runs.filter(({ result }) => doseOf(result) > 0)
  const tests = new Set(noisy.map(({ result }) => `${result.series} ${doseOf(result)}`)).size
  const rows = [...Map.groupBy(shown, ({ result }) => result.series)].flatMap(([series, members]) => {
    if (members.every(({ scored }) => scored.length === 0)) return []
    const clean = whole.get(series)!.find(({ result }) => doseOf(result) === 0 && result.trials > 0)
    const dosed = members.filter(({ result }) => doseOf(result) > 0)
    const real = dosed.filter(({ result }) => !isControl(result))
    const runs = [clean ?? [], real.length > 0 ? real : dosed].flat()
    return { row: rowOf(table, runs, tests), loss: lossOf(runs.map(({ result }) => result)) }
  })
  return rows.toSorted((a, b) => b.loss - a.loss).map(({ row }) => row)
}

function rowOf(table: TrialTable, runs: Measured[], tests: number): SeriesSummary {
  const { dose = '', method, ofDose } = table.design
  const { result: first } = runs[0]!
  const clean = doseOf(first) === 0 ? first.accuracy : null
  const noisy = runs.map(({ result }) => result).filter((run) => doseOf(run) > 0)
  const [worst] = noisy
    .filter(({ accuracy }) => accuracy !== null)
    .toSorted((a, b) => a.accuracy! - b.accuracy! || doseOf(a) - doseOf(b))
  const doses = clean === null ? [] : ascending(noisy.map(doseOf))

  const changes = doses.map((one) => ({
    dose: one,
    contrast: compared(table, runs, { factor: dose, levels: [0, one] }),
  }))
  const lossFrom = changes.find(
    ({ dose: one, contrast }) =>
      isLoss(contrast, tests) ||
      noisy.some(
        ({ versusClean: pair, failed }, i) =>
          doseOf(noisy[i]!) === one &&
          failed === 0 &&
          pair &&
          pair.change < 0 &&
          pair.adjustedPValue < SIGNIFICANT,
      ),
  )
  const talliesAt = (one: number): ReturnType<typeof pool> =>
    pool(runs.filter(({ result }) => doseOf(result) === one).map((run) => table.tallies(ACCURACY, run)))
  return {
    series: first.series,
    model: first.model,
    ...(method && { [fieldOf(method)]: methodOf(first) }),
    dataset: first.dataset,
    factors: Object.fromEntries(Object.entries(first.factors).filter(([name]) => !ofDose.includes(name))),
    clean,
    worst: worst
      ? {
          id: worst.id,
          factors: worst.factors,
          accuracy: worst.accuracy!,
          accuracyBounds: worst.accuracyBounds,
        }
      : null,
    control: (worst && shamsOf(table, [worst])[0]?.result.accuracy) ?? null,
    lossFrom: lossFrom?.dose ?? null,
    halfPoint: noisy.some(isControl) ? null : halfPointOf([0, ...doses], [0, ...doses].map(talliesAt)),
    cause: causeOf(table, runs),
    // With no contrast, all of a dose's trials may have failed.
    isUndecided: changes.some(
      ({ dose: one, contrast }) =>
        contrast?.isUndecided ?? noisy.some((run) => doseOf(run) === one && run.failed > 0),
    ),
  }
}

const compared = (table: TrialTable, runs: Measured[], between: Selection): Contrast | undefined =>
  answerIfAny(table.only(runs), { between: choiceOf(between), where: [], measure: 'accuracy' })?.contrast

/** Whether the second level is found to be lower, as one of so many tests. */
const isLoss = (contrast: Contrast | undefined, tests = 1): boolean =>
  contrast !== undefined &&
  !contrast.isUndecided &&
  contrast.estimate! < 0 &&
  contrast.pValue * tests < SIGNIFICANT

/** The first control's runs in the same series, doses and places as some real ones, whether they are shown or not. */
function shamsOf(table: TrialTable, runs: RunResult[]): Measured[] {
  const cellOf = (run: RunResult): string => `${run.series} ${doseOf(run)} ${placeOf(run)}`
  const cells = new Set(runs.filter((run) => doseOf(run) > 0 && !isControl(run)).map(cellOf))
  const [control = null] = table.design.controls
  return table.runs.filter(({ result }) => kindOf(result) === control && cells.has(cellOf(result)))
}

export function causeOf(table: TrialTable, runs: Measured[]): Cause | null {
  const { dose = '', kind = '', controls } = table.design
  const real = runs.filter(({ result }) => doseOf(result) > 0 && !isControl(result))
  const series = new Set(real.map(({ result }) => result.series))
  const shams = shamsOf(
    table,
    real.map(({ result }) => result),
  )
  if (shams.length === 0) return null

  const kinds = distinct(real.map(({ result }) => kindOf(result)!))
  const contrasts = kinds.map((one) =>
    compared(table, [...shams, ...real], { factor: kind, levels: [controls[0]!, one] }),
  )
  if (contrasts.some((one) => isLoss(one, kinds.length))) return table.design.doseName
  const clean = table.runs.filter(({ result }) => doseOf(result) === 0 && series.has(result.series))
  const highest = Math.max(...shams.map(({ result }) => doseOf(result)))
  const costs = isLoss(compared(table, [...clean, ...shams], { factor: dose, levels: [0, highest] }))
  return costs && contrasts.every((one) => one && !one.isUndecided) ? 'any-change' : 'undecided'
}
