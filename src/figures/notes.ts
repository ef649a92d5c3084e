import { sumOf } from '../base/lists.ts'
import { term } from '../base/terms.ts'
import * as word from './format.ts'
import type { RunResult } from '../stats/results.ts'
import { distinct } from './series.ts'
import { warningNotes } from './warnings.ts'

/** What the tables of every benchmark must say of their runs. */

export const UNFINISHED = `The study is unfinished, so these numbers may change.${term('advice')} Stopping it once a p-value looks good would make that p-value untrue.`

export function caveats(runs: RunResult[]): string[] {
  const baselines = distinct(runs.filter((run) => run.baseline).map((run) => run.model))
  return [
    ...warningNotes(runs),
    ...(baselines.length > 0 ? [`${baselines.join(', ')}: a program search, ${word.NOT_A_MODEL}.`] : []),
  ]
}

export function lossNotes(runs: RunResult[]): string[] {
  const total = (field: 'failed' | 'cutOff' | 'trials' | 'planned'): number =>
    sumOf(runs, (run) => run[field])
  const [failed, cutOff, unrun] = [
    total('failed'),
    total('cutOff'),
    total('planned') - total('trials') - total('failed'),
  ]
  return [
    ...(failed > 0
      ? [
          `Left out of accuracy: ${word.counted(failed, 'trial')} that failed through no fault of the model's.`,
        ]
      : []),
    ...(unrun > 0 ? [`Not yet scored: ${word.counted(unrun, 'trial')}.`] : []),
    ...(cutOff > 0 ? [`A reply hit the token limit in ${word.counted(cutOff, 'trial')}.`] : []),
    ...remarkNotes(runs),
  ]
}

function remarkNotes(runs: RunResult[]): string[] {
  return [...Map.groupBy(runs, ({ model }) => model)].flatMap(([model, own]) =>
    distinct(own.flatMap(({ remarks = {} }) => Object.keys(remarks))).map((remark) => {
      const trials = sumOf(own, ({ remarks }) => remarks?.[remark] ?? 0)
      return `${model}: ${remark}, in ${word.counted(trials, 'trial')}.`
    }),
  )
}
