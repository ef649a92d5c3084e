import { distinctBy, sumOf } from '../base/lists.ts'
import type { RunResult, SeriesSummary } from '../stats/results.ts'
import { designAmong, designOf, doseOf, isControl, kindOf, methodOf, placeOf } from './design.ts'
import { isAlwaysLast, LARGE_LOSS, listed, lossOf } from './dose-series.ts'
import { differencesAmong, wordDose } from './factors.ts'
import { wordCause } from './findings.ts'
import * as word from './format.ts'
import { ascending, distinct } from './series.ts'

/** The few sentences that results open with. */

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
const LOW_SCORE = 0.2

/** On average, or to half in its worst run. */
export const fallsFar = ({ clean, worst, meanLoss }: SeriesSummary): boolean =>
  Boolean(clean && worst && (meanLoss >= LARGE_LOSS || worst.accuracy <= clean / 2))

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
  const nameOf = seriesNames(runs)
  const namesIn = (rows: SeriesSummary[]): string[] =>
    distinct(runs.filter((run) => rows.some(({ series }) => series === run.series)).map(nameOf))
  const named = namesIn(paired)
  const unpaired = namesIn(summary).filter((name) => !named.includes(name))
  const lack = `Left out, without scored runs both with and without ${designAmong(runs).doseName}: ${some(unpaired)}.`
  return [
    ...(paired.length > 0 ? [...wordLosses(paired, runs), unpaired.length > 0 && lack] : wordScores(runs)),
    ...(unscored.length > 0 ? [`Left out, with no scored trial: ${some(unscored)}.`] : []),
  ]
    .filter(Boolean)
    .join(' ')
}

