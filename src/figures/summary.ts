import { distinctBy } from '../base/lists.ts'
import type { RunResult, SeriesSummary } from '../stats/results.ts'
import { amount, range, type Cell } from './cell.ts'
import { capital, designAmong, designOf, doseOf, isControl, methodOf } from './design.ts'
import { listed, lossOf, placementsOf } from './dose-series.ts'
import { differencesAmong, wordDose } from './factors.ts'
import { wordCause } from './findings.ts'
import * as word from './format.ts'
import { BOUNDS_NOTE, byRun, type RunTable } from './run-tables.ts'
import { distinct } from './series.ts'
import { numberColumn } from './table.ts'

/** What results open with: a few sentences, and a row for each series and dataset. */

/** Such as "gpt, sr, T = 1". It names the method only where there are several. */
function seriesNames(runs: RunResult[]): (run: RunResult) => string {
  const differences = differencesAmong(runs, designOf(runs[0]).ofDose)
  const hasMethods = distinct(runs.map(methodOf)).length > 1
  return (run) => {
    const rest = listed(hasMethods && methodOf(run), ...differences(run))
    return word.oneLine(run.model) + (rest && ` (${rest})`)
  }
}

const share = (accuracy: number): string => word.ratio(accuracy)
const MOST_NAMED = 6
/** A mean loss that is worth a word, even where the items are too few to show that it is real. */
const LARGE_LOSS = 0.1

function some(names: string[]): string {
  const rest = names.length - MOST_NAMED
  return word.inWords(rest > 1 ? [...names.slice(0, MOST_NAMED), `${rest} more`] : names)
}

/** The series that are left out, since none of their trials is scored. */
export function unscoredSeries(runs: RunResult[]): string[] {
  const named = Map.groupBy(runs, seriesNames(runs))
  return [...named].flatMap(([name, own]) => (own.every(({ trials }) => trials === 0) ? name : []))
}

/** Which series suffers, from what dose, where, and why. */
export function headlineOf(summary: SeriesSummary[], runs: RunResult[]): string {
  if (summary.length === 0) return 'No trial has been scored yet.'
  const unscored = unscoredSeries(runs)
  const paired = summary.filter(({ clean, worst, isUndecided }) => clean !== null && (worst || isUndecided))
  return [
    ...(paired.length > 0 ? wordLosses(paired, runs) : wordScores(runs)),
    ...(unscored.length > 0 ? [`Left out, with no scored trial: ${some(unscored)}.`] : []),
  ]
    .filter(Boolean)
    .join(' ')
}

function wordLosses(summary: SeriesSummary[], runs: RunResult[]): string[] {
  const [design, nameOf] = [designAmong(runs), seriesNames(runs)]
  const hasReal = runs.some((run) => doseOf(run) > 0 && !isControl(run))
  const bySeries = Map.groupBy(runs, ({ series }) => series)
  const runsOf = ({ series }: SeriesSummary): RunResult[] => bySeries.get(series)!
  const on = ({ dataset }: { dataset: string }): string =>
    summary.some((row) => row.dataset !== dataset) ? ` on ${word.oneLine(dataset)}` : ''
  const series = [...Map.groupBy(summary, (row) => nameOf(runsOf(row)[0]!))].map(([name, rows]) => {
    const losing = rows.filter(({ lossFrom }) => lossFrom !== null)
    const from = design.phrase(design.dose, Math.min(...losing.map(({ lossFrom }) => lossFrom!)))
    const large = rows.find(
      (row) => lossOf(runsOf(row).filter((run) => !isControl(run) || !hasReal)) >= LARGE_LOSS,
    )
    const [worst] = losing.toSorted((a, b) => b.clean! - b.worst!.accuracy - (a.clean! - a.worst!.accuracy))
    return { name, losing, from, worst, large, undecided: rows.find(({ isUndecided }) => isUndecided) }
  })
  const [first, ...others] = series.filter(({ losing }) => losing.length > 0)
  const sentences: string[] = []
  if (first) {
    const row = first.worst!
    const worst = runsOf(row).find(({ id }) => id === row.worst!.id)!
    const control =
      row.control === null
        ? ''
        : `, where ${design.phrase(design.kind, design.controls[0]!)} scores ${share(row.control)}`
    sentences.push(
      `${first.name} loses ${others.length > 0 ? 'the most accuracy on average' : 'accuracy'}, which shows from ${first.from} on.`,
      `At worst it falls from ${share(row.clean!)} to ${share(worst.accuracy!)}, with ${wordCell(worst, runs)}${on(row)}${control}.`,
      wordCause(design, row.cause),
    )
  }
  const alsoLosing = others.map(
    ({ name, worst }) =>
      `${name} (${share(worst!.clean!)} to ${share(worst!.worst!.accuracy)} at worst${worst!.cause === 'any-change' ? ', from any change' : ''})`,
  )
  if (others.length > 0) sentences.push(`A loss was also found for ${some(alsoLosing)}.`)
  const undecided = series.filter(({ undecided: row }) => row)
  if (undecided.length > 0) {
    const [run] = runsOf(undecided[0]!.undecided!).toSorted(
      (a, b) => b.failed / b.planned - a.failed / a.planned,
    )
    const bounds = run!.accuracyBounds?.map(share).join(' and ')
    sentences.push(
      `Failed trials leave ${some(undecided.map(({ name }) => name))} undecided` +
        (bounds
          ? `: with ${wordCell(run!, runs)}${on(run!)}, ${nameOf(run!)} scores between ${bounds}.`
          : '.'),
    )
  }
  const rest = series.filter(({ losing, undecided: row }) => losing.length === 0 && !row)
  const falls = rest.flatMap(({ name, large }) =>
    large ? `${name} (from ${share(large.clean!)} to ${share(large.worst!.accuracy)} at worst)` : [],
  )
  if (falls.length > 0) sentences.push(`With so few items, chance could explain the fall of ${some(falls)}.`)
  const unharmed = rest.filter(({ large }) => !large)
  if (unharmed.length > 0)
    sentences.push(
      `No loss ${first ? '' : `to ${design.doseName} `}was found for ${some(unharmed.map(({ name }) => name))}.`,
    )
  return sentences
}

