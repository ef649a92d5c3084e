import type { RunResult } from '../stats/results.ts'

/** Runs that differ only in their dose and its place: one line of a chart, or one heat map. */
export interface Series<Run extends RunResult = RunResult> {
  id: string
  /** Its kind of dose. The series of one id share their clean run. */
  kind?: string
  model: string
  baseline: boolean
  /** The dataset's name, with its origin and hash where two datasets share a name. */
  dataset: string
  /** An import is drawn with the dataset that has its items. */
  panel: string
  /** The method, with whatever else tells this series from another of its model and dataset. It may be empty. */
  method: string
  runs: Run[]
}

export const distinct = <T>(values: T[]): T[] => [...new Set(values)]

export const ascending = (values: number[]): number[] => distinct(values).toSorted((a, b) => a - b)

/** How the screens name a run as one study sees it, or as several do together. */
export const refOf = (run: { study: string; id: string; sharedWith?: string[] }): string =>
  [run.study, run.id, ...(run.sharedWith ?? [])].join(':')