function wordLosses(summary: SeriesSummary[], runs: RunResult[]): string[] {
  const [design, nameOf] = [designAmong(runs), seriesNames(runs)]
  const bySeries = Map.groupBy(runs, ({ series }) => series)
  const runsOf = ({ series }: SeriesSummary): RunResult[] => bySeries.get(series)!
  const on = ({ dataset }: { dataset: string }): string =>
    summary.some((row) => row.dataset !== dataset) ? ` on ${word.oneLine(dataset)}` : ''
  const series = [...Map.groupBy(summary, (row) => nameOf(runsOf(row)[0]!))].map(([name, rows]) => {
    const losing = rows.filter(({ isLossFound }) => isLossFound)
    const [worst] = losing.toSorted((a, b) => b.clean! - b.worst!.accuracy - (a.clean! - a.worst!.accuracy))
    const cells = rows.flatMap(runsOf).filter(({ trials }) => trials > 0)
    return {
      name,
      rows,
      worst,
      loss: sumOf(rows, ({ meanLoss }) => meanLoss) / rows.length,
      grid: cells
        .map((run) => [run.dataset, doseOf(run), kindOf(run), placeOf(run)].join())
        .toSorted()
        .join(),
      undecided: rows.find(({ isUndecided }) => isUndecided),
    }
  })
  const [first, ...others] = series.filter(({ worst }) => worst).toSorted((a, b) => b.loss - a.loss)
  const sentences: string[] = []
  if (first) {
    const row = first.worst!
    const worst = runsOf(row).find(({ id }) => id === row.worst!.id)!
    const control =
      row.control === null
        ? ''
        : `, where ${design.phrase(design.kind, design.controls[0]!)} scores ${share(row.control)}`
    // Mean losses can be ranked only where they are over the same cells.
    const isMost =
      others.length > 0 && others.every(({ grid, loss }) => grid === first.grid && loss < first.loss)
    const [from] = ascending(first.rows.flatMap(({ lossFrom }) => lossFrom ?? []))
    const shows =
      from === undefined ? 'shows when its runs are taken together' : wordOnset(from, first.rows.map(runsOf))
    sentences.push(
      `${first.name} loses ${isMost ? 'the most accuracy on average' : 'accuracy'}, which ${shows}.`,
      `At worst it falls from ${share(row.clean!)} to ${share(worst.accuracy!)}, with ${wordWorst(worst, runs)}${on(row)}${control}.`,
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
  const rest = series.filter(({ worst, undecided: row }) => !worst && !row)
  const verdictOf = ({ rows }: (typeof rest)[number]): string => {
    if (rows.some(fallsFar)) return 'fall'
    if (rows.some(({ gainFrom }) => gainFrom !== null)) return 'gain'
    if (rows.every(({ clean }) => clean === 0)) return 'floor'
    return rows.every(({ clean }) => clean! <= LOW_SCORE) ? 'low' : 'none'
  }
  const { fall, gain, floor, low, none } = Object.groupBy(rest, verdictOf)
  const names = (own: typeof rest): string => some(own.map(({ name }) => name))
  if (fall) {
    const falls = fall.map(({ name, rows }) => {
      const row = rows.find(fallsFar)!
      return `${name} (from ${share(row.clean!)} to ${share(row.worst!.accuracy)} at worst${on(row)})`
    })
    sentences.push(`With so few items, chance could explain the fall of ${some(falls)}.`)
  }
  if (gain) sentences.push(`A gain with ${design.doseName} was found for ${names(gain)}.`)
  if (none) sentences.push(`No loss ${first ? '' : `to ${design.doseName} `}was found for ${names(none)}.`)
  if (low) {
    const best = Math.max(...low.flatMap(({ rows }) => rows.map(({ clean }) => clean!)))
    const bound = low.length > 1 || low[0]!.rows.length > 1 ? ' at most' : ''
    sentences.push(
      `No loss was found for ${names(low)}, but a clean score of ${share(best)}${bound} left little to lose.`,
    )
  }
  if (floor) sentences.push(`With a clean score of 0%, ${names(floor)} had nothing to lose.`)
  return sentences
}

/** `from` is the lowest dose with a significant loss. With few trials, scores may fall well before that. */
function wordOnset(from: number, series: RunResult[][]): string {
  const design = designAmong(series.flat())
  const fallsAt = (dose: number): boolean =>
    series.some(
      (runs) =>
        lossOf(runs.filter((run) => [0, dose].includes(doseOf(run)) && !isControl(run))) >= LARGE_LOSS,
    )
  const earlier = ascending(series.flat().map(doseOf)).find(
    (dose) => dose > 0 && dose < from && fallsAt(dose),
  )
  const at = design.phrase(design.dose, from)
  return earlier === undefined
    ? `first shows at ${at}`
    : `is significant at ${at} and may begin at ${design.wordLevel(design.dose, earlier)}`
}

/** The worst run's cell. Where other places score as low, it does not single one out. */
export function wordWorst(worst: RunResult, runs: RunResult[]): string | undefined {
  const design = designOf(worst)
  const peers = runs.filter(
    (run) => run.series === worst.series && doseOf(run) === doseOf(worst) && kindOf(run) === kindOf(worst),
  )
  const scored = peers.filter(({ trials }) => trials > 0).length
  const ties = peers.filter(({ accuracy }) => accuracy === worst.accuracy).length
  if (ties < 2) return wordCell(worst, runs)
  const howMany = ties < scored ? `${ties} of ${scored}` : ties === 2 ? 'both' : `all ${ties}`
  return `${wordDose(withoutPlace(worst))} at ${howMany} ${scored < peers.length ? 'scored ' : ''}${design.pluralOf(design.place!)}`
}

const withoutPlace = (run: RunResult): RunResult => ({
  ...run,
  factors: { ...run.factors, [designOf(run).place ?? '']: null },
})

/** A dose that always comes last is not told by its place. */
const wordCell = (run: RunResult, runs: RunResult[]): string | undefined =>
  wordDose(isAlwaysLast(runs) ? withoutPlace(run) : run)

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
