import { doseOf, isControl, kindOf, placeOf } from '../../figures/design.ts'
import { LARGE_LOSS, lossOf } from '../../figures/dose-series.ts'
import { distinct } from '../../figures/series.ts'
import { choiceOf, SIGNIFICANT, type Contrast, type Selection } from '../../stats/contrast.ts'
import { ROUNDING } from '../../stats/intervals.ts'
import type { Cause, RunResult } from '../../stats/results.ts'
import { answerIfAny } from './contrast.ts'
import type { Measured } from './run-result.ts'
import type { TrialTable } from './trial-table.ts'

/** Whether a loss comes from the dose, or from any change to the prompt. */

export const compared = (table: TrialTable, runs: Measured[], between: Selection): Contrast | undefined =>
  answerIfAny(table.only(runs), { between: choiceOf(between), where: [], measure: 'accuracy' })?.contrast

/** Whether the second level is found to be lower (−1) or higher (1), as one of so many tests. Otherwise 0. */
export const directionOf = (contrast: Contrast | undefined, tests = 1): number =>
  contrast && !contrast.isUndecided && contrast.pValue * tests < SIGNIFICANT
    ? Math.sign(contrast.estimate!)
    : 0

/** The first control's runs in the same series, doses and places as some real ones, whether they are shown or not. */
export function shamsOf(table: TrialTable, runs: RunResult[]): Measured[] {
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

  const clean = table.runs.filter(({ result }) => doseOf(result) === 0 && series.has(result.series))
  const costsNothing = Map.groupBy([...clean, ...real], ({ result }) => result.series)
    .values()
    .every((own) => lossOf(own.map(({ result }) => result)) <= 0)
  if (clean.length > 0 && costsNothing) return 'undecided'

  const kinds = distinct(real.map(({ result }) => kindOf(result)!))
  const contrasts = kinds.map((one) =>
    compared(table, [...shams, ...real], { factor: kind, levels: [controls[0]!, one] }),
  )
  if (contrasts.some((one) => directionOf(one, kinds.length) < 0)) return table.design.doseName
  const highest = Math.max(...shams.map(({ result }) => doseOf(result)))
  const costs = directionOf(compared(table, [...clean, ...shams], { factor: dose, levels: [0, highest] })) < 0
  // That too few items fail to show a gap does not show that there is none.
  const isAlike = contrasts.every((one) => one && !one.isUndecided && one.estimate! > -LARGE_LOSS - ROUNDING)
  return costs && isAlike ? 'any-change' : 'undecided'
}
