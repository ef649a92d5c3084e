import { distinctBy } from '../base/lists.ts'
import type { RunResult } from '../stats/results.ts'
import { designOf, doseOf, kindOf, methodOf, placeOf, RANDOM_PLACE, type WithFactors } from './design.ts'
import { distinct } from './series.ts'

/** How a run is named among others. One that is only planned has its factors and no more. */
export type Named = WithFactors &
  Partial<Pick<RunResult, 'id' | 'series' | 'scoring'> & Record<'study' | 'panel', string>>

/** For each of the runs shown, the factors that tell it from the others, beside its model, dataset and method. */
export function tellingFactors(runs: Named[]): (run: Named) => string[] {
  const design = designOf(runs[0])
  const names = distinct(runs.flatMap(({ factors }) => Object.keys(factors))).filter(
    (name) => !['model', 'dataset', design.method].includes(name),
  )
  // What just follows from the method or the dataset, which the label names, tells nothing more.
  const peersKey = ({ factors, source }: Named, name: string): string =>
    JSON.stringify([
      name,
      source === undefined,
      ['dataset', design.method ?? ''].map((lead) => design.follows(lead, name) && factors[lead]),
    ])
  const values = new Map<string, Set<unknown>>()
  for (const run of runs) {
    for (const name of names.filter((one) => run.factors[one] !== null)) {
      const key = peersKey(run, name)
      values.set(key, (values.get(key) ?? new Set()).add(run.factors[name]))
    }
  }
  return (run) =>
    names.filter((name) => {
      const usual = name === design.dose ? 0 : design.factor(name).usual
      if (run.factors[name] === null) return false
      if (usual !== undefined) return (run.factors[name] ?? usual) !== usual
      return (values.get(peersKey(run, name))?.size ?? 0) > 1
    })
}

/** What tells runs apart and is no factor: the scoring, an import, a fresh sample, an edited template or another server. */
export function originsAmong(runs: Named[]): (run: Named) => string[] {
  const { ofDose } = designOf(runs[0])
  const scoringVaries = distinct(runs.map((run) => run.scoring)).length > 1
  const runHere = new Set(runs.flatMap(({ source, factors }) => (source ? [] : factors.model)))
  const plain = (run: Named): string[] => [
    ...(scoringVaries ? [`${run.scoring} scoring`] : []),
    ...(run.source && runHere.has(run.factors.model) ? ['imported'] : []),
  ]
  const telling = tellingFactors(runs)
  const lookOf = (run: Named): string => {
    const own = telling(run).flatMap((name) => (ofDose.includes(name) ? [] : [name, run.factors[name]]))
    return JSON.stringify([
      run.factors.model,
      run.panel ?? run.factors.dataset,
      methodOf(run),
      own,
      plain(run),
    ])
  }
  const marks = new Map<string | undefined, string>()
  const firsts = distinctBy(runs, ({ series }) => series).filter(({ series }) => series)
  for (const twins of Map.groupBy(firsts, lookOf).values()) {
    const inOneStudy = distinct(twins.map(({ study }) => study)).length < twins.length
    for (const { id, study, series } of twins.length > 1 ? twins : [])
      marks.set(series, inOneStudy ? `run ${id!.slice(0, 6)}` : `study ${study!.slice(0, 6)}`)
  }
  return (run) => [plain(run), marks.get(run.series) ?? []].flat()
}

/** Words all that tells a run from the others shown. `named` are the factors that the label has already. */
export function differencesAmong(runs: Named[], named: string[] = []): (run: Named) => string[] {
  const design = designOf(runs[0])
  const [telling, origins] = [tellingFactors(runs), originsAmong(runs)]
  return (run) => [
    ...telling(run).flatMap((name) =>
      named.includes(name) ? [] : design.phrase(name, run.factors[name] ?? 'default'),
    ),
    ...origins(run),
  ]
}

/** A run's model, with what tells it from the other runs shown. */
export function namesAmong(runs: Named[]): (run: Named) => string {
  const differences = differencesAmong(runs)
  return (run) => [run.factors.model, methodOf(run) ?? [], differences(run)].flat().join(', ')
}

/** Such as "no noise", "30% noise at position 7" or "30% placebo in random slots". */
export function wordDose(run: WithFactors): string | undefined {
  const design = designOf(run)
  if (!design.dose) return undefined
  const [dose, kind, place] = [doseOf(run), kindOf(run), placeOf(run)]
  const amount =
    kind === undefined || kind === design.factor(design.kind).usual
      ? design.phrase(design.dose, dose)
      : `${design.wordLevel(design.dose, dose)} ${design.kindName(kind)}`
  if (place === null) return amount
  return `${amount} ${place === RANDOM_PLACE ? 'in' : 'at'} ${design.phrase(design.place, place)}`
}

/** All of a run but its model, such as "caesar · sr · 30% noise at position 7 · seed 2". */
export function conditionsAmong(runs: Named[]): (run: Named & { dataset: string }) => string {
  const differences = differencesAmong(runs, designOf(runs[0]).ofDose)
  return (run) => [run.dataset, methodOf(run), wordDose(run), ...differences(run)].filter(Boolean).join(' · ')
}
