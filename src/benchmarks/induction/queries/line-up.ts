import { withDatasetLabels } from '../../../engine/results/dataset-labels.ts'
import { canonicalJson } from '../../../base/hash.ts'
import type { ScoredTrial } from '../../../engine/results/measures.ts'
import type { Scoring } from '../../../sandbox/types.ts'
import { comparePaired, type Paired } from '../../../stats/paired.ts'
import { labelsOf } from '../../../store/datasets.ts'
import { runAt } from '../../../store/runs.ts'
import { findStudy } from '../../../store/studies.ts'
import { trialsOfRun, type TrialRow } from '../../../store/trials.ts'
import type { Workspace } from '../../../store/workspace.ts'
import { nameRun, type NamedRun } from './run-choices.ts'

export type Standing = 'right' | 'wrong' | 'failed' | 'unscored'

export interface LinedRun extends NamedRun {
  studyName: string
  scoring: Scoring
  correct: number
  scored: number
  /** How it stands to the first run. */
  sharesItems: boolean
  isMarkedAlike: boolean
  paired: Paired | null
}

/** One item of the first run's dataset, in one repeat. */
export interface LinedItem {
  ordinal: number
  repeat: number
  label: string
  /** Some run is right, and another wrong. A failed trial is neither. */
  isFlip: boolean
  /** For each run, its trial if it has one. `ordinal` is the item's place in that run's own dataset. */
  trials: ({ ordinal: number; standing: Standing } | null)[]
}

export interface LineUp {
  runs: LinedRun[]
  items: LinedItem[]
  hasRepeats: boolean
}

export function standingOf({ failure, correct }: Pick<TrialRow, 'failure' | 'correct'>): Standing {
  if (failure !== null) return 'failed'
  return correct === null ? 'unscored' : correct ? 'right' : 'wrong'
}

/** Lines runs up against the first: items pair by identity, and repeats by index. */
export function lineUp(workspace: Workspace, refs: string[]): LineUp {
  const sides = workspace.read(() =>
    withDatasetLabels(
      workspace,
      refs.map((ref) => runAt(workspace, ref)),
    ).map((run) => {
      const trials = trialsOfRun(workspace, run)
      return {
        run,
        studyName: findStudy(workspace, run.study).name,
        labels: labelsOf(workspace, run.dataset),
        scored: trials.filter((trial): trial is ScoredTrial => trial.correct !== null),
        bySlot: new Map(trials.map((trial) => [`${trial.item} ${trial.repeat}`, trial])),
      }
    }),
  )
  const first = sides[0]!
  const firstItems = new Set(first.labels.slice(0, first.run.items).map(({ id }) => id))
  const repeats = Math.max(...sides.map(({ run }) => run.repeats))

  const items = first.labels.flatMap(({ id, label }, ordinal) =>
    Array.from({ length: repeats }, (_, repeat): LinedItem => {
      const trials = sides.map(({ bySlot }) => {
        const trial = bySlot.get(`${id} ${repeat}`)
        return trial ? { ordinal: trial.ordinal, standing: standingOf(trial) } : null
      })
      const has = (standing: Standing): boolean => trials.some((trial) => trial?.standing === standing)
      return { ordinal, repeat, label, trials, isFlip: has('right') && has('wrong') }
    }).filter(({ trials }) => trials.some(Boolean)),
  )
  const runs = sides.map(({ run, studyName, labels, scored }, i): LinedRun => ({
    ...nameRun(run),
    studyName,
    scoring: run.marking.scoring,
    correct: scored.filter(({ correct }) => correct).length,
    scored: scored.length,
    sharesItems: labels.slice(0, run.items).some(({ id }) => firstItems.has(id)),
    isMarkedAlike: canonicalJson(run.marking) === canonicalJson(first.run.marking),
    paired: i === 0 ? null : comparePaired(first.scored, scored),
  }))
  return { runs, items, hasRepeats: repeats > 1 }
}
