import type { Canvas, Marked } from '../../figures/charts/figure.ts'
import { refOf } from '../../figures/series.ts'
import type { ComparedRun, RunResult } from '../../stats/results.ts'
import { linkToSide } from '../benchmarks.ts'
import { linkToQuestion, questionOf } from '../findings/asked.ts'
import { linkWith } from '../route.ts'

/** The parts of the address that narrow the list of trials to those of a mark. */
export const NO_MARK = {
  runs: undefined,
  outcome: undefined,
  level: undefined,
  round: undefined,
  find: undefined,
  has: undefined,
}

export const linkToTrials = (runs: string[], narrowed: Omit<Marked, 'runs'> = {}): string =>
  linkWith({ ...NO_MARK, ...narrowed, view: 'trials', runs })

type OfStudy = Omit<ComparedRun, 'panel'>

const isOfStudy = (run: RunResult): run is OfStudy => 'study' in run

export const findRun = (all: OfStudy[], run: RunResult): OfStudy | undefined =>
  all.find(({ id, model, scoring }) => id === run.id && model === run.model && scoring === run.scoring)

/** A run's trials, beside those of the clean run that it was tested against. */
export function linkToRun(run: OfStudy, all: OfStudy[], item?: number, repeat?: number): string {
  const clean = run.versusClean && findRun(all, { ...run, id: run.versusClean.run })
  // In another dataset, the same place may hold another item.
  const isPair = clean && (item === undefined || clean.datasetHash === run.datasetHash)
  return linkToSide((isPair ? [clean, run] : [run]).map(refOf), item, repeat)
}

/** Where the marks of these runs' charts lead. */
export const linksAmong =
  (all: ComparedRun[]): Canvas['linkTo'] =>
  (marked) => {
    if (!('runs' in marked)) return linkToQuestion(questionOf(marked))
    const { runs: drawn, ...narrowed } = marked
    // A run from outside the comparison, such as a person's games, names its study itself.
    const runs = drawn.flatMap((run) => findRun(all, run) ?? (isOfStudy(run) ? run : []))
    if (runs.length === 0) return undefined
    const isWhole = runs.length === 1 && Object.values(narrowed).every((part) => part === undefined)
    return isWhole ? linkToRun(runs[0]!, all) : linkToTrials(runs.map(refOf), narrowed)
  }
