import { memo } from '../../base/memo.ts'
import { doseOf, fieldOf, isControl, methodOf } from '../../figures/design.ts'
import { lossOf } from '../../figures/dose-series.ts'
import { ascending } from '../../figures/series.ts'
import { fallsFar } from '../../figures/headline.ts'
import { selectionsIn, SIGNIFICANT, type Finding, type Selection } from '../../stats/contrast.ts'
import { pool } from '../../stats/estimator.ts'
import { halfPointOf } from '../../stats/half-point.ts'
import type { SeriesSummary } from '../../stats/results.ts'
import { causeOf, compared, directionOf, shamsOf } from './cause.ts'
import { findingsOf, findsLoss } from './findings.ts'
import { ACCURACY } from './measures.ts'
import type { Measured } from './run-result.ts'
import type { TrialTable } from './trial-table.ts'

/** A row for each series and dataset that has a scored trial among the runs `shown`, which `where` keeps. */
export function summaryOf(whole: TrialTable, where: Selection[] = [], shown = whole.runs): SeriesSummary[] {
  const table = whole.ofItems(where)
  const bySeries = Map.groupBy(table.runs, ({ result }) => result.series)
  const noisy = table.runs.filter(({ result }) => doseOf(result) > 0)
  const tests = new Set(noisy.map(({ result }) => `${result.series} ${doseOf(result)}`)).size
  let losses: Finding[] | undefined
  const rows = [...Map.groupBy(shown, ({ result }) => result.series)].flatMap(([series, members]) => {
    if (members.every(({ scored }) => scored.length === 0)) return []
    const clean = bySeries.get(series)!.find(({ result }) => doseOf(result) === 0 && result.trials > 0)
    const dosed = members.filter(({ result }) => doseOf(result) > 0)
    const real = dosed.filter(({ result }) => !isControl(result))
    const runs = [clean ?? [], real.length > 0 ? real : dosed].flat()
    const row = rowOf(table, runs, tests)
    if (row.isLossFound || !fallsFar(row)) return row
    // A finding takes all doses and datasets at once, and may show what none shows alone. Findings take time.
    losses ??= findingsOf(whole, where).filter(findsLoss)
    const isOfRow = (finding: Finding): boolean =>
      table
        .only(runs)
        .runsWhere(selectionsIn({ ...finding.where, ...finding.matchedAt }))
        .some(({ result }) => doseOf(result) > 0)
    return { ...row, isLossFound: losses.some(isOfRow) }
  })
  return rows.toSorted((a, b) => b.meanLoss - a.meanLoss)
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

  const changeAt = memo((one: number) => compared(table, runs, { factor: dose, levels: [0, one] }))
  const lowestWith = (direction: number): number | null =>
    doses.find((one) => {
      const moved = noisy.filter(
        (run) => doseOf(run) === one && Math.sign(run.versusClean?.change ?? 0) === direction,
      )
      return (
        moved.some(({ failed, versusClean }) => failed === 0 && versusClean!.adjustedPValue < SIGNIFICANT) ||
        (moved.length > 0 && directionOf(changeAt(one), tests) === direction)
      )
    }) ?? null
  const lossFrom = lowestWith(-1)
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
    meanLoss: lossOf(runs.map(({ result }) => result)),
    control: (worst && shamsOf(table, [worst])[0]?.result.accuracy) ?? null,
    lossFrom,
    isLossFound: lossFrom !== null,
    gainFrom: lowestWith(1),
    halfPoint: noisy.some(isControl) ? null : halfPointOf([0, ...doses], [0, ...doses].map(talliesAt)),
    cause: causeOf(table, runs),
    // With no contrast, all of a dose's trials may have failed.
    isUndecided: noisy.some(
      (run) => clean !== null && run.failed > 0 && (changeAt(doseOf(run))?.isUndecided ?? true),
    ),
  }
}