/** A dose that always comes last is not told by its place. */
function wordCell(run: RunResult, runs: RunResult[]): string | undefined {
  const { place = '' } = designOf(run)
  const isAlwaysLast = placementsOf(runs).join() === 'last'
  return wordDose(isAlwaysLast ? { ...run, factors: { ...run.factors, [place]: null } } : run)
}

const MOST_DATASETS = 3

/** Without a clean run and one with a dose, the lowest and the highest score on each dataset. */
function wordScores(runs: RunResult[]): string[] {
  const nameOf = seriesNames(runs)
  const scored = runs
    .filter(({ accuracy }) => accuracy !== null)
    .toSorted((a, b) => a.accuracy! - b.accuracy!)
  const wordRun = (run: RunResult): string =>
    `${share(run.accuracy!)} for ${nameOf(run)}${doseOf(run) > 0 ? ` with ${wordCell(run, runs)}` : ''}`
  const datasets = distinctBy(runs, ({ dataset }) => dataset).flatMap(({ dataset }) => {
    const own = scored.filter((run) => run.dataset === dataset)
    const [lowest, highest] = [own[0], own.at(-1)!]
    if (!lowest) return []
    const scores =
      own.length === 1
        ? `is ${wordRun(lowest)}`
        : lowest.accuracy === highest.accuracy
          ? `is ${share(lowest.accuracy!)} in every run`
          : `runs from ${wordRun(lowest)} to ${wordRun(highest)}`
    return `On ${word.oneLine(dataset)}, accuracy ${scores}.`
  })
  const rest = datasets.splice(MOST_DATASETS).length
  return rest > 0 ? [...datasets, `The tables have ${word.counted(rest, 'more dataset')}.`] : datasets
}

/** It has no row where no run has a dose, as the table of runs then says it all. */
export function summaryTable<Run extends RunResult>(summary: SeriesSummary[], runs: Run[]): RunTable<Run> {
  const design = designAmong(runs)
  const rows = (runs.some(doseOf) ? summary : []).map((row) => ({
    ...runs.find(({ id, series }) => series === row.series && id === (row.worst?.id ?? id))!,
    row,
  }))
  type Row = (typeof rows)[number]
  const isShare = design.factor(design.dose).unit === '%'
  const halfCell = ({ row: { halfPoint, clean, worst }, ...run }: Row): Cell => {
    if (!halfPoint) return clean && worst && !isControl(run) ? 'not reached' : null
    const { estimate, interval, isOpen } = halfPoint
    return amount(isShare ? 'percent' : 'tenths', estimate, { interval, mark: isOpen ? '‡' : undefined })
  }
  const causes = {
    [design.doseName]: `the ${design.doseName}`,
    'any-change': 'any change',
    undecided: 'undecided',
  }
  const isPooled = placementsOf(runs).length > 1
  const hasFailed = rows.some(({ row }) => row.isUndecided || row.worst?.accuracyBounds)
  return byRun<Row>(
    'Summary',
    rows,
    [
      numberColumn('Clean %', ({ row }) => amount('percent', row.clean)),
      numberColumn('Worst %', ({ row }) => amount('percent', row.worst?.accuracy)),
      hasFailed &&
        numberColumn('Bounds', ({ row: { worst } }) => range('percent', worst?.accuracyBounds ?? null)),
      rows.some(({ row }) => row.control !== null) &&
        numberColumn(`${capital(design.kindName(design.controls[0]!))} %`, ({ row }) =>
          amount('percent', row.control),
        ),
      {
        label: 'Worst cell',
        cell: (run) =>
          run.row.worst && run.row.worst.accuracy < (run.row.clean ?? 2) ? wordCell(run, runs)! : null,
      },
      {
        label: 'Loss from',
        cell: ({ row: { lossFrom, isUndecided, clean, worst } }) =>
          lossFrom !== null
            ? design.wordLevel(design.dose, lossFrom)
            : isUndecided
              ? 'undecided'
              : clean !== null && worst
                ? 'none found'
                : null,
      },
      numberColumn(isShare ? 'Half point %' : 'Half point', halfCell),
      rows.some(({ row }) => row.cause) && {
        label: 'Cause',
        cell: ({ row: { cause, lossFrom } }) =>
          cause && (cause !== 'undecided' || lossFrom !== null) ? causes[cause]! : null,
      },
    ],
    [
      `Half point: the ${design.nameOf(design.dose)} that leaves half of the clean accuracy, with its 95% interval.${isPooled ? ` It is over all ${design.pluralOf(design.place!)}; a loss may be found at one, or over all.` : ''}`,
      ...(summary.some(({ halfPoint }) => halfPoint?.isOpen)
        ? ['‡ It may lie beyond those that were run.']
        : []),
      ...(hasFailed ? [BOUNDS_NOTE] : []),
    ],
    { all: runs, named: design.ofDose },
  )
}
