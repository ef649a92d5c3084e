import { sumOf } from '../base/lists.ts'
import type { RunResult } from '../stats/results.ts'
import {
  capital,
  designAmong,
  designOf,
  doseOf,
  kindOf,
  methodOf,
  placeOf,
  RANDOM_PLACE,
  type Design,
} from './design.ts'
import { differencesAmong } from './factors.ts'
import { ascending, distinct, type Series } from './series.ts'

export function seriesOf<Run extends RunResult & { panel?: string }>(runs: Run[]): Series<Run>[] {
  const design = designOf(runs[0])
  const { usual } = design.factor(design.kind)
  const namesKind = runs.some((run) => (kindOf(run) ?? usual) !== usual)
  const differences = differencesAmong(runs, design.ofDose)
  return [...Map.groupBy(runs, (run) => run.series)].flatMap(([id, members]) => {
    const { model, baseline, dataset, panel = dataset } = members[0]!
    const kinds = distinct(members.flatMap((run) => kindOf(run) ?? []))
    return (kinds.length > 0 ? kinds : [undefined]).map((kind) => {
      const named = kind && namesKind && design.kindName(kind)
      const method = listed(methodOf(members[0]!), ...differences(members[0]!), named)
      const own = members.filter((run) => (kindOf(run) ?? kind) === kind)
      return { id, kind, model, baseline, dataset, panel, method, runs: own }
    })
  })
}

/** A loss that is worth a word, even where the items are too few to show that it is real. */
export const LARGE_LOSS = 0.1

/** How far a series' runs with a dose lie below its clean one, on average. Without that, below its best. */
export function lossOf(runs: RunResult[]): number {
  const scored = runs.filter(({ accuracy }) => accuracy !== null)
  const noisy = scored.filter(doseOf).map(({ accuracy }) => accuracy!)
  const clean = scored.find((run) => doseOf(run) === 0)?.accuracy ?? Math.max(...noisy)
  // Rounded, so that equal losses are equal.
  return noisy.length > 0 ? Number((clean - sumOf(noisy, Number) / noisy.length).toFixed(12)) : 0
}

/** The parts that there are, between commas. */
export const listed = (...parts: unknown[]): string => parts.filter(Boolean).join(', ')

export const wordSeries = ({ model, dataset, method }: Series): string => listed(model, dataset, method)

/** Where the dose stands, whatever its size: from one slot, in random slots, or last. */
export type Placement = number | 'last'

export const isFixed = (run: RunResult): boolean => (placeOf(run) ?? RANDOM_PLACE) !== RANDOM_PLACE

export const isLast = (run: RunResult): boolean => isFixed(run) && placeOf(run) === startsOf(run) - 1

/** A dose that always comes last starts earlier as it grows, and is in the same place all the same. */
export const isAlwaysLast = (runs: RunResult[]): boolean =>
  runs.every((run) => placeOf(run) === null || isLast(run))

export function placementsOf(runs: RunResult[]): Placement[] {
  const fixed = runs.filter(isFixed)
  const places = ascending(runs.flatMap((run) => placeOf(run) ?? []))
  return fixed.length > 0 && fixed.every(isLast)
    ? [...places.filter((place) => place === RANDOM_PLACE), 'last']
    : places
}

export const isPlaced = (run: RunResult, placement: Placement | undefined): boolean =>
  placeOf(run) === null || (placement === 'last' ? isLast(run) : placeOf(run) === placement)

/** How many slots a dose may start in. */
function startsOf(run: RunResult): number {
  const design = designOf(run)
  const slots = Number(run.factors[design.factor(design.place).among ?? ''])
  return slots - Math.round(doseOf(run) * (design.factor(design.dose).unit === '%' ? slots : 1)) + 1
}

/** The places over which the runs of one dose are a mean, among a series'. Means compare where these are equal. */
export function placesOf(runs: RunResult[], series: RunResult[]): string | undefined {
  if (runs.every((run) => placeOf(run) === null)) return undefined
  const design = designAmong(runs)
  const isWhole = (own: RunResult[]): boolean =>
    own.filter(({ trials }) => trials > 0).length === startsOf(own[0]!)
  const byDose = [...Map.groupBy(series.filter(isFixed), doseOf).values()]
  // Every place in which a dose fits is the same question at each dose.
  if (byDose.length > 0 && byDose.every(isWhole)) return 'all'
  return placementsOf(series)
    .filter((at) => runs.some((run) => run.trials > 0 && isPlaced(run, at)))
    .map((at) => (at === 'last' ? at : design.wordLevel(design.place, at)))
    .join(' ')
}

/** Such as "Noise from position 3". */
function wordPlacement(design: Design, placement: Placement): string {
  if (placement === 'last') return capital(`${design.doseName} last`)
  return capital(
    `${design.doseName} ${placement === RANDOM_PLACE ? 'in' : 'from'} ${design.phrase(design.place, placement)}`,
  )
}

/** What a number says of itself that is taken over all the places. Empty where the runs have none. */
export function wordPooling(runs: RunResult[], how = 'Mean'): string {
  const [design, placements] = [designAmong(runs), placementsOf(runs)]
  if (placements.length < 2) return placements.map((only) => `${wordPlacement(design, only)}. `).join('')
  const gaps = ascending(runs.filter(doseOf).map(doseOf)).flatMap((dose) => {
    const lacked = placements.filter((at) => !runs.some((run) => doseOf(run) === dose && isPlaced(run, at)))
    const words = lacked.map((at) => design.wordLevel(design.place, at)).join(', ')
    return words
      ? `${design.wordLevel(design.dose, dose)} has no ${design.nameOf(design.place)} ${words}`
      : []
  })
  return `${how} over ${design.pluralOf(design.place!)}${gaps.length > 0 ? ` (${gaps.join('; ')})` : ''}. `
}
