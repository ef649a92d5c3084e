import { designOf, doseOf, kindOf, methodOf, placeOf, RANDOM_PLACE, type WithFactors } from './design.ts'
import { distinct } from './series.ts'

/** Words, for each of the runs shown, the factors in which they differ. `named` are those that the label has already. */
export function differencesAmong<Run extends WithFactors>(
  runs: Run[],
  named: string[] = [],
): (run: Run) => string[] {
  const design = designOf(runs[0]?.benchmark)
  const names = distinct(runs.flatMap(({ factors }) => Object.keys(factors))).filter(
    (name) => !['model', 'dataset', design.method, ...named].includes(name),
  )
  // What just follows from the method or the dataset, which the label names, tells nothing more.
  const peersKey = ({ factors, source }: Run, name: string): string =>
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
    names
      .filter((name) => run.factors[name] !== null && (values.get(peersKey(run, name))?.size ?? 0) > 1)
      .map((name) => design.phrase(name, run.factors[name] ?? 'default'))
}

/** A run's model, with what tells it from the other runs shown. */
export function namesAmong<Run extends WithFactors & { model: string }>(
  runs: Run[],
  named?: string[],
): (run: Run) => string {
  const differences = differencesAmong(runs, named)
  return (run) => [run.model, ...differences(run)].join(', ')
}

/** Such as "no noise", "30% noise at position 7" or "30% placebo in random slots". */
export function wordDose(run: WithFactors): string | undefined {
  const design = designOf(run.benchmark)
  if (!design.dose) return undefined
  const [dose, kind, place] = [doseOf(run), kindOf(run), placeOf(run)]
  const amount =
    kind === undefined || kind === design.factor(design.kind).usual
      ? design.phrase(design.dose, dose)
      : `${design.wordLevel(design.dose, dose)} ${design.phrase(design.kind, kind).replace(/^the /, '')}`
  if (place === null) return amount
  return `${amount} ${place === RANDOM_PLACE ? 'in' : 'at'} ${design.phrase(design.place, place)}`
}

/** What tells a run from the others of its model. */
export function conditionsAmong<Run extends WithFactors & { dataset: string }>(
  runs: Run[],
): (run: Run) => string {
  const differences = differencesAmong(runs, designOf(runs[0]?.benchmark).ofDose)
  return (run) =>
    [run.dataset, methodOf(run), wordDose(run), ...differences(run), run.source && 'imported']
      .filter(Boolean)
      .join(' · ')
}
